"""Text stays what it was: into mentat, out of it, and back."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core.watch import Watch
from app.core.words import ProseKind
from app.exchange import load_export, save_import, writing
from app.exchange.portable_project import PortableProject, PortableProse
from app.store import projects
from tests.exchange.files import docx, paragraph, unzipped, zipped
from tests.exchange.importer import printed, shape, texts
from tests.exchange.test_exporting import AWKWARD, plant

reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)

PARAGRAPHS = [
    "She *never* **knew**, and ~~would~~ could not.",
    "Row, ferryman,\nrow me home.",
    "> It was in the letter.\n>\n> *Every* word.",
    "- eggs\n- milk",
    "1. Get the key.\n2. Run.",
    "| Tide | Hour |\n| --- | --- |\n| *High* | 6 |",
    "The 2<sup>nd</sup> drank H<sub>2</sub>O.",
    "«\xa0Viens\xa0!\xa0» dit-elle, re\u2011signed.",
    r"D\*mn, 2\*3, a\\b and 5\%% of \[[it]].",
    "#### Later",
    "Chapter 9",
    "مرحبا Mara بالعالم.",
    "朝、港に船はなかった。",
    "One.\n\n* * *\n\nTwo.",
]
"""Each in the one spelling that mentat gives it."""
SCRAPS = [
    *AWKWARD,
    *PARAGRAPHS,
    *(
        "_You_",
        "__so__",
        "*",
        "**",
        "`",
        "word",
        ".",
        "“",
        "> ",
        "1) ",
        "~~~",
        "|",
        "<sup>",
        "\xa0",
    ),
    *("%% mine %%", "<!-- mine -->", "[[Odile Marsh|Odile]]", "[a](http://a.invalid)", "\xad"),
    "a[^n]\n\n[^n]: A *note*.\n\n",
]


def books(titles, texts, kinds=tuple(ProseKind)):
    def piece(index):
        inside = books(titles, texts, kinds[index + 1 :]) if kinds[index + 1 :] else st.just([])
        return st.builds(PortableProse, st.just(kinds[index]), titles, texts, inside, st.just([]))

    return st.lists(st.one_of(map(piece, range(len(kinds)))), max_size=3)


anything = st.lists(st.sampled_from(SCRAPS), max_size=5).map("".join)
ordinary = st.lists(st.sampled_from(PARAGRAPHS), max_size=3, unique=True).map("\n\n".join)
names = st.sampled_from(["Ash", "Part Two", "Chapter 1", "Prologue", "Who *is* it?", "#", "عنوان"])


@pytest.mark.parametrize("format", ["md", "docx"])
@reusing
@given(pieces=books(anything.filter(str.strip), anything).filter(bool), titles=st.booleans())
def test_an_untouched_export_brings_no_difference(db, read, format, pieces, titles):
    project = projects.start(db, "Ash")
    plant(db, project, pieces)
    file = writing.write(load_export.pack(db, project, "Ann Other", scene_titles=titles), format)
    report = save_import.land(db, project.id, file.name, read(file.name, file.data), Watch())
    assert (report.added, report.differences) == (0, []), pieces
    assert [line for line in report.left_out if "header" not in line and "page" not in line] == []


@pytest.mark.parametrize("format", ["md", "docx"])
@reusing
@given(pieces=books(names, ordinary).filter(bool))
def test_an_export_makes_the_same_book_in_a_new_project(read, format, pieces):
    book = PortableProject("The Flats", pieces)
    file = writing.write(book, format)
    back = read(file.name, file.data)
    assert (back.title, shape(back), texts(back)) == (book.title, shape(book), texts(book))


MARKS = [*"*_`[]()<>&;\\~#|%{}!^-+=.: ", "1", "word", "<!--", "-->", "<sup>", "amp", "{>>", "<<}"]


@pytest.mark.parametrize("name", ["a.txt", "a.docx"])
@reusing
@given(scraps=st.lists(st.sampled_from(MARKS), max_size=9), at=st.integers(0, 9))
def test_plain_text_is_printed_as_it_was_typed(read, name, scraps, at):
    line = " ".join("".join([*scraps[:at], "said", *scraps[at:]]).split())
    lines = ["It began.", line, line.replace("said", "says")[::-1] + " so.", "It ended."]
    content = "\n\n".join(lines) if name == "a.txt" else docx(*map(paragraph, map(escape, lines)))
    assert printed(read(name, content))[1:] == lines


def scene(text, title="Ash"):
    return PortableProject("The Flats", [PortableProse(ProseKind.SCENE, title, text, key="a")])


def test_plain_text_is_markdown_only_when_asked(importer):
    assert importer.bring("a.txt", "She _never_ knew.", preview=True)["has_marks"]
    importer.bring("a.txt", "She _never_ knew.", read_as="markdown")
    assert importer.prose() == [("a", "She _never_ knew.")]
    assert importer.bring("a.txt", "She _never_ knew.")["changed"] == 0


@pytest.mark.parametrize("text", ["*" * 1000 + "a" + "*" * 1000, "_" * 1000 + "a" + "_" * 1000])
def test_a_thousand_marks_are_exported_as_typed(text):
    assert printed(scene(text)) == ["Ash", text]
    assert text in unzipped(writing.write(scene(text), "epub").data)["book/section-1.xhtml"]


@pytest.mark.parametrize(
    "text", ["> " * 40 + "deep", "- " * 40 + "deep", "*a " * 900 + "deep*" * 900]
)
def test_no_depth_of_markup_loses_its_words(text):
    assert "deep" in printed(scene(text))[1]


STANZA = """\
the tide came in across the flats at night,
and no one thought to go and move the cart,
the miller had a lantern and no light,
and all the sacks were counted at the start."""
FIELDS = "\n".join(f"**{one}:** the keeper of the mill by the salt road" for one in "ABCDE")


@pytest.mark.parametrize("lines", [STANZA, FIELDS])
def test_line_breaks_that_were_meant_stay(read, lines):
    assert read("a.zip", zipped({"a.md": lines}), "notes").notes[0].text == f"a\n\n{lines}"
    assert texts(read("a.md", f"# Chapter 1\n\n{lines}")) == [lines]
    assert printed(scene(lines))[1] == lines.replace("*", "")
    page = unzipped(writing.write(scene(lines), "epub").data)["book/section-1.xhtml"]
    assert page.count("<br/>") == lines.count("\n")


@pytest.mark.parametrize("format", ["md", "docx", "epub", "project"])
def test_only_the_whole_project_holds_what_is_private(format):
    text = "A %% zebra\n\nzebra %% b<!-- zebra -->{>> zebra <<}, [[zebra|c]] at 5%% off."
    data = writing.write(scene(text, "Ash %% zebra %%"), format).data
    written = data.decode() if format == "md" else str(unzipped(data))
    assert ("zebra" in written) == (format == "project")
    assert format == "project" or "A b, c at 5%% off." in written


def test_an_editors_change_to_one_paragraph_leaves_the_others_as_they_were_typed(importer):
    text = "_You_ knew. %% did she? %%\n\n<!-- slow -->\n\nShe left at six.\n\nThe __mill__ burned."
    importer.add(
        "prose", title="Ash", text=text.replace("She left at six.", "So.\n\nShe left at six.")
    )
    parts = unzipped(importer.export("docx").content)
    edited = parts | {"word/document.xml": parts["word/document.xml"].replace("six", "noon")}
    [difference] = importer.bring("back.docx", zipped(edited))["differences"]
    changes = [piece for piece in difference["diff"]["text"] if piece[0] != "kept"]
    assert changes == [["removed", "six"], ["added", "noon"]]


def test_a_file_with_comments_of_its_own_is_compared_as_it_stands(importer):
    text = "# Ash\n\n%% slow %%\n\nThe mill burned.\n\nShe left at six."
    importer.bring("a.md", text)
    [difference] = importer.bring("a.md", text.replace("six", "noon"))["differences"]
    importer.settle(difference, "file")
    assert importer.prose() == [("Ash", "%% slow %%\n\nThe mill burned.\n\nShe left at noon.")]


def test_a_chapter_that_an_editor_adds_to_an_export_is_new(importer):
    importer.bring("a.md", "# Ash\n\nIt burned.\n\n# Salt\n\nIt dried.")
    parts = unzipped(importer.export("docx").content)
    body, _, end = parts["word/document.xml"].rpartition("<w:p>")
    added = paragraph("Smoke", style="Heading1") + paragraph("It rose.")
    report = importer.bring(
        "back.docx", zipped(parts | {"word/document.xml": f"{body}{added}<w:p>{end}"})
    )
    assert (report["changed"], importer.prose()[2:]) == (0, [("Smoke", "It rose.")])


@pytest.mark.parametrize("format", ["docx", "epub"])
def test_scene_titles_are_printed_unless_the_writer_says_not(importer, format):
    importer.bring("a.md", "# Ash\n\n## Zebra\n\nIt burned.\n\n# Salt\n\nOne.\n\n* * *\n\nTwo.")
    written = str(unzipped(importer.export(format).content))
    assert "Zebra" in written and "Scene 1" not in written
    assert "Zebra" not in str(unzipped(importer.export(format, scene_titles=False).content))


def test_arabic_and_hebrew_run_from_right_to_left():
    book = scene("שלום Mara עולם.\n\nمرحبا بالعالم.\n\nShe said שלום.", "عنوان")
    body = unzipped(writing.write(book, "docx").data)["word/document.xml"]
    directions = [("<w:bidi/>" in one, one.count("<w:rtl/>")) for one in body.split("<w:p>")[3:-1]]
    assert directions == [(True, 1), (True, 2), (True, 1), (False, 1)]
    files = unzipped(writing.write(book, "epub").data)
    assert 'page-progression-direction="rtl"' in files["book/package.opf"]
    assert '<p dir="rtl">שלום' in files["book/section-1.xhtml"]
    assert '<p dir="ltr">She said' in files["book/section-1.xhtml"]
    english = unzipped(writing.write(scene("She left."), "docx").data)["word/document.xml"]
    assert "bidi" not in english
