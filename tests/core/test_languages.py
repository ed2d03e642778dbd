import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.languages import is_english, language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ella no sabe nadar y nunca lo aprende.", "Spanish"),
        ("Hän ei osaa uida eikä koskaan opi sitä.", "Finnish"),
        ("Elle brûle les lettres avant l'enterrement.", "French"),
        ("Sie verbrennt die Briefe vor der Beerdigung.", "German"),
        ("Она не умеет плавать.", "Russian"),
        ("她在葬礼之前烧掉了那些信。", "Chinese"),
    ],
)
def test_a_sentence_is_enough_to_name_its_language(text, language):
    assert (language_of(text), is_english(text)) == (language, False)


@pytest.mark.parametrize(
    "text",
    [
        "Budget: rent, insurance, tools",
        "She met José at the Café de la Paix and they talked.",
        "Renée tells François.",
        "Tom dies",
        "5.30",
        "",
    ],
)
def test_terse_english_and_foreign_names_are_english(text):
    assert is_english(text)


@given(st.text(max_size=60))
def test_any_text_is_given_a_language_by_name(text):
    assert language_of(text).istitle()
