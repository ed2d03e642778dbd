"""Proposals, decisions, edits and undo, in a seeded random order. No word is written twice."""

from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

from sqlmodel import select

from app.core.errors import Conflict, Invalid
from app.core.words import ProseKind
from app.moves.changes import Amendment, NoteMerge, Sorting
from app.moves.propose.outline.steps import Merge, Rename, Reverse, Shift, Split, Swap, Where
from app.store import cards, intents, notes, prose, revisions, trash
from app.store.tables import Canon, Revision
from tests.proposals.project import canon, clock


class Writing:
    def __init__(self, project, seed):
        self.project, self.store, self.random = project, project.store, Random(seed)
        self.numbers, self.proposals, self.unapproved, self.undone = count(), [], {}, 0
        part = project.scene("P", kind=ProseKind.PART)
        first = project.scene("A", self.paragraph(), part, ProseKind.CHAPTER)
        for title, holder in zip("abcd", [first, first, project.chapter("B"), None], strict=True):
            project.scene(title, f"{self.paragraph()}\n\n{self.paragraph()}", holder)
        for _ in range(3):
            project.note(self.paragraph())
            project.do(notes.throw, self.paragraph())
        project.intent(self.paragraph(), from_id=first.id, until_id=project.prose()[3].id)
        self.written, self.reworded, self.trashed = self.words(), {}, []

    def paragraph(self):
        return " ".join(f"w{next(self.numbers)}" for _ in range(4))

    def words(self):
        """The writer's own, as they stand in the manuscript."""
        every = (word for one in self.project.prose() for word in one.text.split())
        return Counter(word for word in every if word.startswith("w"))

    def any_prose(self):
        return self.random.choice(self.project.prose())

    def any_note(self):
        homes = (None, self.project.id)
        return self.random.choice([n for home in homes for n in self.project.do(notes.of, home)])

    def recent_proposal(self):
        return self.project.now(self.random.choice(self.proposals[-4:]))

    def any_step(self):
        choice, one, other = self.random.choice, self.any_prose(), self.any_prose()
        starts = [0, *(at + 1 for at, char in enumerate(one.text) if char.isspace())]
        peer = choice([row for row in self.project.prose() if row.kind is one.kind])
        cuts = [Split(whole or one.id, one.id, choice(starts)) for whole in (None, one.parent_id)]
        others = [Swap(one.id, other.id), Reverse(None), Rename(one.id, f"T{next(self.numbers)}")]
        shift = Shift((one.id,), choice(list(Where)), other.id)
        return choice([*cuts, Merge((one.id, peer.id)), shift, choice(others)])

    def attempt(self, decide, proposal, *text):
        """Whether it went through. A refusal leaves everything as it was."""
        at = clock(self.store)
        try:
            decide(proposal, *text)
        except (Conflict, Invalid):
            assert (clock(self.store), self.project.now(proposal).state) == (at, proposal.state)
            return False
        return True

    def the_model_proposes(self):
        project, at = self.project, clock(self.store)
        text, one, other = f"model{next(self.numbers)}.", self.any_note().id, self.any_note().id
        old = self.random.choice([None, *project.do(intents.of, project.id)])
        kinds = {
            "intent": {"supersedes_id": old and old.id, "note_id": one},
            "decision": {},
            "sparring": {},
            "merge": {"change": NoteMerge(tuple(dict.fromkeys((one, other))))},
            "sorting": {"change": Sorting({one: project.id})},
            "amendment": {"change": Amendment(project.do(cards.of, None).id, "Rules", "")},
        }
        kind = self.random.choice(list(kinds))
        self.proposals.append(proposal := project.submit(kind, text, **kinds[kind]))
        self.unapproved[proposal.id] = text
        assert clock(self.store) == at

    def the_model_proposes_an_outline(self):
        at, steps = clock(self.store), [self.any_step() for _ in range(self.random.randint(1, 3))]
        try:
            self.proposals.append(self.project.restructure(*steps))
        except Invalid:
            return
        assert clock(self.store) == at
        if self.random.random() < 0.8:
            self.the_writer_approves(self.proposals[-1])

    def the_writer_approves(self, proposal=None):
        proposal, before = proposal or self.recent_proposal(), canon(self.store)
        edited = [f"mine{next(self.numbers)}."] if self.random.random() < 0.2 else []
        if not self.attempt(self.project.approve, proposal, *edited):
            return
        if not edited:
            self.unapproved.pop(proposal.id, None)
        if proposal.state == "approved":
            assert canon(self.store) == before
        elif self.random.random() < 0.3:
            self.project.undo(proposal)
            assert canon(self.store) == before

    def the_writer_rejects(self):
        at = clock(self.store)
        self.attempt(self.project.reject, self.recent_proposal())
        assert clock(self.store) == at

    def the_writer_undoes(self):
        proposal = self.recent_proposal()
        standing = [
            one
            for one in self.reworded.values()
            if one.clock > max(proposal.applied, default=0) and self.still_says(one)
        ]
        self.undone += self.attempt(self.project.undo, proposal) and proposal.state == "approved"
        assert all(map(self.still_says, standing)), "undo erased later work"

    def still_says(self, reworded):
        now = self.project.now(reworded)
        return reworded.text in now.text and not now.removed

    def the_writer_adds_a_paragraph(self):
        text = self.paragraph()
        self.project.on(self.any_prose(), prose.insert, text, self.random.randrange(5))
        self.written.update(text.split())

    def the_writer_cuts_a_paragraph(self):
        scene = self.any_prose()
        cut, _, rest = scene.text.partition("\n\n")
        self.project.on(scene, prose.edit, text=rest)
        self.written -= Counter(cut.split())

    def the_writer_adds_a_scene(self):
        with suppress(Invalid):
            scene = self.project.scene("new", self.paragraph(), self.any_prose())
            self.written.update(scene.text.split())

    def the_writer_moves_something(self):
        with suppress(Invalid):
            self.project.on(self.any_prose(), prose.move, self.any_prose().parent_id)

    def the_writer_rewords_a_note(self):
        note = self.project.on(self.any_note(), notes.edit, text=self.paragraph())
        self.reworded[note.id] = note

    def the_writer_rewords_an_intent(self):
        if in_force := self.project.do(intents.of, self.project.id):
            intent = self.project.on(
                self.random.choice(in_force), intents.edit, text=self.paragraph()
            )
            self.reworded[intent.id] = intent

    def the_writer_trashes_something(self):
        if len(self.project.prose()) > 6:
            before = self.words()
            self.trashed.append(self.project.on(self.any_prose(), prose.trash).id)
            self.written -= before - self.words()
        if not self.project.prose():
            self.the_writer_restores_something()

    def the_writer_restores_something(self):
        if self.trashed:
            before = self.words()
            self.project.do(trash.restore, self.trashed.pop())
            assert before <= self.words()
            self.written += self.words() - before

    def check_the_log(self):
        """Each record is as its last revision left it: nothing changed canon by another road."""
        with self.store.read() as db:
            for record in (
                one for table in Canon.__subclasses__() for one in db.exec(select(table))
            ):
                last = revisions.numbered(db, record.id, record.revision)
                assert (last.state, last.clock) == (revisions.state_of(record), record.clock)


