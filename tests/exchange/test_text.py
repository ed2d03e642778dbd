"""Markdown and plain text."""

import textwrap

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core.errors import Invalid
from tests.exchange.importer import shape, texts

FIRST = (
    "The ferry left at six, as it had every morning since the bridge went down, and Mara stood "
    "at the rail with the letter in her pocket and did not read it until the town was behind them."
)
SECOND = (
    "“You will catch your death,” said the ferryman, who had said so to her mother too, and had "
    "been right about it in the end, though it had taken the better part of thirty years."
)


def test_a_byte_order_mark_front_matter_and_crlf_keep_the_title_and_first_line(read):
    portable = read(
        "a.md", "\ufeff---\r\ntitle: The Ferry\r\nauthor: Ann\r\n---\r\nFirst.\r\n\r\nNext.\r\n"
    )
    assert (portable.title, shape(portable)) == ("The Ferry", [(0, "scene", "The Ferry")])
    assert texts(portable) == ["First.\n\nNext."]
    assert portable.left_out == ["Front matter: “author: Ann”"]


def test_prose_between_two_rules_is_not_front_matter(read):
    portable = read("a.md", "---\nShe said only this to him: go.\n---\nHe went.")
    assert texts(portable) == ["She said only this to him: go.", "He went."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
def test_common_encodings_give_the_same_text(read, encoding):
    line = "“Zoë,” he said — the café is closed."
    assert texts(read("a.txt", line.encode(encoding))) == [line]


def test_an_accent_late_in_a_long_file_is_read(read):
    assert texts(read("a.txt", "Plain words.\n\n" * 20_000 + "Café."))[0].endswith("Café.")


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ("# A|# B", "chapter A|chapter B"),
        ("# Book|## A|## B", "scene Book|chapter A|chapter B"),
        ("# A|## a|# B|## b", "chapter A| scene a|chapter B| scene b"),
        ("# Part One|## A|# Part Two|## B", "part Part One| chapter A|part Part Two| chapter B"),
        ("# Part I|# A|# Part II|# B", "part Part I| chapter A|part Part II| chapter B"),
        ("# Prologue|# Part 1|## A|## B", "chapter Prologue|part Part 1| chapter A| chapter B"),
        ("# Part 1|## A|# Epilogue", "part Part 1| chapter A|chapter Epilogue"),
        ("# X|## A|### a|#### deep|# Y", "part X| chapter A|  scene a|part Y"),
        ("# Chapter 1|## a", "chapter Chapter 1| scene a"),
        (
            "BOOK I|CHAPTER I.|Chapter Two: Ash",
            "part BOOK I| chapter CHAPTER I.| chapter Chapter Two: Ash",
        ),
        ("**Chapter 1**|Chapter 2 was the hardest.|Epilogue", "chapter Chapter 1|chapter Epilogue"),
        ("I|II|III", "chapter I|chapter II|chapter III"),
        ("第一章 渡口|第二章 火", "chapter 第一章 渡口|chapter 第二章 火"),
        ("A\n===|B\n===", "chapter A|chapter B"),
        ("# A|```\n# not one\n```|# B", "chapter A|chapter B"),
    ],
)
def test_headings_become_the_outline(read, headings, expected):
    portable = read("a.md", "".join(f"{one}\n\nSome text.\n\n" for one in headings.split("|")))
    assert (
        "|".join(f"{' ' * depth}{kind} {title}" for depth, kind, title in shape(portable))
        == expected
    )


@pytest.mark.parametrize(
    "mark", ["\n\n* * *\n\n", "\n\n#\n\n", "\n\n    ***\n\n", "\n---\n", "\n\n⁂\n\n"]
)
def test_a_break_divides_a_chapter_into_scenes(read, mark):
    portable = read("a.md", f"# Chapter 1\n\nShe left.{mark}He stayed.")
    assert [kind for _, kind, _ in shape(portable)] == ["chapter", "scene", "scene"]
    assert texts(portable) == ["She left.", "He stayed."]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("width", [50, 72, 100])
