"""Errors whose message is written for the writer. Anything else is a bug."""

import errno
from typing import Literal, NamedTuple


class Remedy(NamedTuple):
    """The way out of an error, which a page offers as a button."""

    act: Literal["restore", "undo", "open"]
    noun: str
    record_id: str = ""
    """With none, the page of all such things is meant."""


class MentatError(Exception):
    """Names its cause in plain words and, where there is one, the way out."""

    def __init__(self, message: str = "", remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class Invalid(MentatError):
    """The input cannot be used as it stands."""


class TooMuch(MentatError):
    """The input is past a stated limit."""


class NotFound(MentatError):
    """There is no such record."""


class Conflict(MentatError):
    """The request was made against a state that has since changed."""


class StoreError(MentatError):
    """The data folder cannot be opened or written."""


class ModelError(MentatError):
    """A model could not be had, crashed, or gave nothing usable."""


class ToolError(MentatError):
    """A tool was tried, and failed."""


class Cancelled(Exception):
    """The writer stopped the work. Raised by a watch, and passed up untouched."""


def foreseen(error: BaseException) -> MentatError | None:
    """The error as the writer is told of it, unless it is a bug. Any write can find no room."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return StoreError("Nothing was saved: the disk is full. Make room, and try again.")
    if isinstance(error, MemoryError):
        return TooMuch("There was not enough memory for this. Close other programs, and try again.")
    return error if isinstance(error, MentatError) else None
