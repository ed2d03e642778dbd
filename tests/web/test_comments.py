"""Comments in the margin, and a scene's synopsis."""

import pytest

from app.moves.propose.outline.steps import Merge, Split
from tests.proposals.project import Project

TEXT = "The ferry was late.\n\nThe ferry sank at noon."
SAID = "Would the harbourmaster allow such a crossing?"


@pytest.fixture
def book(mentat):
    return Project(mentat.services.store)


@pytest.fixture
def scene(book):
    return book.scene("Ash", TEXT)


@pytest.fixture
def comment(mentat, scene):
    path = f"/prose/{scene.id}/comments"
    return mentat.post(path, text=SAID, quote="The ferry", start=TEXT.rindex("The"))


def place(mentat, book):
    [found] = mentat.get(f"/projects/{book.id}/comments")
    return found["prose_id"], found["quote"], found["start"]


def rewrite(mentat, scene, **fields):
    path = f"/prose/{scene.id}"
    mentat.patch(path, revision=mentat.get(path)["revision"], **fields)


def kinds_found(mentat, query):
    return [hit["kind"] for hit in mentat.get("/search", q=query)]


def test_it_follows_its_words_through_a_split_an_edit_and_a_merge(mentat, book, scene, comment):
    book.approve(book.restructure(Split(scene.id, scene.id, TEXT.rindex("The"))))
    second = book.prose()[1]
    assert place(mentat, book) == (second.id, "The ferry", 0)
    rewrite(mentat, second, text="Alas. The old ferry sank at noon.")
    assert place(mentat, book) == (second.id, "The old ferry", 6)
    book.approve(book.restructure(Merge((scene.id, second.id))))
    assert place(mentat, book) == (scene.id, "The old ferry", TEXT.rindex("The") + 6)


def test_it_outlives_its_words_even_through_a_merge(mentat, book, scene, comment):
    rewrite(mentat, scene, text="The ferry was late.")
    assert "On words that are gone" in mentat.client.get(f"/prose/{scene.id}").text
    other = book.scene("Ford", "Rain fell.")
    mentat.post(f"/prose/{other.id}/move", before_id=scene.id)
    book.approve(book.restructure(Merge((other.id, scene.id))))
    assert place(mentat, book) == (other.id, "The ferry", None)


def test_it_is_found_until_it_is_resolved_and_can_be_restored(mentat, book, comment):
    assert kinds_found(mentat, "harbourmaster") == ["comment"]
    mentat.client.delete(f"/api/comments/{comment['id']}")
    assert kinds_found(mentat, "harbourmaster") == []
    mentat.post(f"/trash/{comment['id']}/restore")
    assert place(mentat, book)[2] == comment["start"]


@pytest.mark.parametrize("deleted", ["comments", "prose"])
def test_deleting_it_or_its_scene_for_good_leaves_no_trace(mentat, book, scene, comment, deleted):
    record_id = scene.id if deleted == "prose" else comment["id"]
    mentat.client.delete(f"/api/{deleted}/{record_id}")
    assert kinds_found(mentat, "harbourmaster") == []
    assert mentat.client.delete(f"/api/trash/{record_id}").is_success
    assert b"harbourmaster" not in book.store.path.read_bytes()


def test_a_synopsis_and_a_status_are_in_the_outline_and_the_synopsis_in_search(mentat, book, scene):
    rewrite(mentat, scene, synopsis="Odile <drowns>.", status="Revised", left_out=True)
    rows = mentat.client.get(f"/projects/{book.id}/outline").text
    assert all(words in rows for words in ("Odile &lt;drowns&gt;.", "Revised", "left out"))
    assert "Odile" in mentat.get("/search", q="drowns")[0]["text"]


def test_the_text_stays_the_last_column_so_that_an_outline_never_reads_it(db):
    *_, last = db.connection().exec_driver_sql("PRAGMA table_info(prose)")
    assert last.name == "text"


def test_reading_goes_through_the_manuscript_a_page_at_a_time(mentat, book):
    book.scene("Ash", "It *burned*. %% too fast %% " + "word " * 5000)
    later = book.scene("Ford", "<b>Rain</b> fell.")
    first = mentat.client.get(f"/projects/{book.id}/read").text
    assert "<em>burned</em>" in first
    assert "too fast" not in first
    assert f'href="?start={later.id}">Read on' in first
    last = mentat.client.get(f"/projects/{book.id}/read?start={later.id}").text
    assert "&lt;b&gt;Rain" in last
    assert "The end." in last
