"""The public address, the signing key and the paired devices, kept in `ledger.json`.

It is kept apart from the database, so that restoring a backup never brings a revoked device back,
and so that the command line can change it while the server runs.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import filelock
from pydantic import BaseModel, Field, ValidationError

from app.core.errors import Invalid, StoreError
from app.core.files import replacing
from app.core.paths import command_for, private_folder


class Device(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    name: str
    throws_only: bool = False
    added: datetime = Field(default_factory=lambda: datetime.now(UTC))
    seen: datetime | None = None


class Route(BaseModel):
    """How devices reach this machine."""

    host: str
    """The name that devices ask for, over HTTPS."""
    port: int
    """The port on this machine that their requests are passed to."""
    edition: str | None = None
    """What was deployed to Cloudflare. None on a private network."""

    @property
    def address(self) -> str:
        return f"https://{self.host}"


class Entries(BaseModel):
    key: str = Field(default_factory=lambda: secrets.token_urlsafe(32))
    route: Route | None = None
    devices: list[Device] = []
    codes: dict[str, datetime] = {}
    """When each unused pairing code expires, by its digest."""
    forms: dict[str, str] = {}
    """The device that each form added, by its digest, so that sending it again adds no other."""


class DeviceRegistry:
    def __init__(self, data: Path) -> None:
        self.folder = data / "remote"
        self._path = self.folder / "ledger.json"

    def read(self) -> Entries:
        try:
            return Entries.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return Entries()
        except ValidationError as error:
            raise StoreError(
                f"{self._path} cannot be read ({error.errors()[0]['msg']}). "
                f"Delete it, run {command_for('remote')}, and pair your devices again."
            ) from error

    def route(self) -> Route:
        if route := self.read().route:
            return route
        raise Invalid(
            f"mentat has no address for other devices yet. Run {command_for('remote')} first."
        )

    @contextmanager
    def change(self) -> Iterator[Entries]:
        """What the block does to the entries is kept, unless it raises."""
        private_folder(self.folder.parent)
        with filelock.FileLock(private_folder(self.folder) / "lock"):
            entries = self.read()
            yield entries
            with replacing(self._path) as scratch:
                scratch.write_text(entries.model_dump_json(indent=2), encoding="utf-8")
