import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.context.book_search import BookSearch
from app.context.details import details, focus
from app.context.names import names_in
from app.core.watch import Watch
from tests.books import FERRY, book_of, spaced
from tests.scripted import ScriptedJudge

WORDS = st.sampled_from(["Mara", "ran.", "“No!”", "\n\n", "# Two\n", "*so*", "blue", "eyes,", "小"])
TEXTS = st.lists(WORDS | st.text(max_size=5), max_size=60).map(" ".join)


@given(st.lists(TEXTS, max_size=4))
def test_every_sentence_is_a_real_quote_and_lies_in_one_passage_of_its_scene(texts):
    book = book_of(*texts)
    assert [at for passage in book.passages for at in passage] == [*range(len(book.texts))]
    for at, sentence in enumerate(book.texts):
        quote = book.quote(at)
        assert texts[int(quote.prose_id) - 1].startswith(quote.text, quote.start)
        assert {book.scene_of(one).id for one in book.window(at)} == {quote.prose_id}
        assert all(sentence[one.start : one.end] for one in details(sentence))
    assert all(max(places) < len(book.texts) for places in names_in(book.texts).values())


@given(st.text(max_size=30))
def test_nothing_that_is_asked_is_query_syntax(query):
    search = BookSearch(book_of(*FERRY), ScriptedJudge(), Watch())
    assert search.passages(f'"AND ({query} NEAR* key', None)


def test_a_passage_is_found_by_a_name_that_only_its_neighbour_gives():
    hid, filler = "She hid the key.", ["The tide went out."] * 9
    book = book_of(hid, *filler, "Mara came home.", hid, *filler, hid)
    best, *_ = BookSearch(book, ScriptedJudge(), Watch()).passages("Where is Mara's key hid?", None)
    assert book.scene_of(best.passage.start).id == "12"


def test_mentions_are_in_reading_order_whatever_their_ending():
    book = book_of(*FERRY)
    search = BookSearch(book, ScriptedJudge(), Watch())
    assert [book.scene_of(at).id for at in search.mentions(["letter"], None)] == ["2", "2", "3"]
    [at] = search.mentions(["brass keys"], {"1", "2"})
    assert spaced(book.quote(at).text).startswith("Afterwards Farrow gave Mara a brass key")


def test_a_name_is_told_from_a_word_that_only_opens_a_sentence():
    sentences = [
        "Rain fell on Dr. Farrow and Lady Anne de Vere.",
        "Then Hope came, as the Farrows had; the rain stopped.",
        "“Well,” said Hope, “I saw Mr. J. Reed at Saltby Mill.”",
    ]
    assert {str(name): at for name, at in names_in(sentences).items()} == {
        "Dr. Farrow": [0],
        "Lady Anne de Vere": [0],
        "Hope": [1, 2],
        "Mr. J. Reed": [2],
        "Saltby Mill": [2],
    }


def test_a_detail_is_tied_to_what_it_describes():
    found = details("Her uncle, whose eyes were grey, left two hundred pounds.")
    assert {(one.attribute, one.value, one.of) for one in found} >= {
        ("kin", "uncle", ""),
        ("colour", "grey", "eye"),
        ("number", "two hundred", "pound"),
    }


@pytest.mark.parametrize(
    ("sentence", "value", "of"),
    [
        ("She pinned up her coal-black hair.", "coal-black", "hair"),
        ("A grey-eyed boy opened the gate.", "grey", "eye"),
        ("The red-bearded man sat down.", "red", "beard"),
        ("Her hair, which reached her waist, was as brown as a nut.", "brown", "hair"),
    ],
)
def test_a_colour_is_found_in_a_compound_and_past_a_clause(sentence, value, of):
    assert ("colour", value, of) in {
        (one.attribute, one.value, one.of) for one in details(sentence)
    }


def test_a_passage_is_read_on_past_its_end_but_never_beyond_the_chapters_asked_about():
    book = book_of("Rain fell. The bell rang. Mara opened the door.", "A heron stood there.")
    search, passage = BookSearch(book, ScriptedJudge(), Watch()), book.passages[0]
    assert search.with_its_sequel("Mara opened the door", passage, None) == range(4)
    assert search.with_its_sequel("Mara opened the door", passage, {"1"}) == passage


@given(st.lists(TEXTS, max_size=3), TEXTS)
def test_a_search_by_subject_orders_every_passage_of_the_scenes_asked_about(texts, claim):
    book = book_of(*texts)
    hits = BookSearch(book, ScriptedJudge(), Watch()).passages_about(claim, claim, {"1"})
    own = [one for one in book.passages if book.scene_of(one.start).id == "1"]
    assert sorted((hit.passage for hit in hits), key=lambda one: one.start) == own
    assert [hit.relevance for hit in hits] == sorted((hit.relevance for hit in hits), reverse=True)


def test_a_long_sentence_is_cut_down_to_the_clauses_around_a_place():
    padding = ", ".join(["and then the road went on and on"] * 6)
    sentence = f"{padding}, her eyes were grey, {padding}."
    cut = focus(sentence, sentence.index("grey"))
    assert "her eyes were grey" in cut
    assert len(cut.split()) < 30
