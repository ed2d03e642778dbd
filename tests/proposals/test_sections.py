import pytest

from app.core.errors import Conflict
from app.moves.changes import NewSection, NewSections
from app.proposals import sections
from app.store import notes, prose


def outline(project, *titles, after=None):
    own = [project.note(f"On {title}.") for title in titles]
    made = (NewSection(t, (note.id,), note.text) for t, note in zip(titles, own, strict=True))
    change = NewSections(tuple(made), after_id=after and after.id)
    return project.submit("sections", "An outline.", change=change), own


def test_each_section_becomes_an_empty_scene_with_its_synopsis(project):
    proposal, _ = outline(project, "Lamps", "Sleep")
    assert project.prose() == []
    project.approve(proposal)
    assert [(one.title, one.synopsis, one.text) for one in project.prose()] == [
        ("Lamps", "On Lamps.", ""),
        ("Sleep", "On Sleep.", ""),
    ]
    project.undo(proposal)
    assert project.prose() == []


def test_they_follow_the_named_scene_inside_its_chapter(project):
    chapter = project.chapter("One")
    first, _ = (project.scene(title, "Words.", chapter) for title in ("Dusk", "Dawn"))
    project.approve(outline(project, "Night", "Dream", after=first)[0])
    inside = [one.title for one in project.prose() if one.parent_id == chapter.id]
    assert inside == ["Dusk", "Night", "Dream", "Dawn"]


def test_undo_never_takes_what_was_written_since(project):
    proposal = project.approve(outline(project, "Lamps", "Sleep")[0])
    project.on(project.prose()[0], prose.edit, text="We lit them at six.")
    with pytest.raises(Conflict, match="worked on"):
        project.undo(proposal)
    assert project.texts() == [("Lamps", "We lit them at six."), ("Sleep", "")]


def test_it_is_stale_once_a_note_changes_or_its_place_has_gone(project):
    dusk = project.scene("Dusk", "Words.")
    proposal, [note] = outline(project, "Night", after=dusk)
    project.on(note, notes.edit, text="On day.")
    assert "has changed" in project.preview(proposal).stale
    project.on(dusk, prose.trash)
    assert "no longer in the manuscript" in project.preview(proposal).stale


def test_a_note_has_its_scene_for_as_long_as_that_is_in_the_manuscript(project):
    proposal, [_, note] = outline(project, "Lamps", "Sleep")
    assert project.on(note, sections.scene_of) is None
    project.approve(proposal)
    scene = project.on(note, sections.scene_of)
    assert scene.title == "Sleep"
    project.on(scene, prose.trash)
    assert project.on(note, sections.scene_of) is None
