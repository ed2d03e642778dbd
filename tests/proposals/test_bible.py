import pytest
from sqlmodel import select

from app.core.errors import Conflict
from app.core.words import BibleKind
from app.moves.changes import BibleDraft, CitedFact
from app.moves.propose.outline.steps import Merge
from app.proposals import bible as offers
from app.proposals import queue
from app.store import bible, erasing, facts, prose, search, trash
from app.store.database import add
from app.store.tables import Job, Revision

TALL = "Barrymore was a tall man with a square black beard."
CANDLE = "At two in the morning Barrymore held a candle to the western window."
WIFE = "The butler had married Eliza Selden twenty years before."


class Book:
    """Two scenes, and a job that reads them."""

    def __init__(self, project):
        self.project = project
        self.hall = project.scene("The hall", f"{TALL} {WIFE}")
        self.night = project.scene("The night", f"The clock struck. {CANDLE}")
        self.tall = CitedFact("He is tall.", self.hall.id, TALL)
        self.wife = CitedFact("He is married to Eliza.", self.hall.id, WIFE)
        self.candle = CitedFact("He signals at night.", self.night.id, CANDLE)

    def offer(self, *found, name="Barrymore", aliases=()):
        def offer(db):
            job = add(db, Job(kind="bible", project_id=self.project.id))
            return offers.offer(db, job, BibleDraft(name, BibleKind.PERSON, aliases, found))

        return self.project.do(offer)

    def bible(self):
        every = self.project.do(facts.by_entry, self.project.id)
        return {entry.text: [one.fact.text for one in own] for entry, own in every}

    def entry(self, name="Barrymore"):
        return next(one for one in self.project.do(bible.of, self.project.id) if one.name == name)

    def waiting(self):
        pending = self.project.do(queue.pending)
        return [(one.text, [fact["text"] for fact in one.payload["facts"]]) for one in pending]

    def erase(self, record):
        self.project.do(
            lambda db: erasing.erase(db, erasing.plan(db, erasing.erasable(db, record.id)))
        )


@pytest.fixture
def book(project):
    return Book(project)


def test_a_waiting_proposal_grows_in_place_and_is_nothing_until_approved(book, project):
    first = book.offer()
    assert first.evidence == [TALL]
    second = book.offer(book.candle, book.tall, aliases=("the butler",))
    assert (second.id, second.evidence, book.bible()) == (first.id, [TALL, CANDLE], {})
    project.approve(second)
    assert book.bible() == {"Barrymore, the butler": ["He is tall.", "He signals at night."]}


def test_a_later_pass_that_starts_with_no_facts_takes_none_away(book):
    book.offer(book.tall)
    book.offer()
    assert book.waiting() == [("Barrymore", ["He is tall."])]


def test_a_fact_whose_sentence_is_not_in_the_manuscript_is_never_offered(book):
    book.offer(CitedFact("He is short.", book.hall.id, "Barrymore was short."), book.tall)
    assert book.waiting() == [("Barrymore", ["He is tall."])]


def test_only_what_is_new_is_offered_for_an_approved_entry(book, project):
    project.approve(book.offer(book.tall))
    assert book.offer(book.tall) is None
    assert book.offer(CitedFact("He is a tall man.", book.hall.id, TALL)) is None
    beard = CitedFact("He has a beard.", book.hall.id, TALL)
    addition = book.offer(book.tall, beard, aliases=("John",))
    assert book.waiting() == [("Barrymore", ["He has a beard."])]
    project.approve(addition)
    assert book.bible() == {"Barrymore, John": ["He is tall.", "He has a beard."]}


def test_an_entry_is_known_again_after_a_rename_and_a_merge(book, project):
    project.approve(book.offer(book.tall), "John Barrymore")
    assert book.bible() == {"John Barrymore, Barrymore": ["He is tall."]}
    project.on(book.entry("John Barrymore"), bible.edit, name="John", aliases=[])
    butler = project.do(bible.start, project.id, "The butler")
    project.on(book.entry("John"), lambda db, one: bible.merge(db, one, db.merge(butler)))
    project.approve(book.offer(book.tall, book.wife, name="John Barrymore"))
    assert list(book.bible().values()) == [["He is tall.", "He is married to Eliza."]]


def test_two_people_who_share_an_alias_stay_two(book, project):
    project.approve(book.offer(name="John Barrymore", aliases=("Barrymore",)))
    project.approve(book.offer(name="Eliza Barrymore", aliases=("Barrymore",)))
    assert len(book.bible()) == 2


def test_what_was_rejected_is_not_offered_again(book, project):
    project.reject(book.offer(name="Heaven"))
    assert book.offer(book.tall, name="Heaven") is None
    project.approve(book.offer())
    project.reject(book.offer(book.tall))
    book.offer(book.tall, book.wife)
    assert book.waiting() == [("Barrymore", ["He is married to Eliza."])]


