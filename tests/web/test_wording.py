import re

import pytest

from tests import stocking
from tests.proposals.project import Project
from tests.proposals.test_sections import outline
from tests.revising import revision
from tests.web.test_pages import crawl


@pytest.fixture
def mentat(open_mentat):
    return open_mentat()


@pytest.fixture
def essay(mentat):
    essay = Project(mentat.services.store)
    essay.approve(outline(essay, "Lamps", "Sleep")[0])
    return essay


def shown(page):
    """Its text, with the placeholders and hints of its controls."""
    hints = re.findall(r'(?:placeholder|title|aria-label)="([^"]*)"', page)
    return " ".join([re.sub(r"<[^>]*>", " ", page), *hints])


def test_no_page_of_an_essay_speaks_of_a_scene_or_a_book_or_in_the_codes_words(mentat, essay):
    project = f"/projects/{essay.id}"
    first = essay.prose()[0]
    mentat.patch(f"/prose/{first.id}", revision=1, text="Mara lit a lamp. Nights grew short.")
    mentat.post(f"{project}/intents", text="I answer the objection about cost.")
    start = stocking.stock(mentat, project) | revision(mentat, project)
    pages = crawl(mentat.client, [project, mentat.session(project, "Lamps cost.", "Whom?")])
    pages |= {path: mentat.client.get(path).text for path in start.values()}
    unwanted = re.compile(r"(?i).{0,40}(?:scene|\bbook|harden|crystalli|interrogat).{0,40}")
    own = {path: shown(page) for path, page in pages.items() if 'aria-label="Project"' in page}
    assert len(own) > 25
    assert {path: found for path in own if (found := unwanted.findall(own[path]))} == {}


def test_sections_are_scenes_while_the_manuscript_has_a_chapter(mentat, essay):
    def manuscript():
        return mentat.client.get(f"/projects/{essay.id}/prose").text

    assert "Add a section" in manuscript()
    chapter = essay.chapter("One")
    assert "Add a scene" in manuscript()
    mentat.client.delete(f"/api/prose/{chapter.id}")
    assert "Add a section" in manuscript()
    assert "Add a scene" in mentat.client.get(f"{mentat.project()}/prose").text


@pytest.mark.parametrize(
    ("kind", "offered"),
    [("scene", ["section", "chapter", "part"]), ("chapter", ["subsection", "section", "part"])],
)
def test_any_manuscript_has_sections_while_a_piece_of_it_has_the_tag(mentat, kind, offered):
    def added():
        return re.findall(r">Add a (\w+)<", mentat.client.get(f"{project}/prose").text)

    project = mentat.project()
    first = mentat.post(f"{project}/prose", title="Lamps", kind=kind, tags=["section"])
    mentat.post(f"{project}/prose", title="Sleep", kind=kind, tags=["cross-section"])
    assert added() == offered
    mentat.patch(f"/prose/{first['id']}", revision=1, tags=[])
    assert added() == ["scene", "chapter", "part"]
