"""The job that proposes amendments to a voice card."""

from dataclasses import replace

from app.core.errors import Invalid
from app.core.words import Request
from app.engine.abilities import Models
from app.jobs import feedback
from app.jobs.propose.common import Suggested, enqueue
from app.jobs.run import Run
from app.moves.propose import RequestContext
from app.moves.propose.amendment import amend
from app.store import cards
from app.store.database import Db, get
from app.store.tables import Job, Project, VoiceCard


def start(db: Db, card: VoiceCard) -> Job:
    return enqueue(db, Request.AMEND, None, card.id)


def suggest(context: RequestContext, run: Run, models: Models) -> Suggested:
    with run.store.read() as db:
        if run.job.project_id:
            card = cards.of(db, get(db, Project, run.job.project_id))
        else:
            card = get(db, VoiceCard, run.job.subject_id or "")
        gathered, users = feedback.gathered(db, card), cards.users(db, card)
    if not users:
        raise Invalid("No project uses this card yet, so it has nothing to learn from.")
    amendments = amend(card.id, card.text, gathered, models, run)
    # A proposal belongs to a project, though this kind speaks for all that use the card.
    home = run.job.project_id or users[0]
    return Suggested([replace(one, project_id=home) for one in amendments], {})
