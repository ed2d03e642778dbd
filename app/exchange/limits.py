"""How much one import accepts. Each limit is well above ten long novels."""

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
