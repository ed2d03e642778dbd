"""A recording arrives, whole or in pieces, and is transcribed as a job."""

import secrets
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from app.core.errors import Cancelled, Conflict, Invalid, MentatError, NotFound
from app.core.spoken import Transcript, written
from app.jobs import records
from app.jobs.propose import dictation as dictation_job
from app.jobs.run import Finish, Run
from app.jobs.scheduler import Priority, Scheduler
from app.speech.commands import HINTED
from app.speech.hints import BREATH_SECONDS, Hints, Underway
from app.speech.names import capitalised_in
from app.speech.speech_service import SpeechService
from app.store import bible, dictations
from app.store.database import Db, Store, add, find
from app.store.dictations import Dictation
from app.store.recordings import Recordings
from app.store.tables import Job, Project, Receipt

LIVE = "dictation"
"""The kind of job for what was heard as it was spoken. Somebody is waiting for it."""
FILE = "transcription"

_MOST_FOLLOWED = 8
_LONGEST_GAP_SECONDS = 2
"""Between the pieces of a recording that is still being made."""
_LONGEST_PAUSE_SECONDS = 10
"""After so long a silence, an open microphone no longer holds up other work."""


@dataclass
class _Followed:
    hints: Hints | None = None
    hands_free: bool = False
    has_grown: bool = True
    underway: Underway = field(default_factory=Underway)