def test_rejecting_a_duplicate_does_not_silence_the_entry_that_has_its_name(book, project):
    book.offer(name="John Barrymore")
    project.reject(book.offer(name="Barrymore"))
    book.offer(book.tall, name="John Barrymore", aliases=("Barrymore",))
    assert book.waiting() == [("John Barrymore", ["He is tall."])]


def test_a_citation_opens_after_its_scene_is_merged_away(book, project):
    project.approve(book.offer(book.candle))
    project.approve(project.restructure(Merge((book.hall.id, book.night.id))))
    [placed] = project.on(book.entry(), facts.of)
    assert (placed.citation.scene.id, placed.citation.fate) == (book.hall.id, "unchanged")
    assert project.now(book.hall).text.startswith(CANDLE, placed.citation.start)


def test_what_was_unticked_or_removed_is_not_offered_again(book, project):
    ticks = offers.Ticks(left_out=[offers.mark(book.wife.text), offers.mark("Sir")])
    project.approve(book.offer(book.tall, book.wife, aliases=("Sir",)), ticks=ticks)
    assert book.bible() == {"Barrymore": ["He is tall."]}
    project.on(project.on(book.entry(), facts.of)[0].fact, facts.trash)
    assert book.offer(book.tall, book.wife, aliases=("Sir",)) is None
    project.on(book.entry(), bible.trash)
    assert book.offer(book.candle) is None


def test_what_came_after_the_page_was_drawn_waits_for_its_own_approval(book, project):
    book.offer(book.tall)
    grown = book.offer(book.tall, book.candle)
    project.approve(grown, ticks=offers.Ticks(shown=[offers.mark(book.tall.text)]))
    assert book.bible() == {"Barrymore": ["He is tall."]}
    assert book.waiting() == [("Barrymore", ["He signals at night."])]


def test_undo_takes_an_entry_back_and_it_can_be_approved_again(book, project):
    proposal = project.approve(book.offer(book.tall))
    project.undo(proposal)
    assert (book.bible(), project.do(trash.contents)) == ({}, [])
    assert book.offer(book.tall, book.wife).id == proposal.id
    project.approve(proposal)
    assert book.bible() == {"Barrymore": ["He is tall.", "He is married to Eliza."]}


def test_undo_never_takes_a_fact_that_was_added_since(book, project):
    proposal = project.approve(book.offer(book.tall))
    project.on(book.entry(), facts.state, "He hates the moor.")
    with pytest.raises(Conflict, match="worked on that entry"):
        project.undo(proposal)
    assert book.bible() == {"Barrymore": ["He hates the moor.", "He is tall."]}


def test_an_addition_to_an_entry_in_the_trash_cannot_be_approved(book, project):
    project.approve(book.offer())
    addition = book.offer(book.tall)
    project.on(book.entry(), bible.trash)
    with pytest.raises(Conflict, match="in the trash"):
        project.approve(addition)


def test_deleting_a_scene_for_good_takes_every_quote_of_it(book, project):
    approved = project.approve(book.offer(book.tall))
    book.offer(book.tall, book.wife, book.candle)
    book.erase(project.on(book.hall, prose.trash))
    assert book.waiting() == [("Barrymore", ["He signals at night."])]
    [placed] = project.on(book.entry(), facts.of)
    assert (placed.citation.fate, placed.citation.scene.title) == ("gone", "The night")
    with project.store.read() as db:
        stored = str([db.exec(select(table)).all() for table in (Revision, type(approved))])
    assert "square black beard" not in stored
    assert "Eliza" not in stored
    project.undo(approved)
    assert book.bible() == {}


def test_deleting_an_entry_for_good_takes_its_facts_and_proposals(book, project):
    project.approve(book.offer(book.tall))
    book.offer(book.tall, book.wife)
    book.erase(project.on(book.entry(), bible.trash))
    assert (book.waiting(), project.do(trash.contents)) == ([], [])
    assert [hit.kind for hit in project.do(search.find, "tall")] == ["prose"]


def test_deleting_a_scene_for_good_takes_the_facts_of_an_undone_approval(book, project):
    project.undo(project.approve(book.offer(book.wife, book.candle)))
    book.erase(project.on(book.hall, prose.trash))
    with project.store.read() as db:
        assert "Eliza" not in str(db.exec(select(Revision)).all())
    assert book.waiting() == [("Barrymore", ["He signals at night."])]


def test_a_fact_of_a_last_scene_that_is_deleted_does_not_hold_from_the_start(book, project):
    project.scene("The morning", "The sun rose.")
    project.approve(book.offer(book.candle))
    project.on(book.night, prose.move, None)
    book.erase(project.on(book.night, prose.trash))
    [placed] = project.on(book.entry(), facts.of)
    assert placed.citation.scene.title == "The morning"
