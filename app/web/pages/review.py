"""The review queue."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.proposals import queue, review
from app.proposals.preview import preview
from app.store.database import Db, get
from app.store.tables import Proposal
from app.web import deciding
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.paging import Paging, Skip

router = APIRouter()

_AT_ONCE = 20
_DECIDED_SHOWN = 10
Flag = Annotated[bool, Form()]
Seen = Annotated[str | None, Form()]


@router.get("/review")
def show_queue(page: Page, skip: Skip = 0) -> Response:
    db, kinds = page.db, queue.REVIEWED_SINGLY
    paging = Paging(queue.count_pending(db, None, kinds), _AT_ONCE, skip)
    return page.show(
        "review.html",
        pending=[preview(db, one) for one in queue.pending(db, None, kinds, _AT_ONCE, paging.skip)],
        paging=paging,
        bibles=queue.waiting_bibles(db),
        decided=[preview(db, one) for one in queue.decided(db, _DECIDED_SHOWN, kinds)],
    )


@router.post("/proposals/{id}/approve")
def approve(
    id: str,
    page: Page,
    write: Write,
    retire_conflicts: Flag = False,
    keep_both: Flag = False,
    seen: Seen = None,
) -> Response:
    deciding.approve(
        page.services, write, id, retire_conflicts=retire_conflicts, keep_both=keep_both, seen=seen
    )
    return page.stay()


@router.post("/proposals/{id}/renew")
def renew(id: str, page: Page, write: Write) -> Response:
    write(lambda db: deciding.renew(db, page.services, id))
    return page.stay()


@router.post("/proposals/{id}/file")
def approve_sorting(
    id: str, page: Page, write: Write, destination: Annotated[list[str], Form()]
) -> Response:
    """Each destination is `note:project`. A note with none stays, as does one not shown."""
    chosen = dict(pair.partition(":")[::2] for pair in destination)

    def approve(db: Db) -> Proposal:
        proposal = get(db, Proposal, id)
        proposed = dict.fromkeys(proposal.payload.get("destinations", ()))
        return review.approve(db, proposal, destinations=proposed | chosen)

    write(approve)
    return page.stay()


@router.post("/proposals/{id}/reword")
def approve_reworded(
    id: str,
    page: Page,
    write: Write,
    text: Field = "",
    retire_conflicts: Flag = False,
    seen: Seen = None,
) -> Response:
    deciding.approve(page.services, write, id, text, retire_conflicts=retire_conflicts, seen=seen)
    return page.stay()


@router.post("/proposals/{id}/reject")
def reject(id: str, page: Page, write: Write) -> Response:
    write(lambda db: review.reject(get(db, Proposal, id)))
    return page.stay()


@router.post("/proposals/{id}/undo")
def undo(id: str, page: Page, write: Write) -> Response:
    write(lambda db: review.undo(db, get(db, Proposal, id)))
    return page.stay()
