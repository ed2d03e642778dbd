"""Give a text that has been through a file back the spelling that it has in the project.

A docx cannot tell `_this_` from `*this*`, and no manuscript holds the writer's comments. Neither is
a difference.
"""

import re
from collections.abc import Callable
from functools import cache

from app.exchange import private

_UNPRINTED = re.compile(r"[\s\0-\x1f\xad\u200b\ufeff\ufffe\uffff]+")


def printed_title(title: str) -> str:
    """The same for two titles that an export would show alike."""
    return _UNPRINTED.sub("", private.public(title)) or "Untitled"


class Respelling:
    def __init__(self, as_carried: Callable[[str], str]) -> None:
        self._as_carried = cache(as_carried)

    def among(self, given: list[str], held: list[str]) -> list[str]:
        """Each given text, or the held one that it is."""
        fresh, gone = set(given) - set(held), set(held) - set(given)
        spellings = {
            self._as_carried(private.public(text)): text
            for text in reversed(held)
            if fresh and text in gone and private.public(text).strip()
        }
        return [
            spellings.get(self._as_carried(text), text) if spellings and text in fresh else text
            for text in given
        ]

    def by_paragraph(self, given: str, held: str) -> str:
        """Where the file has changed one paragraph, the others stay as the writer typed them."""
        if given == held or self._as_carried(given) == self._as_carried(private.public(held)):
            return held
        if private.public(given) != given:  # It has comments of its own, so it is no export.
            return given
        respelled = "\n\n".join(self.among(given.split("\n\n"), self._paragraphs(held)))
        # A paragraph can lean on another, as a footnote does.
        is_faithful = self._as_carried(private.public(respelled)) == self._as_carried(given)
        return respelled if is_faithful else given

    def _paragraphs(self, text: str) -> list[str]:
        """A comment that stands alone goes with the paragraph below it."""
        paragraphs, waiting = [], ""
        for paragraph in text.split("\n\n"):
            if private.public(paragraph).strip():
                paragraphs.append(waiting + paragraph)
                waiting = ""
            else:
                waiting += f"{paragraph}\n\n"
        return paragraphs
