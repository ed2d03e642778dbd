"""Merging duplicate notes, and sorting the inbox."""

import pytest
from app.moves.tidy import merge_notes, sort_inbox
from hypothesis import given
from hypothesis import strategies as st

from app.context.snapshot import Entry, Snapshot
from app.core.errors import Invalid
from app.core.watch import Watch
from app.core.words import EntryKind, NoteState
from tests.moves.distill.talk import literal
from tests.scripted import SUPPORTS, ScriptedJudge, scripted

LIMP, WAR = "The miller limps.", "The miller limps. It is from the war."


def notes(*texts, **fields):
    return [Entry(str(n), EntryKind.IDEA, text, **fields) for n, text in enumerate(texts)]


def merges(entries, judge=None, **options):
    found = merge_notes(entries, judge or ScriptedJudge(literal), Watch(), **options)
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
    assert merges(entries, about="the miller") == [(("0", "2"), f"{LIMP}\n\nThe miller sings.")]
    with pytest.raises(Invalid, match="Only one note"):
        merges(entries, about="Mara")


SENTENCES = ["Mara rows out.", "Mara rows home!", "Mara rows out?", "Does Mara row?", "Mara rows."]


@given(st.lists(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3), max_size=6))
def test_whatever_the_judge_says_a_merge_keeps_every_sentence_and_adds_none(said):
    found = merges(notes(*map(" ".join, said)), ScriptedJudge(lambda passage, claim: SUPPORTS))
    merged = [one for ids, _ in found for one in ids]
    assert len(merged) == len(set(merged))
    for ids, text in found:
        theirs = {sentence for one in ids for sentence in said[int(one)]}
        assert {sentence for sentence in SENTENCES if sentence in text} == theirs


def test_the_judges_work_grows_in_step_with_the_notes():
    judge = ScriptedJudge()
    merges(notes(*(f"The miller limps in scene {n}." for n in range(100))), judge)
    assert 100 <= len(judge.pairs) <= 400


HOMES = {
    "novel": Snapshot("The Ferry House", tuple(notes("Mara rows the ferry across the river."))),
    "essay": Snapshot("On Sleep", tuple(notes("People used to sleep in two shifts."))),
}


def test_an_inbox_with_no_clear_home_gives_no_proposal_and_an_empty_one_says_so():
    assert sort_inbox(notes("Buy milk."), HOMES, scripted(composes=False), Watch()) == []
    with pytest.raises(Invalid, match="inbox is empty"):
        sort_inbox([], HOMES, scripted(), Watch())


@pytest.mark.real
def test_the_starter_set_sorts_an_inbox_in_one_proposal(starter):
    thrown = ["Mara should lose an oar.", "Lamps changed how long we sleep.", "Renew the passport."]
    inbox = [Entry(text, EntryKind.IDEA, text) for text in thrown]
    [sorting] = sort_inbox(inbox, HOMES, starter, Watch())
    assert list(sorting.change.destinations.values()) == ["novel", "essay", None]


@pytest.mark.real
def test_the_starter_set_tells_a_paraphrase_from_an_opposite(starter):
    entries = notes(
        "The miller has a limp from the war.",
        "Ilan leaves the town at the end.",
        "Give the miller a war wound, he limps.",
        "Ilan stays in the town to the end.",
    )
    assert [set(ids) for ids, _ in merges(entries, starter.judge)] == [{"0", "2"}]


def test_notes_that_only_have_a_subject_in_common_are_not_put_to_the_entailment_model():
    judge = ScriptedJudge(literal)
    judge.reads_passages = False
    judge.nearness = lambda texts, others, watch: [[0.65] * len(others) for _ in texts]
    found = merges(notes(LIMP, WAR, "Flour dust hangs over the wheel."), judge)
    assert [ids for ids, _ in found] == [("1", "0")]
    assert {text for pair in judge.pairs for text in pair} == {LIMP, WAR}
