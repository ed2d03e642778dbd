"""A plan read from the request by rule. What no rule reads is left to the model."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import TypeAlias

from app.context.places import kind_of
from app.core.errors import Invalid
from app.core.text import excerpt
from app.core.words import ProseKind
from app.moves.changes import Row
from app.moves.propose.outline import counting, cuts, forms
from app.moves.propose.outline.clauses import VERBS, Masks, clauses
from app.moves.propose.outline.event_search import Happenings
from app.moves.propose.outline.manuscript import Manuscript, listed
from app.moves.propose.outline.naming import Names
from app.moves.propose.outline.steps import Merge, Rename, Reverse, Shift, Split, Step, Swap, Where
from app.voice_card.wording import cue

Slots: TypeAlias = Mapping[str, str]

_EARLY = cue(
    rf"""{VERBS["OPENING"]}|beginning|front|top|opening|opener|head|first|before|ahead of
    |in front of|prior to|above|earlier(?: than)?|precede|up"""
)
_BACK_REFERENCE = cue(r"it|them|that|those|both|the result|the (?:merged|combined|joined) \w+")
_FIRST_HALF = cue(r"the first (?:half|piece)")
_SECOND_HALF = cue(r"the (?:(?:second|other|latter|back) (?:half|piece)|new \w+|rest|remainder)")


class NotRead(Invalid):
    """A clause of the request is in none of the known forms."""


def steps(request: str, book: Manuscript, happenings: Happenings, *, idea: bool) -> list[Step]:
    """Numbers mean the outline as it stands. Of an `idea`, only what speaks of the frame counts."""
    masks = Masks()
    said = clauses(masks.laid(request, (row.title for row in book.rows)))
    if not all(map(forms.read, said)):
        # A title such as "After the Funeral" may have hidden the request's own words.
        said = clauses(masks.laid(request, ()))
    if idea:
        said = [clause for clause in said if forms.read(clause)] or said
    reader = _RequestParser(book, masks, happenings)
    return [step for clause in said for step in reader.read(clause)]


def frame(statement: str, book: Manuscript, happenings: Happenings) -> list[Shift]:
    """The order that a statement insists on, whether or not the book keeps to it."""
    masks = Masks()
    reader = _RequestParser(book, masks, happenings, insists=True)
    said = filter(states_a_frame, clauses(masks.laid(statement, ())))
    return [step for clause in said for step in reader.read(clause) if isinstance(step, Shift)]


def states_a_frame(text: str) -> bool:
    return any(reading.states_an_order for reading in filter(None, map(forms.read, clauses(text))))


def is_an_order(text: str) -> bool:
    """Whether it opens with a step, as "move the storm before the funeral" does."""
    opening = filter(None, map(forms.read, clauses(text)[:1]))
    return any(not reading.is_stated for reading in opening)


class _RequestParser:
    def __init__(
        self, book: Manuscript, masks: Masks, happenings: Happenings, *, insists: bool = False
    ) -> None:
        """Unless it `insists`, a stated order that already holds takes no step."""
        self._book, self._masks, self._happenings = book, masks, happenings
        self._insists = insists
        self._names = Names(book, masks, happenings)
        self._latest: list[Row] = []
        """What "it" means."""
        self._halves: list[Row] = []

    def read(self, clause: str) -> list[Step]:
        reading = forms.read(clause)
        if reading is None:
            raise NotRead(
                f"I cannot turn “{excerpt(self._masks.lifted(clause))}” into a change of outline. "
                "Say what goes where, as in “move the storm before the funeral”, "
                "“split scene 2 where she leaves” or “rename scene 2 to Ash”."
            )
        reader: Callable[[Slots], Iterable[Step]] = getattr(self, f"_{reading.step}")
        return list(reader(reading.slots))

    def _rows(self, phrase: str, beside: Row | None = None) -> list[Row]:
        if self._halves and (_FIRST_HALF.fullmatch(phrase) or _SECOND_HALF.fullmatch(phrase)):
            return [self._halves[bool(_SECOND_HALF.fullmatch(phrase))]]
        if self._latest and _BACK_REFERENCE.fullmatch(phrase):
            return self._latest
        return self._names.several(phrase, beside)

    def _subject(self, slots: Slots) -> list[Row]:
        self._latest = self._rows(slots["x"])
        return self._latest

    def _one(self, phrase: str, beside: Row | None = None) -> Row:
        rows = self._rows(phrase, beside)
        if len(rows) > 1:
            titles = listed([row.title for row in rows])
            raise Invalid(f"“{self._masks.lifted(phrase)}” names {titles}, where one is needed.")
        return rows[0]

    def _holder(self, phrase: str | None) -> str | None:
        return None if phrase is None or forms.is_the_book(phrase) else self._one(phrase).id

    def _rename(self, slots: Slots) -> list[Step]:
        self._latest = [self._one(slots["x"])]
        return [Rename(self._latest[0].id, self._masks.lifted(slots["title"]))]

    def _call(self, slots: Slots) -> list[Step]:
        """In "call chapter 3 The Long Night", nothing marks where the new title starts."""
        divisions = list(_divisions(slots["rest"]))
        pointing = (_BACK_REFERENCE, _FIRST_HALF, _SECOND_HALF)
        plain = (
            (name, title)
            for name, title in divisions
            if self._masks.covers(title) or any(form.fullmatch(name) for form in pointing)
        )
        known = (
            (name, title)
            for name, title in divisions
            if self._names.is_exact(name) and not cue(counting.UNIT).match(title)
        )
        for name, title in chain(plain, known):
            return self._rename({"x": name, "title": title})
        raise Invalid("I cannot tell where the new title starts. Put it in quotation marks.")

    def _reverse(self, slots: Slots) -> list[Step]:
        return [Reverse(self._holder(slots.get("y") or slots.get("stated")))]

    def _pair(self, slots: Slots) -> list[Row]:
        rows = self._subject(slots)
        return [*rows, *self._rows(slots["y"], rows[-1])] if "y" in slots else rows

    def _swap(self, slots: Slots) -> list[Step]:
        rows = self._pair(slots)
        if len(rows) != 2:
            raise Invalid(f"A swap takes two, and that names {listed([r.title for r in rows])}.")
        return [Swap(rows[0].id, rows[1].id)]

    def _order(self, slots: Slots) -> list[Step]:
        rows = self._rows(cue(r",? (?:and )?then ").sub(", ", slots["x"]))
        earliest = min(rows, key=self._index)
        lead = [] if earliest is rows[0] else [Shift((rows[0].id,), Where.BEFORE, earliest.id)]
        return [*lead, *(Shift((b.id,), Where.AFTER, a.id) for a, b in pairwise(rows))]

    def _split(self, slots: Slots) -> list[Step]:
        whole = self._one(slots["x"]) if "x" in slots else None
        if whole and whole not in self._book.rows:
            raise Invalid("Approve the first split, and then ask for the next.")
        at = slots.get("at", "")
        if whole and not cuts.describes_a_place(at):
            row, offset = cuts.evident(
                self._book, whole, at or slots.get("half") or slots.get("middle", "")
            )
        elif whole and (inner := self._child_named(at, whole)):
            row, offset = cuts.beside(self._book, inner, after="after" in slots)
        else:
            row, span = self._happenings.place(self._masks.lifted(at), whole)
            row, offset = cuts.at_sentence(self._book, row, span, after="after" in slots)
        unit = kind_of(slots.get("unit") or slots.get("break") or slots.get("new", ""))
        if whole is None or unit:
            whole = next((one for one in self._book.line(row) if one.kind is unit), row)
        if whole != row and not self._masks.covers(at) and "after" not in slots:
            offset = cuts.without_a_stub(self._book, row, offset)
        step = Split(whole.id, row.id, offset)
        self._halves = [whole, Row(step.made_id, whole.parent_id, whole.kind, whole.title)]
        self._latest = self._halves[1:]
        return [step]

    def _child_named(self, phrase: str, holder: Row) -> Row | None:
        if not self._book.children(holder.id) or not self._names.is_exact(phrase):
            return None
        row = self._names.inside(phrase, holder)
        if row is None:
            raise Invalid(f"“{self._masks.lifted(phrase)}” is not inside “{holder.title}”.")
        return row

    def _merge(self, slots: Slots) -> Iterator[Step]:
        rows = self._pair(slots)
        first, host = min(rows, key=self._index), rows[-1]
        hosted = "into" in slots and first is not host
        peers = [row for row in self._book.rows if row.kind is host.kind]
        if hosted and {first, host} not in map(set, pairwise(peers)):
            yield Shift(tuple(row.id for row in rows[:-1]), Where.BEFORE, host.id)
        yield Merge(tuple(row.id for row in rows))
        if hosted:
            yield Rename(first.id, host.title)
        self._latest = [first]

    def _between(self, slots: Slots) -> list[Step]:
        rows, around = self._subject(slots), sorted(self._rows(slots["y"]), key=self._index)
        others = [r for r in self._book.rows if r.kind is around[0].kind and r not in rows]
        if around not in map(list, pairwise(others)):
            titles = listed([row.title for row in around])
            raise Invalid(f"{titles} are not two neighbours. Say which one it comes after.")
        return [Shift(_ids(rows), Where.AFTER, around[0].id)]

    def _edge(self, slots: Slots) -> list[Step]:
        early = _EARLY.fullmatch(slots["edge"])
        holder = self._holder(slots.get("z") or slots.get("y"))
        return [Shift(_ids(self._subject(slots)), Where.START if early else Where.END, holder)]

    def _beside(self, slots: Slots) -> list[Step]:
        early = bool(_EARLY.fullmatch(slots["side"]))
        if cue(r"everything(?: else)?|all the (?:rest|others)").fullmatch(slots["y"]):
            return self._edge({"x": slots["x"], "edge": "first" if early else "last"})
        earlier, rows = self._latest, self._rows(slots["x"])
        targets = self._rows(slots["y"], None if earlier else rows[0])
        self._latest, target = rows, (min if early else max)(targets, key=self._index)
        holds = all((self._index(row) < self._index(target)) == early for row in rows)
        if "stated" in slots and "just" not in slots and holds and not self._insists:
            return []
        return [Shift(_ids(rows), Where.BEFORE if early else Where.AFTER, target.id)]

    def _nudge(self, slots: Slots) -> list[Step]:
        row, side = self._one(slots["x"]), slots["side"].lower()
        many = slots.get("ahead") or slots.get("many") or ("a" if side in ("up", "down") else "")
        if not many or side in ("back", "forward"):
            raise Invalid(f"Say where “{row.title}” goes: before or after which scene?")
        self._latest, early = [row], bool(_EARLY.fullmatch(side))
        peers = [other for other in self._book.rows if other.kind is row.kind]
        distance = 1 if many.lower() == "a" else counting.value(many)
        index = peers.index(row) + (-distance if early else distance) if row in peers else -1
        if not 0 <= index < len(peers):
            raise Invalid(f"“{row.title}” cannot go that far {side}.")
        return [Shift((row.id,), Where.BEFORE if early else Where.AFTER, peers[index].id)]

    def _into(self, slots: Slots) -> list[Step]:
        rows, holder = self._subject(slots), self._one(slots["y"])
        if holder.kind is ProseKind.SCENE:
            raise Invalid(
                f"“{holder.title}” is a scene, and holds no others. "
                "Move this before or after it, or merge the two."
            )
        return [Shift(_ids(rows), Where.END, holder.id)]

    def _remove(self, slots: Slots) -> list[Step]:
        raise Invalid(
            "A new outline keeps every word. To cut something, put it in the trash yourself."
        )

    def _index(self, row: Row) -> float:
        """A second half, which is not in the outline yet, stands just after its first."""
        if row in self._book.rows:
            return self._book.rows.index(row)
        return self._book.rows.index(self._halves[0]) + 0.5


def _ids(rows: Sequence[Row]) -> tuple[str, ...]:
    return tuple(row.id for row in rows)


def _divisions(text: str) -> Iterator[tuple[str, str]]:
    words = text.split()
    for cut in range(1, len(words)):
        yield " ".join(words[:cut]), " ".join(words[cut:])
