"""Distill, whatever the model says."""

import pytest

from app.context.project_state import Entry, ProjectState
from app.core.errors import ModelError
from app.core.watch import Watch
from app.core.words import EntryKind, NoteState, ProposalKind
from app.engine.abilities import Trust
from app.moves.distill import distill
from tests.moves.distill.sessions import distilled, texts, turns
from tests.scripted import ScriptedJudge, literal, scripted

LINE = "Okay, the organist steals the silver, that's decided."
WORDING = "The organist steals the silver."
MUSING = "Maybe it rains, I don't know."
FRENCH = "Bon, c'est décidé : l'organiste vole l'argenterie."
LEADS = {"settled": Trust(judge=0, model=1, leads=True)}


def saying(*replies, **options):
    return scripted(*replies, judge=ScriptedJudge(literal), **options)


def settling(*sentences):
    def pick(prompt, labels):
        return "settled" if prompt[-1].text.endswith(sentences) else "background"

    return pick


def test_the_model_words_a_line_and_the_harness_supplies_its_evidence():
    [made] = distilled(saying(WORDING), f"{LINE} {MUSING}")
    assert (made.kind, made.text, made.evidence) == (ProposalKind.INTENT, WORDING, (LINE,))


@pytest.mark.parametrize("reply", ["", "The vicar drowns.", "Who steals the silver?"])
def test_a_model_that_cannot_word_it_leaves_the_writers_own_sentence(reply):
    assert texts(distilled(saying(reply), LINE)) == [LINE]


def test_a_model_that_leads_reads_every_line_and_outvotes_the_spotter():
    models = saying("It rains.", pick=settling(MUSING), trust=LEADS)
    assert texts(distilled(models, f"{LINE} {MUSING}")) == ["It rains."]


def test_a_long_session_is_read_in_parts():
    chat = ["I was only wondering.", "What about?"] * 300
    models = saying(WORDING, pick=settling(LINE), trust=LEADS)
    assert texts(distilled(models, *chat, LINE)) == [WORDING]
    assert max(len(asked[-1].text) for asked in models.writer.choices) < 2000


def test_a_line_that_a_proposal_has_dealt_with_is_left_alone():
    assert distill(ProjectState(), turns(LINE), saying(WORDING), Watch(), cited=[LINE]) == []


def test_the_same_words_said_again_later_are_not_taken_as_dealt_with():
    talk, models = turns(LINE, "And the next book?", LINE), saying(WORDING)
    assert texts(distill(ProjectState(), talk, models, Watch(), cited=[LINE])) == [WORDING]


def test_an_intent_that_a_loose_note_words_hardens_that_note():
    note = Entry("note", EntryKind.IDEA, WORDING, NoteState.RAW)
    assert [one.note_id for one in distilled(saying(WORDING), LINE, entries=(note,))] == ["note"]


def test_another_language_takes_a_model_with_a_say_and_is_never_passed_in_silence():
    with pytest.raises(ModelError, match="This session is in French"):
        distilled(saying(), FRENCH)
    wording = "L'organiste vole l'argenterie."
    models = saying(wording, answers=["settled"], trust={"settled": Trust(model=0.3)})
    assert texts(distilled(models, FRENCH)) == [wording]
