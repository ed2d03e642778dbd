"""Approval is one transaction, happens once, can follow an edit, refuses a stale base and can
be undone."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.core.errors import Conflict, Invalid, MentatError, StoreError
from app.core.words import NoteState
from app.moves.changes import Amendment, NoteMerge, Sorting
from app.moves.propose.outline.steps import Swap
from app.proposals import queue
from app.store import cards, intents, notes, projects, prose, revisions, sessions
from app.store.database import find
from app.store.tables import Project as Row
from tests.proposals.project import Project, canon, clock

FIRE = "Mara never learns who set the fire."
KNOWS = "Mara learns who set the fire in the last chapter."


def amendment(project, line, *, section="Rules", removes=False):
    card = project.do(cards.of, None)
    change = Amendment(card.id, section, "You said so.", removes)
    return card, project.submit("amendment", line, change=change)


def of_kind(project, kind):
    loose = project.do(notes.throw, "Ilan leaves.")
    pair = (project.note("She limps.").id, project.note("She has a limp.").id)
    scenes = (project.scene("Ash", "It burned.").id, project.scene("Salt", "It rained.").id)
    match kind:
        case "filing":
            return project.submit(kind, "File it.", note_id=loose.id)
        case "sorting":
            return project.submit(kind, "Sort it.", change=Sorting({loose.id: project.id}))
        case "merge":
            return project.submit(kind, "She limps badly.", change=NoteMerge(pair))
        case "outline":
            return project.restructure(Swap(*scenes))
        case "amendment":
            return amendment(project, "Never ask about commas.")[1]
    return project.submit(kind, FIRE)


WORDED = ["intent", "decision", "question", "sparring", "merge", "amendment"]
UNWORDED = ["filing", "sorting", "outline"]


@pytest.mark.parametrize("kind", WORDED + UNWORDED)
def test_approving_takes_effect_once_and_undo_takes_it_back_by_new_revisions(project, store, kind):
    proposal = of_kind(project, kind)
    before = canon(store)
    project.approve(proposal)
    approved, at = canon(store), clock(store)
    assert approved != before

    project.approve(proposal)
    assert clock(store) == at
    with pytest.raises(Conflict, match="already approved"):
        project.reject(proposal)

    assert project.undo(proposal).state == "pending"
    assert canon(store) == before
    assert clock(store) > at
    assert project.preview(proposal).stale is None
    project.approve(proposal)
    assert canon(store) != before


@pytest.mark.parametrize("kind", WORDED + UNWORDED)
def test_rejecting_changes_nothing_and_bars_approval_until_it_is_undone(project, store, kind):
    proposal = of_kind(project, kind)
    at = clock(store)
    project.reject(proposal)
    with pytest.raises(Conflict, match="already rejected"):
        project.approve(proposal)
    assert project.undo(proposal).state == "pending"
    assert clock(store) == at


def test_many_approvals_at_once_make_one_intent(project):
    proposal = project.submit("intent", FIRE)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(project.approve, [proposal] * 8))
    assert project.intents() == [FIRE]


@pytest.mark.parametrize("kind", WORDED)
def test_an_edited_wording_is_the_only_one_that_reaches_canon(project, store, kind):
    proposal = of_kind(project, kind)
    with pytest.raises(Invalid, match="empty"):
        project.approve(proposal, " ")
    project.approve(proposal, "In my own words.")
    assert "In my own words." in str(canon(store))
    assert proposal.text not in str(canon(store))
    with pytest.raises(Conflict, match="already approved"):
        project.approve(proposal, "In other words.")


@pytest.mark.parametrize("kind", UNWORDED)
def test_a_description_cannot_be_reworded(project, kind):
    with pytest.raises(Invalid, match="no wording to edit"):
        project.approve(of_kind(project, kind), "Something else.")


def test_an_approval_that_fails_half_way_leaves_nothing(project, store, monkeypatch):
    old = project.intent(FIRE)
    proposal = project.submit("intent", KNOWS, supersedes_id=old.id)
    at = clock(store)

    def fail(*arguments, **options):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(intents, "commit", fail)
    with pytest.raises(StoreError):
        project.approve(proposal)
    assert (clock(store), project.intents()) == (at, [FIRE])
    assert project.now(proposal).state == "pending"


def test_a_superseding_intent_takes_the_old_ones_scope_and_undo_brings_that_back(project):
    old = project.intent(FIRE, tag="frame")
    proposal = project.submit("intent", KNOWS, supersedes_id=old.id)
    assert ("removed", "never ") in project.preview(proposal).changes
    project.approve(proposal)
    [new] = project.do(intents.of, project.id)
    assert (new.text, new.tag, new.supersedes_id) == (KNOWS, "frame", old.id)
    project.undo(proposal)
    assert project.intents() == [FIRE]


@pytest.mark.parametrize("change", [{"text": "Mara suspects."}, {"retired": True}])
def test_a_proposal_against_an_intent_that_has_changed_is_refused(project, store, change):
    old = project.intent(FIRE)
    proposal = project.submit("intent", KNOWS, supersedes_id=old.id)
    project.on(old, intents.edit, **change)
    at = clock(store)
    assert "has changed since" in project.preview(proposal).stale
    with pytest.raises(Conflict, match="has changed since"):
        project.approve(proposal)
    assert clock(store) == at


def test_of_two_proposals_against_one_base_only_the_first_is_approved(project):
    old = project.intent(FIRE)
    first, second = (project.submit("intent", text, supersedes_id=old.id) for text in ("A.", "B."))
    project.approve(first)
    with pytest.raises(Conflict):
        project.approve(second)
    project.undo(first)
    project.approve(second)
    assert project.intents() == ["B."]


def test_pinning_a_note_does_not_make_its_proposal_stale(project):
    note = project.note(FIRE)
    proposal = project.submit("intent", FIRE, note_id=note.id)
    project.on(note, notes.edit, pinned=True)
    project.approve(proposal)
    assert project.now(note).state is NoteState.HARDENED


@pytest.mark.parametrize(("retire", "left"), [(True, [KNOWS]), (None, [FIRE, KNOWS])])
def test_a_conflicting_intent_is_retired_only_if_the_writer_says_so(project, retire, left):
    proposal = project.submit("intent", KNOWS, conflicts=[project.intent(FIRE)])
    project.approve(proposal, retire_conflicts=retire)
    assert project.intents() == left
    project.undo(proposal)
    assert project.intents() == [FIRE]


def test_a_conflicting_intent_that_was_since_reworded_is_not_retired_unseen(project):
    old = project.intent(FIRE)
    proposal = project.submit("intent", KNOWS, conflicts=[old])
    project.on(old, intents.edit, text="Ilan never learns.")
    with pytest.raises(Conflict, match="Ilan never learns"):
        project.approve(proposal, retire_conflicts=True)


def test_a_project_in_the_trash_takes_its_proposals_with_it(project):
    proposal = project.submit("intent", FIRE)
    project.do(lambda db: revisions.revise(db, find(db, Row, project.id), removed=True))
    assert project.do(queue.pending) == []
    with pytest.raises(Conflict, match="in the trash"):
        project.approve(proposal)


def test_a_suggestion_made_twice_waits_once(project):
    assert project.submit("intent", FIRE).id == project.submit("intent", FIRE).id


def test_undo_is_refused_where_it_would_take_the_writers_later_words(project):
    proposal = project.approve(project.submit("intent", FIRE))
    [intent] = project.do(intents.of, project.id)
    project.on(intent, intents.edit, text=KNOWS)
    with pytest.raises(Conflict, match="worked on that intent"):
        project.undo(proposal)
    assert (project.intents(), project.now(proposal).state) == ([KNOWS], "approved")


def test_a_note_stays_hardened_until_its_last_intent_is_undone(project):
    note = project.note(FIRE)
    project.on(note, sessions.start_hardening)
    both = [project.submit("intent", text, note_id=note.id) for text in (FIRE, "Ilan knows.")]
    states = []
    for decide in (project.approve, project.undo):
        for proposal in both:
            decide(proposal)
            states.append(project.now(note).state)
    assert states == ["hardened", "hardened", "hardened", "hardening"]


def test_undoing_a_merge_brings_the_others_back_and_keeps_a_later_edit(project):
    kept, other = (
        project.note("She limps."),
        project.note("She has a limp.", state=NoteState.HARDENED),
    )
    proposal = project.submit("merge", "Both.", change=NoteMerge((kept.id, other.id)))
    project.approve(proposal)
    assert (project.now(kept).state, project.now(other).removed) == ("hardened", True)
    project.on(kept, notes.edit, text="Both, and more.")
    project.undo(proposal)
    texts = [note.text for note in project.do(notes.of, project.id)]
    assert texts == ["Both, and more.", "She has a limp."]


def test_a_sorting_goes_where_the_writer_redirects_it(project, store):
    essay = Project(store, "An essay")
    thrown = [project.do(notes.throw, text) for text in ("One.", "Two.", "Three.")]
    one, two, three = (note.id for note in thrown)
    sorting = Sorting({one: project.id, two: project.id, three: None})
    proposal = project.submit("sorting", sorting.summary, change=sorting)
    for wrong in ({"elsewhere": None}, {one: "nowhere"}, {one: None, two: None}):
        with pytest.raises(MentatError):
            project.approve(proposal, destinations=wrong)
    project.approve(proposal, destinations={two: None, three: essay.id})
    assert [project.now(note).project_id for note in thrown] == [project.id, None, essay.id]


def test_a_note_that_changed_is_left_out_of_a_sorting_and_spoils_no_other(project):
    changed, same = (project.do(notes.throw, text) for text in ("One.", "Two."))
    sorting = Sorting({changed.id: project.id, same.id: project.id})
    proposal = project.submit("sorting", sorting.summary, change=sorting)
    project.on(changed, notes.edit, text="One, rethought.")
    assert project.preview(proposal).detail.left_out == [changed.id]
    with pytest.raises(Conflict):
        project.approve(proposal)
    project.approve(proposal, destinations={changed.id: None})
    assert [note.id for note in project.do(notes.of, None)] == [changed.id]


def test_a_sorting_outlasts_one_of_its_projects(project, store):
    essay = Project(store, "An essay")
    one, two = (project.do(notes.throw, text) for text in ("One.", "Two."))
    sorting = Sorting({one.id: project.id, two.id: essay.id})
    proposal = project.submit("sorting", sorting.summary, change=sorting)
    project.do(lambda db: revisions.revise(db, find(db, Row, essay.id), removed=True))
    shown = project.preview(proposal).detail
    assert shown.projects == project.do(projects.every)
    assert [note.id for note in shown.notes[None]] == [two.id]


def test_an_amendment_is_approved_and_undone_around_the_writers_own_edits(project):
    card, proposal = amendment(project, "Never ask about commas.")
    project.on(card, revisions.revise, text=card.text.replace("- Be brief.", "- Be terse."))
    project.approve(proposal)
    project.on(card, revisions.revise, text=project.now(card).text.replace("delve", "dive"))
    project.undo(proposal)
    assert project.now(card).text == card.text.replace("- Be brief.", "- Be terse.").replace(
        "delve", "dive"
    )


def test_an_amendment_that_the_writer_has_made_by_hand_is_stale(project):
    card, proposal = amendment(project, "delve", section="Bans", removes=True)
    project.on(card, revisions.revise, text=card.text.replace("- delve\n", ""))
    with pytest.raises(Conflict, match="has changed"):
        project.approve(proposal)


@pytest.mark.parametrize("line", ["One.\n## Bans", "x" * 200, "A rule.\0"])
def test_an_amendment_cannot_be_edited_into_a_broken_card(project, line):
    card, proposal = amendment(project, "at the end of the day", section="Bans")
    with pytest.raises(Invalid):
        project.approve(proposal, line)
    assert project.now(card).text == card.text


def test_an_adopted_draft_comes_out_again_from_among_later_paragraphs(project):
    scene = project.scene("Ash", "It burned.\n\nShe left.")
    proposal = project.submit("sparring", "The skiff sank.")
    project.on(proposal, lambda db, one: one.sqlmodel_update({"payload": {"prose_id": scene.id}}))
    project.approve(proposal)
    project.on(scene, prose.insert, "She swam.")
    project.undo(proposal)
    assert project.now(scene).text == "It burned.\n\nShe left.\n\nShe swam."


def test_an_intent_whose_scene_is_in_the_trash_can_be_reworded_and_superseded(project):
    scene = project.scene("Ash")
    old = project.intent("Mara cannot swim.", from_id=scene.id)
    project.on(scene, prose.trash)
    project.on(old, intents.edit, text="Mara never swims.", scope=intents.scope_of(old))
    project.approve(project.submit("intent", "Mara swims.", supersedes_id=old.id))
    [new] = project.do(intents.of, project.id)
    assert (new.text, new.from_id) == ("Mara swims.", scene.id)
