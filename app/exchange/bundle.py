"""The files of a zip or a folder, behind one set of limits. Nothing is unpacked onto the disk."""

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from app.core.errors import Invalid, TooMuch
from app.core.watch import Watch
from app.exchange import limits
from app.exchange.naming import legible

_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_ENTRY = b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class File:
    size: int
    load: Callable[[], bytes]


@dataclass
class Allowance:
    """Shared by a zip and the documents in it, which are zips themselves."""

    watch: Watch
    unpacked: int = 0

    def spend(self, size: int) -> None:
        self.watch.poll()
        if size > limits.FILE_BYTES:
            raise TooMuch(
                f"It holds {size // limits.MB:,} MB in one piece, "
                f"and the most is {limits.FILE_BYTES // limits.MB} MB."
            )
        self.require_room(size)
        self.unpacked += size

    def require_room(self, size: int) -> None:
        if self.unpacked + size > limits.UNPACKED_BYTES:
            raise TooMuch(f"An import unpacks to at most {limits.UNPACKED_BYTES // limits.MB} MB.")


class _Counting:
    """zipfile reads a directory at one go, then builds every entry: millions take gigabytes."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1, /) -> bytes:
        data = self._stream.read(size)
        _require_few(data.count(_ENTRY))
        return data


@dataclass
class Bundle:
    files: dict[str, File]
    allowance: Allowance
    left_out: list[str] = field(default_factory=list)

    @classmethod
    def of_file(cls, path: Path, name: str, allowance: Allowance) -> "Bundle":
        return cls({name: File(path.stat().st_size, path.read_bytes)}, allowance)

    @classmethod
    def of_folder(cls, folder: Path, allowance: Allowance) -> "Bundle":
        bundle = cls({}, allowance)
        paths = list(islice(_paths_in(folder), limits.ENTRIES + 1))
        _require_few(len(paths))
        for path in paths:
            status = path.lstat()
            if not stat.S_ISDIR(status.st_mode):
                file = File(status.st_size, path.read_bytes)
                bundle._admit(path.relative_to(folder).as_posix(), status.st_mode, file)
        return bundle

    @classmethod
    def of_zip(cls, stream: IO[bytes], allowance: Allowance) -> "Bundle":
        try:
            archive = zipfile.ZipFile(_Counting(stream))
        except _DAMAGE as error:
            raise Invalid("It is cut short, or is not the kind of file that it says.") from error
        bundle = cls({}, allowance)
        for member in archive.infolist():
            if not member.filename.endswith(("/", "\\")):
                file = File(member.file_size, partial(_unzip, archive, member))
                bundle._admit(_name_of(member), member.external_attr >> 16, file)
        return bundle

    def _admit(self, given: str, mode: int, file: File) -> None:
        path = PurePosixPath(legible(given).replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or re.match(r"\w:/", str(path)):
            raise Invalid(f"The path “{path}” leads out of the folder.")
        if len(path.parts) > limits.NESTING:
            raise TooMuch(f"Its folders are nested more than {limits.NESTING} deep.")
        if str(path) in self.files:
            raise Invalid(f"It holds two files named “{path}”.")
        if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
            self.left_out.append(f"{path}: a link or a device, which is never followed")
        elif _LITTER.isdisjoint(path.parts) and not path.name.startswith(("._", "~$")):
            self.files[str(path)] = file

    def __contains__(self, name: str) -> bool:
        return name in self.files

    def names(self) -> list[str]:
        """As a person would order them: 2 before 10."""
        return sorted(self.files, key=_naturally)

    def read(self, name: str) -> bytes:
        self.allowance.spend(self.files[name].size)
        try:
            return self.files[name].load()
        except OSError as error:
            raise Invalid(f"It cannot be read: {error.strerror}.") from error

    def each(self, names: list[str]) -> Iterator[str]:
        """The names, with progress reported."""
        for done, name in enumerate(names):
            self.allowance.watch.progress(done, len(names))
            yield name

    def anew(self) -> "Bundle":
        """The same files, to be read once more without that counting against the limits."""
        return Bundle(self.files, Allowance(self.allowance.watch))

    def inner(self, data: bytes) -> "Bundle":
        return Bundle.of_zip(io.BytesIO(data), self.allowance)

    def under(self, folder: str) -> "Bundle":
        """What lies in one of its folders, whose name ends in a slash."""
        inside = {
            name.removeprefix(folder): file
            for name, file in self.files.items()
            if name.startswith(folder)
        }
        outside = [name for name in self.names() if not name.startswith(folder)]
        left_out = [f"{name}: outside “{folder[:-1]}”" for name in outside]
        return Bundle(inside, self.allowance, self.left_out + left_out)


def zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            # EPUB wants this one file readable without unpacking.
            archive.writestr(name, data, zipfile.ZIP_STORED if name == "mimetype" else None)
    return out.getvalue()


def _paths_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name not in _LITTER:
            yield path
            if path.is_dir() and not path.is_symlink():
                yield from _paths_in(path)


def _require_few(entries: int) -> None:
    if entries > limits.ENTRIES:
        raise TooMuch(f"It holds more than {limits.ENTRIES:,} files.")


def _name_of(member: zipfile.ZipInfo) -> str:
    """A Mac writes names in UTF-8 and does not say so, and zipfile then reads them as DOS's."""
    if not member.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Invalid("It is locked with a password. Save a copy without one.")
    # Only these two methods can be stopped at the size that the zip declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Invalid("It is packed by an unusual method. Make an ordinary zip of it.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE as error:
        raise Invalid(f"It is damaged ({error}).") from error


def _naturally(name: str) -> list[list[str]]:
    path = PurePosixPath(name.casefold())
    parts = (*path.parent.parts, path.stem)
    return [[word.zfill(20) for word in re.findall(r"\d+|\D", part)] for part in parts]
