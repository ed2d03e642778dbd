import pytest

from app.core.watch import Watch
from app.engine.abilities import Trust
from app.moves.check import keeping
from tests.books import book_of
from tests.moves.check.helpers import chapter
from tests.scripted import ScriptedJudge, literal, scripted

PROMISE = "Mara burns the letters."


def kept_at(book, **options):
    models = scripted(judge=ScriptedJudge(literal), **options)
    quote = keeping(PROMISE, set(book.extents), book, models, Watch()).quote
    return quote and quote.text


def test_an_event_can_take_two_passages_but_not_two_scenes():
    lead_up, act = "Mara came in with the letters.", "She burns every one of them."
    text = "\n\n".join([*chapter(1), lead_up, *chapter(2)[1:], act, *chapter(4)[2:]])
    book = book_of(text)
    assert not any(lead_up in one and act in one for one in map(book.join, book.passages))
    assert kept_at(book) in (lead_up, act)
    assert kept_at(book_of(lead_up, act)) is None


@pytest.mark.parametrize("leads", [False, True])
def test_only_a_model_that_leads_can_deny_what_the_judge_is_sure_of(leads):
    book, trust = book_of(PROMISE), {"drift": Trust(1, 1, leads=leads)}
    assert kept_at(book, answers=["no"], trust=trust) == (None if leads else PROMISE)
