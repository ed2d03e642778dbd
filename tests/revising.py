"""Findings, comments and a replacement in a project that has prose, for the tests of every page."""

from app.core.anchor import Anchor
from app.core.text import sentences
from app.core.words import BookPass
from app.store import comments, findings, intents, prose, replacing
from app.store.database import add
from app.store.findings import Against
from app.store.occurrences import SoughtText
from app.store.tables import AgainstKind, Job


def revision(mentat, project, words="by night"):
    """The path of each page that shows them, by a name for its picture."""
    home = project.rpartition("/")[2]
    with mentat.services.store.write() as db:
        scene, intent = next(one for one in prose.of(db, home) if one.text), intents.of(db, home)[0]
        prose.edit(db, scene, synopsis=f"She leaves {words}.", status=f"Redo {words}")
        spans = sentences(scene.text)
        at = Anchor(scene.id, spans[-1].text)
        earlier = Against(scene.id, AgainstKind.PROSE, spans[0].text)

        def job(kind, subject_id=None):
            return add(db, Job(kind=kind, project_id=home, subject_id=subject_id, state="done"))

        findings.add(db, job(BookPass.CONTINUITY), at, earlier)
        findings.add(db, job(BookPass.ARGUMENT), at, question=f"Why {words}?")
        weighing = job(BookPass.CONSEQUENCES, intent.id)
        findings.add(db, weighing, at, earlier)
        findings.add(db, weighing, None, Against(intent.id, AgainstKind.INTENT, intent.text))
        comment = comments.make(
            db, scene, f"Cut this {words}?", spans[0].text, author=f"Ed {words}"
        )
        comments.make(db, scene, f"Too slow {words}.")
        replacing.replace(db, home, SoughtText(f"nowhere {words}"), words)
    names = ("continuity", "argument", "consequences", "comments", "read", "beside")
    return {name: f"{project}/{name}" for name in names} | {
        "find": f"{project}/find?find=the&replace=a",
        "comment": f"/comments/{comment.id}",
        "intent-consequences": f"/intents/{intent.id}/consequences",
        "intent-drift": f"/intents/{intent.id}/drift",
    }
