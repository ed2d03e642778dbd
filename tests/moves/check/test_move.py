import math
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.errors import Cancelled, ModelError
from app.core.paths import asset
from app.core.watch import Watch
from app.engine.abilities import Trust, Verdict
from app.moves.check import check, describe
from app.moves.check.suspects import Suspects, worst_suspect
from tests.context.test_sentences import SCRAPS
from tests.engine.watches import Recording
from tests.moves.check.helpers import CERTAIN, chapter, entries, objecting_to, reading_for, run
from tests.scripted import SUPPORTS, UNRELATED, ScriptedJudge, scripted

INTENT = "Mara cannot swim."
DRIFT = "Mara swam the river."


@pytest.fixture(params=[reading_for, objecting_to], ids=["the model leads", "the judge alone"])
def models(request):
    return request.param("swam")


def test_the_quote_is_the_writers_own_text_at_its_place(models):
    text = "# Ford\n\nIt was late. Mara *swam*\nthe river. She slept."
    [finding] = check(text, entries(INTENT), models, Watch())
    assert finding.quote == text[finding.start : finding.end] == "Mara *swam*\nthe river."


def test_findings_stream_before_the_rest_is_judged(models):
    text = "\n\n".join([DRIFT, *chapter(40)])
    outcomes = check(text, entries(INTENT, "The clerk is idle."), models, Watch())
    assert next(outcomes).quote == DRIFT
    asked = len(models.judge.pairs)
    list(outcomes)
    assert len(models.judge.pairs) > asked


def test_it_reports_progress_and_can_be_cancelled(models):
    text, intents = "\n\n".join(chapter(40)), entries(INTENT, "The clerk is idle.")
    watch = Recording()
    list(check(text, intents, models, watch))
    shares = [done / total for done, total in watch.steps]
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(Cancelled):
        list(check(text, intents, models, Recording(lambda watch: len(watch.steps) > 1)))


@pytest.mark.real
@pytest.mark.parametrize(
    "text",
    [
        '"I swam the river," Mara lied.',
        '"I swam it. Twice," said Mara. It was a lie.',
        '"I swam the river."\n\nMara was lying, of course.',
        "Mara told him that she swam the river. None of it was true.",
        "Mara dreamed that she was at the ford. She swam. The water was warm.",
        "In her dream it was June.\n\nMara swam the river.\n\nShe woke cold.",
        "Mara fell asleep.\n\nMara swam the river.\n\nShe woke. It had only been a dream.",
    ],
)
def test_a_lie_or_a_dream_is_not_drift(text, recorded):
    assert run(text, INTENT, recorded)[0] == []


@pytest.mark.real
@pytest.mark.parametrize(
    "text",
    [
        f"Mara dreamed that she flew. She woke. {DRIFT}",
        f"She had never dreamed that it could be so cold. {DRIFT}",
        f"She dreamed of owning a boat. {DRIFT}",
        f"{DRIFT} The current was a nightmare.",
        f'"I was home," Tom lied. {DRIFT}',
        f"{DRIFT} Tom was lying on the bank.",
        f"{DRIFT} Tom looked to where the oars were lying.",
    ],
)
def test_what_is_only_near_a_lie_or_a_dream_still_counts(text, recorded):
    assert run(text, INTENT, recorded)[0] == [DRIFT]


@pytest.mark.real
def test_a_dream_excuses_nothing_after_the_waking(recorded):
    text = "Mara dreamed badly that night. Next morning she did forty lengths of the pool."
    assert run(text, INTENT, recorded)[0] == ["Next morning she did forty lengths of the pool."]


@pytest.mark.real
def test_a_lie_is_no_excuse_to_an_intent_about_lying(recorded):
    text = '"I was at home," Mara lied.'
    assert run(text, "Mara never lies.", recorded) == ([text], [])


@pytest.mark.parametrize(("trust", "found"), [({}, [DRIFT]), ({"untrue": Trust(model=1)}, [])])
def test_only_a_model_that_has_earned_it_excuses_a_dream_and_the_report_says_so(trust, found):
    def rule(passage, claim):
        if "dreaming" in claim:
            return SUPPORTS
        return CERTAIN if "swam" in passage + claim else UNRELATED

    models = scripted(judge=ScriptedJudge(rule), answers=["imagined"], trust=trust)
    quotes, reasons = run(f"She dreamed. {DRIFT}", INTENT, models)
    assert quotes == found
    assert ["a dream or a lie" in reason for reason in reasons] == [True] * (not found)


@pytest.mark.parametrize(
    "answer",
    [[], [Verdict(math.nan, math.nan, math.nan)], [Verdict(0, 0, 0)], [Verdict(0, 0, math.inf)]],
)
def test_an_empty_or_senseless_answer_is_a_failure(answer):
    judge = ScriptedJudge()
    judge.weigh = lambda pairs, watch: answer
    with pytest.raises(ModelError):
        run(DRIFT, INTENT, scripted(judge=judge))


def test_a_model_that_leads_reads_every_sentence_against_every_intent():
    models = reading_for("swam")
    paragraphs, intents = [*chapter(40), "Она переплыла реку."], [INTENT, "It never rains."]
    assert not list(check("\n\n".join(paragraphs), entries(*intents), models, Watch()))
    asked = [
        one[-1].text.removeprefix("Passage: ").split("\nStatement: ")
        for one in models.writer.prompts
    ]
    for intent in intents:
        read = [passage for passage, claim in asked if claim == intent]
        assert "\n".join(read) == "\n".join(paragraphs)
    assert "every passage" in describe(models)


