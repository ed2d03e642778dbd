"""A reply on its way to the writer: released a gated sentence at a time, and never taken back."""

import re
from collections.abc import Callable, Iterable

from app.voice_card import quotes
from app.voice_card.forms import Form
from app.voice_card.gate import Gate, Misquoted, Refused
from app.voice_card.stream import LONGEST_SENTENCE, whole_sentences
from app.voice_card.wording import repeats

_REFUSALS_IN_AN_ATTEMPT = 3
_DECORATION = re.compile(r"^(?:[-#>•]+|\d+[.)])\s+|\*+")


class Release:
    """`say` gets each piece as it passes. The pieces, joined, are exactly `text`."""

    def __init__(self, gate: Gate, form: Form, say: Callable[[str], None]) -> None:
        self._gate = gate
        self._form = form
        self._say = say
        self._said: list[str] = []
        self._opening: list[str] = []
        self.text = ""
        self.rejections: list[str] = []

    @property
    def enough(self) -> bool:
        return bool(self._said)

    def open_with(self, text: str) -> None:
        """Words of the harness's, which go out with the model's first sentence or not at all."""
        self._opening.append(text)

    def add(self, text: str) -> None:
        """Release words of the harness's. They need no form, but bans still hold."""
        try:
            self._release(self._gate.vet(text, after=self.text))
        except Refused:
            return

    def take(self, pieces: Iterable[str]) -> None:
        """Release what passes of one attempt of the model's, and note why the rest does not."""
        before = len(self.rejections)
        for sentence in whole_sentences(pieces):
            try:
                self._said.append(self._vetted(sentence))
            except Refused as refusal:
                self.rejections.append(str(refusal))
                refusals = len(self.rejections) - before
                if isinstance(refusal, Misquoted) or refusals == _REFUSALS_IN_AN_ATTEMPT:
                    return
                continue
            while self._opening:
                self.add(self._opening.pop(0))
            self._release(self._said[-1])
            if self._form.full(self._said):
                return
        if not self.enough and len(self.rejections) == before:
            self.rejections.append("it was empty")

    def _vetted(self, sentence: str) -> str:
        if len(sentence) > LONGEST_SENTENCE:
            raise Refused("it was too long")
        for mark in reversed(list(_DECORATION.finditer(quotes.own_words(sentence)))):
            sentence = sentence[: mark.start()] + sentence[mark.end() :]
        sentence = self._gate.vet(sentence, after=self.text, fiction=self._form.fiction)
        if repeats(sentence, self._said):
            raise Refused("it was said before")
        self._form.check(sentence, self._said)
        return sentence

    def _release(self, sentence: str) -> None:
        piece = f" {sentence}" if self.text else sentence
        self._say(piece)
        self.text += piece
