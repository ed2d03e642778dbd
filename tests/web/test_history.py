"""Revisions, snapshots and the trash."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.diff import condensed, diff
from app.store import revisions
from app.store.database import get
from app.store.tables import Project

LINE = "She counted what was still the right shape."


@pytest.fixture
def book(mentat):
    project = mentat.project()
    chapter = mentat.post(f"{project}/prose", title="One", kind="chapter")
    ash, ford = (
        mentat.post(f"{project}/prose", title=title, text=text, parent_id=chapter["id"])
        for title, text in [("Ash", "It burned."), ("Ford", "She crossed.")]
    )
    return project, *(f"/prose/{one['id']}" for one in (chapter, ash, ford))


def write(mentat, scene, text):
    return mentat.patch(scene, revision=mentat.get(scene)["revision"], text=text)


def contents(mentat, project):
    return [(one["title"], one["parent_id"], one["text"]) for one in mentat.get(f"{project}/prose")]


def test_a_deleted_line_is_listed_among_many_saves_and_restored_as_a_new_revision(mentat, book):
    scene = book[2]
    for text in [*(LINE[:end] for end in range(1, 20)), LINE, "", "R", "Ra", "Rain."]:
        last = write(mentat, scene, text)
    listed = mentat.get(f"{scene}/revisions")
    [cut] = [version for version in listed if version["lost"]]
    assert (cut["lost"], cut["words"]) == (LINE, 8)
    assert len(listed) <= 3

    restored = mentat.post(f"{scene}/revisions/{cut['number']}/restore")
    assert (restored["text"], restored["words"]) == (LINE, 8)
    assert restored["revision"] == last["revision"] + 1
    assert mentat.get(f"{scene}/revisions/{last['revision']}")["state"]["text"] == "Rain."


@pytest.mark.parametrize(("number", "status"), [(9, 404), (0, 422), (10**30, 422)])
def test_a_revision_that_does_not_exist_is_an_error(mentat, book, number, status):
    assert mentat.client.post(f"/api{book[2]}/revisions/{number}/restore").status_code == status


def test_a_manuscript_goes_back_to_a_snapshot_and_forward_again(mentat, book):
    project, chapter, _, ford = book
    then, snapshot = contents(mentat, project), mentat.post(f"{project}/snapshots", name="Draft 1")
    added = mentat.post(f"{project}/prose", title="Two", kind="chapter")
    mentat.post(f"{ford}/move", parent_id=added["id"])
    write(mentat, ford, "She drowned.")
    mentat.client.delete(f"/api{chapter}")
    later = contents(mentat, project)
    page = mentat.client.get(f"/snapshots/{snapshot['id']}").text
    assert all(word in page for word in ("added", "edited, moved", "in the trash"))

    way_back = mentat.post(f"/snapshots/{snapshot['id']}/restore")
    assert contents(mentat, project) == then
    mentat.post(f"/snapshots/{way_back['id']}/restore")
    assert contents(mentat, project) == later


def test_a_scenes_snapshot_restores_only_its_text(mentat, book):
    _, _, ash, ford = book
    snapshot = mentat.post(f"{ash}/snapshots", name="Short")
    write(mentat, ash, "It flooded.")
    write(mentat, ford, "She stayed.")
    assert mentat.get(f"{ford}/snapshots") == []
    page = mentat.client.get(f"{ash}/history", params={"snapshot": snapshot["id"]}).text
    assert "<del>burned</del><ins>flooded</ins>" in page
    mentat.post(f"/snapshots/{snapshot['id']}/restore")
    assert [mentat.get(one)["text"] for one in (ash, ford)] == ["It burned.", "She stayed."]


def test_the_trash_lists_and_restores_prose_notes_and_projects(mentat, book):
    project, chapter, ash, _ = book
    before, note = contents(mentat, project), mentat.post(f"{project}/notes", text="A ferry.")
    for path in (ash, chapter, f"/notes/{note['id']}"):
        mentat.client.delete(f"/api{path}")
    with mentat.services.store.write() as db:
        revisions.revise(db, get(db, Project, note["project_id"]), removed=True)
    trash = mentat.get("/trash")
    assert [(one["kind"], one["text"]) for one in trash] == [
        ("project", "The Ferry House"),
        ("note", "A ferry."),
        ("chapter", "One"),
        ("scene", "Ash"),
    ]
    assert "It burned." in mentat.client.get(f"{ash}/history").text

    for one in trash[1:]:
        mentat.post(f"/trash/{one['id']}/restore")
    assert mentat.get("/trash") == []
    assert contents(mentat, project) == before
    assert [one["text"] for one in mentat.get(f"{project}/notes")] == ["A ferry."]


@given(*[st.text("ab .\n", max_size=30)] * 2)
def test_a_difference_spells_out_both_texts(before, after):
    pieces = diff(before, after)
    assert "".join(text for change, text in pieces if change != "added") == before
    assert "".join(text for change, text in pieces if change != "removed") == after


def test_a_condensed_difference_keeps_each_change_and_the_words_beside_it():
    filler = "The river rose. " * 200
    pieces = condensed(diff(f"{filler}A cat sat. {filler}", f"{filler}A dog sat. {filler}"))
    assert [piece.change for piece in pieces] == ["kept", "removed", "added", "kept"]
    text = "".join(piece.text for piece in pieces)
    assert "rose. A catdog sat. The" in text
    assert len(text) < 400


def test_a_cut_and_an_addition_leave_the_paragraphs_between_them_unchanged():
    one, two, three, four, five = (f"The {n} paragraph." for n in "ABCDE")
    pieces = diff("\n\n".join([one, two, three, four]), "\n\n".join([one, three, four, five]))
    changes = [(change, text.strip()) for change, text in pieces if change != "kept"]
    assert changes == [("removed", two), ("added", five)]
