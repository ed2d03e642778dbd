"""The moves that read a manuscript, on the starter's recorded replies and the real judge."""

from datetime import date

import pytest

from app.context.project_state import Entry, Known, ProjectState, SessionTurn
from app.core.watch import Watch
from app.core.words import BibleKind, EntryKind, ProposalKind, Role
from app.exam import overruled
from app.moves.check import Continuity, Premise, broken_by_an_intent, broken_by_an_order, keeping
from app.moves.distill import FactFinder, cast, distill
from app.moves.interrogate import from_the_book, weakest_steps
from app.moves.interrogate.from_the_book import NOT_SAID
from app.moves.propose.sections import outline_from_notes, scene_for_note
from app.voice_card.card import Card
from tests.books import FERRY, book_of, spaced
from tests.scripted import ScriptedJudge, objecting_to, scripted

pytestmark = pytest.mark.real

BOOK = book_of(*FERRY)
EVERY = {"1", "2", "3"}


def ask(models, question, book=BOOK, **state):
    turns = [SessionTurn(Role.WRITER, question)]
    return from_the_book(ProjectState(**state), turns, book, models, Watch(), lambda piece: None)


def test_a_question_is_answered_with_its_sentence(recorded):
    reply = ask(recorded, "Why does Mara burn the letters?")
    assert "lover" in reply.text
    assert spaced(reply.quotes[0].text).startswith("She burned the letters on the beach")


def test_an_answer_stands_where_the_passage_only_says_she(recorded):
    book = book_of("When the carters had left, she went down to the cellar to count the casks.")
    reply = ask(recorded, "What did the innkeeper's widow do after the carters left?", book)
    assert "cellar" in reply.text


@pytest.mark.parametrize(
    ("question", "chapters"),
    [
        ("Where did I first mention the key?", ["1"]),
        ("Where is the key last mentioned?", ["3"]),
        ("List every mention of the key.", ["1", "2", "3"]),
        ("By chapter 2, where is the key last mentioned?", ["2"]),
    ],
)
def test_places_follow_reading_order(recorded, question, chapters):
    reply = ask(recorded, question)
    assert [quote.prose_id for quote in reply.quotes] == chapters
    assert f"“Chapter {chapters[0]}”" in reply.text


def test_someone_in_the_story_bible_is_found_by_any_name(recorded):
    bible = (Known(("the postman", "Tom"), BibleKind.PERSON),)
    [quote] = ask(recorded, "Where did I first mention the postman?", bible=bible).quotes
    assert quote.text.startswith("Tom Reed brought the post")


@pytest.mark.parametrize(
    "question", ["How old is Tom Reed?", "By chapter 1, why does Mara burn the letters?"]
)
def test_what_the_book_does_not_say_is_declined(recorded, question):
    reply = ask(recorded, question)
    assert (reply.text, reply.quotes) == (NOT_SAID, ())


def test_advice_and_what_only_a_note_knows_are_left_to_the_usual_answer(recorded):
    assert ask(recorded, "Should a novel open with the weather?") is None
    note = Entry("n", EntryKind.IDEA, "Tom Reed is thirty-one years old.")
    assert ask(recorded, "How old is Tom Reed?", entries=(note,), matching=("n",)) is None


def test_the_cast_comes_with_aliases_and_then_with_cited_facts(recorded):
    drafts = cast(BOOK, [], recorded, Watch())
    kinds = {one.name: (one.kind, *one.aliases) for one in drafts}
    assert kinds["Mara"] == ("person", "Mara Quill")
    assert kinds["Tom"] == ("person", "Tom Reed")
    assert kinds["Saltby"] == ("place",)
    finder = FactFinder(BOOK, drafts, Card(), recorded, Watch())
    list(finder.read_each(BOOK.passages))
    assert ("Tom is Mara's cousin.", "Tom was Mara's cousin.") in {
        (fact.text, fact.quote) for fact in finder.found["Tom"]
    }
    assert any("green eyes" in fact.text for fact in finder.found["Mara"])


def contradictions(models, book, *premises):
    continuity = Continuity(book, premises, models, Watch())
    found = (one for scene in book.scenes for one in continuity.of(scene, Watch()))
    return {spaced(one.quote.text): spaced(one.against.text) for one in found}


def test_slips_are_found_and_another_coat_or_another_mans_eyes_are_none(recorded):
    drowning = "Old Tobias drowned that same night."
    assert contradictions(recorded, BOOK) == {
        "At the quay Tobias mended his nets and nodded to her.": drowning,
        "Tears stood in Mara's blue eyes.": "She had green eyes and her father's long stride.",
        "Smoke rose from the five chimneys of the mill.": "The mill had three chimneys.",
    }


@pytest.mark.parametrize("is_right", [True, False])
def test_a_model_that_leads_outvotes_the_judge_on_a_slip(is_right):
    def pick(prompt, labels):
        asked = prompt[-3].text
        return "false" if is_right and "three chimneys" in asked and "five" in asked else "unknown"

    judge = ScriptedJudge() if is_right else ScriptedJudge(objecting_to("chimneys"))
    models = scripted("They differ.", judge=judge, pick=pick, trust=overruled(for_the_model=True))
    book = book_of(FERRY[0], "The mill had five chimneys.")
    slip = {"The mill had five chimneys.": "The mill had three chimneys."}
    assert contradictions(models, book) == (slip if is_right else {})


