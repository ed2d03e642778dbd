"""Cutting a request into its steps, without cutting through a title or a quotation."""

import re
from collections.abc import Iterable

from app.voice_card import quotes
from app.voice_card.wording import cue

VERBS = {
    "MOVING": """move|put|place|shift|bring|push|pull|drag|relocate|slot|stick|send|position|bump
        |shove|slide|tuck|save|leave|hold""",
    "SWAPPING": "swap|switch|exchange|flip|transpose|trade|interchange",
    "SPLITTING": "split|break|divide|cut|chop|separate",
    "MERGING": """merge|combine|join|fuse|fold|unite|roll|collapse|consolidate|stitch|blend|glue
        |absorb""",
    "RENAMING": "rename|retitle|re-title|call|name|title|label",
    "OPENING": "open|start|begin|lead|kick off",
    "CLOSING": "end|close|finish|conclude",
    "REMOVING": "delete|remove|drop|trash|scrap|get rid of|cut|lose",
}
_ACTION = rf"""(?:{"|".join(VERBS.values())}|reverse|invert|reorder|rearrange|make|turn|change
    |give|add)"""

_MASK = re.compile("\ue000([0-9]+)\ue001")
_MENTION = re.compile(r"@\[([^\]]+)\]")
_PLAIN_TITLE = cue(r"(?:the |an? )?\w+|(?:chapter|scene|part) \w+")
MANNERS = cue(
    r"""^(?:(?:please|ok|okay|now|so|just|then|and|also|next(?=,)|finally|lastly|maybe|actually
    |first(?:ly)?(?! (?:two|three|scene|chapter|part))|after that|afterwards|let's|lets|try to|hey
    |go ahead and|mentat|how about (?:we|you)|what if(?: we| you| i)?|[-*•]|\d+[.)]
    |(?:can|could|would|will|shall) (?:you|we)|(?:we|you|i) (?:should|could|need to)
    |i(?: want| need|'d like| would like)(?: you)? to
    |i(?: think|'ve decided| have decided)(?: that)?),? )+"""
)
_AFTERTHOUGHT = cue(
    r"""(?:,? (?:because|since it|so (?:that )?(?:the reader|we|readers|i)\b|instead of
    |rather than).*|(?:,? (?:please|instead|for me|thanks|thank you|too|as well|now))+)$"""
)
_BREAK = cue(
    rf"""(?<!\bch)(?<!\bsc)(?<!\bno)(?<!\bmr)(?<!\bmrs)(?<!\bdr)(?<!\bst)(?<!^\d)(?<!\n\d)
    [.!?]+(?:\s+|$)|[;\n]|,? (?:and )?(?:then|after that,?) (?={_ACTION} )
    |(?:,? and|,) (?:also |finally |please )?(?={_ACTION} )"""
)


class Masks:
    """Stands a token in for each quotation, and each title that might read as a request."""

    def __init__(self) -> None:
        self._hidden: list[str] = []

    def laid(self, request: str, titles: Iterable[str]) -> str:
        request = re.sub("[\ue000\ue001]", "", request)
        request = _MENTION.sub(lambda mention: self._hide(mention[1]), request)
        request = quotes.QUOTED.sub(lambda quote: self._hide(quote[0][1:-1]), request)
        said = request.casefold()
        for title in sorted(set(titles), key=len, reverse=True):
            if title.casefold() in said and not _PLAIN_TITLE.fullmatch(title):
                whole = rf"(?i)(?<![\w\ue000]){re.escape(title)}(?!\w)"
                request = re.sub(whole, lambda found: self._hide(found[0]), request)
        return request

    def lifted(self, phrase: str) -> str:
        return _MASK.sub(lambda mask: self._hidden[int(mask[1])], phrase)

    def covers(self, phrase: str) -> bool:
        return bool(_MASK.fullmatch(phrase))

    def _hide(self, text: str) -> str:
        self._hidden.append(text)
        return f"\ue000{len(self._hidden) - 1}\ue001"


def clauses(request: str) -> list[str]:
    """One for each step, less its pleases and its reasons."""
    parts = (" ".join(part.split()) for part in _BREAK.split(request))
    bare = (_AFTERTHOUGHT.sub("", MANNERS.sub("", f"{part} ").strip(" ,")) for part in parts)
    return [clause for clause in bare if clause and clause.lower() not in ("thanks", "thank you")]
