"""Where in a recording somebody speaks, and at which pause to cut it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from faster_whisper.vad import VadOptions, get_speech_timestamps

from app.core.spoken import TimedText
from app.speech.audio import RATE, Samples, joined

_MARGIN = int(0.4 * RATE)
"""Kept on each side of speech, for the soft starts and ends that the detector misses."""
LONGEST = 28 * RATE
"""Whisper hears 30 seconds at a time."""
_LONG_SILENCE = 8 * RATE
_STAYS = 2 * RATE

_DETECTOR = VadOptions(
    threshold=0.4,
    min_speech_duration_ms=100,
    max_speech_duration_s=LONGEST / RATE,
    min_silence_duration_ms=130,
    speech_pad_ms=0,
)


class AudioStretch(NamedTuple):
    """In samples."""

    start: int
    end: int


@dataclass(frozen=True)
class SpeechSegment:
    """Speech to be heard as one. All its numbers count from the start of the recording."""

    samples: Samples
    start: int
    speech: tuple[AudioStretch, ...]

    @classmethod
    def of(cls, samples: Samples, start: int) -> "SpeechSegment":
        found = get_speech_timestamps(samples, _DETECTOR)
        speech = (AudioStretch(start + one["start"], start + one["end"]) for one in found)
        return cls(samples, start, tuple(speech))

    @property
    def end(self) -> int:
        return self.start + len(self.samples)

    @property
    def quiet(self) -> int:
        """How long it has been silent at its end."""
        return self.end - (self.speech[-1].end if self.speech else self.start)

    @cached_property
    def kept(self) -> list[AudioStretch]:
        """Neighbours share a short pause, and the middle of a long one is left out."""
        middles = [(one.end + other.start) // 2 for one, other in pairwise(self.speech)]
        bounds = pairwise([self.start, *middles, self.end])
        return [
            AudioStretch(max(one.start - _MARGIN, low), min(one.end + _MARGIN, high))
            for one, (low, high) in zip(self.speech, bounds, strict=False)
        ]

    @property
    def sound(self) -> Samples:
        return joined(
            [self.samples[low - self.start : high - self.start] for low, high in self.kept]
        )

    def restored(self, words: Sequence[TimedText]) -> tuple[TimedText, ...]:
        """Words timed within `sound`, timed within the recording.

        Whisper lets a word take in the pause beside it, so each is trimmed to its own stretch.
        """
        lengths = accumulate((one.end - one.start for one in self.kept), initial=0)
        shifts = [one.start - before for one, before in zip(self.kept, lengths, strict=False)]

        def trimmed(word: TimedText) -> TimedText:
            places = [
                (max(word.start * RATE + shift, one.start), min(word.end * RATE + shift, one.end))
                for one, shift in zip(self.speech, shifts, strict=True)
            ]
            place = max(places, key=lambda place: place[1] - place[0])
            return TimedText(word.text, *(round(sample / RATE, 2) for sample in sorted(place)))

        return tuple(map(trimmed, words))

    def has_the_speech_of(self, other: "SpeechSegment") -> bool:
        """Two looks at a growing recording can differ by a little."""
        if not (self.speech and other.speech):
            return False
        starts = self.speech[0].start - other.speech[0].start
        return max(abs(starts), abs(self.speech[-1].end - other.speech[-1].end)) < RATE // 10

    def halves(self) -> tuple["SpeechSegment", "SpeechSegment"]:
        return self._parted(self.kept[len(self.speech) // 2 - 1].end)

    def divided(self, least: int, most: int) -> tuple[list["SpeechSegment"], "SpeechSegment"]:
        """The pieces that more audio cannot change, and the rest.

        Once there is more than `most` to hear, a cut falls at the longest pause after `least`,
        where a sentence is likeliest to end. A long silence at the end also closes a piece.
        """
        pieces, rest = [], self
        while count := rest._ripe(least, most):
            piece, rest = rest._parted(rest.kept[count - 1].end)
            pieces.append(piece)
        if rest.quiet > _LONG_SILENCE:
            # The last of the silence stays, since a word may be starting in it.
            piece, rest = rest._parted(rest.end - _STAYS)
            pieces.append(piece)
        return [piece for piece in pieces if piece.speech], rest

    def _ripe(self, least: int, most: int) -> int:
        speech, heard = self.speech, list(accumulate(one.end - one.start for one in self.kept))
        if len(speech) < 2 or heard[-1] <= most:
            return 0
        fitting = [count for count, length in enumerate(heard[:-1], 1) if length <= most] or [1]
        ripe = [count for count in fitting if heard[count - 1] >= least] or fitting[-1:]
        return max(ripe, key=lambda count: speech[count].start - speech[count - 1].end)

    def _parted(self, at: int) -> tuple["SpeechSegment", "SpeechSegment"]:
        count = sum(one.end <= at for one in self.speech)
        return (
            SpeechSegment(self.samples[: at - self.start], self.start, self.speech[:count]),
            SpeechSegment(self.samples[at - self.start :], at, self.speech[count:]),
        )
