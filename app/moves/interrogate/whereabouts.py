"""Where something is first, last or ever mentioned or happens. Code can say that exactly."""

from collections.abc import Container, Sequence

from app.context.book import Book
from app.context.book_search import BookSearch
from app.context.project_state import Known
from app.core.english import keywords
from app.core.mentions import NameFinder
from app.core.text import counted
from app.core.watch import Watch
from app.core.words import Stance
from app.engine.abilities import Judge
from app.moves.interrogate.sought import Order, Sought
from app.moves.odds import odds_for
from app.moves.results import Reply

_READ_BY_THE_JUDGE = 10
_HAPPENS = 0.0
_MOST_QUOTES, _MOST_TITLES = 50, 12


def whereabouts(
    wanted: Sought,
    within: Container[str] | None,
    bible: Sequence[Known],
    book: Book,
    judge: Judge,
    watch: Watch,
) -> Reply | None:
    """None if the words do not occur, and the judge sees it happen nowhere."""
    search = BookSearch(book, judge, watch)
    if wanted.is_a_mention and (places := _mentions(wanted.subject, within, bible, book, search)):
        return _told(places, wanted.order, "mention", book)
    hits = search.passages(wanted.subject, within)[:_READ_BY_THE_JUDGE]
    support = odds_for([(book.join(hit.passage), wanted.subject) for hit in hits], judge, watch)
    shown = (hit.passage for hit, odds in zip(hits, support, strict=True) if odds > _HAPPENS)
    places = sorted(search.best_sentence(wanted.subject, passage) for passage in shown)
    return _told(places, wanted.order, "that I can find", book) if places else None


def _mentions(
    subject: str,
    within: Container[str] | None,
    bible: Sequence[Known],
    book: Book,
    search: BookSearch,
) -> list[int]:
    """Someone in the story bible is mentioned by any of their names."""
    sought = keywords(subject)
    known = next((one for one in bible if sought in map(keywords, one.names)), None)
    if known is None:
        return search.mentions([subject], within)
    finder = NameFinder({name: one.name for one in bible for name in one.names})
    near = search.mentions(known.names, within)
    return [at for at in near if any(key == known.name for key, *_ in finder.find(book.texts[at]))]


def _told(places: Sequence[int], order: Order | None, called: str, book: Book) -> Reply:
    if order is Order.EVERY:
        titles = [f"“{title}”" for title in dict.fromkeys(map(book.title_at, places))]
        if more := len(titles[_MOST_TITLES:]):
            titles[_MOST_TITLES:] = [f"and {more} more"]
        text = f"I found {counted(len(places), 'sentence')}, in {', '.join(titles)}."
        text += f" These are the first {_MOST_QUOTES}." * (len(places) > _MOST_QUOTES)
    else:
        places = places[-1:] if order is Order.LAST else places[:1]
        text = f"The {order} {called} is in “{book.title_at(places[0])}”."
    return Reply(text, Stance.ANSWER, quotes=tuple(map(book.quote, places[:_MOST_QUOTES])))
