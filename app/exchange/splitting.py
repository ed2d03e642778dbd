"""From a run of headings and paragraphs to parts, chapters and scenes."""

import re
from collections import Counter
from itertools import groupby, pairwise

from app.exchange import footnotes, headings, levels, markup
from app.exchange.blocks import (
    BREAK,
    CHAPTER,
    KINDS,
    SCENE,
    Block,
    Document,
    ends_a_sentence,
    is_break,
    joined,
)
from app.exchange.choices import UNMENDED, Mending
from app.exchange.naming import place, stem
from app.exchange.portable_project import PortableEntry, PortableProject, PortableProse

_BYLINE = re.compile(r"(?:By|by|BY)(?: [^\Wa-z][\w.'’-]*){1,5}")
_TITLE_PAGE_LINES = 12


def split(document: Document, name: str, mending: Mending = UNMENDED) -> PortableProject:
    """`name` is the file's."""
    is_labelled = any(block.kind for block in document.blocks)
    found, title = levels.settled(document.blocks, document.title)
    blocks = _mended(found, name, mending)
    if not is_labelled:
        blocks = with_breaks_for_blanks(blocks)

    opening: list[Block] = []
    sections: list[tuple[Block, list[Block]]] = []
    for block in blocks:
        if block.kind:
            sections.append((block, []))
        else:
            (sections[-1][1] if sections else opening).append(block)
    title = title or _title_above_a_byline(opening)
    notes = []
    if sections and title and _is_title_page(opening):
        notes, opening = [PortableEntry(f"{name}#title", f"Title page\n\n{joined(opening)}")], []
    pieces = _scenes(opening, sections_follow=bool(sections), title=title, name=stem(name))
    pieces += _nested(sections, is_labelled=is_labelled)
    footnotes.bring_home(pieces)
    return PortableProject(
        title,
        pieces,
        notes,
        comments=list(document.comments),
        left_out=list(document.left_out),
        set_aside=list(document.set_aside),
        blocks={name: found},
    )


def _mended(blocks: list[Block], name: str, mending: Mending) -> list[Block]:
    marked, unmarked = set(mending.mark), set(mending.unmark)
    if not marked and not unmarked:
        return blocks
    out = []
    for at, block in enumerate(blocks):
        if place(name, at) in unmarked and block.kind:
            text = block.text
            if text.startswith("#") or text.endswith(("==", "--")):
                text = markup.literal(block.title)
            out += [Block(text, continues=block.continues)] if text else []
        elif place(name, at) not in marked:
            out.append(block)
        elif (title := headings.title_of(block)) and (block.kind or not ends_a_sentence(title)):
            out.append(Block(block.text, title=title, kind=CHAPTER))
        else:  # A sentence stays in the prose.
            out += [Block("", kind=CHAPTER), *[block] * (not block.kind)]
    return out


def with_breaks_for_blanks(blocks: list[Block]) -> list[Block]:
    """An empty paragraph is a scene break, unless the writer leaves one after most paragraphs."""
    gaps = {
        at: two.blanks
        for at, (one, two) in enumerate(pairwise(blocks), 1)
        if not (one.level or one.kind or two.level or two.kind or two.continues)
        and not (is_break(one.text) or is_break(two.text))
    }
    usual = next((size for size, count in Counter(gaps.values()).most_common(1) if count > 2), 0)
    wider = {at for at, size in gaps.items() if size > usual}
    if len(wider) > max(2, len(gaps) // 4):
        return blocks

    def is_prose(at: int) -> bool:
        """And no line of a title page, or the last of a stanza."""
        before = blocks[max(at - 2, 0) : at] if at - 1 in gaps else [blocks[at - 1]]
        return all(ends_a_sentence(one.text) or not headings.title_of(one) for one in before)

    breaks = set(filter(is_prose, wider))
    return [
        one for at, block in enumerate(blocks) for one in [Block(BREAK)] * (at in breaks) + [block]
    ]


def _title_above_a_byline(opening: list[Block]) -> str:
    lines = [headings.title_of(block) for block in opening[:2]]
    return lines[0] if len(lines) == 2 and _BYLINE.fullmatch(lines[1]) else ""


def _is_title_page(opening: list[Block]) -> bool:
    """A few short lines with a byline among them. An epigraph or a prologue is part of the book."""
    lines = [headings.title_of(block) for block in opening]
    is_brief = len(lines) <= _TITLE_PAGE_LINES and all(lines)
    others = [line for line in lines if not _BYLINE.fullmatch(line)]
    return is_brief and others != lines and not any(map(ends_a_sentence, others))


def _passages(blocks: list[Block]) -> list[str]:
    runs = groupby(blocks, key=lambda block: is_break(block.text))
    return [joined(run) for is_a_break, run in runs if not is_a_break]


def _scenes(
    blocks: list[Block], *, sections_follow: bool, title: str, name: str
) -> list[PortableProse]:
    """What stands before the first heading, which may be everything."""
    passages = _passages(blocks)
    if len(passages) > 1 and not sections_follow:
        return [
            PortableProse(CHAPTER, title or name, "", _nameless(passages), titled_here=not title)
        ]
    stand_in = "Opening" if sections_follow else name
    text = passages[0] if len(passages) == 1 else joined(blocks)
    return (
        [PortableProse(SCENE, title or stand_in, text, titled_here=not title)] if passages else []
    )


def _nameless(passages: list[str]) -> list[PortableProse]:
    return [
        PortableProse(SCENE, f"Scene {number}", text, titled_here=True)
        for number, text in enumerate(passages, 1)
    ]


def _nested(sections: list[tuple[Block, list[Block]]], *, is_labelled: bool) -> list[PortableProse]:
    pieces: list[PortableProse] = []
    holders: list[PortableProse] = []
    for heading, blocks in sections:
        assert heading.kind
        piece = PortableProse(
            heading.kind,
            heading.title,
            joined(blocks),
            key=heading.key,
            titled_here=not heading.title,
        )
        holders = [
            one
            for one in holders[: heading.depth]
            if KINDS.index(one.kind) < KINDS.index(piece.kind)
        ]
        siblings = holders[-1].children if holders else pieces
        siblings.append(piece)
        piece.title = piece.title or (
            f"Scene {len(siblings)}" if piece.kind is SCENE else "Untitled"
        )
        holders.append(piece)
        if not is_labelled and len(passages := _passages(blocks)) == 1:
            piece.text = passages[0]
        elif not is_labelled and piece.kind is CHAPTER:
            piece.text, piece.children = "", _nameless(passages)
    return pieces
