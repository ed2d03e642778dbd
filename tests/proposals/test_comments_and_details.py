"""Comments, synopses and tasks, through snapshots, undoing and deleting for good."""

import pytest

from app.moves.changes import NewSection, NewSections
from app.moves.propose.outline.steps import Merge, Split
from app.store import comments, erasing, prose, replacing, revisions, snapshots, tasks, trash
from app.store.occurrences import SoughtText
from app.store.outline import Outline

FIRST, SECOND = "The ferry was late.", "Odile rowed the baron across at noon."
TEXT = f"{FIRST}\n\n{SECOND}"
SECRET = "The lamplighter poisoned the harbourmaster with foxglove in June."


@pytest.fixture
def ash(project):
    return project.scene("Ash", TEXT)


def split(project, scene):
    return project.approve(project.restructure(Split(scene.id, scene.id, TEXT.index(SECOND))))


def places(project):
    found = project.do(lambda db: comments.of(db, project.id, Outline.of(db, project.id)))
    return [(one.prose_id, one.start) for one in found]


def erase(project, record):
    def erase(db):
        plan = erasing.plan(db, erasing.erasable(db, record.id))
        still_in = [one.id for one in plan.still_in]
        erasing.erase(db, plan)
        return still_in

    return project.do(erase)


def stored(project):
    with project.store.read() as db:
        return "\n".join(db.connection().connection.driver_connection.iterdump())


def section_from(project, note):
    change = NewSections((NewSection("Lamps", (note.id,), note.text),))
    return project.approve(project.submit("sections", "An outline.", change=change))


def test_a_comment_goes_back_and_forth_with_a_snapshot_of_before_a_split(project, ash):
    project.on(ash, comments.make, "Who?", "the baron")
    whole = project.snapshot()
    split(project, ash)
    in_halves = places(project)
    halves = project.on(whole, snapshots.restore)
    assert places(project) == [(ash.id, TEXT.index("the baron"))]
    project.on(halves, snapshots.restore)
    assert places(project) == in_halves


def test_a_comment_goes_to_the_trash_and_back_with_its_scene(project, ash):
    project.on(ash, comments.make, "Who?", "the baron")
    project.scene("Copy", TEXT)
    project.on(ash, prose.trash)
    assert places(project) == []
    project.on(ash, prose.restore)
    assert places(project) == [(ash.id, TEXT.index("the baron"))]


def test_a_comment_on_an_empty_scene_follows_it_through_a_merge(project, ash):
    empty = project.scene("To come")
    project.on(empty, comments.make, "Write this.")
    project.approve(project.restructure(Merge((ash.id, empty.id))))
    assert places(project) == [(ash.id, None)]


def test_a_comment_on_all_of_a_half_follows_it_when_the_split_is_undone(project, ash):
    proposal = split(project, ash)
    project.on(project.prose()[1], comments.make, "Too quick.")
    project.undo(proposal)
    assert places(project) == [(ash.id, None)]


def test_an_undone_section_waits_in_the_trash_only_if_it_has_a_comment(project):
    note = project.note(SECRET)
    project.undo(section_from(project, note))
    assert project.do(trash.contents) == []
    proposal = section_from(project, project.note("The vote."))
    project.on(project.prose()[0], comments.make, "Start with the wick.")
    project.undo(proposal)
    assert [one.text for one in project.do(trash.contents)] == ["Lamps"]


def test_a_task_follows_its_scene_through_a_merge(project, ash):
    salt = project.scene("Salt", "They voted.")
    project.do(tasks.start, project.id, "Shorten it.", prose_id=salt.id)
    proposal = project.approve(project.restructure(Merge((ash.id, salt.id))))
    assert [one.prose_id for one in project.do(tasks.of)] == [ash.id]
    project.undo(proposal)
    assert [one.prose_id for one in project.do(tasks.of)] == [salt.id]


@pytest.mark.parametrize(
    "detail", [{"synopsis": "She rows."}, {"status": "Done"}, {"left_out": True}]
)
def test_a_snapshot_of_the_manuscript_shows_and_restores_a_scenes_details(project, ash, detail):
    project.on(ash, prose.edit, **detail)
    snapshot = project.snapshot()
    project.on(ash, prose.edit, synopsis="", status="", left_out=False)
    assert len(project.on(snapshot, snapshots.changes)) == 1
    project.on(snapshot, snapshots.restore)
    assert project.now(ash).model_dump(include=set(detail)) == detail


def test_deleting_a_note_names_the_scene_whose_synopsis_it_is(project):
    section_from(project, note := project.note(SECRET))
    assert erase(project, project.on(note, revisions.revise, removed=True)) == [
        project.prose()[0].id
    ]


def test_deleting_a_note_reaches_the_synopsis_of_a_section_that_was_undone(project):
    project.undo(section_from(project, note := project.note(SECRET)))
    erase(project, project.on(note, revisions.revise, removed=True))
    assert "foxglove" not in stored(project)


def test_deleting_a_scene_takes_what_was_replaced_only_there(project, ash):
    salt = project.scene("Salt", "Zorblax voted at noon.")
    project.do(replacing.replace, project.id, SoughtText("Zorblax"), "Quillon")
    shared = project.do(replacing.replace, project.id, SoughtText("noon"), "dusk")
    erase(project, project.on(salt, prose.trash))
    assert not any(name in stored(project) for name in ("Zorblax", "Quillon"))
    project.on(shared, replacing.undo)
    assert project.texts() == [("Ash", TEXT)]
