"""Settle what each heading starts: a part, a chapter or a scene."""

from dataclasses import replace
from itertools import pairwise

from app.core import limits
from app.core.words import ProseKind
from app.exchange import headings
from app.exchange.blocks import CHAPTER, PART, SCENE, Block, ends_a_sentence

_BETWEEN = 0.25
"""Levels of the file's own are whole numbers, and a typed heading may stand between two."""


def settled(blocks: list[Block], title: str) -> tuple[list[Block], str]:
    """The blocks, each heading with its kind; and the book's title, which is none of them."""
    blocks = [Block(one.text) if len(one.title) > limits.TITLE else one for one in blocks]
    if any(block.kind for block in blocks):
        return _like_their_peers(blocks), title
    if _opens_with_title(blocks, title):
        title, blocks = blocks[0].title, blocks[1:]
    typed = headings.typed(blocks)
    blocks = _with_parts_above_their_peers(blocks)
    chapters = _chapter_level(blocks, typed)
    for at, what in typed.items():
        level = chapters - _BETWEEN * (what is PART) if isinstance(what, ProseKind) else what
        blocks[at] = replace(blocks[at], level=level, title=headings.title_of(blocks[at]))
    blocks = _with_names(blocks, set(typed))
    levels = {block.level for block in blocks if block.level}
    if chapters not in levels:  # Acts or books with nothing inside them are the chapters.
        chapters = max((level for level in levels if level < chapters), default=chapters)
    scenes = min((level for level in levels if level > chapters), default=None)

    def with_kind(block: Block) -> Block:
        if block.level >= chapters:
            return replace(block, kind={chapters: CHAPTER, scenes: SCENE}.get(block.level))
        # A prologue stands beside the parts, in their style.
        is_part = headings.unnumbered(block.title) is None
        return replace(block, kind=PART if is_part else CHAPTER, depth=0)

    return [with_kind(block) if block.level else block for block in blocks], title


def _like_their_peers(blocks: list[Block]) -> list[Block]:
    """A heading that was added to an export is of the kind that its style stands for there."""
    kinds = {1.0: CHAPTER, 2.0: CHAPTER, 3.0: SCENE}
    return [one if one.kind else replace(one, kind=kinds.get(one.level)) for one in blocks]


def _opens_with_title(blocks: list[Block], title: str) -> bool:
    if not blocks or not (first := blocks[0]).level:
        return False
    if title:
        return first.title == title
    if headings.names_a_division(first.title):
        return False
    below = [block.level for block in blocks[1:] if block.level]
    if below:
        return first.level < min(below)
    typed = headings.typed(blocks)
    return bool(typed) and first.level not in typed.values()


def _is_part(block: Block) -> bool:
    return bool(block.level) and headings.rank(block.title) is PART


def _with_parts_above_their_peers(blocks: list[Block]) -> list[Block]:
    """Writers often give parts and chapters the same style."""
    styled = pairwise((block.level, _is_part(block)) for block in blocks if block.level)
    if any(one == (two[0], True) and not two[1] for one, two in styled):
        return [replace(one, level=one.level - 0.5) if _is_part(one) else one for one in blocks]
    return list(blocks)


def _chapter_level(blocks: list[Block], typed: dict[int, ProseKind | float]) -> float:
    styled = {at: block for at, block in enumerate(blocks) if block.level}
    levels = sorted({block.level for block in styled.values()}) or [1]
    top = {at: block for at, block in styled.items() if block.level == levels[0]}

    def are_chapters(level: float) -> bool:
        titles = [block.title for block in styled.values() if block.level == level]
        return sum(headings.rank(title) is CHAPTER for title in titles) * 2 > len(titles)

    has_parts = any(map(_is_part, top.values()))
    if len(levels) > 1:
        is_divided = len(levels) > 2 or are_chapters(levels[1])
        return levels[has_parts or (is_divided and not are_chapters(levels[0]))]
    starts = [at for at, what in typed.items() if what is CHAPTER]
    numbered = {at for at in starts if headings.rank(headings.title_of(blocks[at]))}
    if len(top) > 1 and not are_chapters(levels[0]) and len(numbered) > 1:
        if has_parts or (len(numbered) > len(top) and all(at + 1 in numbered for at in top)):
            return levels[0] + _BETWEEN
        if min(numbered) < min(top) and len(top) > sum(at - 1 in numbered for at in top):
            return levels[0] - _BETWEEN  # The styled ones are scenes.
    return levels[0] + _BETWEEN * (has_parts and bool(starts))


def _with_names(blocks: list[Block], typed: set[int]) -> list[Block]:
    """A chapter's number and its name may be two lines, of which one or neither is styled."""
    out: list[Block] = []
    named = -1
    for at, block in enumerate(blocks):
        above = out[-1] if out and at - 1 != named else Block("")
        name = headings.title_of(block) if above.level else ""
        if block.level:
            is_name = block.level == above.level and (at in typed) != (at - 1 in typed)
        else:
            is_last = not any(one.continues for one in blocks[at + 1 : at + 2])
            is_name = at - 1 in typed and block.continues and is_last and not ends_a_sentence(name)
        if name and is_name and not (headings.rank(name) and headings.rank(above.title)):
            text, title = f"{above.text}\n{block.text}", f"{above.title} {name}"
            out[-1], named = replace(above, text=text, title=title), at
        else:
            out.append(block)
    return out
