"""Set the words of a source against those that would be stored, or are listed as left out."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from app.core.errors import Invalid
from app.core.text import UNSPACED, counted, excerpt
from app.exchange import counting, documents
from app.exchange.bundle import Bundle
from app.exchange.naming import blaming
from app.exchange.portable_project import PortableProject, walk
from app.exchange.report import MOSTLY_EMPTY

_MARKS = re.compile(r"[\\\xad\u200b\u2060\ufeff]")
_MARKUP = re.compile(r"\[\^[^\]\s]{1,110}\]|</?su[bp]>|\]\((\S{1,2000}?)\)|[*~\[\]]")
_WORD = re.compile(rf"[{UNSPACED}]|[Α-ω]+|[^\W_Α-ω¼½¾{UNSPACED}]+")
"""A symbol font draws Greek letters and dashes where the count sees a gap or a fraction."""
_MOST_PLACES = 20
"""Listed for one file. The rest are counted."""


def missed(bundle: Bundle, portable: PortableProject) -> list[str]:
    """A line for each stretch of the source that is neither. Half of a book is too much."""
    again, source = bundle.anew(), dict[str, list[str]]()
    for name in filter(documents.is_document, bundle.names()):
        if name not in portable.passed_over:
            with blaming(name):
                source[name] = counting.paragraphs(again, name)
    written = Counter(word for lines in source.values() for word in _words("\n".join(lines)))
    kept = Counter(word for text in _kept(portable) for word in _words(text))
    if kept.total() * 2 < written.total():
        advice = "Save it in another format." if portable.could_be else MOSTLY_EMPTY
        raise Invalid(
            f"mentat could read only {kept.total():,} of its {counted(written.total(), 'word')}, "
            f"so it is refused. {next(_places(source, written - kept, portable))}. {advice}"
        )
    return list(_places(source, written - kept, portable)) if written - kept else []


def _words(text: str) -> list[str]:
    """The same with and without Markdown's marks, which can stand in mid-word."""
    addresses: list[str] = []

    def taken_out(mark: re.Match[str]) -> str:
        addresses.extend(filter(None, mark.groups()))
        return ""

    bare = _MARKUP.sub(taken_out, html.unescape(_MARKS.sub("", text)))
    return _WORD.findall(" ".join([bare, *addresses]))


def _kept(portable: PortableProject) -> Iterator[str]:
    yield portable.title
    for piece, _ in walk(portable.pieces):
        yield from (piece.text, "" if piece.titled_here else piece.title, piece.synopsis or "")
    yield from (comment.text for comment in portable.comments)
    yield from (entry.text for entry in portable.notes)
    yield from (line.partition("“")[2] for line in portable.left_out)
    yield from portable.set_aside


def _places(
    source: dict[str, list[str]], lacking: Counter[str], portable: PortableProject
) -> Iterator[str]:
    """A word may occur many times and lack once: there, its neighbours are not beside it."""
    pairs = {
        pair
        for text in _kept(portable)
        for pair in pairwise(_words(text))
        if pair[0] in lacking or pair[1] in lacking
    }
    suspects = []
    for name, lines in source.items():
        for number, line in enumerate(lines, 1):
            if lacking.keys().isdisjoint(words := _words(line)):
                continue
            held = [pair in pairs or lacking.keys().isdisjoint(pair) for pair in pairwise(words)]
            share = sum(held) / len(held) if held else 0
            for at, word in enumerate(words):
                if word in lacking:
                    beside = held[max(at - 1, 0) : at + 1]
                    suspects.append((sum(beside) + share, name, number, at, word))
    gone: dict[str, list[tuple[int, int, str]]] = {name: [] for name in source}
    for _, name, number, at, word in sorted(suspects):
        if lacking[word]:
            lacking[word] -= 1
            gone[name].append((number, at, word))
    for name, some in gone.items():
        paragraphs = [list(run) for _, run in groupby(sorted(some), key=lambda one: one[0])]
        for run in paragraphs[:_MOST_PLACES]:
            number, said = run[0][0], " ".join(word for *_, word in run)
            where = f"{name}, paragraph {number} (“{excerpt(source[name][number - 1], 60)}”)"
            yield f"Not read: {counted(len(run), 'word')} of {where}: {excerpt(said, 200)}"
        if rest := sum(map(len, paragraphs[_MOST_PLACES:])):
            yield f"Not read: {counted(rest, 'more word')} of {name}"
