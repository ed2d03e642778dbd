"""What a voice card bans: a mark, a phrase, or a pattern in which X, Y and Z are any few words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from app.core.errors import Invalid
from app.voice_card.wording import stem, words

DASH = re.compile(r"[—―⸺⸻︱﹘]+|--+|(?<=\s)–(?=\s)")
_MARKS = {
    **dict.fromkeys(("—", "emdash", "emdashes"), DASH),
    **dict.fromkeys((";", "semicolon", "semicolons"), re.compile("[;；]")),
    **dict.fromkeys(("!", "exclamationmarks", "exclamationpoints"), re.compile("[!！]")),
    **dict.fromkeys(("…", "...", "ellipsis", "ellipses"), re.compile(r"…|\.\.\.")),
    **dict.fromkeys(("emoji", "emojis"), re.compile("[\U0001f000-\U0001faff\u2600-\u27bf]")),
}
_BLANKS = ("X", "Y", "Z")
_LONGEST_BLANK = 14
_ARTICLES = ("a", "an", "the")
# "That's not X, it's Y" is the same tic as "it's not X, it's Y".
_SAME_IN_A_PATTERN = {"this": "it", "that": "it", "was": "is"}


@dataclass(frozen=True)
class _Token:
    """A word, or None for a blank. `pause`: any punctuation comes before it. `stop`: a full one."""

    word: str | None
    pause: bool
    stop: bool
    start: int
    end: int


class Ban:
    def __init__(self, text: str) -> None:
        self.text = text
        self.mark = _MARKS.get(re.sub(r"^no\b|[\s-]", "", text.lower()))
        if self.mark is None and not words(text):
            self.mark = re.compile(re.escape(text))
        self._has_blanks = any(text[word.start : word.end] in _BLANKS for word in words(text))
        self._pattern = self._compile()
        if self.mark is None and not any(token.word for token in self._pattern):
            raise Invalid(f"“{text}” would ban everything: give it a word of its own")

    def places(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and end of each place where `text` breaks this ban."""
        if self.mark:
            yield from (found.span() for found in self.mark.finditer(text))
            return
        tokens = self._tokens(text)
        for first, token in enumerate(tokens):
            if ends := self._ends(tokens, first):
                yield token.start, tokens[min(ends) - 1].end

    def _tokens(self, text: str) -> list[_Token]:
        tokens, at = [], 0
        for word in words(text):
            between = text[at : word.start]
            same = _SAME_IN_A_PATTERN.get(word.text, word.text) if self._has_blanks else word.text
            pause = bool(re.search(r"[,;:.?!—–…]|--| - ", between))
            stop = bool(re.search(r"[.?!]", between))
            tokens.append(_Token(stem(same), pause, stop, word.start, word.end))
            at = word.end
        return tokens

    def _compile(self) -> list[_Token]:
        pattern: list[_Token] = []
        for token in self._tokens(self.text):
            if self.text[token.start : token.end] not in _BLANKS:
                pattern.append(token)
                continue
            # The article belongs to the blank, so that "an X" also covers "about love".
            before = pattern.pop() if pattern and pattern[-1].word in _ARTICLES else token
            pattern.append(_Token(None, before.pause, before.stop, token.start, token.end))
        return pattern

    def _ends(self, tokens: list[_Token], first: int) -> set[int]:
        """Where a match from `first` can end. All ways are tried at once, so none backtracks."""
        reached, after_blank = {first}, False
        for wanted in self._pattern:
            starts = [
                at
                for at in reached
                if at < len(tokens) and (at == first or _follows(tokens[at], wanted, after_blank))
            ]
            if after_blank := wanted.word is None:
                reached = {end for at in starts for end in _blank_ends(tokens, at)}
            else:
                reached = {at + 1 for at in starts if tokens[at].word == wanted.word}
            if not reached:
                break
        return reached


def _follows(token: _Token, wanted: _Token, after_blank: bool) -> bool:
    """A ban runs on into the next sentence only where it has punctuation of its own."""
    if not wanted.pause:
        return not token.stop
    return token.pause or not after_blank


def _blank_ends(tokens: list[_Token], start: int) -> Iterator[int]:
    for end in range(start + 1, min(start + _LONGEST_BLANK, len(tokens)) + 1):
        yield end
        if end < len(tokens) and tokens[end].stop:
            return
