"""Characters that carry through anydoc what it would drop.

Each format's reader writes them into its document, and `rich` reads them out. They are Unicode's
noncharacters, which are set apart for such use and occur in no text.
"""

import re

BLANK = "\ufdd0"
"""Keeps a paragraph that may have no text."""
PAGE = "\ufdd1"
"""A new page begins here."""
RULE = "\ufdd2"
"""A line is ruled below this paragraph."""
RAISED, LOWERED, LEVEL = "\ufdd3", "\ufdd4", "\ufdd5"
"""Superscript or subscript begins, and either ends."""
ITEM = "\ufdd6"
"""This paragraph begins with a list's marker."""
LABEL = "\ufdd7"
"""This paragraph is one of the labels in an export from mentat."""
SPACES = {"\xa0": "\ufdd8", "\u200b": "\ufdd9"}
"""The no-break and the zero-width space."""

ANY = re.compile("[\ufdd0-\ufdd9]")
_FOR_SPACES = str.maketrans(SPACES) | dict.fromkeys(range(0x7F, 0xA0), " ")
"""anydoc drops a control character, which would join the words around it."""


def protected(text: str) -> str:
    return ANY.sub("", text).translate(_FOR_SPACES)
