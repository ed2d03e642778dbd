"""Continuity, as a job: a scene, a chapter or the whole manuscript."""

from collections.abc import Iterator

from app.context.book import Scene
from app.context.project_state import Entry, Known
from app.core.languages import ENGLISH, language_of
from app.core.text import digest, sentences
from app.core.watch import Share
from app.core.words import EntryKind, NoteState
from app.engine.abilities import Models
from app.jobs import books, project_states
from app.jobs.run import Finish, Run
from app.moves.check import Continuity, Contradiction, Premise
from app.store import findings
from app.store.database import Db
from app.store.findings import Against
from app.store.outline import Outline
from app.store.tables import AgainstKind

_UNREAL = "It is tagged as something that did not happen."
_FOREIGN = "It is in {}, and continuity is checked only in English."


def task(run: Run, models: Models) -> Finish:
    project_id = run.job.project_id or ""
    with run.store.read() as db:
        book, bible = books.written(db, project_id), books.bible(db, project_id)
        entries = project_states.take(db, project_id).project_state.entries
        wanted = {node.id for node in Outline.of(db, project_id).under(run.job.subject_id)}
    facts, notes = [*_of_the_bible(bible)], [*_of_the_notes(entries)]
    continuity = Continuity(book, [*facts, *notes], models, run)
    scenes = [scene for scene in book.scenes if scene.id in wanted]
    done, total = 0, sum(len(scene.text) for scene in scenes)

    def add(db: Db, found: Contradiction) -> None:
        against = _against(found, facts)
        findings.add(db, run.job, found.quote, against, odds=found.odds)

    for scene in scenes:
        gap, here = _why_unchecked(scene), []
        for found in () if gap else continuity.of(scene, Share(run, done, len(scene.text), total)):
            here.append(found)
            with run.saving() as db:
                add(db, found)
        with run.saving() as db:
            # Again, since another pass may have taken them over while this one was paused.
            for found in here:
                add(db, found)
            findings.mark_read(db, run.job, scene.id, digest(scene.text), gap)
        done += len(scene.text)
    return lambda db: findings.finish(db, run.job)


def _why_unchecked(scene: Scene) -> str:
    if not scene.is_real:
        return _UNREAL
    language = language_of(scene.text)
    return "" if language == ENGLISH else _FOREIGN.format(language)


def _of_the_bible(bible: tuple[Known, ...]) -> Iterator[Premise]:
    for entry in bible:
        yield from (Premise(fact.id, entry.about(fact), fact.scenes) for fact in entry.facts)


def _of_the_notes(entries: tuple[Entry, ...]) -> Iterator[Premise]:
    """Intents have their own check, and what is parked or still asked binds nothing."""
    for entry in entries:
        if (
            entry.kind in (EntryKind.IDEA, EntryKind.DECISION)
            and entry.state is not NoteState.NOT_YET
        ):
            stated = (span.text for span in sentences(entry.text) if not span.text.endswith("?"))
            yield from (Premise(entry.id, text) for text in stated)


def _against(found: Contradiction, facts: list[Premise]) -> Against:
    other = found.against
    if isinstance(other, Premise):
        return Against(
            other.id, AgainstKind.FACT if other in facts else AgainstKind.NOTE, other.text
        )
    return books.against(other)
