"""docx, odt and rtf."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from app.core.errors import Invalid
from app.exchange import markup
from tests.exchange.files import docx, odt, paragraph, rtf, run, unzipped, zipped
from tests.exchange.importer import shape, texts


def test_docx_tracked_changes_are_accepted(read):
    deleted = "<w:del><w:r><w:delText>brown</w:delText></w:r></w:del>"
    portable = read(
        "a.docx", docx(paragraph("The ", deleted, f"<w:ins>{run('red')}</w:ins>", " fox"))
    )
    assert texts(portable) == ["The red fox"]
    assert portable.left_out == ["Text that tracked changes delete (1 place)"]


def test_rtf_skips_the_stand_in_after_a_unicode_character(read):
    assert texts(read("a.rtf", rtf(r"caff\u232\'E8\par Due"))) == ["caffè\n\nDue"]


def test_docx_keeps_its_outline_emphasis_and_footnotes_and_lists_the_rest(read):
    portable = read(
        "a.docx",
        docx(
            paragraph("Ash", style="Title"),
            paragraph("The Ferry", style="Heading1"),
            paragraph(
                "She ",
                run("never ", "<w:i/>"),
                run("knew", "<w:b/>"),
                '<w:r><w:footnoteReference w:id="2"/></w:r>',
            ),
            paragraph("#"),
            paragraph("1. Not *a* list, ", run("this", '<w:u w:val="single"/>')),
            paragraph("The Fire", style="Heading1"),
            paragraph("Smoke.", '<w:r><w:drawing><chart/><blip link="map"/></w:drawing></w:r>'),
            footnotes=f'<w:footnote w:id="2">{paragraph("Or so she said.")}</w:footnote>',
            comments=f'<w:comment w:id="1" w:author="Ed">{paragraph("Cut ", "this?")}</w:comment>',
            header=paragraph("Draft three"),
        ),
    )
    assert portable.title == "Ash"
    assert [title for *_, title in shape(portable)] == [
        "The Ferry",
        "Scene 1",
        "Scene 2",
        "The Fire",
    ]
    assert texts(portable) == [
        "She *never* **knew**[^1]\n\n[^1]: Or so she said.",
        r"1\. Not \*a\* list, this",
        "Smoke.",
    ]
    assert [(one.text, one.author) for one in portable.comments] == [("Cut this?", "Ed")]
    assert [line.partition(",")[0] for line in portable.left_out] == [
        "Underlining",
        "A chart",
        "A linked image (1 place)",
        "A header or footer: “Draft three”",
    ]


def test_chapters_that_were_typed_and_not_styled_are_found(read):
    lines = [
        paragraph(run("CHAPTER ONE", "<w:b/>")),
        paragraph("A."),
        paragraph("Chapter 2"),
        paragraph("B."),
    ]
    assert shape(read("a.docx", docx(*lines))) == [
        (0, "chapter", "CHAPTER ONE"),
        (0, "chapter", "Chapter 2"),
    ]


def test_odt_keeps_emphasis_and_footnotes_and_lists_comments(read):
    portable = read(
        "a.odt",
        odt(
            '<text:h text:outline-level="1">One</text:h>'
            '<text:p>She <text:span text:style-name="I">knew</text:span>'
            "<office:annotation><dc:creator>Ed</dc:creator>"
            "<text:p>Did she?</text:p></office:annotation>."
            '<draw:frame><draw:image xlink:href="Pictures/map.png"/></draw:frame>'
            '<draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>'
            '<text:note text:id="n" text:note-class="footnote">'
            "<text:note-body><text:p>Yes.</text:p>"
            "</text:note-body></text:note></text:p>"
        ),
    )
    assert shape(portable) == [(0, "chapter", "One")]
    assert texts(portable) == ["She *knew*.[^1]\n\n[^1]: Yes."]
    assert portable.left_out == [
        "An image (1 place)",
        "A chart, a diagram or another embedded object (1 place)",
        "A comment by Ed: “Did she?”",
    ]


def test_rtf_accepts_changes_and_lists_comments_and_images(read):
    portable = read(
        "a.rtf",
        rtf(
            r"The {\deleted br\u246?wn}{\revised red} \deleted old \deleted0 {\i fox}"
            r"{\*\annotation Wh\'e9re?}{\footnote A note.}{\pict\pngblip 89504e47}"
        ),
    )
    assert texts(portable) == ["The red *fox*[^1]\n\n[^1]: A note."]
    assert portable.left_out == [
        "An image (1 place)",
        "A comment: “Whére?”",
        "Text that tracked changes delete (2 places)",
    ]


WHOLE = docx(paragraph("One."), paragraph("Two."))
HALF_XML = unzipped(WHOLE) | {"word/document.xml": unzipped(WHOLE)["word/document.xml"][:-60]}
ENTITIES = '<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", WHOLE[:-40], "cut short"),
        ("a.docx", zipped(HALF_XML), "word/document.xml: Its XML is damaged"),
        ("a.docx", zipped({"other": "x"}), "cannot be read as docx"),
        ("a.docx", docx(paragraph("&b;"), prolog=ENTITIES), "XML entities"),
        ("a.docx", b"\xd0\xcf\x11\xe0 and so on", "password"),
        ("a.odt", zipped({"mimetype": "x"}), "content.xml: .* missing"),
        ("a.odt", zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        ("a.rtf", rtf("One. {\\i Two")[:-1], "cut short"),
        ("a.rtf", b"Only words", "not RTF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_document_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(Invalid, match=f"^{name}: .*{cause}"):
        read(name, content)


@given(
    st.lists(
        st.tuples(
            st.text("ab “,.*_`[]<&;\\~", min_size=1, max_size=5),
            st.sampled_from([(), ("*",), ("**",), ("**", "*")]),
        ),
        max_size=6,
    )
)
def test_emphasis_never_leaves_a_stray_mark_or_eats_a_character(runs):
    written = markup.emphasised((markup.escaped(text), marks) for text, marks in runs)
    assert markup.plain(written).strip() == "".join(text for text, _ in runs).strip()


def test_emphasis_that_ends_in_a_mark_against_a_word_still_renders():
    written = markup.emphasised([("“No,”", ("*",)), ("she said", ())])
    assert MarkdownIt().renderInline(written) == "<em>“No</em>,”she said"


def styled(name, family, properties):
    kind = "paragraph" if family == "paragraph" else "text"
    return (
        f'<style:style style:name="{name}" style:family="{family}">'
        f"<style:{kind}-properties {properties}/></style:style>"
    )


RAISED = '<w:vertAlign w:val="superscript"/>'
BOX = f"<w:r><w:pict><w:txbxContent>{paragraph('Boxed.')}</w:txbxContent></w:pict></w:r>"
ODT_STYLES = styled("U", "text", 'style:text-position="super 58%"') + styled(
    "H", "text", 'text:display="none"'
)
SYMBOL_FONT = r"{\fonttbl{\f0 Times;}{\f1\ftech\fcharset2 Symbol;}}"
SYMBOL_FIELD = r'{\field{\*\fldinst SYMBOL 190 \\f "Symbol" \\s 12}{\fldrslt\f1\fs24}}'
RUBY = "<text:ruby-base>港</text:ruby-base><text:ruby-text>みなと</text:ruby-text>"
KEPT = {
    "superscript.docx": (docx(paragraph("10", run("6", RAISED), " men")), "10<sup>6</sup> men"),
    "superscript.rtf": (rtf(r"10{\super 6} H\sub 2\nosupersub O"), "10<sup>6</sup> H<sub>2</sub>O"),
    "superscript.odt": (
        odt('<text:p>10<text:span text:style-name="U">6</text:span> men</text:p>', ODT_STYLES),
        "10<sup>6</sup> men",
    ),
    "raised footnote.rtf": (
        rtf(r"Go{\super\chftn{\footnote\plain Now.}} on"),
        "Go[^1] on\n\n[^1]: Now.",
    ),
    "no-break space.docx": (docx(paragraph("Viens\xa0!")), "Viens\xa0!"),
    "no-break space.rtf": (rtf(r"Viens\~! Va\'a0! Non\u160?!"), "Viens\xa0! Va\xa0! Non\xa0!"),
    "no-break space.odt": (odt("<text:p>Viens\xa0!</text:p>"), "Viens\xa0!"),
    "symbol font.docx": (
        docx(paragraph(run("a", '<w:rFonts w:ascii="Symbol"/>'), " ray")),
        "α ray",
    ),
    "symbol font.rtf": (
        rtf(SYMBOL_FONT + r"{\f1 a} ray{\f1\'be}on" + SYMBOL_FIELD + "off"),
        "α ray—on—off",
    ),
    "numbered list.rtf": (
        rtf(r"{\listtext\f0 3.\tab}\pard\ls1 Go.\par{\listtext 4.\tab}Run."),
        "3. Go.\n4. Run.",
    ),
    "text box.docx": (docx(paragraph("She ", BOX, "left.")), "She left.\n\nBoxed."),
    "stanza.docx": (docx(paragraph("Row,", "<w:r><w:br/></w:r>", "row.")), "Row,\nrow."),
    "mark in two runs.docx": (docx(paragraph("5%", "% and 6%", "%")), r"5\%% and 6\%%"),
}


@pytest.mark.parametrize("name", KEPT)
def test_what_a_word_processor_shows_is_kept(read, name):
    portable = read(name, KEPT[name][0])
    assert (texts(portable), portable.left_out) == ([KEPT[name][1]], [])


HIDDEN = {
    "a.docx": docx(paragraph("She did ", run("not ", "<w:vanish/>"), "go.")),
    "a.rtf": rtf(r"She did {\v not }go."),
    "a.odt": odt(
        '<text:p>She did <text:span text:style-name="H">not </text:span>go.</text:p>', ODT_STYLES
    ),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_text_is_listed_and_stays_out_of_the_prose(read, name):
    portable = read(name, HIDDEN[name])
    assert (texts(portable), portable.left_out) == (["She did go."], ["Hidden text: “not”"])


def test_odt_keeps_the_characters_under_a_reading(read):
    portable = read("a.odt", odt(f"<text:p>朝、<text:ruby>{RUBY}</text:ruby>に</text:p>"))
    assert texts(portable) == ["朝、港に"]
    assert "みなと" in portable.left_out[0]


def test_a_picture_from_a_symbol_font_is_listed_where_it_has_no_character(read):
    portable = read(
        "a.docx", docx(paragraph("Go ", '<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>'))
    )
    assert texts(portable) == ["Go ◆"]
    assert portable.left_out == ["A symbol in the font Webdings; ◆ stands in its place"]


def in_each_format(lines):
    return {
        "a.docx": docx(*(paragraph(line) if line else "<w:p/>" for line in lines)),
        "a.rtf": rtf(r"\par ".join(lines)),
        "a.odt": odt("".join(f"<text:p>{line}</text:p>" for line in lines)),
    }


@pytest.mark.parametrize("name", ["a.docx", "a.rtf", "a.odt"])
@pytest.mark.parametrize(
    ("lines", "scenes"),
    [
        ("Chapter 1||A.|B.||C.|", ["A.\n\nB.", "C."]),
        ("Chapter 1||A.||B.||C.||D.", ["A.\n\nB.\n\nC.\n\nD."]),
        ("Chapter 1||A.||B.||C.||D.|||E.", ["A.\n\nB.\n\nC.\n\nD.", "E."]),
        (
            "Chapter 1|Row on,|row home.||Row on,|row back.",
            ["Row on,\n\nrow home.\n\nRow on,\n\nrow back."],
        ),
    ],
)
def test_a_blank_paragraph_is_a_scene_break_unless_it_is_the_writers_habit(
    read, name, lines, scenes
):
    assert texts(read(name, in_each_format(lines.split("|"))[name])) == scenes


@pytest.mark.parametrize("style", ["Heading1", "Normal"])
def test_a_heading_that_is_only_its_automatic_number_is_kept(read, style):
    level = '<w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="Chapter %1"/>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    number = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    heading = f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{number}</w:pPr></w:p>'
    file = docx(heading, paragraph("A."), heading, paragraph("B."), numbering=numbering)
    assert shape(read("a.docx", file)) == [(0, "chapter", "Chapter 1"), (0, "chapter", "Chapter 2")]


def test_styles_are_known_by_name_in_any_language_of_word(read):
    lines = [("Ann Other", "Standard"), ("Die Flut", "Titel"), ("Asche", "berschrift1")]
    file = docx(
        *(paragraph(text, style=style) for text, style in lines),
        paragraph("Es war kalt."),
        style_names={"Titel": "Title", "berschrift1": "heading 1"},
    )
    portable = read("a.docx", file)
    assert (portable.title, shape(portable)[1:]) == ("Die Flut", [(0, "chapter", "Asche")])
    assert texts(portable) == ["Ann Other", "Es war kalt."]
