"""A voice card: the writer's rules for how mentat talks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeVar

from app.core import limits
from app.core.errors import Invalid
from app.core.prompts import prompt
from app.core.words import Move
from app.voice_card.bans import Ban

_LONGEST_BAN = 160
_ITEM = re.compile(r"(?:[-*+]|\d+\.)(?:\s+|$)")
_SCOPED = re.compile(r"(rules|bans)(?: for (.+))?")
_Name = TypeVar("_Name", bound=StrEnum)


class Angle(StrEnum):
    """What a question goes after."""

    PURPOSE = "purpose"
    HOLE = "hole"
    ASSUMPTION = "assumption"
    FIRST_PRINCIPLES = "first principles"


class Occasion(StrEnum):
    """When a stock phrase is said. Only the two verdicts have one; a stored card may name more."""

    QUESTION = "before a question"
    FOLLOW_UP = "after my answer"
    HOLDS = "when an idea holds"
    NOT_YET = "when it is not ready"
    STUCK = "when I am stuck"
    FISHING = "when I fish for prose"


@dataclass(frozen=True)
class Rule:
    text: str
    move: Move | None = None


@dataclass(frozen=True)
class Card:
    name: str = ""
    description: str = ""
    rules: tuple[Rule, ...] = ()
    bans: tuple[Rule, ...] = ()
    angles: tuple[Angle, ...] = ()
    """What to ask about first."""
    phrases: tuple[tuple[Occasion, str], ...] = ()
    """The writer's own wordings of a verdict."""

    @classmethod
    def parse(cls, source: str) -> "Card":
        """Read a card's Markdown. Raises `Invalid`, naming a line that cannot be kept."""
        limits.checked(source, "A voice card", limits.VOICE_CARD, may_be_empty=True)
        card, section = cls(), ""
        for number, line in _lines(source):
            try:
                if not card.name:
                    card = cls(_name(line))
                elif line.startswith("#"):
                    section = _section(line)
                elif item := _ITEM.match(line):
                    card = _with_item(card, section or "rules", line[item.end() :])
                elif not section and not card.description:
                    card = replace(card, description=line)
                else:
                    raise Invalid("start it with “- ” to keep it, or with “>” for a remark")
            except Invalid as error:
                raise Invalid(f"Line {number} of the voice card: {error}.") from None
        if not card.name:
            raise Invalid("The voice card is empty. Start it with its name, as in “# Mine”.")
        return card

    def guidance(self, move: Move | None) -> str:
        """The rules and bans scoped to exactly `move`, worded for a prompt. None: the unscoped."""
        return prompt(
            "voice_card",
            "guidance",
            rules=[rule.text for rule in self.rules if rule.move is move],
            bans=[ban.text for ban in self.bans if ban.move is move],
            angles=self.angles if move is Move.INTERROGATE else (),
        ).strip()

    def bans_in(self, move: Move) -> list[Ban]:
        return [Ban(ban.text) for ban in self.bans if ban.move in (None, move)]

    def phrases_for(self, occasion: Occasion) -> list[str]:
        return [text for when, text in self.phrases if when is occasion]


def _lines(source: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, less blanks and remarks. An indented line goes on from the one above."""
    kept: dict[int, str] = {}
    for number, line in enumerate(source.lstrip("\ufeff").splitlines(), 1):
        text = line.strip()
        if not text or text.startswith(">"):
            continue
        if kept and line[0].isspace() and not _ITEM.match(text) and not text.startswith("#"):
            kept[max(kept)] += f" {text}"
        else:
            kept[number] = text
    yield from kept.items()


def _name(line: str) -> str:
    if not line.startswith("# "):
        raise Invalid("a card starts with its name, as in “# Mine”")
    return line[2:].strip()


def _section(line: str) -> str:
    title = " ".join(line.strip("#: ").lower().split())
    if scoped := _SCOPED.fullmatch(title):
        if scoped[2]:
            _move(scoped[2])
    elif title not in ("ask first about", "stock phrases"):
        raise Invalid(
            "a heading is Rules, Bans, Ask first about or Stock phrases; the first two can name "
            "a move, as in “Rules for questions”"
        )
    return title


def _move(name: str) -> Move:
    """Pages never say "interrogate", so a card need not."""
    return Move.INTERROGATE if name == "questions" else _one_of(Move, name)


def _with_item(card: Card, section: str, text: str) -> Card:
    if not text:
        return card
    if scoped := _SCOPED.fullmatch(section):
        move = _move(scoped[2]) if scoped[2] else None
        if scoped[1] == "rules":
            return replace(card, rules=(*card.rules, Rule(text, move)))
        return replace(card, bans=(*card.bans, Rule(_ban(text), move)))
    if section == "ask first about":
        return replace(card, angles=(*card.angles, _one_of(Angle, text)))
    occasion, _, phrase = text.partition(":")
    if not phrase.strip():
        raise Invalid("a stock phrase follows its occasion, as in “When an idea holds: Good.”")
    return replace(card, phrases=(*card.phrases, (_one_of(Occasion, occasion), phrase.strip())))


def _ban(text: str) -> str:
    if len(text) > _LONGEST_BAN:
        raise Invalid(f"a ban can have up to {_LONGEST_BAN} characters")
    return Ban(text.strip('"“”`') or text).text


def _one_of(names: type[_Name], text: str) -> _Name:
    for name in names:
        if name.lower() == text.strip(" .").lower():
            return name
    raise Invalid(f"“{text}” is not one of these: {', '.join(names)}")
