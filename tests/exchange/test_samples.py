"""Small files as writers' programs save them, each of which once lost or changed words."""

from pathlib import Path

import pytest

from app.core.watch import Watch
from app.exchange import reading
from app.exchange.portable_project import walk
from tests.exchange.importer import outline, printed, texts

SAMPLES = Path(__file__).parent / "samples"
TIDE = "The tide came in over the flats before anyone had thought to move the cart."
SACKS = "Odile counted the sacks twice and found one missing."
ROAD = "By morning the road was gone, and so was the miller."


def sample(name, read_as="auto"):
    [path] = SAMPLES.glob(f"{name}*")
    return reading.read(path, path.name, Watch(), read_as)


def chapters(*titles):
    return "|".join(f"chapter {title}" for title in titles)


DIVIDED = "chapter Chapter 1| scene Scene 1| scene Scene 2|chapter Chapter 2"
OUTLINES = {
    "01": "chapter The Cart| scene Tide",
    "04": f"{DIVIDED}|chapter Chapter 3",
    "05-": "scene Prologue|scene Chapter One|scene Chapter Two|scene Chapter Three"
    "|scene Chapter Four|scene Epilogue",
    "05b": "scene Tide|scene Cart|scene Mill",
    "06a": chapters("Chapter One", "Chapter Two"),
    "06b": chapters("Chapter One", "Chapter Two"),
    "06c": chapters("Chapter One", "Chapter Two"),
    "07a": chapters("Chapter One", "Chapter Two", "Chapter Three", "Chapter Four"),
    "07b-wording-de": chapters("Prolog", "1. Kapitel", "2. Kapitel"),
    "07b-wording-en": chapters("ONE", "TWO", "THREE"),
    "07b-wording-fr": chapters("Chapitre premier", "Chapitre deux", "Épilogue"),
    "07b-wording-zh": chapters("第一章：出海", "第二章：上山"),
    "07c": chapters("Chapter 1", "Chapter 2"),
    "07d": "scene Opening|" + chapters("Chapter One", "Chapter Two"),
    "07e": DIVIDED,
    "07f": DIVIDED,
    "08b": chapters("Chapter 1", "Chapter 2"),
}
TEXTS = {
    "01": [TIDE],
    "02a": ["At twenty\u2011one she re\u2011signed the lease."],
    "02b": ["She stopped—then ran.", ROAD],
    "02c": ["朝、港に船はなかった。"],
    "02d": [TIDE, SACKS],
    "06b": [f"{TIDE}\n\n{ROAD}", SACKS],
    "08b": [TIDE, SACKS],
    "09": ["“It isn’t here,” Odile said—and it wasn’t."],
}
LONG = f"{TIDE} {SACKS} {ROAD}"
PRINTED = {
    "03": [
        "Chapter 1",
        '"D*mn the tide, and d*mn the miller," she said.',
        "The crate was 2*3*4 feet.",
        ">>Komm her<<, sagte sie.",
        "* She sighs *",
    ],
    "04": ["Chapter 1", TIDE, "#", SACKS, "Chapter 2", ROAD, "Chapter 3", TIDE],
    "06a": ["Chapter One", LONG, '"Go," she said.', "Chapter Two", LONG, SACKS],
    "06d": (SAMPLES / "06d-lines-joined.txt").read_text("utf-8").splitlines(),
    "07f": ["Chapter 1", "He began to say—", "#", SACKS, "Chapter 2", ROAD],
    "08a": ["One", "Odile went to The Mill. She ran.", "Two", ROAD],
    "08c": ["Tide", TIDE, "#", "Nested", SACKS],
}
LEFT_OUT = {
    "02c": ["Readings above characters, which are kept: “みなと”"],
    "06e": [".obsidian: Obsidian's settings"],
    "08b": ["An image"],
}
NOTES = {
    "01": "Odile\n\nShe cannot swim.",
    "06e": "To do\n\n" + (SAMPLES / "06e-vault/To do.md").read_text().strip(),
}


@pytest.mark.parametrize("name", OUTLINES)
def test_the_split(name):
    assert outline(sample(name)) == OUTLINES[name]


@pytest.mark.parametrize("name", TEXTS)
def test_the_text(name):
    assert texts(sample(name)) == TEXTS[name]


@pytest.mark.parametrize("name", PRINTED)
def test_what_an_editor_is_sent(name):
    assert printed(sample(name)) == PRINTED[name]


@pytest.mark.parametrize("name", NOTES)
def test_the_note(name):
    assert [note.text for note in sample(name).notes] == [NOTES[name]]


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_every_word_is_accounted_for(name):
    assert sample(name).left_out == LEFT_OUT.get(name.partition("-")[0], [])


def test_what_was_imported_is_found_without_its_accents(importer):
    importer.bring("a.md", (SAMPLES / "10-search.md").read_bytes())
    for query in ("Lukasz", "strasse", "Soren", "soeur", "unkind", "елка"):
        assert len(importer.api.get("/search", q=query)) == 1, query


def test_what_scrivener_does_not_compile_is_kept_and_left_out_of_the_export():
    left_out = [piece.text for piece, _ in walk(sample("08c").pieces) if piece.left_out]
    assert left_out == ["Note to self: the miller did it."]
