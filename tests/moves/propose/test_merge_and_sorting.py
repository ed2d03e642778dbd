"""Merging duplicate notes, and sorting the inbox."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.context.project_state import Entry, ProjectState
from app.core.errors import Invalid
from app.core.watch import Watch
from app.core.words import EntryKind, NoteState
from app.moves.propose import file_note
from app.moves.propose.merge import merge_notes
from app.moves.propose.sorting import MOST_NOTES, sort_inbox
from tests.scripted import SUPPORTS, ScriptedJudge, literal, scripted

LIMP, WAR = "The miller limps.", "The miller limps. It is from the war."


def notes(*texts, **fields):
    return [Entry(str(n), EntryKind.IDEA, text, **fields) for n, text in enumerate(texts)]


class AllNear(ScriptedJudge):
    def nearness(self, texts, others, watch):
        return [[0.7 + near / 4 for near in row] for row in super().nearness(texts, others, watch)]


def merges(entries, judge=None, reply="", **options):
    found = merge_notes(
        entries, scripted(reply, judge=judge or AllNear(literal)), Watch(), **options
    )
    return [(one.change.note_ids, one.text) for one in found]


def test_duplicates_become_one_and_a_note_that_only_looks_alike_stays():
    assert merges(notes(LIMP, "The miller sings.", WAR)) == [(("2", "0"), WAR)]


def test_the_note_that_is_furthest_along_is_the_one_that_stays():
    hardened = Entry("hardened", EntryKind.IDEA, LIMP, NoteState.HARDENED)
    assert merges([*notes(WAR), hardened]) == [
        (("hardened", "0"), f"{LIMP}\n\nIt is from the war.")
    ]


def test_a_decision_is_not_merged_with_an_idea():
    assert merges([*notes(LIMP), Entry("decided", EntryKind.DECISION, LIMP)]) == []


def test_a_merge_that_was_rejected_is_not_proposed_again():
    assert merges(notes(LIMP, WAR), kept_apart=[frozenset("01")]) == []


def test_notes_about_one_thing_are_merged_on_request():
    entries = notes(LIMP, "Mara rows.", "The miller sings.")
    assert merges(entries, request="Join my notes on the miller.", reply="Subject: the miller") == [
        (("0", "2"), f"{LIMP}\n\nThe miller sings.")
    ]
    with pytest.raises(Invalid, match="Only one note"):
        merges(entries, request="Join my notes on Mara.", reply="Subject: Mara")


SENTENCES = ["Mara rows out.", "Mara rows home!", "Mara rows out?", "Does Mara row?", "Mara rows."]


@given(st.lists(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3), max_size=6))
def test_whatever_the_judge_says_a_merge_keeps_every_sentence_and_adds_none(said):
    found = merges(notes(*map(" ".join, said)), AllNear(lambda passage, claim: SUPPORTS))
    merged = [one for ids, _ in found for one in ids]
    assert len(merged) == len(set(merged))
    for ids, text in found:
        theirs = {sentence for one in ids for sentence in said[int(one)]}
        assert {sentence for sentence in SENTENCES if sentence in text} == theirs


def test_the_judges_work_grows_in_step_with_the_notes():
    judge = AllNear()
    merges(notes(*(f"The miller limps in scene {n}." for n in range(100))), judge)
    assert 100 <= len(judge.pairs) <= 400


HOMES = {
    "novel": ProjectState("The Ferry House", tuple(notes("Mara rows the ferry across the river."))),
    "essay": ProjectState("On Sleep", tuple(notes("People used to sleep in two shifts."))),
}


def test_an_inbox_with_no_clear_home_gives_no_proposal_and_an_empty_one_says_so():
    assert sort_inbox(notes("Buy milk."), HOMES, scripted(answers=["No"]), Watch()) == []
    with pytest.raises(Invalid, match="inbox is empty"):
        sort_inbox([], HOMES, scripted(), Watch())


def test_notes_that_fit_no_project_do_not_keep_later_ones_from_being_sorted():
    def pick(prompt, labels):
        return "Yes" if "Mara" in prompt[-1].text and "oar" in prompt[-1].text else "No"

    inbox = notes(*["Buy milk."] * MOST_NOTES, *["Mara loses an oar."] * (MOST_NOTES + 1))
    [sorting] = sort_inbox(inbox, {"novel": HOMES["novel"]}, scripted(pick=pick), Watch())
    filed = [id for id, home in sorting.change.destinations.items() if home]
    assert filed == [note.id for note in inbox[MOST_NOTES:-1]]


@pytest.mark.real
def test_an_inbox_is_sorted_in_one_proposal(recorded):
    thrown = ["Mara should lose an oar.", "Lamps changed how long we sleep.", "Renew the passport."]
    inbox = [Entry(text, EntryKind.IDEA, text) for text in thrown]
    [sorting] = sort_inbox(inbox, HOMES, recorded, Watch())
    assert list(sorting.change.destinations.values()) == ["novel", "essay", None]


@pytest.mark.real
def test_the_judge_tells_a_paraphrase_from_an_opposite(judge):
    entries = notes(
        "The miller has a limp from the war.",
        "Ilan leaves the town at the end.",
        "Give the miller a war wound, he limps.",
        "Ilan stays in the town to the end.",
    )
    assert [set(ids) for ids, _ in merges(entries, judge)] == [{"0", "2"}]


def test_a_project_that_the_request_names_needs_no_model():
    models = scripted()
    [filing] = file_note(*notes(LIMP), HOMES, models, Watch(), request="Put it under on sleep.")
    assert (filing.project_id, models.writer.choices) == ("essay", [])
