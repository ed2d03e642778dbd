"""What a question seeks: advice, something that the book says, or a place in the book."""

from dataclasses import dataclass
from enum import StrEnum

from app.core.english import keywords
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.engine.shapes import Text, either
from app.moves.asking import Ask, written

SOUGHT = Ask("moves/interrogate", "sought")


class Order(StrEnum):
    FIRST = "first"
    LAST = "last"
    EVERY = "every"


@dataclass(frozen=True)
class Sought:
    is_advice: bool = False
    order: Order | None = None
    subject: str = ""
    """What to look for, where there is an order."""
    is_a_mention: bool = False
    """The subject is a word or a name, and not an event."""


_PLACE = (either(*((order.value,) for order in Order)), either((" mention: ",), (" event: ",)))
_SHAPE = (either(("story",), ("advice",), (*_PLACE, Text(120))),)


def sought(question: str, models: Models, watch: Watch) -> Sought:
    reply = written(SOUGHT(question=question), _SHAPE, models.writer, Silent(watch))
    label, _, subject = reply.partition(": ")
    order, _, kind = label.partition(" ")
    # A small model can slip in a word from one of its examples.
    asked = keywords(question)
    subject = " ".join(word for word in subject.split() if keywords(word) <= asked)
    if order not in tuple(Order) or not keywords(subject):
        return Sought(is_advice=label == "advice")
    return Sought(False, Order(order), subject.strip(" ."), kind == "mention")
