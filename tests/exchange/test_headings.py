"""Finding the split, and the writer's mending of it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core.errors import Invalid
from tests.exchange.files import docx, paragraph, run, zipped
from tests.exchange.importer import outline, shape, texts

PROSE = "The tide came in over the flats."


def book(lines):
    """A line in braces has no prose below it."""
    return "\n\n".join(
        one[1:-1] if one.startswith("{") else f"{one}\n\n{PROSE}" for one in lines.split("|")
    )


@pytest.mark.parametrize(
    "titles",
    [
        "Prólogo|Capítulo primero|Capítulo segundo|Capítulo tercero|Epílogo",
        "Erstes Kapitel|Zweites Kapitel|Drittes Kapitel|Nachwort",
        "Rozdział pierwszy|Rozdział drugi|Rozdział trzeci",
        "Luku 1|Luku 2: Mylly|Luku 3",
        "Глава первая|Глава вторая|Эпилог",
        "الفصل الأول|الفصل الثاني",
        "楔子|第一話 港|第二話 山|尾声",
        "제1장 바다|제2장 산",
        "Chapter Twenty|Chapter Twenty-One|Chapter the Twenty-Second",
        "Day One|Day Two|Day Three",
        "1. The Ferry|2. The Fire|3. The Mill",
        "- 1 -|- 2 -|- 3 -",
        "Un|Deux|Trois",
        "CHAPTER I. Down the Hole.|CHAPTER II. Who Did It?",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_series_is_found_by_its_form_and_its_counting(read, name, titles):
    expected = "|".join(f"chapter {title}" for title in titles.split("|"))
    assert outline(read(name, book(titles))) == expected


@pytest.mark.parametrize(
    "lines",
    [
        "One.|Two.|Three.",
        "“Chapter 1”|“Chapter 2”",
        "— Un.|— Deux.|— Trois.",
        "{1. Eggs}|{2. Milk}|3. Salt",
        "Room 4|Room 17|Room 9",
        "Day one. We sailed at dawn.|Day two. It rained.",
        "Part one: get the key.|Part two: run.",
        "Chapter 3 was the hardest|Chapter 4 was worse",
        "他一直没有回答。|他二话不说就走了。",
    ],
)
def test_prose_that_counts_is_no_series(read, lines):
    assert outline(read("a.txt", f"{PROSE}\n\n{book(lines)}")) == "scene a"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            "{Osa 1}|Luku 1|Luku 2|{Osa 2}|Luku 3",
            "part Osa 1| chapter Luku 1| chapter Luku 2|part Osa 2| chapter Luku 3",
        ),
        ("Chapter 1|Day 1|Day 2|Chapter 2", "chapter Chapter 1|chapter Chapter 2"),
        ("# Ash|Chapter 2|# Salt", "chapter Ash|chapter Chapter 2|chapter Salt"),
        ("# Luku 1|Luku 2|# Luku 3", "chapter Luku 1|chapter Luku 2|chapter Luku 3"),
        (
            "{Chapter 1}|# Ash|{Chapter 2}|# Salt",
            "chapter Chapter 1 Ash|chapter Chapter 2 Salt",
        ),
        (
            "{# Part One}|Chapter 1|{# Part Two}|Chapter 2",
            "part Part One| chapter Chapter 1|part Part Two| chapter Chapter 2",
        ),
        ("Act 1|Act 2", "chapter Act 1|chapter Act 2"),
        ("**Ash**|**Salt**|**Smoke**", "chapter Ash|chapter Salt|chapter Smoke"),
        (
            "{Chapter 1}|{Chapter 2}|Chapter 1|Chapter 2",
            "scene Opening|chapter Chapter 1|chapter Chapter 2",
        ),
        ("# A|%% cut:\n\n# B\n\nNo. %%|# C", "chapter A|chapter C"),
        ("# A|~~~|~~~|# B", "chapter A| scene Scene 1| scene Scene 2| scene Scene 3|chapter B"),
    ],
)
def test_typed_and_styled_headings_make_one_outline(read, lines, expected):
    assert outline(read("a.md", book(lines))) == expected


def test_a_few_words_at_the_top_of_a_new_page_are_a_heading(read):
    new_page = '<w:r><w:br w:type="page"/></w:r>'
    lines = [paragraph("Ash", style="Heading1"), paragraph(PROSE, new_page), paragraph("Salt")]
    file = docx(*lines, paragraph(PROSE), paragraph("Smoke", style="Heading1"), paragraph(PROSE))
    assert outline(read("a.docx", file)) == "chapter Ash|chapter Salt|chapter Smoke"


def test_files_are_read_in_the_order_that_their_names_spell(read):
    names = ["Prolog", "Kapitel eins", "Kapitel zwei", "Kapitel drei", "Kapitel elf", "Epilog"]
    portable = read("a.zip", zipped({f"{name}.txt": PROSE for name in names}))
    assert [title for *_, title in shape(portable)] == names


BOOK = f"Chapter 1\n\n{PROSE}\n\nThe Mill\n\nIt burned.\n\nChapter 2\n\nIt rained."


def test_a_marked_line_is_a_title_and_a_marked_sentence_stays_in_the_prose(read):
    portable = read("a.txt", BOOK, mark=["a.txt:3"], unmark=["a.txt:5"])
    assert outline(portable) == "chapter Chapter 1|chapter The Mill"
    assert texts(portable) == [PROSE, "It burned.\n\nChapter 2\n\nIt rained."]
    portable = read("a.txt", BOOK, mark=["a.txt:4"])
    assert outline(portable) == "chapter Chapter 1|chapter Untitled|chapter Chapter 2"
    assert texts(portable)[1] == "It burned."


def test_a_sentence_that_was_styled_by_mistake_goes_back_to_being_one(read):
    lines = [paragraph(run(text), style="Heading1") for text in ("Ash", "She ran *far*.")]
    portable = read("a.docx", docx(*lines, paragraph(PROSE)), unmark=["a.docx:2"])
    assert (outline(portable), texts(portable)) == (
        "chapter Ash",
        [f"She ran \\*far\\*.\n\n{PROSE}"],
    )


places = st.lists(st.integers(1, 6).map("a.txt:{}".format))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(mark=places, unmark=places)
def test_no_mending_loses_or_moves_a_word(read, mark, unmark):
    pieces = read("a.txt", BOOK, mark=mark, unmark=unmark).pieces
    kept = " ".join(f"{one.title * (not one.titled_here)} {one.text}" for one in pieces)
    assert kept.split() == BOOK.split()


@pytest.mark.parametrize("mending", [{"mark": ["a.txt:7"]}, {"unmark": ["2"]}, {"order": ["b"]}])
def test_a_place_that_is_not_there_is_refused(read, mending):
    with pytest.raises(Invalid, match="It has no"):
        read("a.txt", BOOK, **mending)


def test_a_program_mends_a_folder_through_the_api(importer):
    folder = zipped({"1.txt": BOOK, "2.txt": "It snowed."})
    job = importer.job("a.zip", folder, preview=True)
    listed = importer.api.get(f"/imports/{job['id']}/paragraphs")["1.txt"]
    [place] = [one["place"] for one in listed if one["opening"] == "The Mill"]
    importer.bring("a.zip", folder, mark=[place], order=["2.txt"])
    assert [title for title, _ in importer.prose()] == ["2", "Chapter 1", "The Mill", "Chapter 2"]
