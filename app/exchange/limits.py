"""How much one import accepts. Each limit is well above ten long novels."""

from app.core.errors import TooMuch

MB = 2**20

UPLOAD_BYTES = 200 * MB
FILE_BYTES = 64 * MB
"""One file of text, unpacked. Pictures and the like are listed, and never unpacked."""
UNPACKED_BYTES = 256 * MB
ENTRIES = 20_000
NESTING = 32
XML_TAGS = 5_000_000
LINES = 500_000
"""Of one manuscript in plain text or Markdown."""
DOCUMENT_NESTING = 256
"""Of the tags in XML, and the groups in RTF."""
PIECES = 20_000
"""Parts, chapters, scenes, notes and intents together."""
COMMENTS = 10_000
COMMENTED = 5_000
"""Characters. A comment in Word that is on more comes in on the first so many."""


def require_few_comments(count: int) -> None:
    if count > COMMENTS:
        raise TooMuch(f"It has more than {COMMENTS:,} comments.")
