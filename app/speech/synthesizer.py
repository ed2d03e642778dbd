"""Reading aloud's model process. Nothing else imports Piper, whose licence is the GPL."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from piper import PiperVoice, SynthesisConfig

from app.core.watch import Watch
from app.speech import audio

_REST_SECONDS = 0.25


class Synthesizer:
    def __init__(self, watch: Watch) -> None:
        self._load = lru_cache(maxsize=1)(PiperVoice.load)

    def say(self, pieces: Sequence[str], model: Path, pace: float, watch: Watch) -> bytes:
        """As WAV."""
        voice = self._load(model)
        manner = SynthesisConfig(length_scale=voice.config.length_scale / pace)
        rest = np.zeros(int(_REST_SECONDS / pace * voice.config.sample_rate), np.float32)
        sounds = []
        for piece in pieces:
            for chunk in voice.synthesize(piece, manner):
                watch.poll()
                sounds += [chunk.audio_float_array, rest]
        return audio.wav(audio.joined(sounds), voice.config.sample_rate)
