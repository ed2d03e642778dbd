"""What the writer can ask for. Commands and routes name these without loading any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

ReadAs: TypeAlias = Literal["auto", "manuscript", "notes", "markdown"]
"""`markdown` is a manuscript whose plain text files are read as Markdown too."""
Keep: TypeAlias = Literal["mine", "file", "both"]
KeepAll: TypeAlias = Literal["mine", "file"]


@dataclass(frozen=True)
class Mending:
    """The writer's corrections to a split."""

    mark: Sequence[str] = ()
    """The places of paragraphs that start a chapter."""
    unmark: Sequence[str] = ()
    """The places of headings that are only text."""
    order: Sequence[str] = ()
    """Files of a folder, as they are to be read. Any others follow."""


UNMENDED = Mending()
