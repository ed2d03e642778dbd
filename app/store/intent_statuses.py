"""How each intent stands over the whole manuscript."""

import json
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlmodel import col, select

from app.core.anchor import Anchor
from app.core.text import digest
from app.store import intents, reports
from app.store.database import Db
from app.store.outline import Outline
from app.store.tables import Intent, IntentReport, Prose

_REPORTS = """SELECT prose_id, intents, unchecked, digest, text FROM report
              JOIN prose ON prose.id = prose_id WHERE project_id = ? AND complete"""


class Status(StrEnum):
    DRIFTS = "drifts"
    NOT_FOUND = "not_found"
    """It is a promise, and nothing keeps it."""
    UNCHECKED = "unchecked"
    KEPT = "kept"
    CLEAR = "clear"
    """Nothing goes against it."""


@dataclass(frozen=True)
class IntentStatus:
    intent: Intent
    drifts: list[Anchor]
    """In reading order, less those that are deliberate."""
    kept: Anchor | None
    is_promise: bool
    scenes: int
    """How many it applies to."""
    unchecked: int
    """How many of those no check vouches for."""

    @property
    def status(self) -> Status:
        if self.drifts:
            return Status.DRIFTS
        if self.kept:
            return Status.KEPT
        if self.unchecked:
            return Status.UNCHECKED
        return Status.NOT_FOUND if self.is_promise else Status.CLEAR


def described(db: Db, project_id: str) -> list[dict[str, Any]]:
    """The `intents` of the result of a check of the whole manuscript."""
    return [
        {
            "intent_id": one.intent.id,
            "status": one.status,
            "quote": at.quote if at else None,
            "prose_id": at.prose_id if at else None,
        }
        for one in of(db, project_id, Outline.of(db, project_id))
        for at in [one.drifts[0] if one.drifts else one.kept]
    ]


def of(db: Db, project_id: str, outline: Outline, under: str | None = None) -> list[IntentStatus]:
    """Oldest first, over the manuscript or one part of it. A promise is owed by no one part."""
    every = intents.of(db, project_id)
    scenes = {node.id: node for node in outline.under(under) if node.own_words}
    checked = _checked(db, project_id)
    drifts: dict[str, list[Anchor]] = defaultdict(list)
    for prose_id, drift in reports.drifts(db, every, Prose.project_id == project_id):
        if not drift.deliberate:
            drifts[drift.intent.id].append(Anchor(prose_id, drift.quote, drift.start))
    query = select(IntentReport).join(Intent).where(col(Intent.project_id) == project_id)
    keeping = {report.intent_id: report for report in db.exec(query)}
    in_scope: dict[intents.Scope, set[str]] = {}

    def status(intent: Intent) -> IntentStatus:
        if (scope := intents.scope_of(intent)) not in in_scope:
            in_scope[scope] = {
                key for key, node in scenes.items() if not intents.exemption(intent, node, outline)
            }
        ids, report = in_scope[scope], keeping.get(intent.id)
        if report and report.wording != intent.text:
            report = None
        found = [one for one in drifts[intent.id] if one.prose_id in ids]
        return IntentStatus(
            intent,
            sorted(found, key=lambda one: scenes[one.prose_id].index),
            Anchor(report.prose_id, report.quote, report.start)
            if report and report.prose_id and report.prose_id in ids and report.start is not None
            else None,
            bool(report and report.is_promise and under is None),
            len(ids),
            len(ids.difference(*checked[intent.id, intent.text])),
        )

    return [status(intent) for intent in every]


def _checked(db: Db, project_id: str) -> dict[tuple[str, str], list[set[str]]]:
    """For each intent and wording, the prose whose text of today was checked against it.

    Most scenes were held to the very same intents, so those are parsed once for all of them.
    """
    alike: dict[tuple[str, str], set[str]] = defaultdict(set)
    rows = db.connection().exec_driver_sql(_REPORTS, (project_id,))
    for prose_id, wordings, unchecked, read, text in rows:
        if digest(text) == read:
            alike[wordings, unchecked].add(prose_id)
    checked = defaultdict(list)
    for (wordings, unchecked), ids in alike.items():
        passed_over = json.loads(unchecked)
        for intent_id, wording in json.loads(wordings).items():
            if intent_id not in passed_over:
                checked[intent_id, wording].append(ids)
    return checked
