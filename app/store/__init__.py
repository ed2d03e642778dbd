"""The database: tables, revisions and backups."""

from app.store import index, sessions

# Imported here because each must see every change, whichever module makes it.
__all__ = ["index", "sessions"]
