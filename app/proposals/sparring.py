"""Making a sparring draft the writer's own."""

from app.proposals import reverting
from app.store import prose, revisions, sparring
from app.store.database import Db, find, get
from app.store.tables import Proposal, Prose


def wording(db: Db, proposal: Proposal) -> str:
    """The draft as the writer has reworked it."""
    return sparring.rewrite_of(db, proposal).text


def adopt(db: Db, proposal: Proposal, text: str) -> None:
    """Into the scene that it was opened beside, or else as a new one."""
    sparring.reword(db, proposal, text)
    if prose_id := proposal.payload.get("prose_id"):
        prose.insert(db, get(db, Prose, prose_id), text, proposal.payload.get("after_line"))
    else:
        prose.append(db, proposal.home, "From a sparring draft", text)


def disown(db: Db, proposal: Proposal) -> None:
    """Its paragraphs come out if they stand as they went in, whatever was written around them."""
    [made] = reverting.made_by(db, proposal)
    scene = find(db, Prose, made.record_id)
    if made.number == 1 or revisions.state_of(scene)["text"] == made.state["text"]:
        reverting.revert(db, [made])
        return
    draft = proposal.approved_text or ""
    if scene.text.count(draft) != 1:
        raise reverting.worked_on(scene)
    before, after = scene.text.split(draft)
    around = (before.rstrip("\n"), after.lstrip("\n"))
    prose.edit(db, scene, text="\n\n".join(filter(None, around)))
