"""Find takes a short cut, and finds what reading everything would."""

from unittest.mock import Mock

from hypothesis import given
from hypothesis import strategies as st

from app.store import occurrences, projects, prose
from app.store.occurrences import SoughtText

PARTS = ["sis", "SIS", "kis", "s", "is", " ", "?", "é", "“", "😀", "\u0301"]
LIKE_ASCII = ["s\u0130s", "s\u0131s", "\u017fis", "\u212ais"]


@given(
    parts=st.lists(st.sampled_from(PARTS * 4 + LIKE_ASCII), min_size=4),
    find=st.sampled_from(["sis", "Kis", "sis?", "s s", " is", "is", "sisé"]),
    whole_words=st.booleans(),
)
def test_the_places_are_those_of_the_pattern(parts, find, whole_words):
    sought, text = SoughtText(find, whole_words), "".join(parts)
    assert sought.finder()(text) == [match.span() for match in sought.pattern.finditer(text)]


def test_the_pattern_is_tried_only_where_the_letters_are(db, monkeypatch):
    project = projects.start(db, "The Ferry").id
    prose.append(db, project, "Ash", "“The MILL,” said the miller. " + "It rained. " * 100)
    sought = SoughtText("Mill", whole_words=True)
    pattern = Mock(wraps=sought.pattern)
    monkeypatch.setitem(vars(sought), "pattern", pattern)
    assert [one.spans for one in occurrences.find(db, project, sought)] == [[(5, 9)]]
    assert [name for name, *_ in pattern.method_calls] == ["match", "match"]
