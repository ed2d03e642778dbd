"""A manuscript as one Markdown file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from app.core.words import ProseKind
from app.exchange import footnotes, front_matter, markup, private, rich, splitting, wrapping
from app.exchange.blocks import Block, Document, ends_a_sentence, is_break
from app.exchange.portable_project import PortableProject, PortableProse, walk
from app.exchange.text import LINE_END

_STRUCTURE = markup.for_prose().disable("inline")
_LABELLED = r"(#{1,3}) (.*) <!-- (part|chapter|scene) -->$"
_LABELLED_HEADING = re.compile(f"^{_LABELLED}", re.MULTILINE)
_LOOKS_LABELLED = re.compile(rf"^(?=\\*{_LABELLED})", re.MULTILINE)
_ESCAPED_LABEL = re.compile(rf"^\\(?=\\*{_LABELLED})", re.MULTILINE)
_ANCHOR = re.compile(r" \{#[^\s{}]+\}$")
_EMBEDDED = re.compile(
    r"^\[([^\]\n]{1,100})\]: *<?data:[^\s>]*>?|!\[([^\]\n]{0,300})\]\(<?data:[^\s)]*\)?",
    re.MULTILINE,
)
_REFERRED = re.compile(r"!\[([^\]\n]{0,300})\]\[([^\]\n]{1,100})\]")
_HIDDEN_LINE_END = "\0"
_LONGEST_LINE = 132
"""Of those who put each sentence on a line of its own."""


def read(whole: str) -> Document:
    document, text = front_matter.of_manuscript(whole)
    if _LABELLED_HEADING.search(text):
        document.blocks = list(_labelled_blocks(text))
        document.set_aside += [heading[3] for heading in _LABELLED_HEADING.finditer(text)]
    else:
        text = wrapping.unwrapped(without_pictures(text, document))
        document.blocks = [
            replace(block, text=block.text.replace(_HIDDEN_LINE_END, "\n"))
            for block in _blocks(_with_comments_on_one_line(text), document)
        ]
    return document


def without_pictures(text: str, document: Document) -> str:
    """Google Docs and others spell a picture out, in thousands of letters."""
    labels = {found[1] for found in _EMBEDDED.finditer(text)}

    def take_out(found: re.Match[str]) -> str:
        if found.re is _REFERRED and found[2] not in labels:
            return found[0]
        document.set_aside.append(found[0])
        if found[0].startswith("!"):
            document.left_out.append(rich.image(found[1 if found.re is _REFERRED else 2]))
        return ""

    return _EMBEDDED.sub(take_out, _REFERRED.sub(take_out, text)) if labels else text


def _with_comments_on_one_line(text: str) -> str:
    """A comment that was cut at a heading inside it would be a comment no longer."""
    parts, at = [], 0
    for start, end in private.comments(text):
        parts += [text[at:start], text[start:end].replace("\n", _HIDDEN_LINE_END)]
        at = end
    return "".join(parts) + text[at:]


def _blocks(text: str, document: Document) -> Iterator[Block]:
    """Cut the source at its top-level blocks, so that every line of it is in one."""
    lines, tokens = text.split("\n"), _STRUCTURE.parse(text)
    starts = [(n, one.map[0]) for n, one in enumerate(tokens) if one.level == 0 and one.map]
    ends = [start for _, start in starts[1:]] + [len(lines)]
    has_hashes = any(one.markup.startswith("#") for one in tokens)
    longest = _LONGEST_LINE * wrapping.is_spaced(text)
    for (index, start), end in zip(starts, ends, strict=False):
        token, source = tokens[index], "\n".join(lines[start:end]).rstrip()
        wording = tokens[index + 1].content if token.type == "heading_open" else ""
        # A rule typed right under a paragraph is a scene break, whatever Markdown makes of it.
        is_ruled = token.markup == "-" and (has_hashes or ends_a_sentence(wording))
        if wording and "\n" not in wording and not is_ruled and not is_break(source):
            yield from _heading_blocks(source, int(token.tag[1]), wording, document)
        elif token.type in ("paragraph_open", "heading_open"):
            yield from _lines(source, longest)
        elif token.type == "ordered_list_open" and "\n\n" not in source:
            yield from _lines(source, None)  # "1. Kapitel", perhaps.
        else:
            yield Block(source)


def _lines(source: str, longest_verse: int | None) -> Iterator[Block]:
    lines = source.split("\n")
    is_split = longest_verse is not None and wrapping.are_paragraphs(lines, longest_verse)
    for before, line in zip(["", *lines], lines, strict=False):
        is_meant = not is_split or before.endswith(("  ", "\\", "|")) or before.startswith("[^")
        yield Block(
            line if line.endswith("  ") else line.rstrip(),
            continues=bool(before) and is_meant and not is_break(line),
        )


def _heading_blocks(source: str, level: int, wording: str, document: Document) -> Iterator[Block]:
    """A title is plain text, so a comment in it opens the text below."""
    comments = [wording[start:end] for start, end in private.comments(wording)]
    title = private.without_comments(wording)
    if anchor := _ANCHOR.search(title):
        document.set_aside.append(anchor[0])
        title, source = title[: anchor.start()], source.replace(anchor[0], "")
    for comment in comments:
        source = source.replace(comment, "", 1)
    yield Block(source.rstrip(), level, markup.plain(title))
    yield from map(Block, comments)


def write(portable: PortableProject) -> bytes:
    """Plain headings where they read back as this outline; otherwise each says what it is."""
    pieces = footnotes.told_apart(portable.pieces)
    head = front_matter.dump({"title": portable.title})
    text = _joined(head, _plain(pieces))
    if pieces and (first := pieces[0]).kind is ProseKind.SCENE and first.title == portable.title:
        # What stands before the first heading takes the book's title.
        text = text.replace(f"\n{_heading(first, 0)}\n", "", 1)
    if _outline(splitting.split(read(text), "").pieces) != _outline(pieces):
        text = _joined(head, _labelled(pieces))
    return text.encode()


def _joined(head: str, passages: Iterator[str]) -> str:
    return head + "".join(f"\n{passage}\n" for passage in passages if passage)


def _body(text: str) -> str:
    return re.sub(r"\A\s*\n", "", LINE_END.sub("\n", text)).rstrip()


def _outline(pieces: list[PortableProse]) -> list[tuple[object, ...]]:
    return [(depth, one.kind, one.title, _body(one.text)) for one, depth in walk(pieces)]


def _heading(piece: PortableProse, depth: int) -> str:
    title = markup.escaped(piece.title).replace("#", r"\#")
    title = re.sub("[\n\r\f\u2028\u2029]", lambda space: f"&#{ord(space[0])};", title)
    return f"{'#' * (depth + 1)} {title}"


def _plain(pieces: list[PortableProse], depth: int = 0) -> Iterator[str]:
    for index, piece in enumerate(pieces):
        if depth and piece.kind is ProseKind.SCENE and piece.is_nameless:
            yield "* * *" if index else ""
        else:
            yield _heading(piece, depth)
        yield _body(piece.text)
        yield from _plain(piece.children, depth + 1)


def _labelled(pieces: list[PortableProse]) -> Iterator[str]:
    for piece, depth in walk(pieces):
        yield f"{_heading(piece, depth)} <!-- {piece.kind} -->"
        yield _LOOKS_LABELLED.sub(r"\\", _body(piece.text))


def _labelled_blocks(text: str) -> Iterator[Block]:
    opening, *rest = _LABELLED_HEADING.split(text)
    yield from _verbatim(opening)
    for marks, title, kind, body in zip(*[iter(rest)] * 4, strict=True):
        yield Block(title, title=markup.plain(title), kind=ProseKind(kind), depth=len(marks) - 1)
        yield from _verbatim(_ESCAPED_LABEL.sub("", body))


def _verbatim(text: str) -> list[Block]:
    return [Block(paragraph) for paragraph in _body(text).split("\n\n")] if text.strip() else []


def as_carried(text: str) -> str:
    """The same for a text, for its export, and for plain text that reads as it was typed."""
    return re.sub(r"\\(?=\W|_)|(?<=\[\^)[^\]\s]{1,110}(?=\])", "", _body(text))
