"""Random shapes, and an account of what fits one that shares no code with the engine's."""

import re

from hypothesis import strategies as st

from app.engine.shapes import Either, Text

_FIXED = st.sampled_from(
    ["Yes", "Yes, but", " ", ": ", "\n", "1", "12", "é", "🦉", "🦊", "你", '"\\']
)
_TEXTS = st.builds(Text, st.integers(2, 12), st.sampled_from(["\n", ".?!", "?", "e", "]^-"]))
WITH_FULL_STOPS = ["Mr. Hale never tells Mrs. Vane the truth.", "5.30", 'She says "no." He stays.']


def _runs(parts):
    return st.lists(parts, max_size=3).map(tuple)


SHAPES = _runs(
    st.recursive(
        _FIXED | _TEXTS,
        lambda parts: st.lists(_runs(parts), min_size=1, max_size=3).map(tuple).map(Either),
        max_leaves=6,
    )
)


def _pattern(shape):
    if not shape:
        return r"\Z"
    part, rest = shape[0], shape[1:]
    if isinstance(part, str):
        return re.escape(part) + _pattern(rest)
    if isinstance(part, Either):
        return f"(?:{'|'.join(_pattern(branch + rest) for branch in part.branches)})"
    ends = re.escape(part.ends)
    word = rf"[^{ends}\x00-\x1f\x85\u2028\u2029]"
    unclosed = 1 if "\n" in part.ends and not rest else part.most
    closed = rf"{word}{{1,{part.most - 1}}}[{ends}]{_pattern(rest)}"
    return rf"(?:{closed}|{word}{{{unclosed},{part.most}}}\Z)"


def fits(text, shape):
    """Whether `text` is a whole reply, or one that stops where free text ran out."""
    return re.match(_pattern(shape), text) is not None
