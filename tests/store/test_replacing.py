import pytest

from app.store import projects, prose, replacing
from app.store.occurrences import SoughtText


@pytest.fixture
def home(db):
    return projects.start(db, "The Ferry").id


@pytest.mark.parametrize(
    ("word", "longer"), [("Rene", "Rene\u0301e"), ("राम", "रामायण"), ("मन", "सामन")]
)
def test_a_word_goes_on_through_an_accent_or_a_vowel_sign(db, home, word, longer):
    scene = prose.append(db, home, "Ash", f"{word}, {longer}")
    replacing.replace(db, home, SoughtText(word, whole_words=True), "X")
    assert scene.text == f"X, {longer}"


@pytest.mark.parametrize("rewritten", ["", "Rain fell"])
def test_undoing_a_deletion_puts_nothing_into_a_text_that_was_rewritten(db, home, rewritten):
    scene = prose.append(db, home, "Ash", "Well, she left")
    made = replacing.replace(db, home, SoughtText("Well, "), "")
    prose.edit(db, scene, text=rewritten)
    assert (replacing.undo(db, made).left, scene.text) == (1, rewritten)


def test_undoing_restores_a_scene_that_was_all_one_place(db, home):
    scene = prose.append(db, home, "Ash", "TK")
    replacing.undo(db, replacing.replace(db, home, SoughtText("TK"), ""))
    assert scene.text == "TK"
