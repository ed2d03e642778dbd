import json
import shlex
from pathlib import Path
from urllib.parse import unquote

import httpx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from app.core.errors import Invalid
from app.tools import plans, search
from tests.tools.tool_session import tool

COMMAND = tool('run = [["a", "{x}", "--x={x}", "~/{project}", "{{x}}"]]\nfields.x = {}')
REQUEST = tool(
    """request.url = "http://127.0.0.1/in/{x}?q={x}"
    request.headers.Authorization = "Bearer {key}"
    request.body = {text = "<{x}>", counts = ["{n}"]}
    secrets.key.variable = "KEY"
    fields = {x = {}, n = {type = "integer", default = 3}}"""
)
TYPED = tool(
    """run = [["a", "{n}", "{size}", "{name}"]]
    fields.n = {type = "integer", least = -5, most = 9, default = 1}
    fields.size = {type = "choice", choices = ["A4", "Letter"], default = "A4"}
    fields.name = {pattern = '[a-z]+', most = 5, default = "a"}"""
)
PIECES = [*"-+@~/.;|&$`'\"\\ \n\t{}%#?=!:<\0\u202eé字", "{key}", "{x}", "$(a)", "--", "word"]
hostile = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=20)


def accepted(tool, value):
    try:
        return plans.plan(tool, {"x": value}, "Book", {"key": "hunter2"})
    except Invalid:
        assume(False)


@given(hostile)
def test_a_value_is_one_argument_and_never_an_option(value):
    [argv], text = accepted(COMMAND, value).steps, " ".join(value.split())
    assert argv == ["a", text, f"--x={text}", f"{Path.home()}/Book", "{x}"]
    assert text[0] not in "-+@"
    assert shlex.split(dict(plans.shown(COMMAND, {"x": value}, "Book"))["Runs"]) == argv


@given(hostile)
def test_a_value_stays_in_its_place_in_a_request(value):
    message, text = accepted(REQUEST, value), " ".join(value.split())
    url = httpx.URL(message.url)
    _, first, segment = url.raw_path.decode().partition("?")[0].split("/")
    assert (url.host, first, unquote(segment)) == ("127.0.0.1", "in", text)
    assert dict(url.params) == {"q": text}
    assert message.body == {"text": f"<{text}>", "counts": [3]}
    assert message.headers == {"Authorization": "Bearer hunter2"}
    shown = dict(plans.shown(REQUEST, {"x": value}, "Book"))
    assert (shown["Sends"], json.loads(shown["With"])) == (f"POST {message.url}", message.body)
    assert shown["Headers"] == "Authorization: Bearer ‹secret KEY›"


@given(hostile)
def test_no_word_of_a_query_is_an_operator_of_searxng(query):
    words = search.without_operators(query).split()
    assert not any(word[0] in "!:<" for word in words)
    assert [c for c in query if c.isalnum()] == [c for c in "".join(words) if c.isalnum()]


def test_values_take_their_types_and_defaults():
    assert plans.plan(TYPED, {"n": " 7", "size": "letter"}, "", {}).steps == [
        ["a", "7", "Letter", "a"]
    ]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"n": "10"}, "from -5 to 9"),
        ({"n": "1; ls"}, "whole number"),
        ({"n": -1}, "cannot start with “-”"),
        ({"size": "A3"}, "one of: A4, Letter"),
        ({"name": "../x"}, r"must match \[a-z\]\+"),
        ({"name": "abcdef"}, "at most 5"),
        ({"name": " "}, "cannot be empty"),
        ({"name": "a\u202eb"}, r"invisible character, U\+202E"),
        ({"run": "ls"}, "no field called “run”"),
    ],
)
def test_a_bad_value_is_refused_by_name(values, cause):
    with pytest.raises(Invalid, match=cause):
        plans.plan(TYPED, values, "", {})
