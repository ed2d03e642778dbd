from collections import Counter

import pytest

from app.context.names import names_in
from app.moves.distill.bible.aliases import Bearer, joined


def grouped(*written):
    """Each is a name, how often it occurs, and perhaps what the model takes it for."""

    def bearer(text, count, kind=""):
        [name] = names_in([f"and {text} came"])
        return Bearer(Counter({name: count}), name.sex or kind)

    return [sorted(map(str, one.names)) for one in joined([bearer(*one) for one in written])]


def test_the_forms_of_one_name_are_joined():
    forms = [
        ("Farrow", 40, "man"),
        ("Dr. Farrow", 9, "man"),
        ("Dr. Ellis Farrow", 1),
        ("Ellis", 5, "man"),
    ]
    assert grouped(*forms) == [["Dr. Ellis Farrow", "Dr. Farrow", "Ellis", "Farrow"]]


def test_a_first_name_is_joined_although_a_servant_gives_it_a_title():
    forms = ("John", 90, "man"), ("John Vane", 20, "man"), ("Mr. John", 3)
    assert ["John", "John Vane"] in grouped(*forms)


def test_a_bare_surname_is_the_man_of_the_family():
    assert grouped(("Reed", 30, "man"), ("Mr. Reed", 20), ("Miss Reed", 9)) == [
        ["Mr. Reed", "Reed"],
        ["Miss Reed"],
    ]


@pytest.mark.parametrize(
    "forms",
    [
        [("Mr. Quill", 50), ("Mrs. Quill", 50), ("Mara Quill", 40, "woman")],
        [("Sir Hugh Vane", 30), ("Sir Piers Vane", 25), ("Vane", 9, "man")],
        [("Miss Ada Reed", 9), ("Miss Ivy Reed", 3), ("Miss Reed", 20)],
        [("Lady Anne de Vere", 60), ("Anne", 12, "woman")],
        [("Vane Hall", 20, "place"), ("Vane", 30, "man")],
    ],
)
def test_names_that_could_be_two_peoples_stay_apart(forms):
    assert len(grouped(*forms)) == len(forms)
