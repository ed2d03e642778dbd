"""Transcription and speech synthesis for jobs and routes. It owns their model processes."""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from app.core import limits
from app.core.errors import Cancelled, Invalid, MentatError
from app.core.spoken import Transcript
from app.core.watch import Watch
from app.engine.catalogue import Part
from app.engine.library import Library
from app.engine.process import ModelProcess
from app.speech import catalogue
from app.speech.hints import Hints, Underway

log = logging.getLogger(__name__)

SLOWEST, FASTEST = 0.5, 2.0

_TUNING = {
    # glibc would hand each large buffer back at once, and a third of the time went on page faults.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**28),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    # numpy's threads would spin against the model's.
    "OPENBLAS_NUM_THREADS": "1",
}


class SpeechService(Watch):
    """Each process starts on first use. As a watch, it cancels work when mentat stops."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._closed = threading.Event()
        self._stocking = threading.Lock()
        self.step: str | None = None
        """What is being done to get a model."""
        transcriber = (
            "Dictation",
            "app.speech.transcriber:Transcriber",
            library.path(catalogue.WHISPER),
        )
        # Two, so that a writer who is speaking never waits behind an hour of old memos.
        self._live_transcriber = ModelProcess(*transcriber, variables=_TUNING)
        self._file_transcriber = ModelProcess(*transcriber, variables=_TUNING)
        self._synthesizer = ModelProcess(
            "Reading aloud", "app.speech.synthesizer:Synthesizer", variables=_TUNING
        )

    def poll(self) -> None:
        if self._closed.is_set():
            raise Cancelled

    def stock(self) -> None:
        """Start fetching the usual models, once, so that they are there offline too."""
        if self._stocking.acquire(blocking=False):
            threading.Thread(target=self._stock, name="speech models", daemon=True).start()

    def follow(self, path: Path, hints: Hints) -> Underway:
        self._fetch(catalogue.WHISPER, self)
        underway: Underway = self._live_transcriber.call("follow", path, hints, watch=self)
        return underway

    def transcribe(self, path: Path, hints: Hints, watch: Watch, *, followed: bool) -> Transcript:
        self._fetch(catalogue.WHISPER, watch)
        transcriber = self._live_transcriber if followed else self._file_transcriber
        transcript: Transcript = transcriber.call("transcribe", path, hints, watch=watch)
        return transcript

    @contextmanager
    def files_suspended(self) -> Iterator[None]:
        """Whisper cannot be interrupted for many seconds at a time, so its process is."""
        self._signal_the_file_transcriber(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal_the_file_transcriber(signal.SIGCONT)

    def _signal_the_file_transcriber(self, number: signal.Signals) -> None:
        if pid := self._file_transcriber.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def clip(self, path: Path, start: float, end: float) -> bytes:
        sound: bytes = self._live_transcriber.call("clip", path, start, end, watch=self)
        return sound

    def speakers(self) -> dict[str, str]:
        """Each one's title: the catalogue's, then those that the writer has added."""
        return {one.name: one.title for one in catalogue.SPEAKERS} | {n: n for n in self._own()}

    def say(self, text: str, speaker: str | None = None, pace: float = 1) -> bytes:
        """Markdown in, WAV out."""
        from app.speech.script import script  # Its parser would slow every start.

        pieces = script(limits.checked(text, "A text to read aloud", limits.READ_ALOUD))
        if not pieces:
            raise Invalid("There are no words in that to read aloud.")
        sound: bytes = self._synthesizer.call("say", pieces, self._model(speaker), pace, watch=self)
        return sound

    def close(self) -> None:
        self._closed.set()
        for process in (self._live_transcriber, self._file_transcriber, self._synthesizer):
            process.close()

    def _own(self) -> dict[str, Path]:
        configurations = sorted((self._library.root / "voices").glob("*.onnx.json"))
        models = (path.with_suffix("") for path in configurations)
        return {model.stem: model for model in models if model.exists()}

    def _model(self, speaker: str | None) -> Path:
        for known in catalogue.SPEAKERS:
            if speaker in (known.name, None):
                self._fetch(known.part, self)
                return self._library.path(known.part)
        if model := self._own().get(speaker or ""):
            return model
        raise Invalid(f"There is no such voice. There are: {', '.join(self.speakers())}.")

    def _fetch(self, part: Part, watch: Watch) -> None:
        def announce(step: str) -> None:
            log.info("%s", step)
            self.step = step

        if not self._library.path(part).exists():
            try:
                self._library.fetch(part, watch, announce)
            finally:
                self.step = None

    def _stock(self) -> None:
        try:
            with suppress(Cancelled):
                for part in catalogue.STOCK:
                    self._fetch(part, self)
        except MentatError as error:
            log.warning("%s Dictation and reading aloud will try again when used.", error)
