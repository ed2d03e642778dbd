"""Vaults, Scrivener projects, folders of chapters, and the limits on them all."""

import stat
import struct
import zipfile

import pytest

from app.core.errors import Invalid, TooMuch
from app.core.watch import Watch
from app.exchange import limits, reading
from tests.exchange.files import docx, item, paragraph, rtf, scrivener, zipped
from tests.exchange.importer import shape, texts


def test_a_vault_becomes_notes_and_its_attachments_are_listed(read):
    vault = {
        "V/.obsidian/app.json": "{}",
        "V/01 Mara.md": "---\ntags: [cast]\n---\nShe knows [[Tom]].",
        "V/02 Tom.md": "# 02 Tom\n\nA ferryman.",
        "V/map.png": b"\x89PNG",
        "V/.trash/Old.md": "Gone.",
        "__MACOSX/V/._Mara.md": b"\0",
    }
    portable = read("V.zip", zipped(vault))
    assert portable.pieces == []
    assert [note.text for note in portable.notes] == [
        "01 Mara\n\nShe knows [[Tom]].\n\ntags: [cast]",
        "# 02 Tom\n\nA ferryman.",
    ]
    assert [line.partition(":")[0] for line in portable.left_out] == [
        ".obsidian",
        ".trash/Old.md",
        "map.png",
    ]


def test_a_note_too_long_to_store_becomes_several(read):
    notes = read("Long.md", "One line of a note.\n" * 8000, "notes").notes
    assert len(notes) == 2
    assert sum(note.text.count("One line of a note.") for note in notes) == 8000


def test_numbered_files_are_a_manuscript_in_natural_order_unless_asked(read):
    folder = zipped(
        {
            "10 End.txt": "Last.",
            "2 Fire/1 Smoke.md": "Mid.",
            "1 Ferry.docx": docx(paragraph("First.")),
        }
    )
    portable = read("book.zip", folder)
    assert shape(portable) == [
        (0, "scene", "1 Ferry"),
        (0, "chapter", "2 Fire"),
        (1, "scene", "1 Smoke"),
        (0, "scene", "10 End"),
    ]
    assert texts(portable) == ["First.", "Mid.", "Last."]
    assert len(read("book.zip", folder, "notes").notes) == 3


def test_scrivener_keeps_binder_order_and_makes_notes_of_the_rest(read):
    tagged = item(
        "Z", "Dream", item("D", "Deeper"), more="<Keywords><KeywordID>3</KeywordID></Keywords>"
    )
    chapter = item("C", "Ferry", tagged, item("A", "Waking"), kind="Folder")
    link = r'{\field{\*\fldinst{HYPERLINK "scrivcmt://F"}}{\fldrslt woke}}'
    linked = r'{\field{\*\fldinst{HYPERLINK "scrivcmt://G"}}{\fldrslt She}}'
    comments = (
        f'<Comments><Comment ID="F" Footnote="Yes"><![CDATA[{rtf("At six.").decode()}]]></Comment>'
        f'<Comment ID="G" Author="Ed"><![CDATA[{rtf("Slow.").decode()}]]></Comment></Comments>'
    )
    portable = read(
        "Ferry.zip",
        scrivener(
            item("M", "Draft", item("P", "One", chapter, kind="Folder"), kind="DraftFolder"),
            item(
                "R",
                "Research",
                item("T", "Tides"),
                item("I", "Map", kind="Image"),
                kind="ResearchFolder",
            ),
            item("X", "Trash", item("O", "Old"), kind="TrashFolder"),
            more='<Keywords><Keyword ID="3"><Title>dream</Title></Keyword></Keywords>',
            files={
                "Z/content.rtf": rtf(
                    r"<$Scr_Cs::1>{\i Water}<!$Scr_Cs::1>.\{\\Scrv_fn=Salt.\\end_Scrv_fn\}"
                ),
                "Z/synopsis.txt": "She drowns.",
                "Z/notes.rtf": rtf("Too early?"),
                "A/content.rtf": rtf(
                    rf"{linked} {link}.\{{\\Scrv_annot \\color=1 \\text=Fix.\\end_Scrv_annot\}}"
                ),
                "A/content.comments": comments,
                "T/content.rtf": rtf("Twice a day."),
                "O/content.rtf": rtf("Cut."),
            },
        ),
    )
    assert shape(portable) == [
        (0, "part", "One"),
        (1, "chapter", "Ferry"),
        *[(2, "scene", title) for title in ("Dream", "Deeper", "Waking")],
    ]
    assert portable.pieces[0].children[0].children[0].tags == ["dream"]
    assert texts(portable) == ["*Water*.[^1]\n\n[^1]: Salt.", "She woke[^1].\n\n[^1]: At six."]
    assert [note.text for note in portable.notes] == [
        "Notes on “Dream”\n\nToo early?",
        "Tides\n\nTwice a day.",
    ]
    assert portable.pieces[0].children[0].children[0].synopsis == "She drowns."
    assert [(one.text, one.author, one.before.strip(), one.quote) for one in portable.comments] == [
        ("Slow.", "Ed", "", "She"),
        ("Fix.", "", "She woke.", ""),
    ]
    assert portable.left_out == [
        "Map: an image",
        "Old: in Scrivener's trash",
    ]


