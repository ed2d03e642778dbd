"""A value for each field: the writer's own words as typed, or the model's reading of them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from app.context.project_state import SessionTurn
from app.core import limits
from app.core.english import keywords
from app.core.errors import Invalid
from app.core.text import excerpt
from app.core.tool_signature import Signature, Value, spoken
from app.core.watch import Watch
from app.core.words import Move, Role
from app.engine.abilities import Models
from app.engine.shapes import Shape, Text, either
from app.moves.asking import Ask, NoAnswer, answer
from app.moves.propose.tool.asking import Asked
from app.voice_card import quotes
from app.voice_card.card import Card
from app.voice_card.gate import Gate, Refused

_ASK = Ask("moves/propose", "field")
_LABEL, _POINTS_BACK = "Value: ", "See before."
_DICTATED = re.compile(r'\s*:(?P<rest>.*\S.*)|[^“"]{0,12}[“"](?P<quoted>[^“”"]+)[”"]\W*', re.DOTALL)
_MOST_CHARACTERS = 2500
_LONGEST_TURN = 400


@dataclass(frozen=True)
class Filled:
    values: dict[str, Value]
    evidence: tuple[str, ...]


def fill(
    asked: Asked, turns: Sequence[SessionTurn], voice: Card, models: Models, watch: Watch
) -> Filled:
    """What is labelled, quoted or after a colon is taken as typed. The model reads the rest."""
    signature = asked.signature
    limits.checked(asked.request, "A request for a tool", _MOST_CHARACTERS)
    rest, values = _labelled(asked.rest, signature)
    unsaid = [name for name in signature.fields if name not in values]
    evidence = [excerpt(asked.request, _LONGEST_TURN)]
    dictated = _DICTATED.fullmatch(rest)
    if dictated and unsaid and signature.fields[unsaid[0]].type == "text":
        values[unsaid.pop(0)] = (dictated["rest"] or dictated["quoted"]).strip()
        rest = ""
    if not any(map(str.isalnum, rest)):
        unsaid = [name for name in unsaid if signature.fields[name].default is None]
    earlier = [excerpt(turn.text, _LONGEST_TURN) for turn in turns if turn.role is Role.WRITER]
    for name in unsaid:
        read = partial(_read, name, signature, voice, models, watch)
        with suppress(NoAnswer):  # The field then has its default, or is reported as missing.
            value = read(evidence[-1], may_point_back=True)
            if value is None and earlier:
                evidence = [earlier[-1], evidence[-1]]
                value = read(earlier[-1], may_point_back=False)
            if value is not None:
                values[name] = value
    return Filled(signature.read(values), tuple(evidence))


def _labelled(rest: str, signature: Signature) -> tuple[str, dict[str, Value]]:
    """What comes before the first label, and each “message: …” or “with the message …”."""
    labels: list[tuple[int, int, str]] = []
    for name in signature.fields:
        words, joint = re.escape(spoken(name)), r"(?:with|and)\s+"
        label = rf"\b(?:{joint}(?:the|a)\s+{words}\b\s*[:=]?|(?:{joint})?{words}\s*[:=])"
        if found := re.search(label, quotes.own_words(rest), re.IGNORECASE):
            labels.append((*found.span(), name))
    labels = [*sorted(labels), (len(rest), len(rest), "")]
    return rest[: labels[0][0]], {
        name: _bare(rest[start:end].strip(" ,;"), signature.fields[name].type)
        for (_, start, name), (end, _, _) in pairwise(labels)
    }


def _bare(text: str, kind: str) -> str:
    """Without its quotation marks. After a number or a choice, a full stop ends the sentence."""
    if whole := re.fullmatch(r'[“"]([^“”"]*)[”"]\W*', text.strip()):
        return whole[1]
    return text.strip() if kind == "text" else text.strip().rstrip(".!")


def _read(
    name: str,
    signature: Signature,
    voice: Card,
    models: Models,
    watch: Watch,
    said: str,
    *,
    may_point_back: bool,
) -> Value | None:
    """None for words such as "look that up". Only then is the model shown the turn before."""
    field = signature.fields[name]

    def read(reply: str) -> Value | None:
        text = _bare(reply.removeprefix(_LABEL.rstrip()), field.type)
        if reply == _POINTS_BACK or (may_point_back and text.islower() and not keywords(text)):
            return None
        if field.type == "text":
            text = Gate(voice, Move.PROPOSE, [said]).vet(text)
        try:
            return field.read(name, text)
        except Invalid as error:
            raise Refused(str(error).rstrip(".")) from None

    free = Text(20 if field.type == "integer" else field.limit + 1)
    shape: Shape = (_LABEL, either(*((one,) for one in field.choices)) if field.choices else free)
    if may_point_back and field.type == "text":
        shape = (either(shape, (_POINTS_BACK,)),)
    asked = _ASK(tool=signature, name=spoken(name), field=field, said=said)
    return answer(asked, shape, read, "value", models.writer, watch)
