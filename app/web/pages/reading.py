"""The manuscript, to read straight through."""

from collections.abc import Iterable
from itertools import count

from fastapi import APIRouter
from fastapi.responses import Response

from app.store.database import get
from app.store.outline import Node, Outline
from app.store.tables import Project, Prose
from app.web.page import Page

router = APIRouter()

_WORDS_A_PAGE = 5_000
_MOST_SCENES = 50


def _one_page(nodes: Iterable[Node]) -> list[Node]:
    taken, words = list[Node](), 0
    for node in nodes:
        if words >= _WORDS_A_PAGE or len(taken) == _MOST_SCENES:
            break
        taken.append(node)
        words += node.own_words
    return taken


@router.get("/projects/{id}/read")
def read(id: str, page: Page, start: str | None = None) -> Response:
    from app.exchange import passages, private  # The formats' libraries would slow every start.

    project, outline = get(page.db, Project, id), Outline.of(page.db, id)
    first = outline[start].index if start else 0
    nodes, earlier = _one_page(outline.nodes[first:]), _one_page(reversed(outline.nodes[:first]))
    numbers, footnotes = count(1), dict[int, list[passages.Paragraph]]()
    texts = (private.public(get(page.db, Prose, node.id).text) for node in nodes)
    set_texts = [passages.Passage(text, numbers, footnotes).paragraphs for text in texts]
    return page.show(
        "read.html",
        project,
        outline=outline,
        pieces=list(zip(nodes, set_texts, strict=True)),
        footnotes=footnotes,
        words_before=sum(node.own_words for node in outline.nodes[:first]),
        earlier=earlier[-1] if earlier else None,
        later=next(iter(outline.nodes[first + len(nodes) :]), None),
    )
