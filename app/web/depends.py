"""What routes ask FastAPI for."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request

from app.jobs.services import Services
from app.remote.device_registry import DeviceRegistry
from app.store import receipts
from app.store.database import Db, R

_LONGEST_WAIT_SECONDS = 10


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


TheServices = Annotated[Services, Depends(_services)]


async def _registry(services: TheServices) -> DeviceRegistry:
    return DeviceRegistry(services.data)


TheRegistry = Annotated[DeviceRegistry, Depends(_registry)]


async def _throws_only(request: Request) -> bool:
    return bool(request.state.device and request.state.device.throws_only)


ThrowsOnly = Annotated[bool, Depends(_throws_only)]
"""Such a token must not learn, by repeating a request, what has become of its words."""


def _reading(services: TheServices) -> Iterator[Db]:
    with services.store.read() as db:
        yield db


ReadOnlyDb = Annotated[Db, Depends(_reading)]


async def _change_count(services: TheServices, after: int | None = None) -> int:
    """With `?after=`, hold the request until something has changed since that count.

    Each answer is a whole response, which no proxy can hold back and a reload cannot double.
    """
    if after is not None:
        await services.change_counter.passes(after, _LONGEST_WAIT_SECONDS)
    return services.change_counter.count


ChangeCount = Annotated[int, Depends(_change_count)]


@dataclass(frozen=True)
class _Transactor:
    """Runs a change in one transaction, and only once for each `Idempotency-Key`."""

    services: Services
    key: str | None
    digest: str

    def __call__(self, change: Callable[[Db], R]) -> R:
        with self.services.store.write() as db:
            return self.within(db, change)

    def within(self, db: Db, change: Callable[[Db], R]) -> R:
        return receipts.once(db, self.key, self.digest, change) if self.key else change(db)


async def _writer(
    request: Request,
    services: TheServices,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> _Transactor:
    digest = hashlib.sha256(request.url.path.encode())
    if idempotency_key and "form" in request.headers.get("content-type", ""):
        for name, value in (await request.form()).multi_items():
            plain = value if isinstance(value, str) else (value.filename, value.size)
            digest.update(ascii((name, plain)).encode())
    elif idempotency_key:
        digest.update(await request.body())
    return _Transactor(services, idempotency_key, digest.hexdigest())


Write = Annotated[_Transactor, Depends(_writer)]