def test_a_dream_is_no_slip(recorded):
    dream = "That night Mara dreamed. In the dream her eyes were black. She woke at dawn."
    assert contradictions(recorded, book_of(FERRY[0], dream)) == {}


def test_a_note_or_a_fact_is_held_against_the_scenes_in_which_it_holds(recorded):
    book, text = book_of("Mara's dog was called Biscuit."), "Mara's dog is called Juno."
    assert contradictions(recorded, book, Premise("n", text)) == {book.texts[0]: text}
    assert contradictions(recorded, book, Premise("f", text, scenes={"2"})) == {}


def test_a_name_that_is_misspelt_once_is_found(recorded):
    book = book_of("So Ingleby came. She saw Ingleby. Then Ingleby left.", "She wrote to Ingelby.")
    assert contradictions(recorded, book) == {"She wrote to Ingelby.": "So Ingleby came."}


@pytest.mark.parametrize(
    "texts",
    [
        ("It was the Country. So the Country slept. Then the Country woke.", "He was County born."),
        ("So Mr. Craddock came.", "She met Mr. Crane, and then Mrs. Crane."),
    ],
)
def test_an_ordinary_word_or_another_family_is_no_misspelt_name(recorded, texts):
    assert contradictions(recorded, book_of(*texts)) == {}


@pytest.mark.parametrize(
    ("intent", "is_promise", "chapter"),
    [
        ("Mara destroys the letters.", True, "2"),
        ("Mara destroys the letters in chapter 1.", True, None),
        ("Tom asks Mara to marry him.", True, None),
        ("Mara never learns to drive.", False, None),
    ],
)
def test_only_a_sentence_that_confirms_it_keeps_a_promise(recorded, intent, is_promise, chapter):
    found = keeping(intent, EVERY, BOOK, recorded, Watch())
    assert (found.is_promise, found.quote and found.quote.prose_id) == (is_promise, chapter)


def test_a_new_intent_breaks_what_states_or_assumes_the_old_story(recorded):
    found = broken_by_an_intent("Mara never burns the letters.", "", EVERY, BOOK, recorded, Watch())
    assert {spaced(one.quote.text)[:22] for one in found} == {
        "She burned the letters",
        "She could still smell ",
    }


def test_a_scene_that_is_moved_ahead_of_what_it_remembers_is_broken(recorded):
    found = list(broken_by_an_order("123", "132", BOOK, recorded, Watch()))
    [smell] = (one for one in found if "burnt letters" in one.quote.text)
    assert "burned the letters" in smell.because_of.text
    assert list(broken_by_an_order("123", "123", BOOK, recorded, Watch())) == []


def test_the_weakest_steps_of_an_argument_are_each_questioned(recorded):
    leaps = (
        "Everyone knows that commuters hate trams.",
        "So no city anywhere should ever build one.",
        "Buses will therefore solve all our problems.",
    )
    facts = (
        "The council counted 4,100 riders a day in March.",
        "The line opened in 2019 and has eleven stops.",
        "A ticket costs two euros at the machine.",
    )
    draft = book_of(" ".join(text for pair in zip(facts, leaps, strict=True) for text in pair))
    steps = list(weakest_steps(ProjectState(), draft, recorded, Watch()))
    assert {step.quote.text for step in steps} == set(leaps)
    assert len({step.question for step in steps if step.question.endswith("?")}) == 3


def test_a_task_has_the_day_and_the_chapter_that_the_writer_gave(recorded):
    said = "The ending is flat. I need to rewrite chapter 3 by Friday."
    turns = [SessionTurn(Role.WRITER, said, day=date(2030, 1, 1))]
    [task] = distill(ProjectState(outline=tuple(BOOK.outline)), turns, recorded, Watch())
    assert (task.kind, task.text) == (ProposalKind.TASK, "Rewrite chapter 3.")
    assert (task.change.due, task.change.prose_id) == (date(2030, 1, 4), "3")


def test_an_outline_puts_each_note_in_one_place_and_writes_no_prose(recorded):
    texts = [
        "Open with the night the last tram ran in Leeds.",
        "Trams carry three times as many people as buses.",
        "A tram line costs thirty million a mile.",
        "Moving the pipes under the street is most of the cost.",
        "End by asking for one line, built cheaply.",
    ]
    notes = tuple(Entry(text, EntryKind.IDEA, text) for text in texts)
    change = outline_from_notes(ProjectState(entries=notes), recorded, Watch()).change
    assert len(change.sections) >= 3
    assert sorted([*change.touched, *change.left_over]) == sorted(texts)
    assert all(one.synopsis == "\n".join(one.note_ids) for one in change.sections)


def test_a_scene_for_a_note_goes_beside_the_one_that_it_follows_from(recorded):
    note = Entry("n", EntryKind.IDEA, "Tom finds the ashes of the letters on the beach.")
    change = scene_for_note(ProjectState(), note, BOOK, recorded, Watch()).change
    assert (change.after_id, change.sections[0].synopsis) == ("2", note.text)
