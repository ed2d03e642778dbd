"""Pieces of speech in, timed words out. Imported only in the model's process."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from app.core.errors import Invalid
from app.core.spoken import TimedText
from app.engine.cores import usable_cores
from app.speech.pauses import SpeechSegment

_FRAMES_A_SECOND = 100
_ALL_FRAMES = 30 * _FRAMES_A_SECOND
_SPARE_FRAMES = 3 * _FRAMES_A_SECOND
_FEWEST_FRAMES = 8 * _FRAMES_A_SECOND
_MOST_TOKENS = 224
_TOKENS_A_SECOND, _ENGLISH_TOKENS_A_SECOND = 16, 7
"""Faster than anybody speaks, so that a loop is cut short."""
_HINT_TOKENS = 150
_CONTEXT_TOKENS = 40

_SURE_OF_LANGUAGE = 0.7
_HABIT = {False: 2, True: 10}
"""How much likelier a speaker is to keep to their language than the sound alone suggests, by
whether they said only a word or two."""
_BRIEF_FRAMES = 2 * _FRAMES_A_SECOND
_COMMAND_FRAMES = 3 * _FRAMES_A_SECOND
"""Anything longer is no command, and is heard without them."""
_SURE = -0.5
"""A mean log probability of tokens, as is the next."""
_GUESSING = -1.0
_SILENT = 0.6
_REPETITIVE = 2.4
_ODD_SECONDS, _SKIPPED_SECONDS = 2.5, 3.5
_SAID_TWICE = re.compile(r"(?i)(?<!\w)(\w.{11,200}?)\W+\1|^\W*(\w.{0,11}?)(?:\W+\2)+\W*$")


@dataclass(frozen=True)
class Lead:
    """What is known before listening."""

    names: tuple[str, ...]
    language: str | None
    insists: bool
    """The language is not just likely: the writer chose it."""
    words: tuple[TimedText, ...] = ()
    commands: tuple[str, ...] = ()


@dataclass(frozen=True)
class Heard:
    words: tuple[TimedText, ...] = ()
    """Each keeps the space before it."""
    language: str | None = None


@dataclass(frozen=True)
class _Try:
    heard: Heard
    score: float
    certainty: float
    """Of the language."""
    silence: float
    """Whisper's own odds that nobody spoke."""
    is_odd: bool
    """It may have doubled or skipped a little, or the speaker did."""
    is_garbled: bool
    """It loops, was cut off, or skips some speech."""

    @property
    def is_sure(self) -> bool:
        is_clean = not (self.is_odd or self.is_garbled)
        return is_clean and self.score > _SURE and self.certainty > _SURE_OF_LANGUAGE

    @property
    def is_noise(self) -> bool:
        has_words = any(re.search(r"\w", word.text) for word in self.heard.words)
        is_guess = self.is_garbled or self.score < _GUESSING
        return not has_words or (is_guess and self.silence > _SILENT)


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._model = WhisperModel(
            str(folder), "cpu", compute_type="int8", cpu_threads=usable_cores()
        )
        self._plain = self._tokenizer("en")
        self._suppressed = get_suppressed_tokens(self._plain, [-1])

    def knows(self, word: str) -> bool:
        """Whether a word is so common that Whisper has one token for it."""
        return len(self._plain.encode(f" {word}")) == 1

    def hear(self, pieces: Sequence[SpeechSegment], lead: Lead) -> list[Heard]:
        """Several at once take little longer than one.

        Whisper pads all speech to 30 seconds, and much of its time goes on the padding. So the
        first try has little of it, and only a doubtful result pays for the whole.
        """
        spectra = [self._model.feature_extractor(one.sound)[:, :-1] for one in pieces]
        longest = max(spectrum.shape[1] for spectrum in spectra)
        frames = min(max(longest + _SPARE_FRAMES, _FEWEST_FRAMES), _ALL_FRAMES)
        # What was said before leads only into the first, and can itself set off a loop.
        afresh = replace(lead, words=())
        lead = afresh if pieces[1:] else lead
        heard = []
        for piece, spectrum, best in zip(
            pieces, spectra, self._try(spectra, frames, lead), strict=True
        ):
            if not best.is_sure and (frames, lead) != (_ALL_FRAMES, afresh):
                tries = [best, *self._try([spectrum], _ALL_FRAMES, afresh)]
                best = min(tries, key=lambda one: (one.is_garbled, one.is_odd, -one.score))
            heard.append(self._outcome(piece, best, afresh))
        return heard

    def _outcome(self, piece: SpeechSegment, best: _Try, lead: Lead) -> Heard:
        if best.is_garbled and piece.speech[1:]:
            first, second = self.hear(piece.halves(), lead)
            return Heard(first.words + second.words, second.language)
        if best.is_noise:
            return Heard((), lead.language)
        return replace(best.heard, words=piece.restored(best.heard.words))

    def _try(self, spectra: Sequence[Any], frames: int, lead: Lead) -> list[_Try]:
        lengths = [min(spectrum.shape[1], frames) for spectrum in spectra]
        encoded = self._model.encode(np.stack([pad_or_trim(one, frames) for one in spectra]))
        languages = self._languages(encoded, lead, lengths)
        tokenizers = [self._tokenizer(language) for language, _ in languages]
        context = lead.words if languages[0][0] == lead.language else ()
        lead_in = self._lead_in(lead.names, context)
        if lead.commands and not context and max(lengths) <= _COMMAND_FRAMES:
            lead_in += self._plain.encode("".join(f" {command}." for command in lead.commands))
        prompts = [self._model.get_prompt(one, lead_in, True) for one in tokenizers]
        is_english = all(language == "en" for language, _ in languages)
        pace = _ENGLISH_TOKENS_A_SECOND if is_english and frames < _ALL_FRAMES else _TOKENS_A_SECOND
        most = min(pace * (1 + max(lengths) // _FRAMES_A_SECOND), _MOST_TOKENS)
        results = self._model.model.generate(
            encoded,
            prompts,
            beam_size=5,
            # CTranslate2 writes at most half of this, and never past it.
            max_length=max(2 * most, len(prompts[0]) + most),
            suppress_tokens=self._suppressed,
            return_scores=True,
            return_no_speech_prob=True,
        )
        texts = [[t for t in one.sequences_ids[0] if t < self._plain.eot] for one in results]
        # Alignment fails on an empty text, so that gets a full stop.
        aligned = self._model.find_alignment(
            tokenizers[0], [tokens or self._plain.encode(".") for tokens in texts], encoded, lengths
        )
        tries = []
        for result, tokens, timed, length, (language, certainty) in zip(
            results, texts, aligned, lengths, languages, strict=True
        ):
            words, text = _words(timed), self._plain.decode(tokens)
            hole = _longest_hole(words, length / _FRAMES_A_SECOND)
            tries.append(
                _Try(
                    Heard(words, language),
                    score=result.scores[0] * len(tokens) / (len(tokens) + 1),
                    certainty=certainty,
                    silence=result.no_speech_prob,
                    is_odd=hole > _ODD_SECONDS or bool(_SAID_TWICE.search(text)),
                    is_garbled=len(tokens) >= most - 1
                    or get_compression_ratio(text) > _REPETITIVE
                    or hole > _SKIPPED_SECONDS,
                )
            )
        return tries

    def _tokenizer(self, language: str) -> Any:
        return Tokenizer(self._model.hf_tokenizer, True, "transcribe", language)

    def _languages(
        self, encoded: Any, lead: Lead, lengths: Sequence[int]
    ) -> list[tuple[str, float]]:
        """Each piece's, and how certain that is."""
        if lead.insists and lead.language:
            if lead.language not in self._model.supported_languages:
                raise Invalid(f"Dictation knows no language with the code “{lead.language}”.")
            return [(lead.language, 1)] * len(lengths)
        found, expected = [], lead.language
        for chances, frames in zip(
            self._model.model.detect_language(encoded), lengths, strict=True
        ):
            odds = {token.strip("<|>"): chance for token, chance in chances}
            if expected in odds:
                odds[expected] *= _HABIT[frames < _BRIEF_FRAMES]
            expected = max(odds, key=odds.__getitem__)
            found.append((expected, odds[expected] / sum(odds.values())))
        return found

    def _lead_in(self, names: Sequence[str], context: Sequence[TimedText]) -> list[int]:
        """Whisper takes these tokens for what was said just before, and spells as they do."""
        hints: list[int] = []
        for name in names:
            more = self._plain.encode(f"{',' if hints else ''} {name}")
            if len(hints) + len(more) > _HINT_TOKENS:
                break
            hints += more
        said = re.sub(r"<\||\|>", "", "".join(word.text for word in context[-_CONTEXT_TOKENS:]))
        stop = self._plain.encode(".") if hints else []
        return [*hints, *stop, *self._plain.encode(said)[-_CONTEXT_TOKENS:]]


def _words(timed: Sequence[dict[str, Any]]) -> tuple[TimedText, ...]:
    """A mark joins the word before it, and takes no time."""
    words: list[TimedText] = []
    for one in timed:
        if words and not re.search(r"[\w\s]", one["word"]):
            words[-1] = replace(words[-1], text=words[-1].text + one["word"])
        else:
            words.append(TimedText(one["word"], float(one["start"]), float(one["end"])))
    return tuple(words)


def _longest_hole(words: Sequence[TimedText], seconds: float) -> float:
    """Long pauses were cut out beforehand, so seconds without a new word are speech skipped."""
    starts = [0, *(word.start for word in words), seconds]
    return max(later - earlier for earlier, later in pairwise(starts))
