import pytest
from app.moves.reshaping import Asked, Reshaping, asked

from app.core.watch import Watch
from tests.scripted import scripted


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("Could you move the storm before the funeral?", Asked(Reshaping.OUTLINE)),
        ("restructure the book to fit this", Asked(Reshaping.OUTLINE)),
        ("please sort out my inbox", Asked(Reshaping.SORT)),
        ("merge my duplicate notes", Asked(Reshaping.MERGE)),
        ("combine the notes about the ledger", Asked(Reshaping.MERGE, "the ledger")),
        ("what have you learned from my feedback?", Asked(Reshaping.AMEND)),
        ("make this an intent: the story is told backwards", None),
        ("move this note into the essay", None),
        ("write a sparring draft in which she has to sort the inbox", None),
    ],
)
def test_a_request_goes_to_the_work_that_it_asks_for(request_, expected):
    assert asked(request_, scripted(composes=False), Watch()) == expected


def test_a_model_that_composes_reads_what_no_rule_does():
    models = scripted(pick=lambda prompt, tail, labels: "B")
    assert asked("the middle sags", models, Watch()) == Asked(Reshaping.OUTLINE)
