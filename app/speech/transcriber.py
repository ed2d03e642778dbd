"""Dictation's model process: transcribes a recording as it grows, or all at once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from app.core import limits
from app.core.errors import Invalid, TooMuch
from app.core.spoken import TimedText, Transcript
from app.core.watch import Watch
from app.speech import audio, punctuation
from app.speech.audio import RATE
from app.speech.hints import BREATH_SECONDS, Hints, Underway
from app.speech.pauses import SpeechSegment
from app.speech.respelling import respelt
from app.speech.whisper import Heard, Lead, Whisper

_WHILE_SPEAKING = (5 * RATE, 12 * RATE)
"""The least and the most speech that is heard as one. The most is what a stop has to wait for."""
_AFTERWARDS = (10 * RATE, 22 * RATE)
_AT_ONCE = 120 * RATE
_RECORDINGS_KEPT = 8
_SHOWN_WORDS = 60
_CLIP_RATE = 24_000


@dataclass
class _Transcription:
    """How far one recording has been heard."""

    settled: int = 0
    """The samples before this are done with."""
    words: list[TimedText] = field(default_factory=list)
    language: str | None = None
    last_speech: int = 0
    guess: tuple[SpeechSegment, Heard] | None = None
    """Speech since then, and its words: they stand if nothing more is said."""


class Transcriber:
    def __init__(self, folder: Path, watch: Watch) -> None:
        self._folder = folder
        self._hearings: dict[Path, _Transcription] = {}
        self._attempt = "", _Transcription()

    @cached_property
    def _whisper(self) -> Whisper:
        return Whisper(self._folder)

    def follow(self, path: Path, hints: Hints, watch: Watch) -> Underway:
        """Hear what can be heard of a recording that is still being made."""
        hearing = self._hearings.setdefault(path, _Transcription())
        for abandoned in list(self._hearings)[:-_RECORDINGS_KEPT]:
            del self._hearings[abandoned]
        lead, (unheard, _) = self._lead(hints), next(_unheard(path, hearing))
        if unheard.speech:
            hearing.last_speech = unheard.speech[-1].end
        pieces, rest = unheard.divided(*_WHILE_SPEAKING)
        self._settle(hearing, pieces, rest.start, lead)
        if rest.speech and rest.quiet >= BREATH_SECONDS * RATE:
            hearing.guess = rest, self._hear(hearing, [rest], lead)[0]
        words = [*hearing.words[-_SHOWN_WORDS:], *(hearing.guess[1].words if hearing.guess else ())]
        text = "".join(word.text for word in words[-_SHOWN_WORDS:]).strip()
        return Underway(text, (rest.end - hearing.last_speech) / RATE)

    def transcribe(self, path: Path, hints: Hints, watch: Watch) -> Transcript:
        """Hear a finished recording, from wherever `follow` got to."""
        stated = audio.stated_seconds(path)
        _require_within_limit(stated)
        lead, hearing = self._lead(hints), self._so_far(path, hints.attempt)
        for unheard, is_last in _unheard(path, hearing):
            _require_within_limit(unheard.end / RATE)
            watch.progress(hearing.settled, max(int(stated * RATE), unheard.end) if stated else 0)
            pieces, rest = unheard.divided(*_AFTERWARDS)
            if is_last and rest.speech:
                pieces.append(rest)
            self._settle(hearing, pieces, rest.end if is_last else rest.start, lead)
        if not hearing.settled:
            raise Invalid("This recording is empty, or too damaged to play.")
        sentences = punctuation.in_sentences(hearing.words)
        language = hearing.language if sentences else None
        return Transcript(sentences, language, round(hearing.settled / RATE, 2))

    def clip(self, path: Path, start: float, end: float, watch: Watch) -> bytes:
        """As WAV, which every browser plays. Few can seek in another browser's recording."""
        blocks, wanted = [], int((end - start) * _CLIP_RATE)
        for block in audio.read(path, start, _CLIP_RATE):
            blocks.append(block[:wanted])
            if (wanted := wanted - len(block)) <= 0:
                break
        return audio.wav(audio.joined(blocks), _CLIP_RATE)

    def _so_far(self, path: Path, attempt: str) -> _Transcription:
        if not attempt or attempt != self._attempt[0]:
            self._attempt = attempt, self._hearings.pop(path, _Transcription())
        return self._attempt[1]

    def _lead(self, hints: Hints) -> Lead:
        knows = self._whisper.knows
        names = (one.text for one in hints.names if one.is_certain or not knows(one.text.lower()))
        return Lead(tuple(names), hints.language, hints.insists, commands=hints.commands)

    def _settle(
        self, hearing: _Transcription, pieces: list[SpeechSegment], until: int, lead: Lead
    ) -> None:
        if pieces:
            for heard in self._hear(hearing, pieces, lead):
                hearing.words[-1:] = punctuation.continued(hearing.words[-1:], heard.words)
                hearing.language = heard.language
            hearing.guess = None
        hearing.settled = until

    def _hear(
        self, hearing: _Transcription, pieces: list[SpeechSegment], lead: Lead
    ) -> list[Heard]:
        if hearing.guess and len(pieces) == 1 and pieces[0].has_the_speech_of(hearing.guess[0]):
            return [hearing.guess[1]]
        before, language = hearing.words[-_SHOWN_WORDS:], hearing.language or lead.language
        lead = replace(lead, words=tuple(before), language=language)
        return [
            replace(heard, words=tuple(respelt(heard.words, lead.names, self._whisper.knows)))
            for heard in self._whisper.hear(pieces, lead)
        ]


def _unheard(path: Path, hearing: _Transcription) -> Iterator[tuple[SpeechSegment, bool]]:
    """Two minutes at a time, each from wherever the hearing has settled, and whether it is all."""
    start, blocks, length = hearing.settled, [], 0
    for block in audio.read(path, start / RATE):
        blocks.append(block)
        if (length := length + len(block)) > _AT_ONCE:
            yield SpeechSegment.of(samples := audio.joined(blocks), start), False
            blocks, length = [samples[hearing.settled - start :]], 0
            start = hearing.settled
    yield SpeechSegment.of(audio.joined(blocks), start), True


def _require_within_limit(seconds: float) -> None:
    if seconds > limits.AUDIO_HOURS * 3600:
        raise TooMuch(f"A recording may last at most {limits.AUDIO_HOURS} hours.")
