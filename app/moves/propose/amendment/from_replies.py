"""Lessons from the replies that the writer marked unhelpful."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from app.core.words import Move
from app.moves.phrases import NEXT_STEPS, VERDICT_PHRASES
from app.moves.propose.amendment.feedback import Lesson, MarkedReply
from app.voice_card import quotes
from app.voice_card.bans import Ban
from app.voice_card.card import Card
from app.voice_card.wording import content

_ENOUGH = 2
_MOSTLY = 0.6
_TIC_LENGTHS = range(7, 2, -1)
_BREAK = re.compile(r"[^\w\s'’-]")


def lessons(replies: Sequence[MarkedReply], card: Card) -> Iterator[Lesson]:
    if sum(reply.unhelpful for reply in replies) >= _ENOUGH:
        yield from _tired_phrases(replies, card)
        yield from _tics(replies, card)


def _marked(
    replies: Sequence[MarkedReply], has_it: Callable[[str], object]
) -> tuple[str, tuple[str, ...]] | None:
    """A tally and the marked replies, if most of those that have it were marked."""
    having = [reply for reply in replies if has_it(reply.text)]
    marked = tuple(reply.text for reply in having if reply.unhelpful)
    if len(marked) < max(_ENOUGH, _MOSTLY * len(having)):
        return None
    return f"You marked {len(marked)} of the {len(having)} replies", marked


def _tired_phrases(replies: Sequence[MarkedReply], card: Card) -> Iterator[Lesson]:
    for occasion, phrase in card.phrases:
        # Without a phrase for a verdict, mentat would give it in these same words.
        found = _marked(replies, re.compile(re.escape(phrase)).search)
        if found and phrase not in VERDICT_PHRASES.values():
            line = f"{occasion[0].upper()}{occasion[1:]}: {phrase}"
            yield Lesson("Stock phrases", line, f"{found[0]} that said this.", found[1], True)


def _tics(replies: Sequence[MarkedReply], card: Card) -> Iterator[Lesson]:
    """The longest turn of phrase that marked replies share. Each reply teaches one at most."""
    banned = card.bans_in(Move.INTERROGATE)
    marked = [r for r in replies if r.unhelpful and not any(any(b.places(r.text)) for b in banned)]
    counts = Counter(phrase for reply in marked for phrase in _own_phrases(reply, card))
    explained: set[str] = set()
    for phrase in sorted(counts, key=lambda one: (-counts[one], -len(one), one)):
        if counts[phrase] < _ENOUGH:
            return
        holders = {reply.text for reply in marked if phrase in reply.text.lower()}
        if not holders & explained and (found := _marked(replies, _breaks(Ban(phrase)))):
            explained |= holders
            yield Lesson("Bans for questions", phrase, f"{found[0]} that said this.", found[1])


def _breaks(ban: Ban) -> Callable[[str], bool]:
    return lambda text: any(ban.places(text))


def _own_phrases(reply: MarkedReply, card: Card) -> set[str]:
    """Runs of words that are mentat's: not quoted, not the writer's, and not stock."""
    text = quotes.own_words(reply.text)
    for fixed in (NEXT_STEPS, *(phrase for _, phrase in card.phrases), *VERDICT_PHRASES.values()):
        text = text.replace(fixed, ".")
    theirs = content(reply.prompted_by)
    text = " ".join("." if content(word) & theirs else word for word in text.lower().split())
    runs = [run.split() for run in _BREAK.split(text)]
    phrases = (
        " ".join(run[at : at + n])
        for run in runs
        for n in _TIC_LENGTHS
        for at in range(len(run) - n + 1)
    )
    return {phrase for phrase in phrases if content(phrase)}
