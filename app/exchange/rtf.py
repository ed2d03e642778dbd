"""Rich Text Format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from app.core.errors import Invalid, TooMuch
from app.exchange import limits, placeholders, rich, symbols
from app.exchange.blocks import Document, joined

_TOKEN = re.compile(
    rb"(?P<word>\\[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
_ASIDES = {rb"\annotation": "A comment"} | {
    margin + page: "A header or footer"
    for margin in (rb"\header", rb"\footer")
    for page in (b"", b"l", b"r", b"f")
}
_NOT_PROSE = re.compile(rb"\\(fonttbl|colortbl|stylesheet|info|pict|(list|pn)text|\*)")
_CHARACTERS = re.compile(rb"\\(u|tab|line|par|e[mn]dash|bullet|[lr](dbl)?quote)")
_SCRIPTS = {
    rb"\super": placeholders.RAISED,
    rb"\sub": placeholders.LOWERED,
    rb"\nosupersub": placeholders.LEVEL,
    rb"\plain": placeholders.LEVEL,
}
_FONT = re.compile(rb"\\f(\d+)(?:\\[a-z]+\d* ?|\{\\\*[^{}]*\}){0,12} ?([A-Z][\w ]{0,40})[;{]")
_SYMBOL_FIELD = re.compile(
    rb'\{\\field[^{}]{0,40}\{\\\*\\fldinst[^"]{0,200}?SYMBOL (\d{2,3}) \\\\f "([\w ]{1,40})"'
    rb"[^{}]{0,40}\}{1,2}\{\\fldrslt[^{}]{0,80}\}\}"
)
_LIST_NUMBER = re.compile(
    rb"\{\\listtext(?:\\[a-z]+-?\d* ?|\s){0,40}+([^{}\\]{0,20}\d[^{}\\]{0,9})(?:\\tab ?)?\s?\}"
)
"""As the writer saw it. anydoc counts for itself, and can differ."""
_TWO_BYTE_TEXT = re.compile(rb"\\fcharset(?:12[89]|13[046])|\\ansicpg9[345]\d")
_NOTHING = rb"\u%d " % ord(placeholders.BLANK)
"""Still followed by a fallback, which is then still skipped."""


@dataclass
class _Group:
    start: int
    aside: str = ""
    is_prose: bool = True
    deleted: bool = False
    hidden: bool = False
    script: str = placeholders.LEVEL
    font: str = ""
    """Its name, if it draws symbols."""


def read(data: bytes, linked_notes: Mapping[str, str] | None = None) -> Document:
    start = data.find(rb"{\rtf", 0, 16)
    if start < 0:
        raise Invalid("It is not RTF, whatever its name says.")
    preparer = _Preparer(data)
    document = rich.read(preparer.prepared(start), "rtf", linked_notes)
    hidden = [("Hidden text", b"".join(preparer.hidden))] * bool(preparer.hidden)
    for what, source in preparer.asides + hidden:
        if said := fragment(source, data):
            document.left_out.append(f"{what}: “{said}”")
    document.left_out += preparer.left_out + rich.tally({rich.DELETIONS: preparer.deletions})
    document.set_aside += preparer.set_aside
    if re.search(rb"\\ul\b(?<!\\\\ul)", data):
        document.left_out.append(rich.UNDERLINING)
    return document


def fragment(source: bytes, whole: bytes) -> str:
    """A piece cut from a document, as one line of Markdown."""
    code_page = re.search(rb"\\ansicpg\d+", whole)
    read = rich.read(rb"{\rtf1%b %b}" % (code_page[0] if code_page else b"", source), "rtf")
    return " ".join(joined(read.blocks).split())


def _spelled(text: str) -> bytes:
    units = memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("h")
    return rb"{\uc0%b}" % b"".join(rb"\u%d " % unit for unit in units)


@dataclass
class _Preparer:
    """Puts in stand-ins, and takes out what anydoc would pass over or run into the prose."""

    data: bytes
    asides: list[tuple[str, bytes]] = field(default_factory=list)
    hidden: list[bytes] = field(default_factory=list)
    deletions: int = 0
    is_numbered: bool = False
    """This paragraph's number has been written out."""
    left_out: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.data = _SYMBOL_FIELD.sub(
            lambda found: self._drawn(found[2].decode(), chr(int(found[1]))), self.data
        )
        named = ((number, name.decode()) for number, name in _FONT.findall(self.data[:100_000]))
        self._fonts = {number: name for number, name in named if symbols.is_symbolic(name)}
        is_one_byte = not _TWO_BYTE_TEXT.search(self.data)
        self._no_break_spaces = (rb"\~", *[rb"\'a0", rb"\'A0"] * is_one_byte)

    def prepared(self, at: int) -> bytes:
        data, kept = self.data, list[bytes]()
        groups = [_Group(at)]
        follows_unicode = False
        while match := _TOKEN.match(data, at):
            token, at, group = match[0], match.end(), groups[-1]
            script = group.script
            if token == b"{" and groups[1:] and (number := _LIST_NUMBER.match(data, match.start())):
                token = _spelled(placeholders.ITEM) + b"{%b }" % number[1].strip()
                at, self.is_numbered = number.end(), True
            elif token == b"{":
                groups.append(replace(group, start=at, aside=""))
                if len(groups) > limits.DOCUMENT_NESTING:
                    raise TooMuch(
                        f"Its groups are nested more than {limits.DOCUMENT_NESTING} deep."
                    )
            elif token == b"}":
                if groups.pop().aside:
                    self.asides.append((group.aside, data[group.start : at - 1]))
                if len(groups) == 1:
                    return b"".join([*kept, token])
            elif match["word"] == rb"\bin":
                at += max(int(match["number"] or 0), 0)
                token = data[match.start() : at]
            else:
                self._note(match, groups)
                token = self._rewritten(match, group, is_fallback=follows_unicode)
            kept.append(token)
            if groups[-1].script != script and groups[-1].is_prose:
                kept.append(_spelled(groups[-1].script))
            follows_unicode = match["word"] == rb"\u"
        raise Invalid("It is cut short: it stops before the end of the document.")

    def _note(self, match: re.Match[bytes], groups: list[_Group]) -> None:
        """What a control word changes for the rest of its group."""
        group, word, is_on = groups[-1], match["word"] or match[0][:2], match["number"] != b"0"
        if word == rb"\plain":
            group.deleted, group.hidden, group.font = False, False, ""
        if word in _SCRIPTS:
            group.script = _SCRIPTS[word] if is_on else placeholders.LEVEL
        elif word == rb"\deleted":
            group.deleted = is_on
            self.deletions += is_on
        elif word == rb"\v":
            group.hidden = is_on
            self.hidden += [b" "] * bool(self.hidden)
        elif word == rb"\f":
            group.font = self._fonts.get(match["number"], "")
        elif word in _ASIDES and not any(one.aside for one in groups[-8:]):
            group.aside, group.start, group.is_prose = _ASIDES[word], match.end(), False
        elif word in (rb"\footnote", rb"\shptxt"):
            group.is_prose = True
        elif _NOT_PROSE.fullmatch(word):
            group.is_prose = False

    def _rewritten(self, match: re.Match[bytes], group: _Group, *, is_fallback: bool) -> bytes:
        """`is_fallback`: it stands after a Unicode character, for readers that know none."""
        token, word = match[0], match["word"]
        if not group.is_prose:
            return token
        if (group.deleted or group.hidden) and (not word or _CHARACTERS.fullmatch(word)):
            self.hidden += [token] * (not group.deleted)
            return b"{}"
        if word == rb"\par" or token in (b"\\\n", b"\\\r"):
            self.is_numbered = False
            return _spelled(placeholders.BLANK) + token
        if word == rb"\ls" and self.is_numbered:
            return b"{}"
        if word in (rb"\page", rb"\pagebb", rb"\sect"):
            return token * (word == rb"\sect") + _spelled(placeholders.PAGE)
        if word == rb"\brdrb":
            is_boxed = rb"\brdrl" in self.data[max(match.start() - 200, 0) : match.end() + 200]
            return token if is_boxed else _spelled(placeholders.RULE) + token
        if word == rb"\u" and match["number"]:
            character = chr(int(match["number"]) % 0x10000)
            if group.font and "\uf000" <= character <= "\uf0ff":
                character = symbols.drawn(group.font, character, self.left_out)
            code = ord(placeholders.SPACES.get(character, character))
            return rb"\u%d " % code if code <= 0xFFFF else _spelled(character) + _NOTHING
        if word or is_fallback:
            return token
        if token in self._no_break_spaces:
            return _spelled(placeholders.SPACES["\xa0"])
        if group.font and (token.startswith(rb"\'") or not token.startswith(b"\\")):
            letters = bytes.fromhex(token[2:].decode()) if token.startswith(rb"\'") else token
            return self._drawn(group.font, letters.decode("latin-1").strip("\r\n"))
        return token

    def _drawn(self, font: str, text: str) -> bytes:
        self.set_aside.append(text)
        return _spelled(symbols.drawn(font, text, self.left_out))
