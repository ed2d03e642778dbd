"""What an intent, a decision or a new outline would break, as a job."""

from collections.abc import Iterable, Sequence

from app.context.book import Book
from app.context.project_state import Entry, Known
from app.core.watch import Silent
from app.core.words import EntryKind, ProposalKind
from app.engine.abilities import Models
from app.jobs import books, project_states
from app.jobs.run import Finish, Run
from app.moves.changes import NewOutline
from app.moves.check import broken_by_an_intent, broken_by_an_order
from app.moves.conflict import conflicts
from app.moves.results import Consequence
from app.proposals.payloads import change_of
from app.store import findings, intents
from app.store.database import Db, get
from app.store.findings import Against
from app.store.outline import Outline
from app.store.tables import AgainstKind, Intent, Proposal


def task(run: Run, models: Models) -> Finish:
    project_id, subject_id = run.job.project_id or "", run.job.subject_id or ""
    with run.store.read() as db:
        subject = db.get(Intent, subject_id) or get(db, Proposal, subject_id)
        book, bible = books.of(db, project_id), books.bible(db, project_id)
        standing = [project_states.entry(one) for one in _others(db, project_id, subject)]
        replaced = db.get(Intent, subject.supersedes_id) if subject.supersedes_id else None
        scenes = _in_scope(db, subject, book)
    if isinstance(subject, Proposal) and subject.kind is ProposalKind.OUTLINE:
        change = change_of(subject, NewOutline)
        broken = [one for one in standing if one.id in change.supersedes]
        passages = broken_by_an_order(*change.orders(), book, models, run)
    else:
        wording = run.job.request["wording"]
        broken = conflicts(wording, [*standing, *_as_entries(bible)], models, Silent(run))
        passages = broken_by_an_intent(
            wording, replaced.text if replaced else "", scenes, book, models, run
        )
    with run.saving() as db:
        for entry in broken:
            kind = AgainstKind.INTENT if entry.kind is EntryKind.INTENT else AgainstKind.FACT
            findings.add(db, run.job, None, Against(entry.id, kind, entry.text))
    _store(passages, bible, run)
    return lambda db: findings.finish(db, run.job)


def _store(passages: Iterable[Consequence], bible: Sequence[Known], run: Run) -> None:
    """A fact goes with the sentence that it cites."""
    for found in passages:
        cause = found.because_of
        against = books.against(cause) if cause else None
        cited = (fact for one in bible for fact in one.facts if fact.quote == found.quote.text)
        with run.saving() as db:
            findings.add(db, run.job, found.quote, against, odds=found.odds)
            for fact in cited:
                findings.add(db, run.job, None, Against(fact.id, AgainstKind.FACT, fact.text))


def _others(db: Db, project_id: str, subject: Intent | Proposal) -> list[Intent]:
    every = intents.of(db, project_id)
    return [one for one in every if subject.id not in (one.id, one.proposal_id)]


def _in_scope(db: Db, subject: Intent | Proposal, book: Book) -> set[str]:
    if isinstance(subject, Proposal):
        return {scene.id for scene in book.scenes if scene.is_real}
    outline = Outline.of(db, subject.project_id)
    return {node.id for node in outline if not intents.exemption(subject, node, outline)}


def _as_entries(bible: Sequence[Known]) -> list[Entry]:
    return [
        Entry(fact.id, EntryKind.DECISION, one.about(fact)) for one in bible for fact in one.facts
    ]
