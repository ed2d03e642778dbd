"""In each passage, the sentence between bars is the one that breaks the intent."""

import pytest

from app.moves.check import Chapter
from app.moves.check.form import directives
from tests.moves.check.helpers import objecting_to, reading_for, run

CASES = {
    "The story is told in the past tense.": [
        "Ana shut the gate. |She crosses the yard and knocks.| Nobody came.",
        'Ana shut the gate. "He lives here and he owes me," she said.',
        "Ana shut the gate. It is a small town. *I hate it here.* Nobody came.",
        "|Ana shuts the gate.| She crosses the yard. She knocks twice.",
    ],
    "Never slip into the present tense.": ["Ana shut the gate. |A dog is barking somewhere.|"],
    "Write in present tense.": [
        "Ana shuts the gate. |She walked to the door.| Nobody comes.",
        "Ana shuts the gate. Years ago she painted it. She knows that he left.",
    ],
    "The narration is in the third person.": [
        "Ana shut the gate. |My hands were cold.|",
        "Ana shut the gate. ‘I don’t like it,’ she said. I must go, she thought.",
    ],
    "The book is narrated by Ana in the first person.": [
        "I shut the gate. |Ana crossed the yard.|",
        "I shut the gate. Leo crossed the yard. He wanted his money.",
    ],
    "The memoir is in the first person.": ["|She sat.| " + "She stood up. " * 8],
    "The story is in the second person.": ["You shut the gate. |I cross the yard.|"],
    "The narrator speaks in the first person plural.": ["We shut the gate. |I was cold.|"],
    "Do not use the first person.": ["The data are thin. |We disagree.|"],
    "Never address the reader directly.": [
        "Rents rose. |You may have noticed.|",
        'Rents rose. "You will pay," the agent said.',
    ],
    "Every scene stays in Ana's point of view.": [
        "Ana waited. She wondered why. |Leo remembered his mother and wished he had stayed.|",
        "Ana rubbed her hands. |He hoped that she would go.|",
        "Ana waited. Leo seemed to know the way. The room felt cold. She thought he feared her.",
    ],
    "We never get inside Leo's head.": [
        "Ana wondered why. |Leo knew that it was over.|",
        "Leo shut his book. |He regretted the whole trip.|",
        "Ana wondered what Leo knew.",
    ],
    'Never use the word "very".': ["Every door was shut. |It was VERY late.|"],
    "The word 'love' never appears.": ["She wore gloves. |He loves her.|"],
    'Say "members", never "customers" or "users".': ["Members pay. |Users do not.|"],
    'Avoid the term "synergy"; use "fit" instead.': ["It is a good fit. |We expect synergy.|"],
    'Ana never says "sorry".': ['"Sorry," said Leo.\n\nAna looked up. |"I am sorry too."|'],
    "Ana never uses contractions.": ['"I can\'t," Leo said.\n\n|"I won’t," Ana said.| It wasn\'t.'],
    "No exclamation marks outside dialogue.": ['"Run!" he said. |What a day!|'],
    "No semicolons or em dashes.": ["|It rained; we left.| A well-worn path. |It was — wet.|"],
    "No semicolons; no em dashes.": ["|It rained; we left.| |It was — wet.|"],
    "Semicolons, em dashes, and ellipses are banned.": ["|It rained; we left.| |Well…|"],
    "No semicolons, because they are fussy.": ["|It rained; we left.|"],
    "Use em dashes, never parentheses.": ["It was — wet. |It rained (again).|"],
    "Never use parentheses; use em dashes instead.": ["It was — wet. |It rained (again).|"],
    "No ghosts, and scenes stay under five words.": ["One two three. |Four five.|", "One two."],
    "In every chapter, sentences stay under four words.": ["Go on now. |Go on home now.|"],
    "The essay asks no rhetorical questions.": ['|Who can say?| "Why?" my son asked.'],
    "The narration has no swearing.": ['"Shit," he said. |It was a damned shame.|'],
    "There is no dialogue.": ['She nodded. |"Yes," he said.|'],
    "Sentences stay under five words.": ["One two three four. |One two three four five.|"],
    "No paragraph is longer than two sentences.": ["Go. Stop. |Wait.| Go.\n\nGo. Stop."],
    "Keep each scene to 6 words.": ["One two three.\n\nFour five six. |Seven.| Eight."],
    "Ana's letters are in the present tense.": [
        "# Ana's letter\n\n|The boat came late.| It sank.",
    ],
}


