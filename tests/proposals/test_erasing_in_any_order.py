"""Whatever was proposed, approved and undone around it, a deletion takes only what it should."""

from collections import Counter

import pytest
from sqlmodel import select

from app.core.words import ProposalKind
from app.moves.propose.outline.steps import Merge
from app.proposals import queue
from app.proposals.preview import preview
from app.store import erasing, notes, prose, revisions
from app.store.tables import Proposal
from tests.proposals.test_any_order import OFTEN, Writing


def delete_something(writing):
    project = writing.project
    if writing.random.random() < 0.5:
        record = project.on(writing.any_prose(), prose.trash)
    else:
        record = project.on(writing.any_note(), revisions.revise, removed=True)
    kept = writing.words()
    project.do(lambda db: erasing.erase(db, erasing.plan(db, erasing.erasable(db, record.id))))
    assert writing.words() == kept
    assert not project.do(revisions.history, record.id)

    writing.reworded.pop(record.id, None)
    left = set(project.do(lambda db: db.exec(select(Proposal.id)).all()))
    writing.proposals = [one for one in writing.proposals if one.id in left]
    project.do(notes.throw, writing.paragraph())
    writing.written = kept + Counter(project.scene("more", writing.paragraph()).text.split())
    writing.the_model_proposes()


@pytest.mark.parametrize("seed", range(4))
def test_what_is_left_can_still_be_shown_approved_and_undone(project, seed):
    writing = Writing(project, seed)
    writing.the_model_proposes()
    for _ in range(8):
        for act in writing.random.choices(list(OFTEN), OFTEN.values(), k=12):
            act(writing)
            assert writing.words() == writing.written, act.__name__
        delete_something(writing)
        with project.store.read() as db:
            assert all(
                preview(db, one)
                for one in (*queue.pending(db), *queue.decided(db, 99, ProposalKind))
            )


@pytest.mark.parametrize("deleted", ["what it was merged into", "a namesake"])
def test_a_scene_that_was_merged_away_goes_only_with_its_words(project, deleted):
    whole = project.scene("Ash", "Mara walked home.")
    merged = project.scene("Salt", "Ilan waited in the harbour office until the ledger had burned.")
    project.approve(project.restructure(Merge((whole.id, merged.id))))
    record = project.scene("Harbour office") if deleted == "a namesake" else whole
    project.on(record, prose.trash)
    project.do(lambda db: erasing.erase(db, erasing.plan(db, erasing.erasable(db, record.id))))
    assert bool(project.do(revisions.history, merged.id)) is (deleted == "a namesake")
