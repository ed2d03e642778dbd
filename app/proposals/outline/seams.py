"""Finding pieces again in text that has been worked on, and sewing them back together."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from app.core.text import count_words, paragraphs
from app.moves.changes import PARAGRAPH_BREAK, Row, SceneSlice

_TOKEN = re.compile(r"\S+|\s+")
_SEAM = 24
"""So many characters on each side of a cut show whether anything was written there."""
_SHORT_WORDS = 3
"""A paragraph of no more words can be written twice by chance."""


def parted(row: Row, now: str) -> list[str]:
    """What each of a row's pieces has become. Together they hold every word of `now`.

    What was written on a seam goes with the piece before it.
    """
    if now == row.text:
        return [piece.text for piece in row.pieces]
    worded = [index for index, piece in enumerate(row.pieces) if piece.text] or [0]
    lengths = (len(row.pieces[index].text) + len(PARAGRAPH_BREAK) for index in worded[:-1])
    cuts = [0, *_followed(list(accumulate(lengths)), row.text, now), len(now)]
    parts = dict(zip(worded, (now[a:b].rstrip() for a, b in pairwise(cuts)), strict=True))
    return [parts.get(index, "") for index in range(len(row.pieces))]


def unreturned(piece: SceneSlice, part: str, left: str, source: str) -> str:
    """What a piece has become, less the paragraphs that the scene it came from has regained.

    That scene was `left` with one text and now has another, as after going back to a snapshot.
    One paragraph among many may be the writer's own repetition, and stays.
    """
    own = [one.text.strip() for one in paragraphs(piece.text)]
    back = [one for one in own if source.count(one) > left.count(one)]
    is_most = 2 * sum(map(len, back)) > sum(map(len, own))
    if not is_most and sum(count_words(one) > _SHORT_WORDS for one in back) < 2:
        return part
    return PARAGRAPH_BREAK.join(p.text for p in paragraphs(part) if p.text.strip() not in back)


def sewn(parts: Sequence[tuple[SceneSlice, str]]) -> str:
    """One scene's text, from its pieces as they were and are. A clean cut closes as it was."""
    if all(piece.text == now for piece, now in parts):
        return "".join(piece.text + piece.gap for piece, _ in parts)
    text, gap = "", ""
    for piece, now in (part for part in parts if part[1]):
        clean = gap and now.startswith(piece.text[:_SEAM]) and piece.text
        text += (gap if clean else PARAGRAPH_BREAK if text else "") + now
        gap = piece.gap if now.endswith(piece.text[-_SEAM:]) else ""
    return text


def _followed(starts: Sequence[int], then: str, now: str) -> list[int]:
    """Where the text that began at each of `starts` begins now. Never inside a word."""
    if not starts:
        return []
    old, new = _TOKEN.findall(then), _TOKEN.findall(now)
    old_at, new_at = ([0, *accumulate(map(len, tokens))] for tokens in (old, new))
    blocks = Indel.editops(old, new).as_matching_blocks()
    # A lone word or space that happens to match says nothing of where a piece went.
    kept = [
        (old_at[block.a + step], new_at[block.b + step])
        for block in blocks
        for step in range(block.size)
        if old[block.a + step].strip() and (block.size > 3 or old_at[block.a + step] in starts)
    ]
    cuts = []
    for start in starts:
        first = next((is_at for was_at, is_at in kept if was_at >= start), len(now))
        floor = max((is_at for was_at, is_at in kept if was_at < start), default=0)
        # If its opening words were rewritten, the piece still begins where their paragraph does.
        opening = now.rfind("\n", floor, first) + 1
        cuts.append(opening if opening and first < len(now) else first)
    return cuts