class Dictating:
    def __init__(
        self,
        store: Store,
        recordings: Recordings,
        speech_service: SpeechService,
        scheduler: Scheduler,
        expect_turn: Callable[[str], None],
    ) -> None:
        """`expect_turn` is told a hands-free turn that may be over, and "" while it goes on."""
        self.recordings, self._expect_turn = recordings, expect_turn
        self._store, self._speech_service, self._scheduler = store, speech_service, scheduler
        self._has_a_long_recording = False
        self._followed: dict[str, _Followed] = {}
        self._bell, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._follow, name="dictation", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._bell.set()
        self._speech_service.close()
        self._thread.join()

    def take_file(
        self, dictation: Dictation, file: BinaryIO, write: Callable[[Callable[[Db], Job]], Job]
    ) -> Job:
        """The audio is on disk before its job exists. `write` may give an earlier job instead."""
        dictation.size = self.recordings.keep(dictation.id, file)
        job = None
        try:
            if not dictation.size:
                raise Invalid("That file is empty.")
            job = write(lambda db: _enqueue(db, FILE, add(db, _require_project(db, dictation))))
            return job
        finally:
            if job is None or job.subject_id != dictation.id:
                self.recordings.path(dictation.id).unlink()

    def take_piece(
        self, new: Dictation, offset: int, piece: bytes, *, live: bool, hands_free: bool = False
    ) -> int:
        """Add to a recording, starting it as `new` if need be. Gives its size so far."""
        with self.recordings.lock:
            with self._store.read() as db:
                known = db.get(Dictation, new.id)
                _require_project(db, known or new)
            is_open = known is None or known.size is None
            size = self.recordings.add(new.id, offset, piece, may_grow=is_open)
            if known is None and size:
                with self._store.write() as db:
                    add(db, new)
            if live and is_open and piece:
                self._followed.setdefault(new.id, _Followed(hands_free=hands_free)).has_grown = True
                for abandoned in list(self._followed)[:-_MOST_FOLLOWED]:
                    self._followed.pop(abandoned, None)
                self._bell.set()
        return size

    def underway(self, dictation_id: str) -> Underway:
        return self._followed.get(dictation_id, _Followed()).underway

    def finish(self, dictation_id: str, size: int, *, as_note: bool) -> Job:
        """The last piece has been sent. Saying so again gives the same job."""
        with self.recordings.lock, self._store.write() as db:
            dictation = find(db, Dictation, dictation_id)
            if size != (arrived := self.recordings.size(dictation_id)):
                raise Conflict(f"{arrived:,} bytes of this dictation have arrived, not {size:,}.")
            if dictation.size is None:
                dictation.size, dictation.as_note = size, as_note
                if followed := self._followed.get(dictation_id):
                    followed.has_grown = False
                return _enqueue(db, LIVE if followed else FILE, dictation)
            # A hands-free turn is sent under its recording's id. If that arrived, it is no note.
            if as_note and not db.get(Receipt, dictation_id):
                keep_as_note(db, dictation)
            if not (jobs := records.about(db, dictation_id)):
                raise NotFound("This dictation's project was deleted for good.")
            return jobs[-1]

    def task(self, run: Run) -> Finish:
        run.begin()
        dictation_id = run.job.subject_id or ""
        followed = self._followed.pop(dictation_id, _Followed())
        self._bell.set()
        path = self.recordings.path(dictation_id)
        hints = followed.hints or self._hints(dictation_id, followed)
        if run.claim.priority is Priority.LONG:
            transcript = self._transcribe_with_pauses(path, hints, run)
        else:
            # A long recording keeps the transcriber of files, so a short one takes the other.
            as_live = run.job.kind == LIVE or self._has_a_long_recording
            transcript = self._speech_service.transcribe(path, hints, run, followed=as_live)

        def finish(db: Db) -> dict[str, Any]:
            dictation = find(db, Dictation, dictation_id)
            if dictation.sentences and not transcript.sentences:
                raise Invalid("No speech was heard this time, so the earlier words stay.")
            if reworded := dictations.replace_transcript(db, dictation, transcript):
                dictation_job.offer(db, reworded)
            note_id = reworded.id if reworded else dictation.as_note and _land(db, dictation)
            return {
                "text": written(transcript.sentences),
                "language": transcript.language,
                "dictation_id": dictation.id,
                "note_id": note_id or None,
            }

        return finish

    def _transcribe_with_pauses(self, path: Path, hints: Hints, run: Run) -> Transcript:
        speech_service, hints = self._speech_service, replace(hints, attempt=secrets.token_hex())
        transcribe = partial(speech_service.transcribe, path, hints, followed=False)
        self._has_a_long_recording = True
        try:
            return run.claim.call(
                transcribe, run, resumes=True, while_paused=speech_service.files_suspended
            )
        finally:
            self._has_a_long_recording = False

    def _hints(self, dictation_id: str, followed: _Followed) -> Hints:
        with self._store.read() as db:
            dictation = find(db, Dictation, dictation_id)
            texts = dictations.spellings(db, dictation.project_id)
            names = tuple(capitalised_in(texts, bible.names(db, dictation.project_id)))
            chosen = dictation.chosen_language
            language = chosen or dictations.last_language(db)
        return Hints(names, language, bool(chosen), HINTED if followed.hands_free else ())

    def _follow(self) -> None:
        """Other work pauses for as long as somebody speaks, and not piece by piece."""
        while not self._closing.is_set():
            if self._hears_speech(within=None):
                with closing(self._scheduler.claim(Priority.NOW)):
                    while not self._closing.is_set() and self._hears_speech(_LONGEST_GAP_SECONDS):
                        pass

    def _hears_speech(self, within: float | None) -> bool:
        """Wait for new pieces, hear them, and say whether anybody is speaking in them.

        Only a head start: whatever goes wrong here, the job meets it again and reports it.
        """
        if not self._bell.wait(within):
            return False
        self._bell.clear()
        is_speaking = False
        for dictation_id, followed in list(self._followed.items()):
            if followed.has_grown:
                followed.has_grown = False
                with suppress(MentatError, Cancelled):
                    followed.hints = followed.hints or self._hints(dictation_id, followed)
                    path = self.recordings.path(dictation_id)
                    followed.underway = self._speech_service.follow(path, followed.hints)
                    is_speaking |= followed.underway.pause < _LONGEST_PAUSE_SECONDS
                    if followed.hands_free:
                        has_paused = followed.underway.pause >= BREATH_SECONDS
                        self._expect_turn(followed.underway.text * has_paused)
        return is_speaking


def keep_as_note(db: Db, dictation: Dictation) -> Dictation:
    """For words that were meant for a page, which may never have got them."""
    if not dictation.as_note:
        dictation.as_note = True
        _land(db, dictation)
    return dictation


def hear_again(db: Db, dictation: Dictation, language: str | None) -> Job:
    """In the language given, or with None in whichever it seems to be."""
    if dictation.size is None:
        raise Conflict("The end of this dictation has not arrived yet.")
    if any(job.live for job in records.about(db, dictation.id)):
        raise Conflict("This dictation is being transcribed. Stop that, or let it finish.")
    dictation.chosen_language = language or None
    return _enqueue(db, FILE, dictation)


def _require_project(db: Db, dictation: Dictation) -> Dictation:
    """One in the trash will do: a recording made offline may be days old."""
    if dictation.project_id:
        find(db, Project, dictation.project_id)
    return dictation


def _enqueue(db: Db, kind: str, dictation: Dictation) -> Job:
    return records.enqueue(db, kind, dictation.project_id, dictation.id)


def _land(db: Db, dictation: Dictation) -> str | None:
    made = dictations.make_notes(db, dictation)
    for note in made:
        dictation_job.offer(db, note)
    return made[0].id if made else None
