"""Matching a clause against the forms in forms.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from app.core.numbers import NUMBER
from app.moves.propose.outline import counting
from app.moves.propose.outline.clauses import VERBS
from app.voice_card.wording import cue

_NEGATED = cue(
    r"""^(?:don't|do not|never)\b|(?:\bnot|\bnever|n't|\bno longer) (?:\w+ )?
    (?:comes?|go(?:es)?|be|opens?|ends?|starts?|begins?|told|happens?|belongs?|follows?)\b"""
)
_LONGEST_CLAUSE = 300
"""Matching takes time with the cube of the length, and no one step is as long."""
_ORDERS = ("edge", "beside", "between", "reverse")


@dataclass(frozen=True)
class ParsedClause:
    step: str
    slots: dict[str, str]

    @property
    def is_stated(self) -> bool:
        """As a fact, where a request would give an order."""
        return "stated" in self.slots

    @property
    def states_an_order(self) -> bool:
        return self.is_stated and self.step in _ORDERS


def read(clause: str) -> ParsedClause | None:
    if len(clause) > _LONGEST_CLAUSE or _NEGATED.search(clause):
        return None
    for form in source()["form"]:
        if found := _compiled(form["pattern"]).fullmatch(clause):
            slots = {name: text for name, text in found.groupdict().items() if text}
            if subject := slots.get("wanted") or slots.get("stated"):
                slots["x"] = subject
            return ParsedClause(form["step"], slots)
    return None


def is_the_book(phrase: str) -> bool:
    whole = _compiled("it|we|i|things|$BOOK|(?:all )?(?:the )?(?:scenes|chapters)")
    return bool(whole.fullmatch(phrase))


@cache
def source() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("forms.toml").read_text("utf-8"))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    terms = {"UNIT": counting.UNIT, "NUMBER": NUMBER, **VERBS, **source()["terms"]}
    while "$" in pattern:
        pattern = Template(pattern).substitute({name: f"(?:{one})" for name, one in terms.items()})
    return cue(pattern)
