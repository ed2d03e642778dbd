"""Fetch one file from the model hub, resuming where an earlier attempt stopped."""

import hashlib
import os
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import httpx

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.process import TICK

PAUSES: tuple[float, ...] = (0, 1, 2, 4, 8, 15, 30, 30, 30, 60, 60, 60)
"""Seconds before each new attempt, five minutes in all. Any progress starts them afresh."""


class HubRefused(ModelError):
    """The hub answered, and will not serve this file."""


class _HubFailed(ModelError):
    """The hub answered, and may do better later."""


@dataclass(frozen=True)
class Remote:
    url: str
    size: int
    sha256: str | None


class Hub:
    def __init__(self) -> None:
        token = os.environ.get("HF_TOKEN")
        self.client = httpx.Client(
            base_url=os.environ.get("HF_ENDPOINT", "https://huggingface.co"),
            headers={"Accept-Encoding": "identity"}
            | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=httpx.Timeout(float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", 60)), connect=10),
            follow_redirects=True,
        )

    def look_up(self, repository: str, name: str) -> Remote:
        url = f"/{repository}/resolve/main/{name}"
        try:
            reply = self.client.head(url)
        except httpx.HTTPError as error:
            raise ModelError(f"The model hub cannot be reached ({error}).") from error
        _require_success(reply, repository)
        # The hub names a large file by its SHA-256, and then redirects to wherever it is kept.
        first = (reply.history or [reply])[0].headers
        tag = first.get("x-linked-etag", first.get("etag", "")).strip('"')
        sha256 = tag if re.fullmatch("[0-9a-f]{64}", tag) else None
        return Remote(url, int(reply.headers.get("content-length", 0)), sha256)

    def fetch(self, remote: Remote, target: Path, watch: Watch) -> None:
        """`target` exists only once it is whole and verified."""
        if target.exists():
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{target.name}.partial")
        partial.touch()
        needed = remote.size - partial.stat().st_size
        if needed > (free := shutil.disk_usage(target.parent).free):
            raise ModelError(
                f"{target.name} needs {needed / 1e9:.1f} GB more, and the disk that holds "
                f"{target.parent} has {free / 1e9:.1f} GB free."
            )
        self._persist(remote, partial, watch)
        if not _is_whole(partial, remote, watch):
            partial.unlink()
            raise ModelError(f"{target.name} arrived damaged and was discarded. Try again.")
        partial.replace(target)

    def _persist(self, remote: Remote, partial: Path, watch: Watch) -> None:
        furthest, pauses = partial.stat().st_size, iter(PAUSES)
        while True:
            try:
                return self._continue(remote, partial, watch)
            except (httpx.HTTPError, _HubFailed) as error:
                if (reached := partial.stat().st_size) > furthest:
                    furthest, pauses = reached, iter(PAUSES)
                if (pause := next(pauses, None)) is None:
                    raise ModelError(
                        f"The download of {partial.stem} broke off ({error}). "
                        "Trying again resumes it."
                    ) from error
            _wait(pause, watch)

    def _continue(self, remote: Remote, partial: Path, watch: Watch) -> None:
        have = partial.stat().st_size
        if have >= remote.size > 0:
            return
        wanted = {"Range": f"bytes={have}-"} if have else {}
        with self.client.stream("GET", remote.url, headers=wanted) as reply:
            _require_success(reply, partial.stem)
            resumed = reply.status_code == httpx.codes.PARTIAL_CONTENT
            with partial.open("ab" if resumed else "wb") as file:
                for chunk in reply.iter_bytes():
                    file.write(chunk)
                    watch.progress(file.tell(), remote.size)


def _wait(seconds: float, watch: Watch) -> None:
    until = time.monotonic() + seconds
    watch.poll()
    while time.monotonic() < until:
        time.sleep(TICK)
        watch.poll()


def _require_success(reply: httpx.Response, what: str) -> None:
    if reply.status_code in (401, 403, 404, 410, 451):
        raise HubRefused(f"The model hub refused {what} ({reply.status_code}).")
    if not reply.is_success:
        raise _HubFailed(f"The model hub failed on {what} ({reply.status_code}). Try again later.")


def _is_whole(path: Path, remote: Remote, watch: Watch) -> bool:
    if remote.sha256 is None:
        return remote.size in (0, path.stat().st_size)
    checksum = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**24):
            checksum.update(block)
            watch.poll()
    return checksum.hexdigest() == remote.sha256
