"""Findings as the passes store them, and as they follow their sentences."""

import pytest

from app.core.anchor import Anchor
from app.core.text import digest
from app.core.words import BookPass
from app.moves.propose.outline.steps import Split
from app.store import coverage, findings, prose
from app.store.database import add
from app.store.findings import Against
from app.store.outline import Outline
from app.store.tables import AgainstKind, Finding, Job, Prose
from tests.proposals.project import Project

GREY, GREEN = "Mara had grey eyes.", "Her green eyes narrowed at the ferry."


class Passes:
    """Stores what a job would."""

    def __init__(self, book):
        self.book, self.store = book, book.store

    def job(self, kind=BookPass.CONTINUITY, subject_id=None):
        with self.store.write() as db:
            job = Job(kind=kind, project_id=self.book.id, subject_id=subject_id, state="done")
            return add(db, job)

    def find(self, job, scene, quote, against=None, **more):
        with self.store.write() as db:
            findings.add(db, job, scene and Anchor(scene.id, quote), against, **more)

    def read(self, job, scene, unchecked=""):
        with self.store.write() as db:
            text = db.get(Prose, scene.id).text
            findings.mark_read(db, job, scene.id, digest(text), unchecked)

    def finish(self, job):
        with self.store.write() as db:
            return findings.finish(db, job)

    def listed(self, kind=BookPass.CONTINUITY, subject_id=None):
        with self.store.read() as db:
            return findings.of(db, Outline.of(db, self.book.id), self.book.id, kind, subject_id)

    def settle(self, finding):
        with self.store.write() as db:
            db.get(Finding, finding.id).settled = True

    def rewrite(self, scene, text):
        with self.store.write() as db:
            prose.edit(db, db.get(Prose, scene.id), text=text)


def sentence_of(scene, quote):
    return Against(scene.id, AgainstKind.PROSE, quote)


@pytest.fixture
def book(store):
    return Project(store)


@pytest.fixture
def passes(book):
    return Passes(book)


@pytest.fixture
def scenes(book, passes):
    first, second = book.scene("Ash", GREY), book.scene("Ford", f"Rain fell.\n\n{GREEN}")
    job = passes.job()
    passes.find(job, second, GREEN, sentence_of(first, GREY))
    for scene in (second, first):
        passes.read(job, scene)
    return first, second


def test_the_result_has_the_surest_first_and_says_what_was_not_read(book, passes):
    first, second = book.scene("Ash", GREY), book.scene("Ford", f"Rain fell. {GREEN}")
    third, job = book.scene("Mill", "Il pleut."), passes.job()
    for quote, odds in (("Rain fell.", 1), (GREEN, 3), (GREEN, 3)):
        passes.find(job, second, quote, sentence_of(first, GREY), odds=odds)
    passes.read(job, third, "It is not in English.")
    passes.read(job, second)
    result = passes.finish(job)
    assert [one["quote"] for one in result["findings"]] == [GREEN, "Rain fell."]
    assert result["findings"][0]["against"] == {"id": first.id, "kind": "prose", "quote": GREY}
    assert result["unchecked"] == [
        {"prose_id": first.id, "reason": coverage.UNREAD},
        {"prose_id": third.id, "reason": "It is not in English."},
    ]


def test_a_new_pass_replaces_findings_only_where_it_has_read(passes, scenes):
    first, second = scenes
    job = passes.job()
    passes.read(job, first)
    passes.read(job, second, "The judge failed.")
    assert len(passes.listed()) == 1
    passes.read(job, second)
    assert passes.listed() == []


def test_deliberate_lasts_across_passes_even_one_that_misses_it(passes, scenes):
    first, second = scenes
    passes.settle(*passes.listed())
    passes.read(passes.job(), second)
    passes.find(job := passes.job(), second, GREEN, sentence_of(first, GREY))
    assert passes.finish(job)["findings"] == []
    assert [one.settled for one in passes.listed()] == [True]


def test_both_sentences_follow_edits_and_a_split(book, passes, scenes):
    first, second = scenes
    passes.rewrite(first, f"Dawn came. {GREY}")
    book.approve(book.restructure(Split(second.id, second.id, second.text.index(GREEN))))
    [found] = passes.listed()
    assert (found.prose_id, found.start) == (book.prose()[2].id, 0)
    assert found.against_start == len("Dawn came. ")


def test_a_finding_goes_with_either_sentence_and_returns_when_it_is_pasted(book, passes, scenes):
    first, second = scenes
    passes.rewrite(second, "Rain fell.")
    assert passes.listed() == []
    passes.rewrite(first, f"{GREY} {GREEN}")
    assert [one.prose_id for one in passes.listed()] == [first.id]
    passes.rewrite(first, f"Mara had green eyes. {GREEN}")
    assert passes.listed() == []


def test_an_edit_leaves_a_scene_unread(book, passes, scenes):
    passes.rewrite(scenes[0], "Dawn came.")
    with book.store.read() as db:
        gaps = coverage.gaps(db, book.id, Outline.of(db, book.id).nodes)
    assert [(gap.node.id, gap.reason) for gap in gaps] == [(scenes[0].id, coverage.CHANGED)]


def test_ticks_last_across_passes_and_a_rewritten_passage_stays_to_be_ticked(book, passes, scenes):
    (first, second), kind = scenes, BookPass.CONSEQUENCES
    intent, other = book.intent("Mara is blind."), book.intent("Mara sees the fire.")
    job = passes.job(kind, intent.id)
    passes.find(job, first, GREY, odds=2)
    passes.find(job, second, GREEN, odds=1)
    passes.find(job, None, "", Against(other.id, AgainstKind.INTENT, other.text))
    assert [one["text"] for one in passes.finish(job)["intents"]] == [other.text]
    passes.rewrite(second, "Rain fell.")
    ticked, rewritten, _ = passes.listed(kind, intent.id)
    assert rewritten.start is None
    passes.settle(ticked)

    passes.find(job := passes.job(kind, intent.id), first, GREY, sentence_of(second, "Rain fell."))
    passes.finish(job)
    assert [(one.quote, one.settled) for one in passes.listed(kind, intent.id)] == [(GREY, True)]
