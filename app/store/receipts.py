"""A request that is repeated with the same key takes effect once."""

from collections.abc import Callable
from typing import cast

from app.core.errors import Conflict
from app.store.database import Db, R, find
from app.store.tables import Receipt, stored_name, table_named


def once(db: Db, key: str, digest: str, make: Callable[[Db], R]) -> R:
    """What `make` made under this key, now or before. The receipt shares its transaction."""
    if receipt := db.get(Receipt, key):
        if receipt.digest != digest:
            raise Conflict("This Idempotency-Key was already used for a different request.")
        return cast(R, find(db, table_named(receipt.table), receipt.record_id))
    record = make(db)
    db.add(Receipt(key=key, digest=digest, table=stored_name(type(record)), record_id=record.id))
    return record
