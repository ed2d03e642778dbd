"""Tell a line break that the writer meant from a hard wrap, and from the end of a paragraph."""

import re
from itertools import groupby, pairwise

from app.exchange import headings
from app.exchange.blocks import ends_a_sentence, is_break

DIALOGUE = tuple("\"“„«»‘'「—–")
"""What a line of speech opens with."""

_WIDTHS = range(36, 133)
_FULL = 0.85
_STARTS_A_BLOCK = re.compile(
    r"\s*(?:[-+*] |\d+[.)] |[#>|]|\[\^\S+\]:|```|\*\*[^*]+(?::\*\*|\*\*:))"
)
_UNSPACED = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef“”…—]{2}")
_LONG_PARAGRAPH = 200


def unwrapped(text: str) -> str:
    groups = [list(run) for _, run in groupby(text.split("\n"), key=lambda one: not one.strip())]
    width = _width([group for group in groups if group[0].strip()])
    if width is None:
        return text
    out: list[str] = []
    fenced = False
    for group in groups:
        out += ["\n", group[0]]
        is_verse = _is_verse(group, width)
        for line, following in zip(group, [*group[1:], None], strict=True):
            fenced ^= line.lstrip().startswith("```")
            if following is None:
                break
            if fenced or is_verse or not _runs_on(line, following, width):
                out += ["\n", following]
            else:
                out[-1], rest = out[-1].rstrip(), following.lstrip()
                out += ["" if _UNSPACED.fullmatch(out[-1][-1] + rest[0]) else " ", rest]
    return "".join(out[1:])


def _width(groups: list[list[str]]) -> int | None:
    """The margin, if most lines that have a next one stop near it and in mid-sentence."""
    pairs = [(one.rstrip(), two) for group in groups for one, two in pairwise(group)]
    if not pairs:
        return None
    lengths = sorted(len(line.rstrip()) for group in groups for line in group)
    width = lengths[len(lengths) * 19 // 20]
    full = [(line, two) for line, two in pairs if _reach(line, two) > width * _FULL]
    # Verse and lists can be as even as wrapped prose. But a line of verse ends at a pause or is
    # followed by a capital, and a list has no full stop.
    broken = sum(
        line[-1].isalnum() and not two.lstrip()[0].isupper() and not _STARTS_A_BLOCK.match(two)
        for line, two in full
    )
    has_sentences = any(ends_a_sentence(line) for group in groups if group[1:] for line in group)
    is_wrapped = len(full) * 2 >= len(pairs) and broken * 4 >= max(len(full), 5) and has_sentences
    return width if is_wrapped and width in _WIDTHS else None


def _reach(line: str, following: str) -> int:
    """How long the line would be with one more word."""
    return len(line.rstrip()) + 1 + len(following.split(maxsplit=1)[0])


def _is_verse(group: list[str], width: int) -> bool:
    """Every line begins with a capital, and most would have had room for another word."""
    if len(group) < 2 or not all(line.lstrip(' \t"“‘_*')[:1].isupper() for line in group):
        return False
    short = sum(_reach(one, two) <= width for one, two in pairwise(group))
    is_paused = not any(line.rstrip()[-1].isalnum() for line in group)
    return short * 2 >= len(group) - 1 and (len(group) > 3 or is_paused)


def _runs_on(line: str, following: str, width: int) -> bool:
    if not line.strip() or _STARTS_A_BLOCK.match(following) or is_break(following):
        return False
    if line.endswith(("\\", "|")) or line.startswith(("#", "```")):
        return False
    if ends_a_sentence(line) and (
        _indent(following) > _indent(line)
        or (following.lstrip().startswith(DIALOGUE) and line.rstrip().endswith((*DIALOGUE, "”")))
        or headings.names_a_division(following.strip())
    ):
        return False
    return _reach(line, following) > width * _FULL or (
        following.lstrip()[0].islower() and len(line) * 2 > width and line.rstrip()[-1].isalnum()
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_spaced(text: str) -> bool:
    """Whether blank lines part its paragraphs."""
    written = [bool(line.strip()) for line in text.split("\n")]
    groups = sum(is_written for is_written, _ in groupby(written))
    return groups > 1 and groups * 8 > sum(written)


def are_paragraphs(lines: list[str], longest_verse: int) -> bool:
    """Whether lines with no blank between them are paragraphs, and not a stanza or a list."""
    longest = max(map(len, lines))
    are_sentences = sum(map(ends_a_sentence, lines)) * 2 >= len(lines)
    return longest > _LONG_PARAGRAPH or (are_sentences and longest > longest_verse)
