"""The database: tables, revisions and backups."""

from app.store import search, sessions

# Imported here because it must see every change, whichever module makes it.
__all__ = ["search", "sessions"]
