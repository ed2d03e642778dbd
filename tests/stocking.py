"""A story bible and tasks for a project that has prose, for the tests that visit every page."""

from datetime import date

from app.core.text import sentences
from app.core.words import BibleKind, ProposalKind
from app.moves.changes import BibleDraft, CitedFact, NewSection, NewSections, TaskTerms
from app.moves.results import Suggestion
from app.proposals import bible as offers
from app.proposals import queue
from app.store import bible, facts, notes, prose, tasks
from app.store.database import add
from app.store.tables import Job


def stock(mentat, project, words="by night"):
    """The path of each page that shows them, by a name for its picture."""
    home = project.rpartition("/")[2]
    with mentat.services.store.write() as db:
        scene = next(one for one in prose.of(db, home) if one.text)
        quote = sentences(scene.text)[0].text
        mara = bible.start(db, home, "Mara", aliases=[f"the ferrywoman {words}"])
        bible.start(db, home, f"The ferry {words}", BibleKind.THING)
        fact = facts.state(db, mara, f"She rows {words}.", scene.id, quote)
        job = add(db, Job(kind="bible", project_id=home, state="done"))
        cited = (CitedFact(f"He waits {words}.", scene.id, quote),)
        draft = BibleDraft(f"Ilan {words}", BibleKind.PERSON, (words,), cited)
        offer = offers.offer(db, job, draft)
        terms = TaskTerms(date(2030, 5, 3), scene.id)
        task = tasks.start(db, home, f"Rewrite it {words}.", due=terms.due, prose_id=scene.id)
        tasks.start(db, home, f"Read it aloud {words}.", done=True)
        note = notes.throw(db, f"The ferry sinks {words}.", home)
        linked = notes.throw(db, f"# Plan\n\n- *Ask* [[Mara]], [[Odile]] {words} #plot", home)
        shape = NewSections((NewSection(f"The wreck {words}", (note.id,), note.text),))
        for kind, change in ((ProposalKind.TASK, terms), (ProposalKind.SECTIONS, shape)):
            suggestion = Suggestion(kind, f"Sink the ferry {words}.", (), change=change)
            queue.submit(db, suggestion, job, seen={note.id: note.revision})
    return {
        "bible": f"{project}/bible",
        "bible-offer": f"/proposals/{offer.id}/entry",
        "entry": f"/entries/{mara.id}",
        "fact": f"/facts/{fact.id}",
        "note-rendered": f"/notes/{linked.id}",
        "settings": "/settings",
        "tasks": f"{project}/tasks",
        "tasks-all": "/tasks",
        "task": f"/tasks/{task.id}",
        "sections": f"{project}/notes/outline",
    }
