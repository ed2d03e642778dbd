import pytest

from app.core.mentions import NameFinder

FINDER = NameFinder({"Oake": "he", "Mrs. Oake": "she", "the boot": "boot", "小明": "ming"})


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Mrs. Oake scolded Oake's boy.", [("she", "Mrs. Oake"), ("he", "Oake")]),
        ("Ask Mrs\nOake.", [("she", "Mrs\nOake")]),
        ("Oakes, oake and Oakeley", []),
        ("OAKE! The boot!", [("he", "OAKE"), ("boot", "The boot")]),
        ("Mrs.\n\nOake", [("he", "Oake")]),
        ("他看见小明了", [("ming", "小明")]),
    ],
)
def test_the_longest_whole_name_is_the_mention(text, found):
    assert [(key, text[start:end]) for key, start, end in FINDER.find(text)] == found