def test_drift_that_takes_two_sentences_is_shown_at_the_one_that_completes_it():
    models = reading_for("river", "crossed")
    text = "The river was deep. It was late. She crossed it unaided. She slept."
    assert run(text, INTENT, models)[0] == ["She crossed it unaided."]


def test_the_entailment_judge_reads_few_sentences_and_says_so():
    models = objecting_to("swam")
    assert run("\n\n".join([*chapter(100), DRIFT]), INTENT, models)[0] == [DRIFT]
    assert len(set(models.judge.pairs)) < 40
    assert "nearest sentences" in describe(models)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        (f"{DRIFT}\n\nElle a traversé la rivière à la nage, et elle est sur le quai.", INTENT),
        (f"{DRIFT}\n\n她游过了那条河。", INTENT),
        ("It was late.", "Mara kann nicht schwimmen und sie lernt es nie."),
    ],
)
def test_a_language_that_nothing_can_read_is_never_passed_in_silence(text, intent):
    quotes, [reason] = run(text, intent, objecting_to("swam"))
    assert quotes == ([DRIFT] if DRIFT in text else [])
    assert "ot checked" in reason


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Elle a traversé la rivière à la nage, et elle est sur le quai.", INTENT),
        ("She swam the whole nage.", "Mara kann nicht schwimmen und sie lernt es nie."),
    ],
)
def test_a_judge_that_cannot_read_a_passage_cannot_outvote_a_model_that_leads(text, intent):
    models = replace(reading_for("nage"), trust={"drift": Trust(0.5, 0.4, leads=True)})
    assert run(text, intent, models) == ([text], [])


def test_the_entailment_judge_asks_more_of_one_sentence_among_many():
    models = objecting_to("swam")
    long = "\n\n".join([*chapter(100), DRIFT])
    among_many, alone = (
        worst_suspect(text, INTENT, models.judge, Watch()) for text in (long, DRIFT)
    )
    assert among_many[0] < alone[0]


def test_a_passage_with_two_drifts_shows_both():
    text = f"{DRIFT} It was late. Then she swam back. She slept."
    assert run(text, INTENT, reading_for("swam"))[0] == [DRIFT, "Then she swam back."]


def test_a_second_opinion_is_asked_only_about_the_judges_suspects():
    models = objecting_to("swam", replies=["No."], answers=["true"], trust={"drift": Trust(0.2, 1)})
    assert run("\n\n".join([*chapter(100), DRIFT]), INTENT, models) == ([], [])
    assert [DRIFT in asked[-1].text for asked in models.writer.prompts] == [True]


@pytest.mark.parametrize(("paragraphs", "found"), [(1, 1), (20, 0)])
def test_only_in_a_long_scene_does_a_skim_clear_a_sentence(paragraphs, found):
    models = objecting_to("swam")
    models.judge.skim = lambda pairs, watch: [Verdict(0, 1, 0)] * len(pairs)
    assert run("\n\n".join([*chapter(paragraphs), DRIFT]), INTENT, models)[0] == [DRIFT] * found
    assert len(models.judge.pairs) > 0 if found else models.judge.pairs == []


@pytest.mark.parametrize(("is_long", "asked"), [(False, [0, 1, 2, 3]), (True, [0, 1, 2])])
def test_in_a_long_scene_a_faint_suspect_gets_no_second_opinion(is_long, asked):
    suspects = Suspects({0: 1, 1: 0.1, 2: -1, 3: -2, 4: -3}, is_of_a_long_scene=is_long)
    assert suspects.worth_asking() == asked


WORDINGS = st.sampled_from(
    ["never", "Ana's", "point of view", "first person", "past tense", '"', "word", "says", "."]
)


@given(
    st.lists(SCRAPS | st.just(" Ana swam. "), max_size=30).map("".join),
    st.lists(WORDINGS | st.text(max_size=3), max_size=6).map(" ".join),
    st.sampled_from([reading_for, objecting_to]),
)
def test_any_text_and_any_intent_give_only_real_quotes(text, intent, models_for):
    quotes, _ = run(text, intent, models_for("swam"))
    assert all(quote and quote in text for quote in quotes)


@pytest.mark.real
class TestOnTheStartersRecordedReplies:
    def test_the_sample_project_drifts_in_two_sentences(self, recorded):
        sample = tomllib.loads((asset("sample") / "project.toml").read_text(encoding="utf-8"))
        scenes = [scene["text"] for scene in sample["scenes"] if "tags" not in scene]
        found = [
            (finding.intent_id, finding.quote[:26])
            for scene in scenes
            for finding in check(scene, entries(*sample["intents"]), recorded, Watch())
        ]
        assert found == [
            ("Mara never learns who set the fire.", "Under the thwart lay the m"),
            ("Mara cannot swim.", "Mara swam across the river"),
        ]

    def test_a_change_of_subject_is_not_drift(self, recorded):
        text = "Mara came in from the yard. She poured the tea. Ilan had gone to bed."
        assert run(text, "Mara never learns who set the fire.", recorded) == ([], [])

    def test_drift_behind_a_pronoun_is_found_in_a_long_chapter(self, recorded):
        drift = "She swam across the harbour and back before breakfast."
        paragraphs = chapter(50)
        paragraphs[31] = f"Mara got up early. {drift}"
        assert run("\n\n".join(paragraphs), INTENT, recorded) == ([drift], [])

    def test_french_is_read_by_the_judge_for_other_languages(self, recorded):
        drift = "Mara traversa la rivière à la nage sans aucun effort."
        text = f"Il faisait déjà nuit sur le port. {drift}"
        assert run(text, "Mara ne sait pas nager.", recorded)[0] == [drift]
