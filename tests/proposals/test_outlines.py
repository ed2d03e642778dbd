"""A new outline changes no word, and undoing it loses none that were written since."""

from dataclasses import replace

import pytest

from app.core.errors import Conflict, Invalid
from app.moves.changes import SceneSlice
from app.moves.propose.outline.steps import Merge, Rename, Shift, Split, Swap, Where
from app.store import autosave, intents, prose, snapshots, trash
from app.store.autosave import Save
from tests.proposals.project import canon

FIRST, SECOND = "The house burned all night.", "Ilan came at noon with bread."
ASH = f"{FIRST}\n\n{SECOND}"
NEW = "She had not slept."


@pytest.fixture
def ash(project):
    return project.scene("Ash", ASH)


@pytest.fixture
def salt(project, ash):
    return project.scene("Salt", "The council met in the school.")


def split(scene):
    return Split(scene.id, scene.id, scene.text.index(SECOND))


def described(project):
    return [(one.synopsis, one.status, one.left_out) for one in project.prose()]


def test_both_halves_keep_the_status_and_stay_out_of_the_export(project, ash):
    project.on(ash, prose.edit, synopsis="The fire.", status="Draft", left_out=True)
    proposal = project.approve(project.restructure(split(ash)))
    assert described(project) == [("The fire.", "Draft", True), ("", "Draft", True)]
    project.on(project.prose()[1], prose.edit, synopsis="Bread.")
    project.undo(proposal)
    assert described(project) == [("The fire.\n\nBread.", "Draft", True)]


def test_a_merge_keeps_every_synopsis_and_exports_nothing_that_was_left_out(project, ash, salt):
    project.on(ash, prose.edit, synopsis="The fire.", left_out=True)
    project.on(salt, prose.edit, synopsis="The vote.")
    before = described(project)
    proposal = project.approve(project.restructure(Merge((ash.id, salt.id))))
    assert described(project) == [("The fire.\n\nThe vote.", "", True)]
    project.undo(proposal)
    assert described(project) == before


def test_the_half_of_a_half_takes_the_next_number(project):
    project.approve(project.restructure(split(project.scene("Ash (2)", ASH))))
    assert [title for title, _ in project.texts()] == ["Ash (2)", "Ash (3)"]


@pytest.mark.parametrize(
    ("half", "written", "whole"),
    [
        (0, f"{NEW}\n\n{FIRST}", f"{NEW}\n\n{ASH}"),
        (0, f"{FIRST}\n\n{NEW}", f"{FIRST}\n\n{NEW}\n\n{SECOND}"),
        (1, f"{NEW}\n\n{SECOND}", f"{FIRST}\n\n{NEW}\n\n{SECOND}"),
        (1, f"{SECOND}\n\n{NEW}", f"{ASH}\n\n{NEW}"),
        (1, NEW, f"{FIRST}\n\n{NEW}"),
    ],
)
def test_a_paragraph_added_after_a_split_survives_its_undo(project, ash, half, written, whole):
    proposal = project.approve(project.restructure(split(ash)))
    assert project.texts() == [("Ash", FIRST), ("Ash (2)", SECOND)]
    project.on(project.prose()[half], prose.edit, text=written)
    project.undo(proposal)
    assert project.texts() == [("Ash", whole)]
    assert project.do(trash.contents) == []


def test_a_split_inside_a_paragraph_closes_as_it_was(project):
    scene = project.scene("Ash", f"{FIRST}  {SECOND}\n")
    project.undo(project.approve(project.restructure(split(scene))))
    assert project.now(scene).text == scene.text


def test_what_was_written_in_a_merged_scene_goes_back_to_the_scene_that_it_stands_in(
    project, ash, salt
):
    proposal = project.approve(project.restructure(Merge((ash.id, salt.id))))
    assert project.texts() == [("Ash", f"{ASH}\n\n{salt.text}")]
    project.on(ash, prose.edit, text=f"{ASH}\n\n{NEW}\n\n{salt.text} It voted.")
    project.undo(proposal)
    assert project.texts() == [("Ash", f"{ASH}\n\n{NEW}"), ("Salt", f"{salt.text} It voted.")]