OFTEN = {
    Writing.the_model_proposes: 3,
    Writing.the_model_proposes_an_outline: 4,
    Writing.the_writer_approves: 4,
    Writing.the_writer_rejects: 1,
    Writing.the_writer_undoes: 5,
    Writing.the_writer_adds_a_paragraph: 3,
    Writing.the_writer_cuts_a_paragraph: 1,
    Writing.the_writer_adds_a_scene: 1,
    Writing.the_writer_moves_something: 1,
    Writing.the_writer_rewords_a_note: 2,
    Writing.the_writer_rewords_an_intent: 1,
    Writing.the_writer_trashes_something: 1,
    Writing.the_writer_restores_something: 1,
}


def pytest_generate_tests(metafunc):
    """Seed 35 undoes a merge of scenes from different chapters."""
    is_full = metafunc.config.getoption("full")
    metafunc.parametrize("seed", range(100) if is_full else [*range(4), 35])


def test_canon_changes_only_by_the_writers_act_and_no_word_is_lost(project, seed):
    writing = Writing(project, seed)
    writing.the_model_proposes()
    while writing.undone < 10:
        [act] = writing.random.choices(list(OFTEN), OFTEN.values())
        act(writing)
        assert writing.words() == writing.written, act.__name__
    writing.check_the_log()
    history = str(project.do(lambda db: db.exec(select(Revision.state)).all()))
    assert not [text for text in writing.unapproved.values() if text in history]
