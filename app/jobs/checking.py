"""Check, as a job: a scene, a chapter or the whole manuscript."""

from typing import Any

from app.context.project_state import Entry
from app.core.anchor import Anchor
from app.core.text import digest
from app.core.watch import Share, Silent, Watch
from app.core.words import JobState, Move, ProseKind
from app.engine.abilities import Models
from app.jobs import books, project_states, records
from app.jobs.run import Finish, Run
from app.moves.check import Chapter, check, describe, keeping
from app.moves.results import Breach
from app.store import intent_statuses, reports
from app.store.database import Db, find
from app.store.intents import exemption
from app.store.outline import Node, Outline
from app.store.reports import Standing, Standings
from app.store.tables import CheckReport, Job, Prose


def start(db: Db, project_id: str, prose_id: str | None = None) -> Job:
    return records.enqueue(db, Move.CHECK, project_id, prose_id)


def latest(db: Db, standings: Standings, node: Node) -> Job | None:
    """The last check that was asked for this prose, or that reached it from above, or that failed
    before it could."""
    report = standings.report(node)
    jobs = records.about(db, node.id, Move.CHECK)[-1:] + (
        [find(db, Job, report.job_id)] if report else []
    )
    whole = records.latest(db, Move.CHECK, find(db, Prose, node.id).project_id)
    if whole and whole.subject_id is None and whole.state is JobState.FAILED:
        jobs.append(whole)
    return max(jobs, key=lambda job: job.created, default=None)


def task(run: Run, models: Models) -> Finish:
    project_id, prose_id = run.job.project_id or "", run.job.subject_id
    with run.store.read() as db:
        standings = Standings(db, project_id, prose_id)
    if prose_id is None:
        _find_keeping(run, standings, models)
    done, total = 0, sum(node.own_words for node in standings.scenes)
    for node in standings.scenes:
        intents = [project_states.entry(intent) for intent in standings.in_force(node)]
        share = Share(run, done, node.own_words, total)
        _check_scene(run, node, standings.outline, intents, models, share)
        done += node.own_words
        run.progress(done, total)

    def finish(db: Db) -> dict[str, Any]:
        whole = {} if prose_id else {"intents": intent_statuses.described(db, project_id)}
        return _result(Standings(db, project_id, prose_id)) | whole | {"method": describe(models)}

    return finish


def _find_keeping(run: Run, standings: Standings, models: Models) -> None:
    """First, so that a check cut short never shows a promise as having nothing against it."""
    with run.store.read() as db:
        book = books.of(db, run.job.project_id or "")
    outline = standings.outline
    for intent in standings.intents:
        scenes = {one.id for one in outline if not exemption(intent, one, outline)}
        found = keeping(intent.text, scenes, book, models, Silent(run))
        with run.saving() as db:
            reports.record_keeping(
                db, intent.id, intent.text, found.quote, is_promise=found.is_promise
            )


def _check_scene(
    run: Run, node: Node, outline: Outline, intents: list[Entry], models: Models, watch: Watch
) -> None:
    """The report is stored as incomplete first, so that a check cut short never looks clear."""
    with run.saving() as db:
        text = find(db, Prose, node.id).text
        chapter = _chapter(db, node, outline)
        report = CheckReport(
            prose_id=node.id,
            job_id=run.job.id,
            digest=digest(text),
            intents={intent.id: intent.text for intent in intents},
            method=describe(models),
        )
        reports.begin(db, report)
    for outcome in check(text, intents, models, watch, chapter=chapter) if intents else ():
        with run.saving() as db:
            if _is_superseded(db, report):
                return
            if isinstance(outcome, Breach):
                at = Anchor(node.id, outcome.quote, outcome.start)
                reports.add_drift(
                    db, run.job, at, outcome.intent_id, report.intents[outcome.intent_id]
                )
            else:
                report.unchecked = report.unchecked | {outcome.intent_id: outcome.reason}
                db.merge(report)
    report.complete = True
    with run.saving() as db:
        if not _is_superseded(db, report):
            db.merge(report)


def _is_superseded(db: Db, report: CheckReport) -> bool:
    """Whether another check took up the scene while this one was paused in it."""
    stored = db.get(CheckReport, report.prose_id)
    return stored is not None and stored.job_id != report.job_id


def _chapter(db: Db, node: Node, outline: Outline) -> Chapter:
    holder = outline[node.parent_id] if node.parent_id else node
    whole = outline.under((holder if holder.kind is ProseKind.CHAPTER else node).id)
    texts = [find(db, Prose, one.id).text for one in whole]
    at = whole.index(node)
    return Chapter(texts[:at], texts[at + 1 :])


def _result(standings: Standings) -> dict[str, Any]:
    findings, unchecked, checked = [], [], 0
    for node in standings.scenes:
        for cell in standings.row(node):
            pair = {"prose_id": node.id, "intent_id": cell.intent.id}
            findings += [
                pair | {"quote": drift.quote, "start": drift.start, "end": drift.end}
                for drift in cell.drifts
                if not drift.deliberate
            ]
            if cell.reason:
                exempt = cell.standing is Standing.EXEMPT
                unchecked.append(pair | {"reason": cell.reason, "out_of_scope": exempt})
            else:
                checked += 1
    return {"findings": findings, "unchecked": unchecked, "checked": checked}
