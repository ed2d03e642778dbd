import pytest

from app.core.watch import Watch
from app.core.words import EntryKind
from app.engine.abilities import Trust, Verdict
from app.moves.conflict import conflicts
from tests.moves.check.helpers import CERTAIN, entries, objecting_to
from tests.scripted import UNRELATED, ScriptedJudge, scripted

CANON = entries(
    "Mara never learns who set the fire.",
    "The novel is set in 1820.",
    "Tom dies before the last chapter.",
    "Mara cannot swim.",
)


def clashing(statement, among, models):
    return [entry.text for entry in conflicts(statement, among, models, Watch())]


def test_the_strongest_comes_first():
    odds = {"Mara hates to swim.": Verdict(0, 0.0005, 0.9995), "Mara cannot swim.": CERTAIN}
    models = scripted(judge=ScriptedJudge(lambda passage, claim: odds.get(claim, UNRELATED)))
    among = entries(*odds, "Mara can row.")
    assert clashing("Mara can swim.", among, models) == [*reversed(odds)]


def test_every_intent_is_weighed_and_only_the_nearest_notes():
    models = objecting_to("nothing at all")
    intents = entries(*(f"Rule {n}." for n in range(30)))
    notes = entries(*(f"Mara can row {n}." for n in range(500)), kind=EntryKind.IDEA)
    clashing("Mara can swim.", [*intents, *notes], models)
    weighed = [claim for _, claim in models.judge.pairs]
    assert weighed[:30] == [intent.text for intent in intents]
    assert len(weighed) == 34


def test_a_model_that_leads_is_asked_about_every_intent():
    def pick(prompt, labels):
        return "Yes" if "Rule 17." in prompt[-1].text else "No"

    models = scripted(pick=pick, trust={"conflict": Trust(judge=0, model=1, leads=True)})
    among = entries(*(f"Rule {n}." for n in range(30)))
    assert clashing("Mara can swim.", among, models) == ["Rule 17."]


def test_the_model_is_asked_about_an_intent_that_the_judge_passes_but_not_about_such_a_note():
    models = scripted(trust={"conflict": Trust(judge=0.1, model=1)})
    among = [*entries("Mara can row."), *entries("Mara can sail.", kind=EntryKind.IDEA)]
    assert clashing("Mara can swim.", among, models) == ["Mara can row."]
    assert len(models.writer.choices) == 1


@pytest.mark.parametrize(("broken", "questions"), [([], 1), (["The novel is set in 1820."], 5)])
def test_intents_that_the_judge_passes_are_asked_about_apart_only_if_one_seems_broken(
    broken, questions
):
    def pick(prompt, labels):
        return "Yes" if any(one in prompt[-1].text for one in broken) else "No"

    models = scripted(pick=pick, trust={"conflict": Trust(model=1)})
    assert clashing("Ilan sends a telegram.", CANON, models) == broken
    assert len(models.writer.choices) == questions


def test_a_clash_is_found_deep_in_a_long_note():
    note = "The town has a mill and a long stone quay. " * 30 + "Mara cannot swim."
    among = entries(note, kind=EntryKind.IDEA)
    assert clashing("Mara can swim.", among, objecting_to("cannot")) == [note]


def test_open_questions_and_the_statement_itself_clash_with_nothing():
    among = [*entries("Mara can swim."), *entries("Whether Mara can swim", kind=EntryKind.QUESTION)]
    models = objecting_to("Mara")
    assert not clashing("Mara can swim.", among, models)
    assert not clashing(" ", among, models)


@pytest.mark.real
@pytest.mark.parametrize(
    ("idea", "broken"),
    [
        ("What if Mara learns who set the fire?", [0]),
        ("What if Mara finds Tomas's lighter and finally understands he did it?", [0]),
        ("Ilan phones the police.", [1]),
        ("Maybe Tom survives to the end.", [2]),
        ("Mara swims to the island.", [3]),
        ("The miller never carries a knife.", []),
        ("Mara is afraid of deep water.", []),
    ],
)
def test_a_clash_needs_no_shared_word_and_no_firm_tone(recorded, idea, broken):
    assert clashing(idea, CANON, recorded) == [CANON[at].text for at in broken]
