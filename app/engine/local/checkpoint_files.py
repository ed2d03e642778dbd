"""Saves the model's checkpoints as private files, so that they survive a restart.

A saved checkpoint's name is a hash of the model, its parent's name and its tokens, and each file's
checksum starts from the file's name. So one that is damaged, renamed or another model's never
passes. For the same reason nothing is synced: a file torn by a power cut is only discarded.
"""

import contextlib
import hashlib
import os
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.core.paths import private_folder
from app.engine.local.checkpoints import Checkpoint
from app.engine.local.tokens import Blob, Tokens

_OURS = re.compile(r"[0-9a-f]{32}\.(tokens|cells|state)")
_HEAD = struct.Struct("<32s?")
"""Opens a tokens file: the parent's name, and whether this is an anchor."""
_NO_PARENT = "0" * 32


@dataclass(frozen=True)
class _CheckpointFile:
    path: Path
    size: int

    @classmethod
    def write(cls, path: Path, blob: Blob) -> "_CheckpointFile":
        _write_private(path, blob.data, _checksum(path, blob))
        return cls(path, blob.size)

    def load(self) -> Blob | None:
        try:
            data = np.fromfile(self.path, np.uint8, self.size + 4)
            os.utime(self.path)  # The order of use outlasts the process.
        except OSError:
            return None
        return data[:-4] if data[-4:].tobytes() == _checksum(self.path, data[:-4]) else None

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        if self.path.suffix == ".cells":
            self.path.with_suffix(".tokens").unlink(missing_ok=True)


class CheckpointFiles:
    def __init__(self, folder: Path, model: str) -> None:
        self._folder = private_folder(folder)
        self._model = model

    def save(
        self, parent: Checkpoint | None, tokens: Tokens, anchor: bool, cells: Blob, state: Blob
    ) -> Checkpoint | None:
        """None if the disk will not take it, which costs only speed."""
        head = _HEAD.pack((str(parent.name) if parent else _NO_PARENT).encode(), anchor)
        index = head + np.array(tokens, "<i4").tobytes()
        stem = self._folder / self._name(index)
        try:
            private_folder(self._folder)
            cells_file = _CheckpointFile.write(stem.with_suffix(".cells"), cells)
            state_file = _CheckpointFile.write(stem.with_suffix(".state"), state)
            _write_private(stem.with_suffix(".tokens"), index)
        except OSError:
            for suffix in (".tokens", ".cells", ".state"):
                with contextlib.suppress(OSError):
                    stem.with_suffix(suffix).unlink()
            return None
        return Checkpoint(parent, tokens, cells_file, state_file, anchor, stem.name)

    def find(self) -> list[Checkpoint]:
        """This model's saved checkpoints, parents first. Every other is deleted."""
        files = [path for path in self._folder.iterdir() if _OURS.fullmatch(path.name)]
        children = defaultdict(list)
        for path in files:
            with contextlib.suppress(OSError):
                if path.suffix == ".tokens" and self._name(index := path.read_bytes()) == path.stem:
                    children[index[:32].decode()].append((path, index))
        found = list(_revive(None, children[_NO_PARENT]))
        for parent in found:  # The list grows as it is walked.
            found += _revive(parent, children[str(parent.name)])
        names = {checkpoint.name for checkpoint in found}
        for path in files:
            if path.stem not in names:
                path.unlink(missing_ok=True)
        return found

    def _name(self, index: bytes) -> str:
        return hashlib.sha256(self._model.encode() + index).hexdigest()[:32]


def _revive(parent: Checkpoint | None, indexes: list[tuple[Path, bytes]]) -> Iterator[Checkpoint]:
    for path, index in indexes:
        cells, state = (_existing(path.with_suffix(suffix)) for suffix in (".cells", ".state"))
        if cells:
            tokens = tuple(np.frombuffer(index, "<i4", offset=_HEAD.size).tolist())
            anchor = _HEAD.unpack_from(index)[1]
            used = cells.path.stat().st_mtime_ns
            yield Checkpoint(parent, tokens, cells, state, anchor, path.stem, used)


def _existing(path: Path) -> _CheckpointFile | None:
    return _CheckpointFile(path, max(0, path.stat().st_size - 4)) if path.is_file() else None


def _checksum(path: Path, blob: Blob) -> bytes:
    return zlib.crc32(blob.data, zlib.crc32(path.name.encode())).to_bytes(4)


def _write_private(path: Path, *parts: bytes | memoryview) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.writelines(parts)