def test_hard_wrapped_paragraphs_are_joined_and_verse_is_not(read, name, width):
    verse = "Row, ferryman,\nRow me home."
    wrapped = [textwrap.fill(FIRST, width), verse, *[textwrap.fill(SECOND, width)] * 3]
    assert texts(read(name, "\n\n".join(wrapped))) == ["\n\n".join([FIRST, verse, *[SECOND] * 3])]


@pytest.mark.parametrize("width", [65, 999])
def test_paragraphs_that_are_only_indented_are_told_apart(read, width):
    lines = [textwrap.fill(one, width, initial_indent="    ") for one in (FIRST, SECOND)]
    portable = read("a.txt", "\n".join(["Chapter 1", *lines, "Chapter 2", *lines]))
    assert texts(portable) == [f"{FIRST}\n\n{SECOND}"] * 2


def test_even_lines_of_dialogue_are_not_joined_because_one_has_no_stop(read):
    lines = [f"“You will catch your death on ferry {n},” he said{'.' * (n > 1)}" for n in (1, 2, 3)]
    assert texts(read("a.txt", "\n".join(lines))) == ["\n\n".join(lines)]


def test_a_gutenberg_book_loses_only_its_wrapper_and_says_so(read):
    contents = "Contents\n\nCHAPTER I.\n\nCHAPTER II."
    body = f"{contents}\n\nCHAPTER I.\nThe Ferry\n\n{FIRST}\n\nCHAPTER II.\n\n_No._"
    portable = read(
        "pg1.txt",
        f"Title: Ash\n\n*** START OF THE PROJECT GUTENBERG EBOOK ASH ***\n\n{body}\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK ASH ***\nLicence.",
    )
    assert [title for *_, title in shape(portable)] == [
        "Ash",
        "CHAPTER I. The Ferry",
        "CHAPTER II.",
    ]
    assert texts(portable) == [contents, FIRST, "_No._"]
    assert len(portable.left_out) == 2


def test_a_title_page_names_the_book(read):
    assert read("a.txt", "ASH\n\nBy A. N. Other\n\nChapter 1\n\nText.").title == "ASH"


def test_footnotes_move_to_the_scene_that_refers_to_them(read):
    portable = read(
        "a.md", "# A\n\nOne.[^a]\n\n# B\n\nTwo.[^b]\n\n[^a]: First.\n\n    More.\n[^b]: Last."
    )
    assert texts(portable) == ["One.[^a]\n\n[^a]: First.\n\n    More.", "Two.[^b]\n\n[^b]: Last."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "holds no text"),
        ("a.txt", bytes(range(256)) * 9, "not text"),
        ("a.md", b"%PDF-1.7 and so on", "not plain text"),
        ("a.pages", "x", "does not read this kind"),
        ("a.scrivx", "<a/>", "whole .scriv folder"),
    ],
)
def test_what_is_not_a_manuscript_is_refused_by_name(read, name, content, cause):
    with pytest.raises(Invalid, match=f"^{name}: .*{cause}"):
        read(name, content)


OPENERS = [
    "",
    "",
    "",
    "# ",
    "## ",
    "### ",
    "> ",
    "- ",
    "    ",
    "Chapter 1: ",
    "[^1]: ",
    "[a]: ",
    "``` ",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.sampled_from(OPENERS), st.sampled_from(["\n", "\n\n", "\n---\n", "\n\n***\n"])
        ),
        min_size=1,
    ),
    st.sampled_from(["a.md", "a.txt"]),
)
def test_no_word_is_lost_however_a_file_is_laid_out(read, lines, name):
    portable = read(name, "".join(f"{start}word{n}x{end}" for n, (start, end) in enumerate(lines)))
    kept = " ".join([portable.title, *(title for *_, title in shape(portable)), *texts(portable)])
    assert [n for n in range(len(lines)) if kept.count(f"word{n}x") == 0] == []


def test_a_heading_is_found_whatever_spaces_it_was_typed_with(read):
    portable = read("a.txt", "Chapter\xa01\n\nIt burned.\n\nCHAPTER  2\n\nIt rained.")
    assert shape(portable) == [(0, "chapter", "Chapter 1"), (0, "chapter", "CHAPTER 2")]