def test_a_binder_nested_past_the_limit_is_refused(read):
    deep = (
        "".join(f'<BinderItem UUID="{n}"><Children>' for n in range(99))
        + "</Children></BinderItem>" * 99
    )
    with pytest.raises(TooMuch, match="nested more than 32"):
        read("a.zip", scrivener(item("M", "Draft", deep, kind="DraftFolder"), files={}))


@pytest.mark.parametrize("path", ["../a.md", "/a.md", "x/../../a.md", "..\\a.md", "C:\\a.md"])
def test_a_path_that_climbs_out_is_refused(read, path):
    with pytest.raises(Invalid, match="leads out"):
        read("a.zip", zipped({path: "Text."}))


def test_links_are_listed_and_never_followed(read, tmp_path):
    (tmp_path / "private.md").write_text("Private.")
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.md").write_text("Mine.")
    (folder / "b.md").symlink_to(tmp_path / "private.md")
    (folder / "loop").symlink_to(tmp_path)
    portable = reading.read(folder, "notes", Watch())
    assert texts(portable) == ["Mine."]
    assert sorted(line.partition(":")[0] for line in portable.left_out) == ["b.md", "loop"]

    link = zipfile.ZipInfo("b.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    portable = read("a.zip", zipped({"a.md": "Mine.", link: "../private.md"}))
    assert (texts(portable), len(portable.left_out)) == (["Mine."], 1)


def declaring(size):
    """A zip whose directory gives its one file this size."""
    data = bytearray(zipped({"a.md": "word " * 5000}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    return bytes(data)


def test_a_bomb_is_refused_before_it_is_unpacked(read):
    with pytest.raises(TooMuch, match="unpacks to at most 256 MB"):
        read("a.zip", declaring(3 * 2**30))
    with pytest.raises(TooMuch, match="100 MB in one piece"):
        read("a.zip", declaring(100 * 2**20))


def test_a_zip_that_understates_a_size_is_not_unpacked_past_it(read):
    with pytest.raises(Invalid, match="damaged"):
        read("a.zip", declaring(10))


@pytest.mark.parametrize(
    ("limit", "files", "cause"),
    [
        ("ENTRIES", {f"n{n}.md": "x" for n in range(9)}, "more than 8 files"),
        ("NESTING", {"a/" * 9 + "a.md": "x"}, "nested more than 8"),
        ("UNPACKED_BYTES", {"a.md": "12345", "b.md": "12345"}, "unpacks to at most"),
        ("XML_TAGS", {"a.docx": docx(paragraph("x"))}, "more than 8 XML tags"),
        ("PIECES", {"a.md": "# A\n\nx\n\n" * 9}, "the most is 8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_is_held(read, monkeypatch, limit, files, cause):
    monkeypatch.setattr(limits, limit, 8)
    with pytest.raises(TooMuch, match=cause):
        read("a.zip", zipped(files))


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_is_read_as_a_mac_or_windows_writes_it_with_no_flag(read, encoding):
    name = "1 Café".encode(encoding)
    stand_in = "X" * len(name)
    packed = zipped({f"{stand_in}.md": "It burned.", "2 Ash.md": "It rained."})
    titles = [title for *_, title in shape(read("a.zip", packed.replace(stand_in.encode(), name)))]
    assert "Café" in titles[0]
