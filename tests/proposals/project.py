"""One project in a real store, on which each act is a transaction of its own."""

from sqlmodel import select

from app.core.words import ProposalKind, ProseKind
from app.moves.propose.outline import Manuscript
from app.moves.propose.outline.working_outline import WorkingOutline
from app.moves.results import Suggestion
from app.proposals import queue, review
from app.proposals.outline import rows
from app.proposals.preview import preview
from app.store import intents, notes, projects, prose, revisions, snapshots
from app.store.database import add, find
from app.store.tables import Canon, Intent, Job, Note, Proposal, Prose, VoiceCard
from app.store.tables import Project as Stored


def canon(store):
    """All that the writer has outside the trash. Prose is in reading order."""
    with store.read() as db:
        loose = [one for table in (Note, Intent, VoiceCard) for one in db.exec(select(table))]
        written = [one for project in projects.every(db) for one in prose.of(db, project.id)]
        return (
            {one.id: revisions.state_of(one) for one in loose if not one.removed},
            [(one.id, revisions.state_of(one) | {"position": None}) for one in written],
        )


def clock(store):
    with store.read() as db:
        return revisions.clock(db)


class Project:
    def __init__(self, store, title="The Ferry House"):
        self.store = store
        self.id = self.do(projects.start, title).id

    def do(self, act, *arguments, **options):
        with self.store.write() as db:
            return act(db, *arguments, **options)

    def on(self, record, act, *arguments, **options):
        """Act on a record as it now stands."""
        return self.do(lambda db: act(db, find(db, type(record), record.id), *arguments, **options))

    def now(self, record):
        with self.store.read() as db:
            return find(db, type(record), record.id)

    def note(self, text, **fields):
        return self.do(notes.throw, text, self.id, **fields)

    def intent(self, text, **scope):
        return self.do(intents.commit, self.id, text, intents.Scope(**scope))

    def scene(self, title, text="", inside=None, kind=ProseKind.SCENE):
        return self.do(
            prose.append, self.id, title, text, kind=kind, parent_id=inside and inside.id
        )

    def chapter(self, title, text=""):
        return self.scene(title, text, kind=ProseKind.CHAPTER)

    def snapshot(self):
        return self.do(lambda db: snapshots.take(db, find(db, Stored, self.id), "All of it"))

    def prose(self):
        with self.store.read() as db:
            return prose.of(db, self.id)

    def texts(self):
        return [(one.title, one.text) for one in self.prose()]

    def intents(self):
        with self.store.read() as db:
            return [intent.text for intent in intents.of(db, self.id)]

    def submit(self, kind, text, conflicts=(), **fields):
        """As a job would, whose model has just read everything."""

        def submit(db):
            records = (one for table in Canon.__subclasses__() for one in db.exec(select(table)))
            return queue.submit(
                db,
                Suggestion(ProposalKind(kind), text, (), **fields),
                add(db, Job(kind="propose", project_id=self.id)),
                seen={one.id: one.revision for one in records},
                conflicts=[intent.id for intent in conflicts],
            )

        return self.do(submit)

    def outline(self, *steps):
        with self.store.read() as db:
            texts = {one.id: one.text for one in db.exec(select(Prose))}
            draft = WorkingOutline(Manuscript(rows.current(db, self.id), texts))
        done = [draft.take(step) for step in steps]
        return draft.outline(), "\n".join(done)

    def restructure(self, *steps, conflicts=()):
        change, text = self.outline(*steps)
        return self.submit("outline", text, conflicts, change=change)

    def approve(self, proposal, *text, **terms):
        return self.on(proposal, review.approve, *text, **terms)

    def reject(self, proposal):
        return self.do(lambda db: review.reject(find(db, Proposal, proposal.id)))

    def undo(self, proposal):
        return self.on(proposal, review.undo)

    def preview(self, proposal):
        return self.on(proposal, preview)
