"""Audio, as it was sent: one file for each dictation. Only deleting for good rewrites one."""

import filecmp
import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from app.core import limits
from app.core.errors import Conflict, StoreError, TooMuch
from app.core.files import replacing, sync_folder
from app.core.paths import private_folder

FOLDER = "audio"
_ERASED = ".deleted-"
"""Starts the name of an empty file that tells every backup folder to drop its copy too."""


class Recordings:
    def __init__(self, data: Path) -> None:
        self._folder = private_folder(data / FOLDER)
        self.lock = threading.Lock()
        """Held while one grows, and while it is declared finished."""

    def path(self, dictation_id: str) -> Path:
        return self._folder / dictation_id

    def size(self, dictation_id: str) -> int:
        path = self.path(dictation_id)
        return path.stat().st_size if path.exists() else 0

    def add(self, dictation_id: str, offset: int, piece: bytes, *, may_grow: bool) -> int:
        """Put a piece on disk, and give the size so far. What is there already is not rewritten."""
        if offset + len(piece) > limits.AUDIO_BYTES:
            raise TooMuch(f"A recording holds at most {limits.AUDIO_BYTES // 2**20:,} MB.")
        if offset > (size := self.size(dictation_id)):
            raise Conflict(f"A piece is missing: only {size:,} bytes have arrived.")
        if not piece:
            return size
        with _saving(), self.path(dictation_id).open("a+b") as file:
            file.seek(offset)
            known = file.read(len(piece))
            if not piece.startswith(known):
                raise Conflict("Different audio has already arrived for this dictation.")
            if new := piece[len(known) :]:
                if not may_grow:
                    raise Conflict("This dictation is finished, and takes no more audio.")
                file.write(new)
                file.flush()
            os.fsync(file.fileno())
        if not size:
            sync_folder(self._folder)
        return size + len(new)

    def keep(self, dictation_id: str, source: BinaryIO) -> int:
        """Put a whole file on disk, and give its size."""
        with _saving(), replacing(self.path(dictation_id)) as scratch, scratch.open("wb") as file:
            shutil.copyfileobj(source, file)
        return self.size(dictation_id)

    def erase(self, dictation_ids: Iterable[str]) -> None:
        for dictation_id in dictation_ids:
            self.path(dictation_id).unlink(missing_ok=True)
            self.path(_ERASED + dictation_id).touch()

    @contextmanager
    def erasing_part(self, dictation_id: str) -> Iterator[Path]:
        """Yield a file for what is left of a recording, which takes its place in backups too."""
        self.path(_ERASED + dictation_id).touch()
        with replacing(self.path(dictation_id)) as scratch:
            yield scratch


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"The audio could not be saved: {error.strerror}.") from error


def back_up(data: Path, backups: Path) -> None:
    """Copy what is new or has grown. All backups share these copies.

    One goes only when the writer deleted it for good, never because the original is missing.
    """
    for mark in (data / FOLDER).glob(f"{_ERASED}*"):
        left, copy = (one / FOLDER / mark.name.removeprefix(_ERASED) for one in (data, backups))
        if not (left.exists() and copy.exists() and filecmp.cmp(left, copy, shallow=False)):
            copy.unlink(missing_ok=True)
    for path in (data / FOLDER).glob("[!.]*"):
        copy = private_folder(backups / FOLDER) / path.name
        if not copy.exists() or copy.stat().st_size < path.stat().st_size:
            with replacing(copy) as scratch:
                shutil.copyfile(path, scratch)
