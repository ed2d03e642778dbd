import pytest

from tests.exchange.importer import Importer
from tests.revising import revision

BOOK = "".join(f"# {title}\n\n{'The river rose again. ' * 150}\n\n" for title in ("Salt", "Bread"))
OFFER = "Shall mentat read the manuscript?"


@pytest.fixture
def mentat(open_mentat):
    return open_mentat()


def carry_on(mentat, project):
    return mentat.client.get(project).text.partition('id="carry-on"')[2].partition("</section>")[0]


def test_an_import_is_offered_a_reading_until_one_is_asked_for(mentat):
    importer = Importer(mentat)
    job = importer.job("council.md", BOOK)
    assert OFFER in mentat.client.get(f"/imports/{job['id']}").text
    assert OFFER in mentat.client.get(importer.project).text
    assert mentat.client.post(f"{importer.project}/distill").url.path.endswith("/bible")
    assert OFFER not in mentat.client.get(importer.project).text


def test_a_project_opens_on_the_scene_that_was_last_worked_on(mentat):
    project = mentat.project()
    first, second, _ = (
        mentat.post(f"{project}/prose", title=title, text="It rained.") for title in "ABC"
    )
    assert first["id"] in carry_on(mentat, project)
    mentat.patch(f"/prose/{second['id']}", revision=1, text="It poured.")
    assert second["id"] in carry_on(mentat, project)
    mentat.client.delete(f"/api/prose/{second['id']}")
    assert first["id"] in carry_on(mentat, project)


def test_a_project_counts_what_each_pass_has_left_open(mentat):
    project = mentat.project()
    mentat.post(f"{project}/prose", title="Ash", text="It rained. It was dry.")
    mentat.post(f"{project}/intents", text="It never rains.")
    revision(mentat, project)
    for line in ("1 sentence may contradict", "1 question about the", "2 consequences of a"):
        assert line in carry_on(mentat, project)


def test_the_first_page_lists_the_latest_project_first(mentat):
    novel, essay = mentat.project(), mentat.project("Lamps")

    def order():
        page = mentat.client.get("/").text
        return sorted([novel, essay], key=page.index)

    assert order() == [essay, novel]
    mentat.post(f"{novel}/notes", text="She rows.")
    assert order() == [novel, essay]
