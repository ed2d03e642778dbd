"""What a model may know of a tool, and all that it may say to one: a few typed fields."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Literal, Self, TypeAlias

import pydantic

from app.core.errors import Invalid
from app.core.text import excerpt

Value: TypeAlias = str | int
Name = Annotated[str, pydantic.StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Words = Annotated[
    str, pydantic.StringConstraints(strip_whitespace=True, pattern=r"\w", max_length=300)
]

_MOST = {"text": 200, "choice": 200, "integer": 1_000_000}
_JOINERS = "\u200c\u200d"
"""Invisible too, but Persian and emoji are spelled with them."""


def is_hidden(character: str) -> bool:
    """Whether it could make a text act as other than it looks."""
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") and character not in _JOINERS


class Declared(pydantic.BaseModel, frozen=True, extra="forbid"):
    """Typed by the writer, so a misspelt key is an error."""


class Field(Declared, frozen=True):
    type: Literal["text", "integer", "choice"] = "text"
    about: Words | None = None
    default: Value | None = None
    least: int = 0
    most: int | None = None
    """The greatest integer, or the longest text."""
    choices: tuple[Words, ...] = ()
    pattern: re.Pattern[str] | None = None

    @property
    def limit(self) -> int:
        return _MOST[self.type] if self.most is None else self.most

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.choices) != (self.type == "choice"):
            raise ValueError('`choices` and `type = "choice"` go together')
        if self.default is not None:
            try:
                self.read("default", self.default)
            except Invalid as error:
                raise ValueError(str(error)) from error
        return self

    def read(self, name: str, given: Value) -> Value:
        """`given` as a value of this type, on one line."""
        text, subject = " ".join(str(given).split()), f"The {spoken(name)}"
        if not text:
            raise Invalid(f"{subject} cannot be empty.")
        if self.type == "integer":
            if re.fullmatch(r"-?[0-9]{1,18}", text) and self.least <= int(text) <= self.limit:
                return int(text)
            raise Invalid(f"{subject} is a whole number from {self.least:,} to {self.limit:,}.")
        if self.type == "choice":
            for choice in self.choices:
                if choice.casefold() == text.casefold():
                    return choice
            raise Invalid(f"{subject} is one of: {', '.join(self.choices)}.")
        if len(text) > self.limit:
            raise Invalid(
                f"{subject} holds at most {self.limit:,} characters, and this has {len(text):,}."
            )
        if hidden := next(filter(is_hidden, text), None):
            raise Invalid(f"{subject} holds an invisible character, U+{ord(hidden):04X}.")
        if self.pattern and not self.pattern.fullmatch(text):
            raise Invalid(f"{subject} must match {self.pattern.pattern}")
        return text


class Signature(Declared, frozen=True):
    name: Name
    title: Words
    about: Words
    phrases: tuple[Words, ...] = ()
    """How a request for it starts. A * stands for any words."""
    fields: dict[Name, Field] = {}

    def read(self, given: Mapping[str, Value]) -> dict[str, Value]:
        """A checked value for every field, and for nothing else."""
        if unknown := given.keys() - self.fields.keys():
            raise Invalid(f"“{self.title}” has no field called “{excerpt(min(unknown))}”.")
        values = {}
        for name, field in self.fields.items():
            if (value := given.get(name, field.default)) is None:
                raise Invalid(
                    f"Say what the {spoken(name)} is, as in “{self.title}, {spoken(name)}: …”."
                )
            values[name] = field.read(name, value)
        return values


def spoken(name: str) -> str:
    return name.replace("_", " ")
