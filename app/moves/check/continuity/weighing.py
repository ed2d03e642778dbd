"""Whether two plainly worded facts cannot both be true.

The judge objects to any two colours or numbers, whoever has them. So it must also be shown that
the facts are about one thing.
"""

import re

from app.core.watch import Watch
from app.engine.abilities import Judge
from app.moves.odds import odds_against, odds_for

# The judge's log-odds and nearness, as found on the novels for tuning.
_ONE_WAY, _BOTH_WAYS = 2.0, 2.5
_FOLLOWS, _NO_OBJECTION = 0.0, -3.0
_ALIKE, _RELATED, _BEYOND_DOUBT = 0.5, 0.45, 5.5
_SHADE = r"(?:(?:pale|light|dark|deep|bright)[ -])?"


def odds_of_a_slip(
    earlier: str, later: str, values: tuple[str, str] | None, judge: Judge, watch: Watch
) -> float:
    """Above zero for a slip. `values` are the words in which they differ, if those are known."""
    against = odds_against([(earlier, later), (later, earlier)], judge, watch)
    mended = _mended(earlier, later, *values) if values else None
    if mended and max(against) > _ONE_WAY:
        return sum(against) / 2 + _ONE_WAY if _agree(earlier, mended, judge, watch) else 0
    if mended or min(against) <= _BOTH_WAYS:
        return 0
    least = _RELATED if min(against) >= _BEYOND_DOUBT else _ALIKE
    return min(against) - _BOTH_WAYS if _nearness(earlier, later, judge, watch) >= least else 0


def _mended(earlier: str, later: str, was: str, now: str) -> str | None:
    """The later fact, with the earlier one's value."""
    mended, count = re.subn(rf"(?i)\b{_SHADE}{re.escape(now)}\b", lambda _: was, later)
    return mended if count and was.lower() in earlier.lower() else None


def _agree(earlier: str, mended: str, judge: Judge, watch: Watch) -> bool:
    """If they still do not say the same, the value was never what parted them."""
    both = [(earlier, mended), (mended, earlier)]
    if max(odds_for(both, judge, watch)) > _FOLLOWS:
        return True
    is_unopposed = max(odds_against(both, judge, watch)) < _NO_OBJECTION
    return is_unopposed and _nearness(earlier, mended, judge, watch) >= _ALIKE


def _nearness(one: str, other: str, judge: Judge, watch: Watch) -> float:
    return judge.nearness([one], [other], watch)[0][0]
