"""Request bodies that several routes share."""

from collections.abc import Sized
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, BeforeValidator

from app.core import limits
from app.core.errors import TooMuch

_Items = TypeVar("_Items")


def at_most(most: int, items: str) -> BeforeValidator:
    """Count before validating, which for millions of items would take gigabytes."""

    def counted(value: object) -> object:
        if isinstance(value, Sized) and len(value) > most:
            raise TooMuch(f"A request may bring in at most {most:,} {items}.")
        return value

    return BeforeValidator(counted)


Few: TypeAlias = Annotated[_Items, at_most(limits.LISTED, "items in one list")]


class TextBody(BaseModel):
    text: str


class EditBody(BaseModel):
    revision: int
    """The revision that this edit was made against."""
    text: str | None = None

    def arguments(self, *left_out: str) -> dict[str, Any]:
        return {"base": self.revision} | self.model_dump(exclude={"revision", *left_out})
