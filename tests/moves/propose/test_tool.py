from dataclasses import replace

import pytest

from app.context.snapshot import Turn
from app.core.errors import Invalid
from app.core.signature import Field, Signature
from app.core.watch import Watch
from app.core.words import Role
from app.moves import calling
from app.stance.card import Card
from app.tools import declaration, search
from app.tools.toolbox import EXAMPLE
from tests.scripted import scripted

PRINT = Signature(
    name="print",
    title="Print it",
    about="Prints the manuscript.",
    phrases=("print", "打印"),
    fields={
        "copies": Field(type="integer", least=1, most=9, default=1),
        "paper": Field(type="choice", choices=("A4", "Letter"), default="A4"),
        "cover_note": Field(default="None"),
    },
)
TOOLS = [search.SIGNATURE, declaration.parse(EXAMPLE.read_text())[0][0].signature, PRINT]
TURNS = [Turn(Role.WRITER, "Mara crosses. Did ferries run at night?"), Turn(Role.READER, "Why?")]


def filled(request, models=None, turns=TURNS):
    asked = calling.named(request, TOOLS)
    return calling.fill(asked, turns, Card(), models or scripted(composes=False), Watch())


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("Search the web for chain ferries", "chain ferries"),
        ("Could you please look up St. Kilda's last ferry for me?", "St. Kilda's last ferry"),
        ("search: it", "it"),
        ("Search the web for “The Ferry”.", "The Ferry"),
        ('google "chain ferry" tolls', '"chain ferry" tolls'),
        ("Look chain ferries up online, please", "chain ferries"),
        ("search for intent in criminal law", "intent in criminal law"),
        ("Search the web for ferries: a history", "ferries: a history"),
        ("How deep is the Tay? Look it up.", "How deep is the Tay?"),
        ("Look up The Who", "The Who"),
        ("Find out whether that's true", "Did ferries run at night?"),
        ("Look that up", "Did ferries run at night?"),
        ("Search the web", "Did ferries run at night?"),
        ("Search the web for 渡し船", "渡し船"),
    ],
)
def test_without_a_model_the_query_is_the_writers_own_words(said, query):
    assert filled(said).values == {"query": query}


@pytest.mark.parametrize(
    ("said", "values"),
    [
        ("commit", ["Save the work so far"]),
        ("Commit everything to git", ["Save the work so far"]),
        ("Commit the new ending to git.", ["the new ending"]),
        ("git commit with the message “Cut Zurich.”", ["Cut Zurich."]),
        ("Run the commit tool, message: Cut Zurich", ["Cut Zurich"]),
        ("Print it, copies: 3, paper: letter, cover note: For Ann", [3, "Letter", "For Ann"]),
        ("Print 2 on Letter with the cover note Hello", [2, "Letter", "Hello"]),
        ("打印第三章", [1, "A4", "第三章"]),
    ],
)
def test_fields_are_found_by_label_by_type_or_by_default(said, values):
    assert list(filled(said).values.values()) == values


@pytest.mark.parametrize(
    "said",
    [
        "Make this an intent: she hides. Look up is the last thing he says.",
        "Write a draft where they search the web",
        "Don't search the web",
        "Commit this as an intent",
        "Search my notes",
        "Printing presses fascinate her",
        "",
    ],
)
def test_a_tool_is_not_named_by_chance(said):
    assert calling.named(said, TOOLS) is None


def test_a_field_with_nothing_to_fill_it_is_asked_for():
    with pytest.raises(Invalid, match="Say what the query is"):
        filled("Look it up", turns=[])


def test_a_model_that_composes_words_each_field_but_never_what_was_dictated():
    models = scripted("“3”", "“Letter”", "“For my agent”")
    assert list(filled("Print three for my US agent", models).values.values()) == [
        *(3, "Letter", "For my agent")
    ]
    assert filled("Search the web: my words", models).values == {"query": "my words"}
    assert len(models.writer.prompts) == 3


def test_only_a_model_that_composes_guesses_at_a_tool():
    def guess(label, composes=True):
        models = scripted(pick=lambda *_: label, composes=composes)
        return calling.guessed("I want it on paper", TOOLS, models, Watch())

    assert guess("D").signature == PRINT
    assert guess("A") is guess("D", composes=False) is None


@pytest.mark.real
def test_the_starter_set_gives_the_writers_words(starter):
    assert filled("Look up chain ferries", starter).values == {"query": "chain ferries"}


@pytest.mark.real
def test_a_real_model_left_to_compose_is_held_to_the_choices(starter):
    paper = Field(type="choice", choices=("A4", "Letter"))
    signature = PRINT.model_copy(update={"fields": {"paper": paper}})
    asked = calling.named("Print on American paper", [signature])
    with pytest.raises(Invalid, match="Say what the paper is"):
        calling.fill(asked, [], Card(), starter, Watch())
    composed = calling.fill(asked, [], Card(), replace(starter, composes=True), Watch())
    assert composed.values["paper"] in paper.choices
