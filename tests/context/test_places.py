import pytest

from app.context.places import prose_named, scope_named, stretch_named
from app.context.project_state import Heading
from app.core.words import ProseKind

PART, CHAPTER, SCENE = ProseKind
OUTLINE = [
    Heading(title, title, kind, depth)
    for title, kind, depth in [
        ("Prologue", CHAPTER, 0),
        ("Part One", PART, 0),
        ("Chapter 1", CHAPTER, 1),
        ("The Interview", SCENE, 2),
        ("Part Two", PART, 0),
        ("II. The Loft", CHAPTER, 1),
        ("Chapter Three", CHAPTER, 1),
    ]
]


@pytest.mark.parametrize(
    ("text", "rows", "rest"),
    [
        ("Tom learns it in chapter 1.", range(2, 4), "Tom learns it."),
        ("By chapter two, what does Tom know?", range(6), "what does Tom know?"),
        ("Tom is silent until the third chapter.", range(6), "Tom is silent."),
        ("Tom is silent until the end of part 1.", range(4), "Tom is silent."),
        ("From chapter II on, Tom limps.", range(5, 7), "Tom limps."),
        ("Tom limps after ch. 1", range(4, 7), "Tom limps"),
    ],
)
def test_a_chapter_is_the_one_that_is_called_so(text, rows, rest):
    stretch = stretch_named(text, OUTLINE)
    assert (stretch.rows, stretch.rest) == (rows, rest)


@pytest.mark.parametrize("text", ["In chapter 40.", "In chapter 0.", "In part, it is her fault."])
def test_what_the_outline_lacks_is_no_stretch(text):
    assert stretch_named(text, OUTLINE) is None


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("Tom is silent until chapter 2.", (None, "Chapter 1")),
        ("From chapter 3 Tom limps.", ("Chapter Three", None)),
        ("Tom learns it in chapter 2.", None),
    ],
)
def test_only_a_limit_is_a_scope(text, scope):
    assert scope_named(text, OUTLINE) == scope


def test_a_scene_is_named_by_its_number_or_by_a_title_of_its_own():
    assert prose_named("Rewrite the interview.", OUTLINE) == "The Interview"
    assert prose_named("Trim chapter 3.", OUTLINE) == "Chapter Three"
    assert prose_named("Swap the prologue and the interview.", OUTLINE) is None
