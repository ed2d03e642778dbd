"""A hands-free session: what each thing that the writer says does, and what mentat says back.

It lives here because it decides proposals, which only the writer's own requests may do. No model
interprets a command: the whole utterance has to be one.
"""

from collections.abc import Callable

from pydantic import BaseModel

from app.core.errors import Conflict, Invalid
from app.core.text import count_words
from app.core.words import CONCLUSIONS, ProposalKind, ProposalState, Stance
from app.jobs import distilling, interrogating, records
from app.proposals import conflicting_intents, queue, review
from app.speech.commands import Command, command_in
from app.store import sessions
from app.store.database import Db, find
from app.store.tables import Intent, Job, Proposal, Session
from app.web.bodies import Few
from app.web.depends import Write

_KINDS = {
    ProposalKind.INTENT: "An intent",
    ProposalKind.DECISION: "A decision",
    ProposalKind.QUESTION: "An open question",
    ProposalKind.TASK: "A task",
}
# Nothing that mentat says ends with a command, so no echo of its last word can be one.
_CHOICES = "Say approve, reject or skip, when you are ready."
_WORTH_KEEPING = 4
"""Words. Fewer are most likely a command that was misheard."""


class HandsFreeState(BaseModel):
    """Where the talk stands. The page sends back what it was last given."""

    asked: str | None = None
    """The proposal that has just been read aloud."""
    seen: str | None = None
    """The receipt for the conflicts that were read with it."""
    interrupted: bool = False
    """The writer cut that reading short, and so may not know what they would be deciding."""
    decided: str | None = None
    """The one that "undo" takes back."""
    skipped: Few[list[str]] = []


class Step(BaseModel):
    say: str = ""
    job_id: str | None = None
    """A job to follow after that, saying its text as it comes. Go on if it proposed."""
    then: str = "listen"
    """`listen`; `go on`, to ask for the next step without a word; `repeat`; or `stop`."""
    place: HandsFreeState


class HandsFreeSession:
    def __init__(self, db: Db, session: Session, place: HandsFreeState, write: Write) -> None:
        self._db, self._session, self._place, self._write = db, session, place, write

    def hear(self, text: str) -> Step:
        asked = self._own(self._place.asked)
        command = command_in(text)
        if command is Command.STOP:
            return self._step("I have stopped listening.", then="stop")
        if command is Command.UNDO:
            return self._undo()
        if asked is not None:
            return self._answer(asked, command, text)
        if command is Command.REPEAT:
            return self._step(then="repeat")
        if command is Command.DISTILL:
            job = self._write.within(self._db, lambda db: distilling.start(db, self._session))
            self._place.skipped = []
            return self._step("Let me see what you have settled.", job_id=job.id, then="go on")
        if command in (Command.APPROVE, Command.REJECT):
            return self._step("No proposal has been read out, so nothing has changed.")
        self._place.decided = None
        job = self._write.within(self._db, lambda db: interrogating.start(db, self._session, text))
        return self._step(job_id=job.id)

    def go_on(self, opening: str = "") -> Step:
        """Read out what the last turn asked for, or else the next proposal that waits."""
        jobs = records.about(self._db, self._session.id)
        if not opening and jobs and (jobs[-1].result or {}).get("stance") == Stance.PROPOSED:
            return self._requested(jobs[-1])
        waiting = [
            one
            for one in queue.of_session(self._db, self._session.id)
            if one.state is ProposalState.PENDING
            and one.kind in CONCLUSIONS
            and one.id not in self._place.skipped
        ]
        if waiting:
            return self._ask(waiting[0], opening)
        self._place.asked = None
        closing = "That was the last one." if opening else "Nothing new was settled."
        return self._step(f"{opening} {closing} Go on talking, if you like.".strip())

    def _requested(self, job: Job) -> Step:
        """Only a conclusion is decided by voice. Any other kind has more to it than its wording."""
        proposals = queue.of_session(self._db, self._session.id)
        made = [one for one in proposals if one.job_id == job.id and not one.decided]
        if not made:
            return self._step("There is nothing new to propose for that.")
        if made[0].kind in CONCLUSIONS:
            return self._ask(made[0])
        return self._step("That is in your review queue, for when you can look at it.")

    def _answer(self, asked: Proposal, command: Command | None, text: str) -> Step:
        if self._place.interrupted and command in (Command.APPROVE, Command.REJECT):
            return self._ask(asked, "First hear this one to its end.")
        if command is Command.APPROVE:
            if asked.state is ProposalState.PENDING and conflicting_intents.unseen(
                self._db, asked, self._place.seen or ""
            ):
                return self._ask(asked, "Not approved yet, because I have found a conflict.")
            return self._decide(asked, "Approved", lambda: review.approve(self._db, asked))
        if command is Command.REJECT:
            return self._decide(asked, "Rejected", lambda: review.reject(asked))
        if command is Command.SKIP:
            self._place.skipped.append(asked.id)
            return self.go_on("It will wait in your review queue.")
        if command is Command.REPEAT:
            return self._ask(asked)
        if count_words(text) < _WORTH_KEEPING:
            return self._step(f"Nothing has changed. {_CHOICES}")
        self._write.within(self._db, lambda db: sessions.say(db, self._session, text))
        return self._step(f"Nothing has changed, but that is kept in the session. {_CHOICES}")

    def _decide(self, asked: Proposal, verdict: str, decide: Callable[[], object]) -> Step:
        if refusal := self._refusal(decide):
            self._place.skipped.append(asked.id)
            return self.go_on(f"Nothing has changed. {refusal}")
        self._place.decided = asked.id
        return self.go_on(f"{verdict}: {asked.wording} Say undo to take that back.")

    def _undo(self) -> Step:
        decided = self._own(self._place.decided)
        if decided is None:
            return self._step("There is no decision to take back.")
        if refusal := self._refusal(lambda: review.undo(self._db, decided)):
            return self._step(refusal)
        self._place.decided = None
        return self._ask(decided, "I have taken that back.")

    def _ask(self, proposal: Proposal, opening: str = "") -> Step:
        self._place.asked, self._place.interrupted = proposal.id, False
        found = conflicting_intents.of(self._db, proposal)
        self._place.seen = conflicting_intents.receipt(found)
        against = [f"It conflicts with this intent, which would stay: {one.text}" for one in found]
        if proposal.supersedes_id:
            old = find(self._db, Intent, proposal.supersedes_id)
            against.insert(0, f"It would replace this intent: {old.text}")
        lines = [opening, f"{_KINDS[proposal.kind]}: {proposal.wording}", *against, _CHOICES]
        return self._step("\n\n".join(filter(None, lines)))

    def _own(self, proposal_id: str | None) -> Proposal | None:
        proposal = find(self._db, Proposal, proposal_id) if proposal_id else None
        if proposal and (proposal.session_id != self._session.id or proposal.kind not in _KINDS):
            raise Invalid("That is not one of this session's conclusions.")
        return proposal

    def _refusal(self, change: Callable[[], object]) -> str | None:
        """Make the change whole, or else not at all and say why."""
        try:
            with self._db.begin_nested():
                change()
        except Conflict as error:
            return str(error)
        return None

    def _step(self, say: str = "", *, job_id: str | None = None, then: str = "listen") -> Step:
        return Step(say=say, job_id=job_id, then=then, place=self._place)