def test_several_steps_are_approved_and_undone_as_one(project, store, ash, salt):
    chapter = project.chapter("Autumn")
    before, cut = canon(store), split(ash)
    proposal = project.restructure(
        cut,
        Shift((cut.made_id, salt.id), Where.END, chapter.id),
        Merge((cut.made_id, salt.id)),
        Rename(ash.id, "Embers"),
    )
    project.approve(proposal)
    assert project.texts() == [
        ("Embers", FIRST),
        ("Autumn", ""),
        ("Ash (2)", f"{SECOND}\n\n{salt.text}"),
    ]
    project.undo(proposal)
    assert canon(store) == before


def test_undo_leaves_what_the_writer_has_since_named_and_added(project, ash, salt):
    proposal = project.approve(project.restructure(Swap(ash.id, salt.id), Rename(ash.id, "Embers")))
    project.on(ash, prose.edit, title="Cinders")
    project.scene("Spring")
    project.undo(proposal)
    assert [title for title, _ in project.texts()] == ["Cinders", "Salt", "Spring"]


def test_undo_waits_for_a_half_that_is_in_the_trash(project, ash):
    proposal = project.approve(project.restructure(split(ash)))
    half = project.on(project.prose()[1], prose.trash)
    with pytest.raises(Conflict, match="Bring it back first"):
        project.undo(proposal)
    project.on(half, prose.restore)
    project.undo(proposal)
    assert project.texts() == [("Ash", ASH)]


def test_undo_names_the_later_merge_that_stands_in_its_way(project, ash, salt):
    proposal = project.approve(project.restructure(Merge((ash.id, salt.id))))
    first = project.do(prose.append, project.id, "Dawn", NEW, before_id=ash.id)
    later = project.approve(project.restructure(Merge((first.id, ash.id))))
    with pytest.raises(Conflict) as refusal:
        project.undo(proposal)
    assert refusal.value.remedy == ("undo", "proposal", later.id)


@pytest.mark.parametrize("of", ["the manuscript", "the scene"])
@pytest.mark.parametrize("written", ["", NEW])
def test_undoing_a_split_after_going_back_to_a_snapshot_doubles_nothing(project, of, written):
    scene = project.scene("Ash", f"{ASH}\n\nHe left again at dusk.")
    snapshot = project.on(scene, snapshots.take, "Ash") if "scene" in of else project.snapshot()
    proposal = project.approve(project.restructure(split(scene)))
    half = project.on(project.prose()[1], prose.insert, written)
    project.do(snapshots.restore, snapshot)
    if written and "manuscript" in of:
        with pytest.raises(Conflict, match="Bring it back first") as refusal:
            project.undo(proposal)
        assert refusal.value.remedy == ("restore", "prose", half.id)
        project.on(half, prose.restore)
    project.undo(proposal)
    assert project.texts() == [("Ash", f"{scene.text}\n\n{written}".strip())]
    assert project.do(trash.contents) == []


def test_a_line_that_the_writer_repeats_in_the_other_half_survives_undo(project):
    scene = project.scene("Ash", f"{ASH}\n\nYes.\n\nHe left again at dusk.")
    proposal = project.approve(project.restructure(split(scene)))
    project.on(scene, prose.insert, "Yes.")
    project.undo(proposal)
    assert project.now(scene).text.count("Yes.") == 2


def test_a_late_text_follows_its_words_through_a_merge_and_a_split(project, ash, salt):
    project.approve(project.restructure(Merge((ash.id, salt.id))))
    project.approve(project.restructure(split(project.now(ash))))
    project.on(salt, autosave.save, Save("tab", 1, salt.revision, f"{salt.text} {NEW}"))
    [offer] = project.do(autosave.offers)
    assert (offer.home.title, offer.text) == ("Ash (2)", f"{SECOND}\n\n{salt.text} {NEW}")


