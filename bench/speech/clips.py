"""The recordings, and the peer that mentat is measured against."""

import io
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from app.core.paths import models_folder
from app.core.watch import Watch
from app.engine.cores import usable_cores
from app.engine.library import Library
from app.speech import audio, catalogue

DATA = Path(__file__).parent.parent / "data"


@dataclass(frozen=True)
class Clip:
    file: bytes
    samples: audio.Samples
    text: str


def read_clips(folder: Path) -> list[Clip]:
    rows = map(json.loads, (folder / "transcripts.jsonl").read_text().splitlines())
    found = ((folder / row["file"], row["text"]) for row in rows)
    return [Clip(at.read_bytes(), audio.joined(list(audio.read(at))), text) for at, text in found]


@cache
def _peer():
    from faster_whisper import WhisperModel

    library = Library(models_folder())
    library.fetch(catalogue.WHISPER, Watch(), print)
    # The same files and threads as mentat. Its own four threads are slower on fewer cores.
    folder = str(library.path(catalogue.WHISPER))
    return WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=usable_cores())


def by_default(file: bytes) -> str:
    """What faster-whisper hears with its defaults."""
    return "".join(segment.text for segment in _peer().transcribe(io.BytesIO(file))[0])
