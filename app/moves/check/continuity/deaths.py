"""Someone who acts after the book has told of their death."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from app.context.book import Book, Scene
from app.context.details import details, focus, possible_attributes
from app.context.names import Name, names_in
from app.core.english import tag
from app.core.watch import Watch
from app.engine.abilities import Models
from app.moves.odds import odds_for
from app.moves.stated_fact import stated_fact

_DEATH = "death"
_DEAD, _LIVING = 3.0, 0.0
"""The judge's log-odds."""
_MOST_TRIED = 12
_NEIGHBOURS = 5
_MOST_SLIPS = 3
"""Someone who acts more often than this did not die there, or is being remembered on purpose."""


@dataclass(frozen=True)
class Revival:
    at: int
    death_at: int
    odds: float


class Deaths:
    """Whether someone dies is asked only once a scene in which they act is checked."""

    def __init__(self, book: Book, models: Models, watch: Watch) -> None:
        self._book, self._models, self._watch = book, models, watch
        self._bearers = [
            [(at, name) for at, name in mentions if book.scene_of(at).is_real]
            for mentions in _by_bearer(names_in(book.texts))
        ]
        self._mentioned: dict[str, list[tuple[int, int, Name]]] = defaultdict(list)
        for bearer, mentions in enumerate(self._bearers):
            for at, name in mentions:
                self._mentioned[book.scene_of(at).id].append((bearer, at, name))
        self._asked: set[int] = set()

    def new_revivals(self, scene: Scene) -> Iterator[Revival]:
        """In the whole book, of those who act in the scene and have not been asked about."""
        for bearer, at, name in self._mentioned[scene.id]:
            if bearer not in self._asked and _acts(at, name, self._book):
                self._asked.add(bearer)
                yield from self._of(self._bearers[bearer])

    def _of(self, mentions: Sequence[tuple[int, Name]]) -> Iterator[Revival]:
        book, judge, watch = self._book, self._models.judge, self._watch
        watch.poll()
        if (death := _death(mentions, book, self._models, watch)) is None:
            return
        later = (one for one in mentions if one[0] > death + _NEIGHBOURS and _acts(*one, book))
        acts = [*islice(later, _MOST_SLIPS + 1)]
        for at, name in acts if len(acts) <= _MOST_SLIPS else ():
            claim = f"{name} is alive and doing something."
            if (odds := odds_for([(book.texts[at], claim)], judge, watch)[0]) > _LIVING:
                yield Revival(at, death, odds)


def _by_bearer(names: dict[Name, list[int]]) -> Iterator[list[tuple[int, Name]]]:
    """In order. Names go together only where nobody else could bear them."""
    alike: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        alike[name.short].append(name)
    for forms in alike.values():
        titles = {name.rank for name in forms if name.title}
        first_names = {name.words[0] for name in forms if name.words[1:]}
        is_one = len(titles) <= 1 and len(first_names) <= 1
        for own in [forms] if is_one else ([name] for name in forms):
            yield sorted(((at, name) for name in own for at in names[name]), key=lambda one: one[0])


def _death(
    mentions: Sequence[tuple[int, Name]], book: Book, models: Models, watch: Watch
) -> int | None:
    """The judge takes anyone at a funeral for dead, so the model must say who is."""
    suspects = (
        (at, detail, name)
        for at, name in mentions
        if _DEATH in possible_attributes(book.texts[at])
        for detail in details(book.texts[at])
        if detail.attribute == _DEATH
    )

    def is_dead(name: Name, text: str) -> bool:
        return odds_for([(text, f"{name} is dead.")], models.judge, watch)[0] >= _DEAD

    for at, detail, name in islice(suspects, _MOST_TRIED):
        line, word = focus(book.texts[at], detail.start), book.texts[at][detail.start : detail.end]
        if is_dead(name, line):
            fact = stated_fact(book.before(at), line, word, models, watch) or ""
            if name.short in fact and is_dead(name, fact):
                return at
    return None


def _acts(at: int, name: Name, book: Book) -> bool:
    """Whether the narrator gives them a verb of their own: "walked", and not "had walked"."""
    narration = book.sentences[at].narration
    if str(name) not in narration:
        return False
    end = narration.index(str(name)) + len(str(name))
    after = next((word for word in tag(narration) if word.start >= end and word.tag != "AV0"), None)
    return bool(after and after.tag in ("VVD", "VVZ"))
