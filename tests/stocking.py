"""A story bible and tasks for a project that has prose, for the tests that visit every page."""

from datetime import date

from app.core.text import sentences
from app.core.words import BibleKind
from app.moves.changes import BibleDraft, CitedFact
from app.proposals import bible as offers
from app.store import bible, facts, prose, tasks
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
        tasks.start(db, home, f"Rewrite it {words}.", due=date(2030, 5, 3), prose_id=scene.id)
    return {
        "bible": f"{project}/bible",
        "bible-offer": f"/proposals/{offer.id}/entry",
        "entry": f"/entries/{mara.id}",
        "fact": f"/facts/{fact.id}",
    }
