"""Which intents and notes a new statement goes against."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from app.context.project_state import Entry
from app.core.text import count_words, excerpt, sentences
from app.core.watch import Silent, Watch
from app.core.words import EntryKind
from app.engine.abilities import Judge, Models
from app.moves.asking import Ask
from app.moves.judgement import Judgement
from app.moves.odds import odds_against

CONFLICT = Judgement(Ask("moves", "conflict"), ("Yes", "No"))

_NOTES_WEIGHED = 4
_NEAR_ENOUGH_FOR_A_NOTE = 0.4
_MOST_ASKED = 4
"""So many of the likeliest intents are put to a model that does not lead, even if the judge sees
no clash. A note is not worth that wait."""
_UNSUSPECTED = -1.5
"""The judge is as sure of a clash that it cannot see, such as an anachronism, as of no clash."""
_HARDLY_SUSPECTED, _TOGETHER = -1.0, -0.6
"""Intents below the first are put to the model in one question, and apart only if it then sees a
clash. Among others a clash shows less plainly, so that question is given the second as its odds."""
_WHOLE_UP_TO = 40
"""Words. A longer text is about several things, and is weighed by its nearest sentence."""
_MOST_PIECES = 200
_MOST_CHARACTERS = 600


@dataclass(frozen=True)
class _Pair:
    entry: Entry
    idea: str
    rule: str
    nearness: float


class _Suspect(NamedTuple):
    odds: float
    pair: _Pair


def conflicts(
    statement: str, entries: Sequence[Entry], models: Models, watch: Watch
) -> list[Entry]:
    """The entries that cannot stand beside `statement`: intents first, and the strongest first.

    Every intent is weighed, since a clash needs no word in common. Of notes, the nearest are.
    """
    pairs = _pairs(statement, entries, models.judge, Silent(watch))
    notes = (one for one in pairs if one.entry.kind is not EntryKind.INTENT)
    near = (one for one in notes if one.nearness >= _NEAR_ENOUGH_FOR_A_NOTE)
    weighed = [one for one in pairs if one.entry.kind is EntryKind.INTENT]
    weighed += heapq.nlargest(_NOTES_WEIGHED, near, key=lambda one: one.nearness)
    suspects = sorted(
        map(_Suspect, _suspicions(weighed, models.judge, watch), weighed), key=lambda one: -one.odds
    )
    leads = CONFLICT.trust(models).leads
    found = [
        pair.entry
        for odds, pair in (suspects if leads else _worth_asking(suspects, models, watch))
        if CONFLICT.odds(max(odds, _UNSUSPECTED), models, watch, idea=pair.idea, rule=pair.rule) > 0
    ]
    return sorted(found, key=lambda entry: entry.kind is not EntryKind.INTENT)


def _worth_asking(suspects: Sequence[_Suspect], models: Models, watch: Watch) -> list[_Suspect]:
    likeliest = [one for one in suspects if one.pair.entry.kind is EntryKind.INTENT][:_MOST_ASKED]
    unlikely = [one.pair for one in likeliest if one.odds < _HARDLY_SUSPECTED]
    if len(unlikely) > 1:
        idea = " ".join(sorted({one.idea for one in unlikely}))
        rule = " ".join(sorted(one.rule for one in unlikely))
        if CONFLICT.odds(_TOGETHER, models, watch, idea=idea, rule=rule) <= 0:
            del likeliest[-len(unlikely) :]
    return [one for one in suspects if one.odds > 0 or one in likeliest]


def suspicion(idea: str, rule: str, judge: Judge, watch: Watch) -> float:
    """The judge's log-odds that an idea breaks a rule."""
    pairs = _pairs(idea, [Entry("", EntryKind.INTENT, rule)], judge, watch)
    return max([*_suspicions(pairs, judge, watch), _UNSUSPECTED])


def _pairs(statement: str, entries: Sequence[Entry], judge: Judge, watch: Watch) -> list[_Pair]:
    """For each entry, its piece and the statement's that are nearest to each other."""
    ours = _pieces(statement)
    theirs = [
        (piece, entry)
        for entry in entries
        if entry.kind is not EntryKind.QUESTION
        for piece in _pieces(entry.text)
        if piece not in ours
    ]
    if not ours or not theirs:
        return []
    rows = judge.nearness(ours, [piece for piece, _ in theirs], watch)
    nearest: dict[str, _Pair] = {}
    for own, row in zip(ours, rows, strict=True):
        for nearness, (piece, entry) in zip(row, theirs, strict=True):
            if entry.id not in nearest or nearness > nearest[entry.id].nearness:
                nearest[entry.id] = _Pair(entry, own, piece, nearness)
    return list(nearest.values())


def _pieces(text: str) -> list[str]:
    pieces = [span.text for span in sentences(text)] if count_words(text) > _WHOLE_UP_TO else [text]
    return [excerpt(piece, _MOST_CHARACTERS) for piece in pieces[:_MOST_PIECES] if piece.strip()]


def _suspicions(pairs: Sequence[_Pair], judge: Judge, watch: Watch) -> list[float]:
    """An entailment model takes a change of subject for a clash, so nearness tempers it."""
    against = odds_against([(one.idea, one.rule) for one in pairs], judge, watch)
    return [(odds + 6 * pair.nearness - 9) / 2 for pair, odds in zip(pairs, against, strict=True)]
