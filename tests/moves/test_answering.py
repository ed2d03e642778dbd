"""Which words a question about the book is answered in, whatever the language model writes."""

import pytest

from app.context.project_state import ProjectState, SessionTurn
from app.core.watch import Watch
from app.core.words import Role
from app.moves.interrogate import from_the_book
from app.moves.interrogate.from_the_book import NOT_SAID
from tests.books import book_of
from tests.scripted import ScriptedJudge, literal, scripted

HIDING = "Mara hid the key under the mat."
QUOTED = "The manuscript says “under the mat”."


def ask(written, odds):
    judge = ScriptedJudge(literal, finds={"under the mat.": odds})
    models = scripted("story", written, judge=judge)
    turns = [SessionTurn(Role.WRITER, "Where has Mara hid the key?")]
    reply = from_the_book(ProjectState(), turns, book_of(HIDING), models, Watch(), print)
    return reply, models.writer.prompts


@pytest.mark.parametrize(
    ("written", "odds", "shown"),
    [
        ("The key is under the mat.", 9, "The key is under the mat."),
        ("The key is in the well.", 9, QUOTED),
        ("Not said.", 9, QUOTED),
        ("The key is in the well.", 1, NOT_SAID),
    ],
)
def test_an_answer_that_the_passage_does_not_show_gives_way_to_its_own_words(written, odds, shown):
    reply, _ = ask(written, odds)
    assert reply.text == shown
    assert [quote.text for quote in reply.quotes or reply.nearest] == [HIDING]


def test_the_model_is_not_asked_for_an_answer_that_no_passage_holds():
    reply, prompts = ask("The key is under the mat.", -9)
    assert reply.text == NOT_SAID
    assert not any(HIDING in prompt[-1].text for prompt in prompts)
