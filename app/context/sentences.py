"""A scene as the moves read it: sentences without their markup, with speech told from narration."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from app.core.english import Word, tag
from app.core.text import Span, sentences

_UNREAD = re.compile(
    r"""(?mx)
      \A---\r?\n(?:[\w-]+:.*\n|[ \t-].*\n)+---\r?$      # front matter
    | ^```.*\n(?:(?!```).*\n)*```                       # code
    | <!--(?s:(?!<!--).)*?--> | %%(?s:.)*?%%            # the writer's asides
    | (?<=\])\([^()\s]*\) | \[\^\w+\]:?                 # a link's address, a footnote's mark
    | ^[ \t]*(?:>[ \t]*)+
    """
)
_OWN_LINE = re.compile(
    r"(?m)^[ \t]*(?:(?P<heading>#{1,6})[ \t]+(?P<title>.*)|(?:[-*+]|\d{1,2}[.)])[ \t])"
)
_MARKUP = re.compile(r"[*`\[\]]|(?<![^\W_])_|_(?![^\W_])")
_BLANK_LINE = re.compile(r"\n\s*\n")
_SPEECH = re.compile(
    r"""(?x) “[^”]*”? | «[^»]*»? | 「[^」]*」? | (?<!\d)"[^"]*"?
    | (?<![\w.,!?’'])[‘'](?=[^\W\d])(?:[^’'‘]|[’'](?=\w)|(?<=s)[’'](?=\ [a-z]))*[.,!?…—-][’'](?!\w)
    """
)
_GAP = re.compile("\0+")
_OPENS, _CLOSES = "“\"«‘'(*_", "”\"»’')*_"
_WRAP_WIDTH = 120


@dataclass(frozen=True)
class Sentence:
    number: int
    span: Span
    text: str
    """On one line, without markup."""
    narration: str
    """`text` with a pair of empty quotes in place of each thing that is said."""
    speech: str
    """What is said in it, between quotation marks."""
    paragraph: int
    heading: bool

    @property
    def is_only_speech(self) -> bool:
        return not any(map(str.isalnum, self.narration))

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """Those of its narration."""
        return tag(self.narration)


def read(source: str) -> list[Sentence]:
    visible = _UNREAD.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), source)
    scene: list[Sentence] = []
    for number, (at, block, heading) in enumerate(_paragraphs(visible)):
        narrated = _SPEECH.sub(lambda said: "\0" * len(said[0]), block)
        for start, end in _bounds(block):
            text = _plain(block[start:end])
            if any(map(str.isalnum, text)):
                span = Span(source[at + start : at + end], at + start, at + end)
                narration = _plain(_GAP.sub("“”", narrated[start:end]))
                said = (block[slice(*gap.span())] for gap in _GAP.finditer(narrated, start, end))
                scene.append(
                    Sentence(
                        len(scene), span, text, narration, _plain(" ".join(said)), number, heading
                    )
                )
    return scene


def _plain(text: str) -> str:
    return re.sub(r" (?=[.,;](?: |$))", "", " ".join(_MARKUP.sub("", text).split()))


def _paragraphs(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each paragraph, list item or heading: its start, its text, and whether it is a heading."""
    cuts = {0, len(text), *(gap.end() for gap in _BLANK_LINE.finditer(text))}
    # A line too long to have been wrapped is a paragraph, with or without a blank line after it.
    cuts.update(
        line.end()
        for line in re.finditer(r".+", text)
        if len(line[0]) > _WRAP_WIDTH and line[0].rstrip().endswith((*".!?", *_CLOSES))
    )
    markers = {line.start(): line for line in _OWN_LINE.finditer(text)}
    cuts.update(markers, (line.end() for line in markers.values() if line["heading"]))
    for start, end in pairwise(sorted(cuts)):
        marker = markers.get(start)
        heading = bool(marker and marker["heading"])
        if marker:
            start = marker.start("title") if heading else marker.end()
        yield start, text[start:end], heading


def _bounds(paragraph: str) -> list[tuple[int, int]]:
    """Where its sentences are. Shown quotation marks, the splitter keeps a speech in one piece."""
    bounds: list[tuple[int, int]] = []
    for span in sentences(
        re.sub(
            r"(?<!\w)[“\"«‘'*_]+|[”\"»’'*_]+(?!\w)", lambda marks: " " * len(marks[0]), paragraph
        )
    ):
        start, end = span.start, span.end
        floor = bounds[-1][1] if bounds else 0
        while start > floor and paragraph[start - 1] in _OPENS:
            start -= 1
        while end < len(paragraph) and paragraph[end] in _CLOSES:
            end += 1
        if bounds and _goes_on(paragraph[max(0, floor - 2) : floor], span.text):
            start = bounds.pop()[0]
        bounds.append((start, end))
    return bounds


def _goes_on(before: str, after: str) -> bool:
    """A speech's tag belongs with it: “Who?” she asked."""
    tagged = re.match(
        r"(?:[A-Z][\w.]* ){1,3}(?:asked|said|cried|shouted|whispered|lied)\b|[a-z]", after
    )
    return bool(tagged and re.search(r"[?!][”\"»’']$", before))
