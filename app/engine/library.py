"""The models on this machine: fetching, converting, listing and removing them.

Each lives in a folder of its own, which exists only once it is complete.
"""

import importlib
import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from app.core.errors import Invalid, ModelError, NotFound
from app.core.paths import command_for
from app.core.watch import Share, Watch
from app.engine import catalogue
from app.engine.catalogue import Part, Source
from app.engine.download import Hub, HubRefused
from app.engine.process import ModelProcess

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class InstalledModel:
    name: str
    title: str
    gigabytes: float


class Converter:
    """Runs in a process of its own, which gives its memory back when it ends."""

    def __init__(self, watch: Watch) -> None:
        pass

    def convert(self, module: str, source: Path, target: Path, watch: Watch) -> None:
        importlib.import_module(f"app.engine.convert.{module}").convert(source, target, watch)


class Library:
    def __init__(self, root: Path) -> None:
        self.root = root

    def has(self, name: str) -> bool:
        return self._folder(name).is_dir()

    def installed(self) -> list[InstalledModel]:
        """The catalogue's models first, best first; then the writer's own."""
        known = {offer.model.folder for offer in catalogue.OFFERS.values()}
        own = sorted({path.parent.name for path in self.root.glob("[!.]*/*.gguf")} - known)
        return [
            InstalledModel(name, self.title(name), _size(self._folder(name)) / 1e9)
            for name in (*catalogue.OFFERS, *own)
            if self.has(name)
        ]

    def title(self, name: str) -> str:
        return catalogue.OFFERS[name].title if name in catalogue.OFFERS else name

    def gguf(self, name: str) -> Path:
        return next(self._folder(name).glob("*.gguf"))

    def path(self, part: Part) -> Path:
        return self.root / part.folder / part.converts_to

    def fetch(self, part: Part, watch: Watch, announce: Callable[[str], None]) -> None:
        """Download and convert a part, unless it is here. `announce` is told each step."""
        if (self.root / part.folder).is_dir():
            return
        with self._workshop(part.folder, watch) as work:
            if (self.root / part.folder).is_dir():
                return
            announce(f"Downloading {part.title}")
            source, made = _download_first(part.sources, work, watch)
            if source.converter:
                announce(f"Converting {part.title}")
                made = _convert(source.converter, made, work / "made" / part.converts_to, watch)
            made.rename(self.root / part.folder)
            shutil.rmtree(work)

    def fetch_judge(self, watch: Watch, announce: Callable[[str], None]) -> None:
        """mentat can do without the judge for other languages, and asks for it again next time."""
        for part in catalogue.JUDGE:
            try:
                self.fetch(part, watch, announce)
            except ModelError as error:
                if part is not catalogue.MULTILINGUAL:
                    raise
                log.warning("Only English can be judged. %s", error)

    def add_own(self, source: Path, watch: Watch) -> str:
        """Link to a GGUF file, or convert a folder of safetensors. Gives the model's name."""
        name = source.resolve().name.removesuffix(".gguf").lower().lstrip(".")
        if self.has(name) or name in catalogue.OFFERS:
            raise Invalid(f"There is already a model called {name}.")
        with self._workshop(name, watch) as work:
            if source.is_dir():
                made = _convert("llama", source, work / "made" / "model.gguf", watch)
            else:
                made = work / "made"
                made.mkdir(exist_ok=True)
                (made / "model.gguf").symlink_to(require_gguf(source))
            made.rename(self.root / name)
            shutil.rmtree(work)
        return name

    def remove(self, name: str) -> None:
        """A file that the writer added stays where it is; only the link to it goes."""
        if name not in (*catalogue.OFFERS, *(model.name for model in self.installed())):
            raise NotFound(f"There is no model called {name}. {command_for('models')} lists them.")
        folder = self._folder(name)
        for tree in filter(Path.exists, (folder, self.root / ".partial" / folder.name)):
            shutil.rmtree(tree)

    def _folder(self, name: str) -> Path:
        offer = catalogue.OFFERS.get(name)
        return self.root / (offer.model.folder if offer else name)

    @contextmanager
    def _workshop(self, folder: str, watch: Watch) -> Iterator[Path]:
        """A place for unfinished work, which survives interruption and has one user at a time."""
        work = self.root / ".partial" / folder
        try:
            work.parent.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(f"{work}.lock")
            while not _acquired(lock):
                watch.poll()
            try:
                work.mkdir(exist_ok=True)
                yield work
            finally:
                lock.release()
        except OSError as error:
            raise ModelError(f"Cannot write to {self.root}: {error.strerror}.") from error


def require_gguf(path: Path) -> Path:
    try:
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise Invalid(f"{path} is not a GGUF model file.")
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from error
    return path.resolve()


def _acquired(lock: filelock.BaseFileLock) -> bool:
    try:
        lock.acquire(timeout=0.2)
    except filelock.Timeout:
        return False
    return True


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _download_first(sources: tuple[Source, ...], work: Path, watch: Watch) -> tuple[Source, Path]:
    source, *others = sources
    folder = work / source.repository.replace("/", "--")
    hub = Hub()
    with hub.client:
        try:
            remotes = {name: hub.look_up(source.repository, name) for name in source.files}
        except HubRefused:
            if not others:
                raise
            return _download_first(tuple(others), work, watch)
        done, total = 0, sum(remote.size for remote in remotes.values())
        for name, remote in remotes.items():
            hub.fetch(remote, folder / name, Share(watch, done, remote.size, total))
            done += remote.size
    return source, folder


def _convert(module: str, source: Path, target: Path, watch: Watch) -> Path:
    """Gives the folder that holds `target` and nothing else."""
    shutil.rmtree(target.parent, ignore_errors=True)
    target.parent.mkdir()
    with closing(ModelProcess("The converter", f"{__name__}:Converter")) as process:
        process.call("convert", module, source, target, watch=watch)
    return target.parent
