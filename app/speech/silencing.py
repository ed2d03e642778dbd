"""A recording with some of its sentences taken out, and the others where they were."""

import math
from collections.abc import Collection, Sequence
from pathlib import Path

import av
import numpy as np

from app.core.spoken import TimedText
from app.speech import audio

_RATE = 24_000


def silence(source: Path, target: Path, said: Sequence[TimedText], which: Collection[int]) -> None:
    """Write `target` as FLAC, which every browser plays and a second pass does not degrade."""
    spans, at = [_span(said, number) for number in which], 0
    with av.open(str(target), "w", format="flac") as container:
        stream = container.add_stream("flac", rate=_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        for block in audio.read(source, rate=_RATE):
            samples = (block * 32768).astype(np.int16)
            for start, end in spans:
                if start < at + len(samples) and end > at:
                    samples[int(max(start - at, 0)) : int(min(end - at, len(samples)))] = 0
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate, frame.pts = _RATE, at
            container.mux(stream.encode(frame))
            at += len(samples)
        container.mux(stream.encode(None))


def _span(said: Sequence[TimedText], number: int) -> tuple[float, float]:
    """In samples, to the middle of each pause: a sentence's own times are only roughly right."""
    one, is_last = said[number], number == len(said) - 1
    start = (said[number - 1].end + one.start) / 2 if number else 0
    end = math.inf if is_last else (one.end + said[number + 1].start) / 2
    return start * _RATE, end * _RATE
