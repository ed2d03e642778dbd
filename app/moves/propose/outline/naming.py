"""Which rows a phrase means. Where it could mean several, it means none."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from app.context.places import kind_of
from app.core.english import tag
from app.core.errors import Invalid
from app.moves.changes import Row
from app.moves.propose.outline import counting
from app.moves.propose.outline.clauses import Masks
from app.moves.propose.outline.counting import UNIT
from app.moves.propose.outline.event_search import Happenings
from app.moves.propose.outline.manuscript import Manuscript, listed
from app.voice_card.wording import content, cue, folded

_ARTICLE = cue(r"^(?:(?:both|all of|the|my|that|this|whole|entire) )+")
_THING = rf"(?:{UNIT}|one|bit|passage|sequence|episode|moment)"
_DESCRIBED = cue(
    rf"""(?:(?P<unit>{_THING}) (?P<joint>where|when|in which|with|about|at|of|on|in|that has|that
    |featuring|describing|called|titled|named|tagged) |(?:where|when) )(?P<what>.+)"""
)
_LABELLED = cue(rf"(?P<what>.+) (?P<unit>{_THING})")
_WITHIN = cue(r"(?P<what>.+?) (?:of|in|from) (?P<holder>.+)")
_ADDRESS = cue(rf"(?P<holder>{UNIT}\s*\w+)(?:'s|,)? (?P<what>{UNIT}\s*\w+|\w+ {UNIT})")
_NEIGHBOUR = cue(
    rf"""(?P<side>next|following|previous|preceding|prior)(?: {_THING})?
    |(?:{_THING}|what comes|whatever comes) (?:(?:right|just|that comes) )?(?:that )?
    (?P<beside>before|after|follows|following|precedes)(?: (?P<of>.+))?"""
)
_JOINT = cue(r",? (?:and|&|plus) |,\s*")
_A_TYPO = 85


class Names:
    def __init__(self, book: Manuscript, masks: Masks, happenings: Happenings) -> None:
        self._book, self._masks, self._happenings = book, masks, happenings

    def several(self, phrase: str, beside: Row | None = None) -> list[Row]:
        """`beside` is what "the next one" is next to."""
        if rows := self._exactly(phrase):
            return rows
        rows = []
        for part in self._parts(phrase):
            neighbour = self._neighbour(part, rows[-1] if rows else beside)
            rows += self._exactly(part) or [neighbour or self._loosely(part)]
        return rows

    def inside(self, phrase: str, holder: Row) -> Row | None:
        """Titles and numbers are those within `holder`."""
        return next(iter(self._exactly(phrase, holder) or ()), None)

    def is_exact(self, phrase: str) -> bool:
        """Whether it is a title or a number, whether or not that picks out one row."""
        try:
            return bool(self._exactly(phrase))
        except Invalid:
            return True

    def _exactly(self, phrase: str, within: Row | None = None) -> list[Row] | None:
        bare = self._bare(phrase)
        rows = self._book.under(within)[1:] if within else self._book.rows
        described, labelled = _DESCRIBED.fullmatch(bare), _LABELLED.fullmatch(bare)
        names = [bare, *(found["what"] for found in (described, labelled) if found)]
        for name in [*names, re.sub(rf"(?i)^{UNIT}\s+", "", bare)]:
            if titled := [row for row in rows if _key(row.title) == _key(name)]:
                return [self._only(titled, bare)]
            if name is bare and (counted := counting.counted(bare, self._book, within)):
                return counted
        for form in (_ADDRESS, _WITHIN):
            found = form.fullmatch(bare)
            if found and not within and (holder := self._exactly(found["holder"])):
                return self._exactly(found["what"], holder[0])
        return None

    def _parts(self, phrase: str) -> list[str]:
        """In "the scene where Mara and the miller argue", "and" does not end a name."""
        parts: list[str] = []
        for part in _JOINT.split(phrase):
            previous = _DESCRIBED.fullmatch(self._bare(parts[-1])) if parts else None
            fresh = self.is_exact(part) or _DESCRIBED.fullmatch(self._bare(part))
            if previous and not fresh and not _complete(previous["what"], part):
                parts[-1] += f" and {part}"
            else:
                parts.append(part)
        return parts

    def _neighbour(self, phrase: str, beside: Row | None) -> Row | None:
        found = _NEIGHBOUR.fullmatch(self._bare(phrase))
        if found and found["of"] and found["of"].lower() not in ("it", "that"):
            beside = self.several(found["of"])[-1]
        if not found or not beside:
            return None
        ahead = (found["side"] or found["beside"]).lower().startswith(("n", "f", "a"))
        peers = [row for row in self._book.rows if row.kind is beside.kind]
        index = peers.index(beside) + (1 if ahead else -1)
        if not 0 <= index < len(peers):
            raise Invalid(
                f"No {beside.kind} comes {'after' if ahead else 'before'} “{beside.title}”."
            )
        return peers[index]

    def _loosely(self, phrase: str) -> Row:
        bare = self._bare(phrase)
        found = _DESCRIBED.fullmatch(bare) or _LABELLED.fullmatch(bare)
        what = found["what"] if found else bare
        kind = kind_of(found["unit"] or "") if found else None
        rows, wanted = self._book.rows, content(what)
        if not wanted:
            raise Invalid(
                f"I cannot tell what “{self._masks.lifted(phrase)}” means. Give its title."
            )
        near = (
            [row for row in rows if wanted <= content(row.title)]
            or [row for row in rows if fuzz.ratio(_key(row.title), _key(what)) >= _A_TYPO]
            or [row for row in rows if wanted == content(" ".join(row.tags))]
        )
        near = [row for row in near if row.kind is kind] or near
        row = self._only(near or self._happenings.scenes(what), what)
        # In speech, "the part where" is any stretch at all.
        holders = (one for one in self._book.line(row) if one.kind is kind and kind == "chapter")
        return next(holders, row)

    def _only(self, rows: Sequence[Row], name: str) -> Row:
        if not rows:
            raise Invalid(
                f"I found no title like “{name}”, and no scene in which that happens. "
                "Name it by its title or its number."
            )
        innermost = self._book.line(rows[-1])
        # A chapter and its one scene often share a name.
        if len(rows) > 1 and not (
            set(rows) <= set(innermost) and len(self._book.under(rows[0])) == len(rows)
        ):
            raise Invalid(
                f"“{name}” could be {listed([self._placed(row, rows) for row in rows], 'or')}. "
                "Say which, by its title or its number."
            )
        return rows[0]

    def _placed(self, row: Row, among: Sequence[Row]) -> str:
        if sum(other.title == row.title for other in among) == 1:
            return row.title
        number = [other for other in self._book.rows if other.kind is row.kind].index(row) + 1
        return f"{row.title}, {row.kind} {number}"

    def _bare(self, phrase: str) -> str:
        return _ARTICLE.sub("", self._masks.lifted(phrase.strip(" ,:")))


def _key(title: str) -> str:
    words = folded(title)
    return " ".join(words[1:] if words[1:] and words[0] in ("the", "a", "an") else words) or title


def _complete(description: str, following: str) -> bool:
    """Whether a description has its verb, and what follows it is a name with none."""
    has_verb = any(word.is_verb for word in tag(description))
    return (
        has_verb
        and bool(_ARTICLE.match(following))
        and not any(w.is_finite for w in tag(following))
    )