@pytest.mark.parametrize(
    ("intent", "marked"), [(intent, each) for intent, cases in CASES.items() for each in cases]
)
def test_a_rule_points_at_the_sentence_that_breaks_it(intent, marked):
    blind = objecting_to("nothing at all")
    assert run(marked.replace("|", ""), intent, blind) == (marked.split("|")[1::2], [])


@pytest.mark.parametrize(
    "intent",
    [
        "Ana is the first person to cross the ice.",
        "The story is set in the past.",
        "Ana never changes Leo's mind.",
        "Nobody asks questions about the war.",
        'The ship is not called "Hope" until the refit.',
        "Ana never swears an oath to the king.",
        "Ana never has the last word with Leo.",
        "Use em dashes, never commas.",
        "Ana never dashes anyone's hopes.",
    ],
)
def test_an_intent_about_the_story_is_not_taken_for_a_rule(intent):
    assert [each.rules for each in directives(intent)] == [()]


def test_the_judge_reads_whatever_shares_a_sentence_with_a_rule():
    scene = "It rained; we left. Mara swam home."
    found = run(scene, "No semicolons, and Mara cannot swim.", objecting_to("swam"))
    assert found == (["It rained; we left.", "Mara swam home."], [])


@pytest.mark.parametrize(
    "intent",
    [
        "Every chapter opens with an epigraph of at most four words.",
        "Chapter titles are under four words.",
    ],
)
def test_the_length_of_something_in_a_chapter_is_not_put_on_the_chapter(intent):
    quotes, [reason] = run("Ana shut the gate and left.", intent, objecting_to("nothing at all"))
    assert not quotes
    assert "how it is written" in reason


def test_a_scene_that_the_rule_may_not_mean_is_reported_and_not_flagged():
    models = objecting_to("nothing at all")
    scene = "Ana shut the gate. She crossed the yard."
    quotes, [reason] = run(scene, "Flashbacks are in the present tense.", models)
    assert not quotes
    assert "cannot tell" in reason


def test_a_style_that_no_rule_covers_is_never_passed_in_silence():
    models = objecting_to("nothing at all")
    _, [reason] = run("Ana shut the gate.", "The tone stays dry and wry.", models)
    assert "how it is written" in reason


def test_a_model_that_leads_is_spared_exact_rules_and_trusted_with_the_rest():
    models = reading_for("nothing at all")
    assert run("It was very late.", 'Never use "very".', models) == (["It was very late."], [])
    assert not models.writer.choices
    assert run("She crosses the yard.", "The story is told in the past tense.", models) == ([], [])
    assert models.writer.choices


def words(count):
    return f"Ana {'ran ' * (count - 2)}home."


@pytest.mark.parametrize(
    ("intent", "before", "count", "after", "breaks"),
    [
        ("No chapter is longer than 60 words.", [46], 43, [], True),
        ("No chapter is longer than 60 words.", [], 46, [43], True),
        ("No chapter is longer than 90 words.", [46], 43, [], False),
        ("No scene is longer than 60 words.", [46], 43, [], False),
        ("Every scene is at least 100 words.", [46], 99, [], True),
        ("Every scene is at least a hundred words.", [], 100, [], False),
        ("Chapters are longer than 80 words.", [46], 43, [], False),
        ("No chapter is shorter than 100 words.", [46], 43, [], True),
        ("Scenes run from 50 to 70 words.", [], 43, [], True),
        ("Scenes run from 50 to 70 words.", [], 71, [], True),
        ("Scenes are between 50 and 70 words.", [], 60, [], False),
    ],
)
def test_a_length_is_counted_over_what_it_names(intent, before, count, after, breaks):
    chapter = Chapter([*map(words, before)], [*map(words, after)])
    found = run(words(count), intent, objecting_to("nothing at all"), chapter=chapter)
    assert found == ([words(count)] * breaks, [])


CONDITIONAL = 'Avoid "very" unless a child is speaking.'


def test_an_exception_that_no_model_can_tell_is_reported_and_not_flagged():
    quotes, [reason] = run("It was very late.", CONDITIONAL, objecting_to("nothing at all"))
    assert not quotes
    assert "has an exception" in reason


@pytest.mark.real
def test_a_ban_keeps_its_exception(recorded):
    child = "Little Pia, who was five, tugged at his sleeve. “I am very hungry,” she said."
    assert run(child, CONDITIONAL, recorded) == ([], [])
    assert run("The road was very long.", CONDITIONAL, recorded) == (
        ["The road was very long."],
        [],
    )