def test_a_late_text_adds_what_is_new_to_words_that_were_since_rewritten(project, ash, salt):
    project.approve(project.restructure(Merge((ash.id, salt.id))))
    project.on(ash, prose.edit, text="All of it is new.")
    project.on(salt, autosave.save, Save("tab", 1, salt.revision, f"{salt.text}\n\n{NEW}"))
    [offer] = project.do(autosave.offers, ash.id)
    assert offer.text == f"All of it is new.\n\n{NEW}"


def test_writing_on_makes_a_split_stale(project, ash):
    proposal = project.restructure(split(ash))
    project.on(ash, prose.insert, NEW)
    with pytest.raises(Conflict, match="“Ash” has changed"):
        project.approve(proposal)


def test_writing_in_a_scene_that_it_does_not_touch_is_no_obstacle(project, ash, salt):
    proposal = project.restructure(Shift((salt.id,), Where.BEFORE, ash.id))
    project.on(ash, prose.insert, NEW)
    project.approve(proposal)
    assert project.texts() == [("Salt", salt.text), ("Ash", f"{ASH}\n\n{NEW}")]


def test_any_change_of_outline_makes_it_stale(project, ash, salt):
    proposal = project.restructure(Swap(ash.id, salt.id))
    project.scene("Spring")
    with pytest.raises(Conflict, match="The outline has changed"):
        project.approve(proposal)


@pytest.mark.parametrize(
    "forge",
    [
        lambda a, b: (a, replace(b, pieces=(replace(b.pieces[0], text="Ilan never came."),))),
        lambda a, b: (a, replace(b, pieces=(*b.pieces, SceneSlice("nowhere", 0, "And more.")))),
        lambda a, b: (a, replace(b, pieces=b.pieces * 2)),
        lambda a, b: (replace(a, pieces=()), b),
        lambda a, b: (replace(a, pieces=(replace(a.pieces[0], gap=f"\n\n{SECOND}"),)),),
        lambda a, b: (a,),
        lambda a, b: (),
    ],
)
def test_an_outline_that_would_change_a_word_is_refused_whoever_made_it(project, ash, forge):
    change, text = project.outline(split(ash))
    proposal = project.submit("outline", text, change=replace(change, after=forge(*change.after)))
    with pytest.raises(Invalid, match="refused"):
        project.approve(proposal)
    assert project.texts() == [("Ash", ASH)]


def test_a_scope_follows_its_text_through_a_split_and_back(project, ash):
    intent = project.intent("Mara cannot swim.", until_id=ash.id)
    proposal = project.approve(project.restructure(split(ash)))
    assert project.now(intent).until_id == project.prose()[1].id
    project.undo(proposal)
    assert project.now(intent).until_id == ash.id


def test_an_intent_that_was_since_scoped_to_a_second_half_follows_it_home(project, ash):
    proposal = project.approve(project.restructure(split(ash)))
    intent = project.intent("Ilan knows.", from_id=project.prose()[1].id)
    project.undo(proposal)
    assert project.now(intent).from_id == ash.id


def test_the_preview_shows_before_after_and_what_an_intent_will_cover(project, ash, salt):
    for number in range(10):
        project.scene(f"Filler {number}")
    project.intent("Mara cannot swim.", until_id=ash.id)
    view = project.preview(project.restructure(Shift((salt.id,), Where.START, None))).detail
    assert [(line.row.title, line.fate) for line in view.after[:2]] == [
        ("Salt", "moved"),
        ("Ash", ""),
    ]
    assert view.after[-1] == 9
    assert [(one.gains, one.loses) for one in view.rescopings] == [(["Salt"], [])]


def test_a_superseded_intent_retires_with_the_outline_and_returns_with_it(project, ash, salt):
    intent = project.intent("Ash comes first.")
    proposal = project.approve(project.restructure(Swap(ash.id, salt.id), conflicts=[intent]))
    assert project.do(intents.of, project.id) == []
    project.undo(proposal)
    assert project.intents() == [intent.text]
