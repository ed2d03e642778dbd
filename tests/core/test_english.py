from hypothesis import given
from hypothesis import strategies as st

from app.core.english import keywords, tag


@given(st.text(max_size=60))
def test_each_word_is_where_it_says(text):
    for word in tag(text):
        assert text[word.start : word.end].replace("’", "'") == word.text


def test_clitics_are_words_of_their_own():
    words = tag("Mara’s sister doesn't swim.")
    assert [word.lemma for word in words] == ["Mara", "'s", "sister", "do", "not", "swim", "."]


def test_a_terse_sentence_is_given_its_verb():
    assert [word.lemma for word in tag("Holmes smokes tobacco.") if word.is_finite] == ["smoke"]


def test_an_endless_sentence_or_word_is_tagged_whole():
    assert len(tag("and then she ran " * 500 + "z" * 5000)) == 2001


def test_keywords_are_lemmas_without_the_small_words():
    assert keywords("She burned the letters.") == keywords("Burn a letter") == {"burn", "letter"}
