"""Requests read by rule."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.errors import Invalid, MentatError, TooMuch
from app.moves.propose.outline import Manuscript, forms
from tests.moves.propose.outline.book import BOOK, outline, suggested
from tests.moves.propose.outline.notation import manuscript, outline_for
from tests.scripted import scripted

RULES = scripted(AssertionError("no model words an outline here"))


@pytest.mark.parametrize("form", forms.source()["form"], ids=lambda form: form["examples"][0])
def test_each_form_reads_its_examples(form):
    assert {forms.read(example).step for example in form["examples"]} == {form["step"]}


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("Please put High Water right after Ash.", "A[a d b] B[c] C[e f g]"),
        ("move @[Spring] to the start of chapter 2", "A[a b] B[g c d] C[e f]"),
        ("merge the last two scenes", "A[a b] B[c d] C[e f+g]"),
        ("swap scenes 3 and 4, then rename Spring to Timber", "A[a b] B[d c] C[e f g=Timber]"),
        ("combine chapters one and two and call it Autumn", "A=Autumn[a b c d] C[e f g]"),
        ("split The Morning After", "A[a b] B[c d] C[e f f>The train g]"),
        ('split Spring at "Mara watched"', "A[a b] B[c d] C[e f g g>Mara watched]"),
        ("split chapter 3 before Spring", "A[a b] B[c d] C[e f] [g]"),
        (
            "split Ash at “Ilan came”; call the second half Bread",
            "A[a a>Ilan came b] B[c d] C[e f g]",
        ),
        ("fit the outline to this idea: the book ends with Ash", "A[b] B[c d] C[e f g a]"),
        ("move Hihg Water up", "A[a b] B[d c] C[e f g]"),
        ("the story is told backwards", "C[g f e] B[d c] A[b a]"),
    ],
)
def test_titles_and_numbers_need_no_model(asked, expected):
    assert outline(asked, RULES) == expected


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("move scene 12 to the start", "has 7 scenes"),
        ("move the duel before Ash", "no title like “duel”"),
        ("merge chapter 1 and Spring", "cannot be merged"),
        ("move chapter 1 after Ash", "is inside"),
        ("split Ash", "Say where"),
        ("delete Spring", "keeps every word"),
        ("move Ash before Black Coats", "already that way"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(asked, cause):
    with pytest.raises(Invalid, match=cause):
        outline(asked, RULES)


def test_a_name_that_two_scenes_share_is_not_guessed_at():
    book = manuscript([[key, "scene", title, ""] for key, title in zip("abc", "XYX", strict=True)])
    with pytest.raises(Invalid, match="X, scene 1” or “X, scene 3"):
        outline("swap “X” and “Y”", RULES, book=book)


def test_after_a_prologue_a_chapter_is_known_by_the_number_in_its_title():
    titles = {"P": "Prologue", "A": "Chapter I", "B": "Chapter II", "E": "Coda"}
    book = manuscript([[key, "chapter", title, "Text."] for key, title in titles.items()])
    assert outline("swap chapters 1 and 2", RULES, book=book) == "P[] B[] A[] E[]"
    with pytest.raises(Invalid, match="Nothing is titled chapter 4"):
        outline("move chapter 4 up", RULES, book=book)


def test_an_empty_book_and_an_endless_request_are_refused():
    with pytest.raises(Invalid, match="no manuscript"):
        outline("reverse the order", RULES, book=Manuscript([], {}))
    with pytest.raises(TooMuch):
        outline("move Ash up, " * 1000, RULES)


def test_the_outline_is_fitted_to_the_idea_under_discussion():
    idea = "I keep coming back to the ending. The book opens with Spring."
    suggestion = suggested("restructure the book to fit this", RULES, this=idea)
    assert suggestion.text == "Move “Spring” to the start of the manuscript."
    assert idea in suggestion.evidence


def test_only_the_intents_that_the_new_order_breaks_are_superseded():
    broken = ("The book opens with Ash.", "The story is told in chronological order.")
    kept = ("Mara cannot swim.", "Spring comes before Ash.", "The book is not chronological.")
    assert suggested("reverse the order", RULES, *broken, *kept).change.supersedes == broken


NAMES = st.sampled_from(
    [*(row.title for row in BOOK.rows), "it", "scene 2", "the last two scenes", "the second half"]
)
CLAUSES = st.builds(
    str.format,
    st.sampled_from(
        [
            *("move {} before {}", "put {} into {}", "swap {} and {}", "fold {} into {}"),
            *("merge {} with {}", "split {} in half", "split {} after {}", "move {} down"),
            *("rename {} to {}", "open with {}", "move {} between {} and Ash", "{} follows {}"),
        ]
    ),
    NAMES,
    NAMES,
)


@given(st.lists(CLAUSES, min_size=1, max_size=4))
def test_any_request_keeps_every_word_or_is_refused(clauses):
    try:
        change = suggested("; ".join(clauses), RULES).change
    except MentatError:
        return
    after = " ".join(row.text if row.pieces else BOOK.texts[row.id] for row in change.after)
    assert sorted(after.split()) == sorted(" ".join(BOOK.texts.values()).split())


@pytest.mark.real
@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("move the storm before the funeral", "A[a d b] B[c] C[e f g]"),
        ("split chapter 3 where Mara finds the tin", "A[a b] B[c d] C[e] [e>Under the f g]"),
        ("start a new chapter where the storm begins", "A[a b] B[c] [d] C[e f g]"),
        ("move the duel to the end", ""),
    ],
)
def test_the_judge_finds_a_scene_by_what_happens_in_it(recorded, asked, expected):
    assert outline_for(asked, BOOK, recorded)[0] == expected


def test_a_scene_that_only_speaks_of_something_is_not_where_it_happens():
    texts = {"a": "The funeral was short.", "b": "After the funeral they ate.", "c": "Rain."}
    book = manuscript([[key, "scene", key * 2, text] for key, text in texts.items()])
    assert outline("end with the funeral", RULES, book=book) == "b c a"
