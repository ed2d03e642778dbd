"""Exactly where a split falls: a row, and an offset into its own text."""

import re

from app.core.errors import Invalid
from app.core.text import Span, paragraphs
from app.moves.changes import Row
from app.moves.propose.outline.manuscript import Manuscript
from app.voice_card.wording import cue

_MIDDLE = cue(r"(?:the )?(?:half|middle|midpoint|half-?way(?: point| mark)?)")
_AT_THE_MARK = cue(r"(?:(?:the|its) (?:scene |section |line )?(?:break|asterisks|stars|divider))?")
_MARK = re.compile(r"(?:[*#~⁂•_=-]\s*)+")


def describes_a_place(phrase: str) -> bool:
    return not (_MIDDLE.fullmatch(phrase) or _AT_THE_MARK.fullmatch(phrase))


def evident(book: Manuscript, whole: Row, phrase: str) -> tuple[Row, int]:
    """The middle if that was asked for, or else the one break that the row already has."""
    every: list[tuple[int, Row, int]] = []
    breaks, passed = [], 0
    for row in book.under(whole):
        after_mark = bool(every)
        for paragraph in paragraphs(book.texts[row.id]):
            if after_mark:
                breaks.append((row, paragraph.start))
            every.append((passed, row, paragraph.start))
            passed += len(paragraph.text)
            after_mark = bool(_MARK.fullmatch(paragraph.text.strip()))
    if _MIDDLE.fullmatch(phrase) and len(every) > 1:
        return min(every[1:], key=lambda place: abs(2 * place[0] - passed))[1:]
    if len(breaks) == 1:
        return breaks[0]
    raise Invalid(
        f"Say where “{whole.title}” should be split: tell what happens there, "
        "or quote the first words of the second half."
    )


def beside(book: Manuscript, row: Row, *, after: bool) -> tuple[Row, int]:
    if not after:
        return row, 0
    following = book.rows[book.rows.index(book.under(row)[-1]) + 1 :]
    if not following:
        raise Invalid(f"Nothing comes after “{row.title}”, so there is nothing to split off.")
    return following[0], 0


def at_sentence(book: Manuscript, row: Row, sentence: Span, *, after: bool) -> tuple[Row, int]:
    """A paragraph keeps its indent."""
    text = book.texts[row.id]
    if not after:
        offset = sentence.start
    elif rest := text[sentence.end :].lstrip():
        offset = len(text) - len(rest)
    else:
        children = book.children(row.id)
        return (children[0], 0) if children else beside(book, row, after=True)
    line = text.rfind("\n", 0, offset) + 1
    return row, offset if text[line:offset].strip() else line


def without_a_stub(book: Manuscript, row: Row, offset: int) -> int:
    """A chapter that would break in a later scene's first paragraph breaks before that scene."""
    is_opening = len(paragraphs(book.texts[row.id][: offset + 1])) == 1
    return 0 if is_opening and book.children(row.parent_id)[0] != row else offset
