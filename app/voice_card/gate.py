"""What holds for every word that mentat puts before the writer, in any move."""

import re
from collections.abc import Sequence

from app.core.words import Move
from app.voice_card import quotes
from app.voice_card.bans import DASH
from app.voice_card.card import Card
from app.voice_card.wording import repeats

_MARKUP = re.compile(r"<[|/]?[A-Za-z_|][^<>]{0,40}>|<\||\|>|</|\ufffd")


class Refused(Exception):
    """A model's text cannot be used. The message says why, and never repeats the text."""


class Misquoted(Refused):
    """Words were put in the writer's mouth, so whatever follows is built on them."""


class Gate:
    """`sources` are the writer's words, which can be quoted; `earlier` must not be said again."""

    def __init__(
        self, card: Card, move: Move, sources: Sequence[str], earlier: Sequence[str] = ()
    ) -> None:
        self.sources = sources
        self._earlier = earlier
        self._bans = card.bans_in(move)
        self._mends_dashes = any(ban.mark is DASH for ban in self._bans)

    def vet(self, text: str, *, after: str | None = None, fiction: bool = False) -> str:
        """`text` as it may be shown, or `Refused`.

        Within a reply, `after` is what was already shown: a tic can span sentences. In `fiction`,
        quotation marks are dialogue: they claim nothing, and shield nothing from a ban.
        """
        text = text.strip()
        if not text:
            raise Refused("it was empty")
        if after is None and not fiction and self._is_verbatim(text):
            return self._new(text)
        if not fiction:
            text = self._with_real_quotes(text)
        text = self._mended(text, fiction)
        if _MARKUP.search(text if fiction else quotes.own_words(text)):
            raise Refused("it held markup")
        self._check_bans(f"{after} {text}" if after else text, fiction)
        return self._new(text)

    def _is_verbatim(self, text: str) -> bool:
        """A proposal can be the writer's sentence as it stands, which makes all of it a quote."""
        return not text.endswith("?") and quotes.find(text, self.sources) == text

    def _new(self, text: str) -> str:
        if repeats(text, self._earlier):
            raise Refused("it was said before")
        return text

    def _with_real_quotes(self, text: str) -> str:
        if quotes.is_open(text):
            raise Misquoted("a quote was left open")
        return quotes.QUOTED.sub(lambda quote: self._supply(quote.group()), text)

    def _supply(self, quote: str) -> str:
        pointer = quote[1:-1].strip()
        real = quotes.find(pointer, self.sources)
        if real is None:
            raise Misquoted("it quoted words that the writer did not use")
        # The model's own comma or question mark moves outside the quote.
        own = "" if real == pointer else pointer[len(pointer.rstrip(".,;:?!")) :]
        supplied = f"{quote[0]}{real}{quote[-1]}"
        if not quotes.QUOTED.fullmatch(supplied):
            supplied = f"“{real}”"
        if not quotes.QUOTED.fullmatch(supplied):
            raise Misquoted("a quote was left open")
        return supplied + own

    def _mended(self, text: str, fiction: bool) -> str:
        """A comma does a banned dash's work, and saves the writer the wait for another attempt."""
        if not self._mends_dashes:
            return text
        for dash in reversed(list(DASH.finditer(text if fiction else quotes.own_words(text)))):
            before, rest = text[: dash.start()].rstrip(" ,"), text[dash.end() :].lstrip()
            joins = before and rest and rest[0] not in '.,?!”"'
            text = f"{before}, {rest}" if joins else before + rest
        return text

    def _check_bans(self, text: str, fiction: bool) -> None:
        own = text if fiction else quotes.own_words(text)
        for ban in self._bans:
            if any(own[start:end].strip("\0") for start, end in ban.places(text)):
                raise Refused(f"it broke the ban on {ban.text}")
