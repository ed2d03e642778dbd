"""Notes that say the same thing, and one note that holds every sentence of them."""

import heapq
from collections.abc import Collection, Iterator, Sequence

from app.context.project_state import Entry
from app.core import limits
from app.core.errors import Invalid
from app.core.text import excerpt, sentences
from app.core.watch import Share, Silent, Watch
from app.core.words import NoteState, ProposalKind
from app.engine.abilities import Judge, Models
from app.engine.shapes import Text, either
from app.moves.asking import Ask, answer
from app.moves.changes import PARAGRAPH_BREAK, NoteMerge
from app.moves.results import Suggestion
from app.voice_card import quotes
from app.voice_card.gate import Refused
from app.voice_card.wording import content, folded

_ASK = Ask("moves/propose", "merge")
_ANY, _SUBJECT = "Any subject.", "Subject: "
_NEAR = 0.7
_SAYS_IT_TOO = 0.5
_NEIGHBOURS = 2
_AT_ONCE = 200
_LONGEST_COMPARED = 1000


def merge_notes(
    notes: Sequence[Entry],
    models: Models,
    watch: Watch,
    *,
    request: str = "",
    kept_apart: Collection[frozenset[str]] = (),
) -> list[Suggestion]:
    """One proposal for each set of duplicates, or for the notes on the subject of `request`.

    `kept_apart` holds the sets that the writer has refused to merge.
    """
    subject = _subject(request, models, watch) if request else None
    if subject:
        groups = [_about(subject, notes)]
    else:
        groups = _duplicates(notes, models.judge, watch, kept_apart)
    merges = map(_merge, groups)
    return [merge for merge in merges if len(merge.text) <= limits.NOTE]


def _subject(request: str, models: Models, watch: Watch) -> str | None:
    def read(reply: str) -> str | None:
        subject = quotes.find(reply.removeprefix(_SUBJECT), [request])
        if subject is None and reply != _ANY:
            raise Refused("the request does not name that subject")
        return subject

    shape = (either((_ANY,), (_SUBJECT, Text(80))),)
    asked = _ASK(request=excerpt(request, 600))
    return answer(asked, shape, read, "subject", models.writer, Silent(watch))


def _merged(texts: Sequence[str]) -> str:
    """The first text whole, then the others less each sentence that is already there."""
    seen = {_key(span.text) for span in sentences(texts[0])}
    parts = [texts[0].strip()]
    for text in texts[1:]:
        spans = sentences(text)
        ends = [*(span.start for span in spans[1:]), len(text)]
        new = (
            text[s.start : end]
            for s, end in zip(spans, ends, strict=False)
            if _key(s.text) not in seen
        )
        parts.append("".join(new).strip())
        seen.update(_key(span.text) for span in spans)
    return PARAGRAPH_BREAK.join(filter(None, parts))


def _key(sentence: str) -> str:
    return " ".join(sentence.casefold().split()).rstrip(".")


def _merge(group: Sequence[Entry]) -> Suggestion:
    """The note that stays is the one furthest along, which intents and sessions point to."""
    ordered = sorted(group, key=lambda note: (note.state in (None, NoteState.RAW), -len(note.text)))
    texts = tuple(note.text for note in ordered)
    change = NoteMerge(tuple(note.id for note in ordered))
    return Suggestion(
        ProposalKind.MERGE, _merged(texts), texts, note_id=ordered[0].id, change=change
    )


def _about(subject: str, notes: Sequence[Entry]) -> list[Entry]:
    wanted = content(subject)
    found = [note for note in notes if wanted and wanted <= content(note.text)]
    if len(found) < 2:
        how_many = "Only one note speaks" if found else "No note speaks"
        raise Invalid(f"{how_many} of “{excerpt(subject)}”, so there is nothing to merge.")
    return found


def _duplicates(
    notes: Sequence[Entry], judge: Judge, watch: Watch, kept_apart: Collection[frozenset[str]]
) -> list[list[Entry]]:
    texts = [excerpt(note.text, _LONGEST_COMPARED) for note in notes]
    pairs = sorted(set(_near_pairs(notes, texts, judge, Share(watch, 0, 1, 5))))
    groups = {index: {index} for index in range(len(notes))}
    for done, (one, other) in enumerate(pairs):
        Share(watch, 1, 4, 5).progress(done, len(pairs))
        joined = groups[one] | groups[other]
        ids = {notes[index].id for index in joined}
        if other in groups[one] or any(refused <= ids or ids <= refused for refused in kept_apart):
            continue
        if _same(texts[one], texts[other], judge, Silent(watch)):
            groups.update(dict.fromkeys(joined, joined))
    firsts = (group for index, group in groups.items() if len(group) > 1 and index == min(group))
    return [[notes[index] for index in sorted(group)] for group in firsts]


def _near_pairs(
    notes: Sequence[Entry], texts: Sequence[str], judge: Judge, watch: Watch
) -> Iterator[tuple[int, int]]:
    """Each note with its few nearest, so that the judge's work grows in step with the notes."""
    for start in range(0, len(texts), _AT_ONCE):
        watch.progress(start, len(texts))
        rows = judge.nearness(texts[start : start + _AT_ONCE], texts, Silent(watch))
        for one, row in enumerate(rows, start):
            near = (n for n, value in enumerate(row) if value >= _NEAR)
            alike = (n for n in near if n != one and notes[n].kind is notes[one].kind)
            for other in heapq.nlargest(_NEIGHBOURS, alike, key=row.__getitem__):
                yield min(one, other), max(one, other)


def _same(one: str, other: str, judge: Judge, watch: Watch) -> bool:
    """Whether either says all that the other does."""
    if folded(one) == folded(other):
        return True
    verdicts = judge.weigh([(one, other), (other, one)], watch)
    return any(verdict.supports >= _SAYS_IT_TOO for verdict in verdicts)
