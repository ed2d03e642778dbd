"""Lessons from the conclusions that the writer rejected or reworded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from app.core.diff import diff
from app.moves.propose.amendment import distill_filters
from app.moves.propose.amendment.feedback import DecidedConclusion, Lesson
from app.voice_card.wording import IGNORED_WORDS, NEGATIONS, folded, vocabulary

_ENOUGH_REJECTIONS = 3
_ENOUGH_EDITS = 2
_NEARLY_ALWAYS = 0.75
_LONGEST_EDIT = 4
_TOO_PLAIN = NEGATIONS | vocabulary("a an the and of to in is are was")


def lessons(conclusions: Sequence[DecidedConclusion]) -> Iterator[Lesson]:
    yield from _unwanted_kinds(conclusions)
    yield from _unwanted_openings(conclusions)
    yield from _repeated_edits(conclusions)


def _rejected(group: Sequence[DecidedConclusion]) -> tuple[str, ...]:
    """Those rejected, if that was the group's usual fate."""
    rejected = tuple(one.text for one in group if one.approved_as is None)
    usual = len(rejected) >= max(_ENOUGH_REJECTIONS, _NEARLY_ALWAYS * len(group))
    return rejected if usual else ()


def _unwanted_kinds(conclusions: Sequence[DecidedConclusion]) -> Iterator[Lesson]:
    for kind, called in distill_filters.KINDS.items():
        group = [one for one in conclusions if one.kind is kind]
        if rejected := _rejected(group):
            reason = f"You rejected {len(rejected)} of the last {len(group)} {called}."
            yield Lesson(
                distill_filters.SECTION, distill_filters.NO_KIND.format(called), reason, rejected
            )


def _unwanted_openings(conclusions: Sequence[DecidedConclusion]) -> Iterator[Lesson]:
    """Such as "I need". One that opens with a name or "the" is about something, and is left."""
    groups = defaultdict(list)
    for one in conclusions:
        first = folded(one.text)[:1]
        if first and first[0] in IGNORED_WORDS - _TOO_PLAIN:
            groups[" ".join(one.text.split()[:2]).rstrip(",")].append(one)
    for opening, group in groups.items():
        if rejected := _rejected(group):
            reason = f"You rejected {len(rejected)} of the {len(group)} proposals that started so."
            yield Lesson(
                distill_filters.SECTION,
                distill_filters.NO_OPENING.format(opening),
                reason,
                rejected,
            )


def _repeated_edits(conclusions: Sequence[DecidedConclusion]) -> Iterator[Lesson]:
    edits = defaultdict(list)
    for one in conclusions:
        for edit in set(_edits(one)):
            edits[edit].append(one.cited)
    approved = [one.approved_as for one in conclusions if one.approved_as]
    for (old, new), cited in edits.items():
        kept = sum(distill_filters.reworded(text, old, new) != text for text in approved)
        if len(cited) >= max(_ENOUGH_EDITS, _NEARLY_ALWAYS * (len(cited) + kept)):
            line = (
                distill_filters.REWORD.format(new, old)
                if new
                else distill_filters.LEAVE_OUT.format(old)
            )
            reason = f"You made this same change to {len(cited)} proposals before approving them."
            yield Lesson(distill_filters.SECTION, line, reason, tuple(cited))


def _edits(conclusion: DecidedConclusion) -> Iterator[tuple[str, str]]:
    """Each few words that were struck, in lower case, with what took their place."""
    pieces = diff(conclusion.text, conclusion.approved_as or conclusion.text)
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        if piece.change != "removed":
            continue
        old = piece.text.strip(" ,.").lower()
        new = following.text.strip(" ,.") if following and following.change == "added" else ""
        if new and old.endswith(f" {new.lower()}"):
            # Striking the first word gave the next one its capital.
            old, new = old[: -len(new)].strip(" ,"), ""
        words, others = folded(old), folded(new)
        turns_it_round = NEGATIONS & {*words, *others}
        small = len(words) <= _LONGEST_EDIT and len(others) <= _LONGEST_EDIT
        if small and set(words) - _TOO_PLAIN and words != others and not turns_it_round:
            yield old, new
