import time
from contextlib import closing

import psutil
import pytest

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.catalogue import ENTAILMENT, MULTILINGUAL
from app.engine.judge import EntailmentJudge

pytestmark = pytest.mark.real

SWIMS = "Mara swam across the river."
PAIRS = [(SWIMS, "Mara can swim."), (SWIMS, "The river was cold."), (SWIMS, "Mara cannot swim.")]


@pytest.fixture(scope="module")
def folders(library):
    return {part: library.path(part) for part in catalogue.JUDGE}


@pytest.fixture(scope="module")
def judge(folders):
    with closing(EntailmentJudge(folders.get, None)) as judge:
        yield judge


@pytest.mark.parametrize("way", ["weigh", "skim"])
def test_it_tells_the_three_labels_apart(judge, way):
    first, second, third = getattr(judge, way)(PAIRS, Watch())
    assert min(first.supports, second.unrelated, third.contradicts) > 0.5


def test_a_skim_is_never_remembered_as_a_verdict(judge):
    pair = [("The mill burned down.", "The mill still stands.")]
    assert judge.skim(pair, Watch()) != judge.weigh(pair, Watch())


def test_nearness_follows_the_subject(judge):
    [[same, near, far]] = judge.nearness([SWIMS], [SWIMS, "She crossed the water.", "Tax"], Watch())
    assert same == pytest.approx(1, abs=0.01)
    assert same > near > far >= 0
    assert judge.nearness([SWIMS], [], Watch()) == [[]]


def test_the_end_of_an_overlong_passage_is_read(judge):
    passage = "The clerk counted the crates on the quay. " * 60 + SWIMS
    assert judge.weigh([(passage, "Mara cannot swim.")], Watch())[0].contradicts > 0.5


def test_a_verdict_is_the_same_alone_and_needs_no_model_the_second_time(judge, folders, tmp_path):
    among_others = judge.weigh(PAIRS, Watch())[2:]
    for loads in (True, False):
        with closing(EntailmentJudge(folders.get, tmp_path)) as fresh:
            assert fresh.weigh(PAIRS[2:], Watch()) == among_others
            assert (fresh._process.pid is not None) is loads


def test_it_uses_no_processor_when_idle(judge):
    judge.weigh([("It is late.", "It is early.")], Watch())
    child = psutil.Process(judge._process.pid)
    before = child.cpu_times().user
    time.sleep(0.5)
    assert child.cpu_times().user - before < 0.05


def test_only_a_pair_that_is_not_english_goes_to_the_multilingual_model(judge, folders, tmp_path):
    swims = "Mara a traversé la rivière à la nage, puis elle est rentrée chez elle."
    abroad = (swims, "Mara ne sait pas nager, et elle ne l'apprendra jamais.")
    pairs = [PAIRS[2], abroad, (swims, "Mara cannot swim."), PAIRS[0]]
    verdicts = judge.weigh(pairs, Watch())
    assert verdicts[1].contradicts > 0.5
    assert judge.skim([abroad], Watch()) == verdicts[1:2]
    for part, chosen in ((ENTAILMENT, [1, 0, 0, 1]), (MULTILINGUAL, [0, 1, 1, 0])):
        only = folders | {ENTAILMENT: folders[part], MULTILINGUAL: tmp_path / "none"}
        with closing(EntailmentJudge(only.get, None)) as one:
            alone = one.weigh(pairs, Watch())
        assert [a == b for a, b in zip(alone, verdicts, strict=True)] == chosen


def test_it_reads_only_the_languages_that_it_has_a_model_for(judge, folders, tmp_path):
    languages = ("English", "French", "Finnish")
    without = folders | {MULTILINGUAL: tmp_path / "none"}
    with closing(EntailmentJudge(without.get, None)) as english:
        assert [english.reads(one) for one in languages] == [True, False, False]
        assert english.key != judge.key
    assert [judge.reads(one) for one in languages] == [True, True, False]


def test_the_passage_that_answers_a_question_is_the_relevant_one(judge):
    passages = ["Berlin is well known for its museums.", "Berlin had 3,520,031 inhabitants."]
    aside, answering = judge.relevance("How many people live in Berlin?", passages, Watch())
    assert aside < -2 < 5 < answering


def test_an_answer_is_found_in_the_passages_own_characters_or_not_at_all(judge):
    passages = ["“Café </s> noir,” said Zoë. She hid the key under the mat.", "Zoë swam.", ""]
    found, *others = judge.answers("Where did Zoë hide the key?", passages, Watch())
    assert passages[0][found.start : found.end] == "under the mat"
    assert found.odds > 3 > 0 > max(other.odds for other in others)


def test_a_missing_model_is_named(folders, tmp_path):
    with pytest.raises(ModelError, match=r"weights\.bin"):
        EntailmentJudge((folders | {ENTAILMENT: tmp_path}).get, None)
