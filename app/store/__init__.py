"""The database: tables, revisions and backups."""

from app.store import anchors, index, sessions

# Imported here because each must see every change, whichever module makes it.
__all__ = ["anchors", "index", "sessions"]
