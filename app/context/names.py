"""The proper names in a book, as they are written. Capitals are all that this goes by."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from app.core.english import FUNCTION_WORDS

Sex: TypeAlias = Literal["man", "woman"]

_MEN = "mr sir lord master uncle father brother king prince duke count monsieur herr señor don"
_WOMEN = """mrs ms miss lady dame aunt mother sister queen princess duchess countess madame
    mademoiselle frau señora doña"""
_EITHER = """dr doctor prof professor captain colonel major general lieutenant sergeant inspector
    detective constable judge reverend squire nurse"""
_TITLES: dict[str, Sex | None] = {
    **dict.fromkeys(_MEN.split(), "man"),
    **dict.fromkeys(_WOMEN.split(), "woman"),
    **dict.fromkeys(_EITHER.split()),
}
_BEFORE_A_FIRST_NAME = ("sir", "lady", "dame")
_PARTICLES = frozenset(("de", "du", "da", "di", "del", "van", "von", "der", "la", "le", "bin"))
_WORD = re.compile(
    r"\b(?:Mrs?|Ms|Dr|St|Prof|[A-HJ-Z])\.|[^\W\d_]+(?:-[^\W\d_]+|['’](?=[A-Z])[^\W\d_]+)*"
)
_OPENS = re.compile(r"""(?:^|[.!?:—"“‘(«]|\s')\W*$""")
_MOST_WORDS = 5
_REMEMBERED = 3


@dataclass(frozen=True)
class Name:
    """One way of writing a name: "Dr. James Mortimer" is a title and two words."""

    title: str
    words: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.title, *self.words]).strip()

    @property
    def rank(self) -> str:
        """The title, however it is punctuated."""
        return self.title.lower().rstrip(".")

    @property
    def short(self) -> str:
        """The one word that its bearer is likeliest to be called by."""
        return self.words[0 if self.rank in _BEFORE_A_FIRST_NAME else -1]

    @property
    def surname(self) -> str | None:
        """Sir Hugh and Miss Ada may have given none."""
        is_first = not self.words[1:] and self.rank in (*_BEFORE_A_FIRST_NAME, "miss")
        return None if is_first else self.words[-1]

    @property
    def sex(self) -> Sex | None:
        return _TITLES.get(self.rank)


def names_in(sentences: Sequence[str]) -> dict[Name, list[int]]:
    """For each name, the number of the sentence of each occurrence. "The Bennets" is none."""
    words = [list(_WORD.finditer(sentence)) for sentence in sentences]
    written = Counter(word[0] for each in words for word in each)
    words = [[one for one in each if one[0][0].isupper() or one[0] in _PARTICLES] for each in words]
    within = Counter(word[0] for each in words for word in each if not _opens(word))

    def is_a_name(word: re.Match[str]) -> bool:
        text, small = word[0], word[0].lower()
        if not text.istitle() and not (text[0].isupper() and text[-1].islower()):
            return False
        if small.rstrip(".") in _TITLES:
            return True
        # Any word has a capital at the start of a sentence.
        is_usual = within[text] >= written[small] and (within[text] or written[text] > 2)
        return small not in FUNCTION_WORDS and bool(is_usual or not _opens(word))

    found = defaultdict(list)
    for at, each in enumerate(words):
        for run in _runs([word for word in each if is_a_name(word) or word[0] in _PARTICLES]):
            if name := _parsed(run):
                found[name].append(at)
    titled = Counter(name.words[-1] for name, places in found.items() if name.title for _ in places)
    plurals = ((surname, surname + ending) for surname in titled for ending in ("s", "es"))
    families = {plural for surname, plural in plurals if titled[plural] < titled[surname]}
    return {name: at for name, at in found.items() if name.words[-1] not in families}


def people_in(sentences: Sequence[str], apart: int = 0) -> list[frozenset[str]]:
    """For each sentence, the short names in it, or else in the last one nearby that has any.

    The first `apart` sentences follow on from nothing, and lead to nothing.
    """
    named: list[set[str]] = [set() for _ in sentences]
    for name, places in names_in(sentences).items():
        for at in places:
            named[at].add(name.short)
    recent = (
        reversed(named[max(min(at, apart), at - _REMEMBERED) : at + 1]) for at in range(len(named))
    )
    return [frozenset(next(filter(None, each), ())) for each in recent]


def _opens(word: re.Match[str]) -> bool:
    before = word.string[max(0, word.start() - 5) : word.start()]
    is_after_a_title = re.search(r"(?:Mrs?|Ms|Dr|St|rof|\b[A-Z])\. $", before)
    return bool(_OPENS.search(before)) and not is_after_a_title


def _runs(words: Sequence[re.Match[str]]) -> Iterator[list[str]]:
    run: list[str] = []
    end = 0
    for word in words:
        if run and word.string[end : word.start()] != " ":
            yield run
            run = []
        run.append(word[0])
        end = word.end()
    if run:
        yield run


def _parsed(run: list[str]) -> Name | None:
    while run and run[-1] in _PARTICLES:
        run = run[:-1]
    while run and run[0] in _PARTICLES:
        run = run[1:]
    titles = [at for at, word in enumerate(run) if word.lower().rstrip(".") in _TITLES]
    if titles and titles[-1] < len(run) - 1:
        title, words = run[titles[-1]], run[titles[-1] + 1 :]
    else:
        title, words = "", run
    is_only_a_title = len(titles) == len(run)
    is_spelled = any(not word.endswith(".") for word in words)
    if is_only_a_title or not is_spelled or len(words) > _MOST_WORDS:
        return None
    return Name(title, tuple(words))
