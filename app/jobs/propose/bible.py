"""Asking for a manuscript to be read for its story bible."""

from app.core.words import BookPass
from app.jobs import records
from app.store.database import Db, get
from app.store.tables import Job, Project


def start(db: Db, project_id: str) -> Job:
    return records.enqueue(db, BookPass.BIBLE, get(db, Project, project_id).id, None)
