"""The paragraphs that would have to be rewritten for an intent to hold.

A writer ticks this list off, so it leans further towards finding than a check does.
"""

from collections.abc import Iterable, Iterator, Sequence, Set

from app.context.book import Book
from app.context.places import stretch_named
from app.core.errors import ModelError
from app.core.languages import language_of
from app.core.text import count_words, excerpt
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.check.claims import claim
from app.moves.check.move import has_a_say
from app.moves.judgement import Judgement
from app.moves.odds import odds_against
from app.moves.results import Consequence

_BREAKS = Judgement(Ask("moves/check", "breaks"), ("yes", "no"))

# As found on the changes for tuning.
_READ_FIRST, _READ_FOR_EACH_FIND, _MOST_READ = 16, 4, 120
_WORTH_OF_THE_WHOLE_WORDING = 0.6
_WORTH_ALONE, _WORTH_IN_PLACE, _WORTH_OF_NEARNESS = 0.1, 0.2, 4.0
_WORTH_ASKING, _BROKEN, _SURELY_BROKEN = 1.2, 3.4, 4.2
_LEAST_WORDS = 4
_MOST_CHARACTERS = 400


def broken_by_an_intent(
    intent: str, replaced: str, scenes: Set[str], book: Book, models: Models, watch: Watch
) -> Iterator[Consequence]:
    """Each paragraph once. A sure find leads on to the sentences that are most like it."""
    for language in (book.language, language_of(intent)):
        if book.scenes and not models.judge.reads(language):
            raise ModelError(f"The judge cannot read {language}, so nothing was checked.")
    if (stretch := stretch_named(intent, book.outline)) and stretch.is_a_limit:
        intent, scenes = stretch.rest, scenes & book.within(stretch.rows)
    search = _Search(scenes, book, models, Silent(watch))
    on_topic = search.nearness(claim(one).topic for one in (intent, replaced) if one)
    near = search.nearness(filter(None, (intent, replaced)))
    bearing = {at: on_topic[at] + _WORTH_OF_THE_WHOLE_WORDING * near[at] for at in near}
    waiting = search.take(bearing, _READ_FIRST)
    for done, at in enumerate(waiting):
        watch.progress(done, len(waiting))
        if search.is_listed(at):
            continue
        odds = _odds(intent, at, on_topic[at], book, models, Silent(watch))
        if odds >= _BROKEN:
            search.mark_listed(at)
            yield Consequence(book.quote(at), odds)
        if odds >= _SURELY_BROKEN and len(waiting) < _MOST_READ:
            alike = search.nearness([book.texts[at]])
            waiting += search.take(
                {one: alike[one] + bearing[one] for one in alike}, _READ_FOR_EACH_FIND
            )


def _odds(intent: str, at: int, nearness: float, book: Book, models: Models, watch: Watch) -> float:
    sentence, wording = excerpt(book.texts[at], _MOST_CHARACTERS), claim(intent).text
    pairs = [(sentence, wording), (book.join(book.window(at)), wording)]
    alone, in_place = odds_against(pairs, models.judge, watch)
    odds = _WORTH_ALONE * alone + _WORTH_IN_PLACE * in_place + _WORTH_OF_NEARNESS * nearness
    if odds < _WORTH_ASKING or not has_a_say(models):
        return odds
    return odds + _BREAKS.opinion(models, watch, fact=intent, line=sentence)


class _Search:
    """The sentences in scope, and which of them have been taken up."""

    def __init__(self, scenes: Set[str], book: Book, models: Models, watch: Watch) -> None:
        self._book, self._judge, self._watch = book, models.judge, watch
        self._places: Sequence[int] = [
            at
            for at, text in enumerate(book.texts)
            if book.scene_of(at).id in scenes and count_words(text) >= _LEAST_WORDS
        ]
        self._taken: set[int] = set()
        self._listed: set[tuple[str, int]] = set()

    def nearness(self, texts: Iterable[str]) -> dict[int, float]:
        """Of each sentence to the nearest of the texts."""
        sentences = [self._book.texts[at] for at in self._places]
        rows = self._judge.nearness([*texts], sentences, self._watch)
        return dict(zip(self._places, map(max, zip(*rows, strict=True)), strict=True))

    def take(self, scores: dict[int, float], most: int) -> list[int]:
        new = (at for at in scores if at not in self._taken and not self.is_listed(at))
        best = sorted(new, key=lambda at: -scores[at])[:most]
        self._taken.update(best)
        return best

    def mark_listed(self, at: int) -> None:
        self._listed.add(self._book.paragraph_of(at))

    def is_listed(self, at: int) -> bool:
        return self._book.paragraph_of(at) in self._listed
