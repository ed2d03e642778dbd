"""What the writer left out of the export, through a new outline and its undoing."""

import pytest

from app.exchange import load_export, writing
from app.moves.propose.outline.steps import Merge, Shift, Split, Where
from app.store import prose
from app.store.database import get
from app.store.tables import Project

PUBLIC, SECRET = "The ferry was late.", "Odile poisoned the baron."


def exported(project):
    def markdown(db):
        return writing.write(load_export.pack(db, get(db, Project, project.id)), "md")

    return project.do(markdown).data.decode()


def leave_out(project, record):
    return project.on(record, prose.edit, left_out=True)


@pytest.fixture
def ash(project):
    return project.scene("Ash", PUBLIC)


def test_a_merge_leaves_all_of_it_out_and_says_so_first(project, ash):
    cut = leave_out(project, project.scene("Cut", SECRET))
    before, proposal = exported(project), project.restructure(Merge((ash.id, cut.id)))
    assert project.preview(proposal).detail.withheld == ["Ash"]
    project.approve(proposal)
    assert SECRET not in exported(project)
    project.undo(proposal)
    assert exported(project) == before


def test_a_merge_with_an_empty_scene_that_is_left_out_withholds_nothing(project, ash):
    proposal = project.restructure(Merge((ash.id, leave_out(project, project.scene("Cut")).id)))
    assert project.preview(proposal).detail.withheld == []
    project.approve(proposal)
    assert PUBLIC in exported(project)


def test_what_a_chapter_kept_out_stays_out_when_it_is_moved_or_the_chapter_is_split(project, ash):
    drafts = leave_out(project, project.chapter("Drafts"))
    first, second = (project.scene(title, SECRET, drafts) for title in ("First", "Second"))
    before = exported(project)
    for step in (Shift((first.id,), Where.BEFORE, ash.id), Split(drafts.id, second.id, 0)):
        proposal = project.approve(project.restructure(step))
        assert exported(project) == before
        project.undo(proposal)
        assert [one.title for one in project.prose() if one.left_out] == ["Drafts"]


def test_a_move_into_a_chapter_that_is_left_out_says_so_first(project, ash):
    cut = project.scene("Cut", SECRET, leave_out(project, project.chapter("Drafts")))
    proposal = project.restructure(Shift((ash.id,), Where.AFTER, cut.id))
    assert project.preview(proposal).detail.withheld == ["Ash"]


def test_undoing_a_split_keeps_out_the_half_that_was_left_out_since(project):
    whole = project.scene("Ash", f"{PUBLIC}\n\n{SECRET}")
    split = Split(whole.id, whole.id, whole.text.index(SECRET))
    proposal = project.approve(project.restructure(split))
    leave_out(project, project.prose()[1])
    project.undo(proposal)
    assert SECRET not in exported(project)
