import pytest

from app.context.project_state import SessionTurn
from app.core.errors import Invalid
from app.core.tool_signature import Field, Signature
from app.core.watch import Watch
from app.core.words import Role
from app.moves.propose import tool
from app.tools import declaration, search
from app.tools.toolbox import EXAMPLE
from app.voice_card.card import Card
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
TURNS = [
    SessionTurn(Role.WRITER, "Mara crosses. Did ferries run at night?"),
    SessionTurn(Role.READER, "Why?"),
]


def filled(request, models=None, turns=TURNS):
    models = models or scripted(AssertionError("no model is needed for this"))
    asked = tool.named(request, TOOLS) or tool.guessed(request, TOOLS, models, Watch())
    return list(tool.fill(asked, turns, Card(), models, Watch()).values.values())


@pytest.mark.parametrize(
    ("said", "values"),
    [
        ("search: it", ["it"]),
        ("Search the web for “The Ferry”.", ["The Ferry"]),
        ("Search the web: 渡し船", ["渡し船"]),
        ("commit", ["Save the work so far"]),
        ("git commit with the message “Cut Zurich.”", ["Cut Zurich."]),
        ("Run the commit tool, message: Cut Zurich", ["Cut Zurich"]),
        ("Print it, copies: 3, paper: letter, cover note: For Ann", [3, "Letter", "For Ann"]),
        ("Print it, copies: 2.", [2, "A4", "None"]),
    ],
)
def test_what_is_labelled_quoted_or_after_a_colon_is_taken_as_typed(said, values):
    assert filled(said) == values


@pytest.mark.real
@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("Search the web for chain ferries", "chain ferries"),
        ("Could you please look up St. Kilda's last ferry for me?", "St. Kilda's last ferry"),
        ("Look that up", "ferries run at night"),
        ("Commit the new ending to git.", "new ending"),
    ],
)
def test_the_model_reads_a_field_from_free_wording(recorded, said, wanted):
    [value] = filled(said, recorded)
    assert wanted.lower() in value.lower()
    assert len(value) < 2 * len(wanted) + 10


@pytest.mark.real
def test_the_model_reads_numbers_and_choices(recorded):
    assert filled("Print three on Letter paper", recorded)[:2] == [3, "Letter"]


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
    assert tool.named(said, TOOLS) is None


def test_a_field_with_nothing_to_fill_it_is_asked_for():
    with pytest.raises(Invalid, match="Say what the query is"):
        filled("Look it up", scripted(""), turns=[])


def test_a_value_out_of_range_is_sent_back_with_its_fault():
    models = scripted("40", "4", "Value: A4", "For my agent")
    assert filled("Print four for my agent", models) == [4, "A4", "For my agent"]
    assert "from 1 to 9" in models.writer.prompts[1][-1].text


def test_the_model_picks_a_tool_that_no_phrase_names():
    def guess(label):
        return tool.guessed("I want it on paper", TOOLS, scripted(answers=[label]), Watch())

    assert guess("C").signature == PRINT
    assert guess("D") is None
