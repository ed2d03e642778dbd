from app.context.project_state import Entry
from app.core.watch import Watch
from app.core.words import EntryKind
from app.engine.abilities import Trust, Verdict
from app.moves.check import check
from app.moves.results import Breach
from tests.scripted import UNRELATED, ScriptedJudge, scripted

CERTAIN = Verdict(0.00005, 0.00005, 0.9999)


def entries(*texts, kind=EntryKind.INTENT):
    """Each one's text is its id."""
    return [Entry(text, kind, text) for text in texts]


def run(text, intent, models, **options):
    """The quotes found, and the reasons given for what was not checked."""
    outcomes = list(check(text, entries(intent), models, Watch(), **options))
    return (
        [each.quote for each in outcomes if isinstance(each, Breach)],
        [each.reason for each in outcomes if not isinstance(each, Breach)],
    )


def objecting_to(*words, replies=(), **options):
    """Models whose judge sees a contradiction wherever a pair holds all of `words`."""

    def rule(passage, claim):
        return CERTAIN if all(word in passage + claim for word in words) else UNRELATED

    return scripted(*replies, judge=ScriptedJudge(rule), **options)


def reading_for(*words):
    """Models whose writer leads, and sees drift wherever a passage holds all of `words`."""

    def pick(prompt, labels):
        passage = prompt[-3].text.partition("\nStatement: ")[0]
        return "false" if all(word in passage for word in words) else "unknown"

    return scripted("It shows this.", pick=pick, trust={"drift": Trust(0, 1, leads=True)})


def chapter(paragraphs):
    return [
        " ".join(f"The clerk counted crate {number} of row {row} again." for row in range(6))
        for number in range(paragraphs)
    ]
