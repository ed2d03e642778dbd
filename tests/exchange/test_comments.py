"""Comments, synopses and scenes that are left out, on their way out and back."""

import io
import re
from xml.etree import ElementTree

import pytest

from app.exchange.blocks import PortableComment
from app.exchange.placing import Placer
from tests.exchange.files import docx, paragraph, run, unzipped, zipped
from tests.exchange.importer import Importer

TEXT = "She said no. He *never* asked why.\n\nShe said no. The ferry left."
SECOND = TEXT.rindex("no.")


@pytest.fixture
def scene(importer):
    scene = importer.add("prose", title="Ash", text=TEXT)
    path = f"/prose/{scene['id']}/comments"
    importer.api.post(path, text="Too flat?\nAsk <Ed>.", quote="no.", start=SECOND)
    importer.api.post(path, text="Really?", quote="never* asked")
    importer.api.post(path, text="Cut the whole scene?")
    return scene


def placed(importer):
    return {one["text"]: (one["quote"], one["start"]) for one in importer.get("comments")}


def commented(key, *runs):
    opens, closes = (f'<w:commentRange{end} w:id="{key}"/>' for end in ("Start", "End"))
    return f'{opens}{"".join(runs)}{closes}<w:r><w:commentReference w:id="{key}"/></w:r>'


def bracketed(xml):
    """Its text, with brackets around what each comment is on."""
    marks = {"commentRangeStart": "[", "commentRangeEnd": "]"}
    every = ElementTree.parse(io.StringIO(xml)).iter()
    return "".join(
        marks.get(one.tag.partition("}")[2], (one.text or "").strip("\n")) for one in every
    )


def by_ed(*texts):
    return "".join(
        f'<w:comment w:id="{key}" w:author="Ed">{paragraph(text)}</w:comment>'
        for key, text in enumerate(texts, 91)
    )


@pytest.mark.parametrize("format", ["md", "docx", "epub"])
def test_comments_stay_private_unless_chosen(importer, scene, format):
    data = importer.export(format).content
    assert "Really?" not in str(data if format == "md" else unzipped(data))


def test_word_is_given_each_comment_on_its_words(importer, scene):
    parts = unzipped(importer.export("docx", comments=True).content)
    shown = bracketed(parts["word/document.xml"])
    assert "[]She said no. He [never asked] why.She said [no.] The ferry left." in shown
    assert "comments.xml" in parts["[Content_Types].xml"]

    elsewhere = Importer(importer.api)
    elsewhere.bring("Ash.docx", zipped(parts))
    for text in ("Too flat?\nAsk <Ed>.", "Really?"):
        assert placed(elsewhere)[text] == placed(importer)[text]


def test_out_to_word_and_back_adds_only_the_editors_comments(importer, scene):
    parts = unzipped(importer.export("docx", comments=True).content)
    before = placed(importer)
    importer.api.client.delete(f"/api/comments/{importer.get('comments')[1]['id']}")
    edited = f'</w:t></w:r>{commented(91, run("old ferry"))}<w:r><w:t xml:space="preserve">'
    parts["word/document.xml"] = parts["word/document.xml"].replace("ferry", edited)
    parts["word/comments.xml"] = parts["word/comments.xml"].replace(
        "</w:comments>", f"{by_ed('I added a word.')}</w:comments>"
    )
    [difference] = importer.bring("Ash.docx", zipped(parts))["differences"]
    assert placed(importer).keys() == before.keys() - {"Really?"} | {"I added a word."}
    assert placed(importer)["I added a word."] == ("ferry", TEXT.index("ferry"))

    importer.settle(difference, "file")
    assert importer.bring("Ash.docx", zipped(parts))["added"] == 0
    assert placed(importer)["Too flat?\nAsk <Ed>."] == ("no.", SECOND)
    assert importer.get("comments")[-1]["author"] == "Ed"


def test_a_comment_on_a_title_a_comma_or_deleted_words_is_kept(importer):
    deleted = "<w:del><w:r><w:delText>very </w:delText></w:r></w:del>"
    file = docx(
        paragraph("Rain", style="Heading1"),
        paragraph("It rained on the ferry."),
        paragraph(commented(91, run("The Ferry")), style="Heading1"),
        paragraph("Late", commented(92, run(",")), " she was ", commented(93, deleted), "wet."),
        comments=by_ed("Title?", "Comma?", "Cut."),
    )
    previewed = importer.bring("a.docx", file, preview=True)["notes"]
    assert [(one["kind"], one["status"]) for one in previewed] == [("comment", "new")] * 3
    assert placed(importer) == {}
    importer.bring("a.docx", file)
    assert placed(importer) == {"Title?": ("", None), "Comma?": ("Late", 0), "Cut.": ("was", 10)}
    assert {one["prose_id"] for one in importer.get("comments")} == {importer.get("prose")[1]["id"]}


def test_a_file_read_as_a_note_lists_its_comments(read):
    file = docx(paragraph(commented(91, run("Tides."))), comments=by_ed("When?"))
    assert read("a.docx", file, "notes").left_out == ["A comment by Ed: “When?”"]


def test_the_whole_project_carries_comments_and_what_describes_a_scene(importer, scene):
    details = {"synopsis": "She leaves.\n---\nHe stays: why?", "status": "Done", "left_out": True}
    importer.api.patch(f"/prose/{scene['id']}", revision=1, **details)
    exported, elsewhere = importer.export("project").content, Importer(importer.api)
    elsewhere.bring("Ash.zip", exported)
    assert placed(elsewhere) == placed(importer)
    assert details.items() <= elsewhere.get("prose")[0].items()
    again = importer.bring("Ash.zip", exported)
    assert (again["added"], again["changed"]) == (0, 0)


@pytest.mark.parametrize("format", ["md", "docx", "epub"])
def test_a_chapter_that_is_left_out_takes_its_scenes_and_their_comments(importer, scene, format):
    chapter = importer.add("prose", kind="chapter", title="Cut", left_out=True)
    importer.api.post(f"/prose/{scene['id']}/move", parent_id=chapter["id"])
    importer.add("prose", title="Ford", text="The river rose.")
    data = importer.export(format, comments=True).content
    whole = str(data if format == "md" else unzipped(data))
    assert "The river rose." in whole
    assert not any(words in whole for words in ("Cut", "ferry left", "Really?"))


@pytest.mark.parametrize(
    ("more", "is_a_scene"), [("London\n\n", False), ("The tide waits for nobody.\n\n", True)]
)
def test_a_title_page_becomes_a_note_and_an_epigraph_stays(read, more, is_a_scene):
    opening = f"THE FERRY\n\nBy A. Vane\n\n{more}"
    portable = read("a.txt", f"{opening}Chapter 1\n\nIt rained.\n\nChapter 2\n\nIt cleared.")
    assert len(portable.pieces) == 2 + is_a_scene
    notes = [] if is_a_scene else [f"Title page\n\n{opening.strip()}"]
    assert [note.text for note in portable.notes] == notes
    assert (portable.title, portable.left_out) == ("THE FERRY", [])


@pytest.mark.parametrize("chapter", [0, 1])
def test_an_editor_may_say_again_what_was_resolved_elsewhere(importer, chapter):
    def file(*texts):
        titles = (paragraph(title, style="Heading1") for title in ("Rain", "Sun"))
        body = (one for pair in zip(titles, texts, strict=True) for one in pair)
        return docx(*body, comments=by_ed("Cut."))

    very = commented(91, run("very"))
    rain, sun = "The ferry was wet and the night was ", "By noon on the quay the stones were "
    plain = [paragraph(rain, "quite long."), paragraph(sun, "very dry.")]
    importer.bring("a.docx", file(paragraph(rain, "quite ", very, " long."), plain[1]))
    first = importer.get("prose")[0]
    importer.api.patch(f"/prose/{first['id']}", revision=1, text=f"{rain}quite long.")
    importer.api.client.delete(f"/api/comments/{importer.get('comments')[0]['id']}")
    again = [paragraph(rain, commented(91, run("quite")), " long."), paragraph(sun, very, " dry.")]
    plain[chapter] = again[chapter]
    importer.bring("a.docx", file(*plain))
    assert [one["quote"] for one in importer.get("comments")] == [("quite", "very")[chapter]]


def test_a_comment_on_part_of_a_word_comes_back_only_once(importer):
    scene = importer.add("prose", title="Ash", text=TEXT)
    importer.api.post(f"/prose/{scene['id']}/comments", text="One r?", quote="rr")
    assert importer.bring("Ash.docx", importer.export("docx", comments=True).content)["added"] == 0


def test_a_comment_on_very_many_words_is_on_the_first_of_them(read):
    file = docx(paragraph(commented(91, run("Tides turn. " * 2000))), comments=by_ed("Long."))
    [comment] = read("a.docx", file).comments
    assert 1000 < len(comment.quote) <= 5000


def test_the_longest_synopsis_and_quote_never_come_back_as_prose(importer):
    text, synopsis = "The tide turned. " * 7000, "She leaves.\n" * 8333
    scene = importer.add("prose", title="Ash", text=text, synopsis=synopsis, left_out=True)
    importer.api.post(f"/prose/{scene['id']}/comments", text="All of it?", quote=text)
    elsewhere = Importer(importer.api)
    elsewhere.bring("Ash.zip", importer.export("project").content)
    [copy], [comment] = elsewhere.get("prose"), elsewhere.get("comments")
    assert copy["left_out"]
    assert (copy["text"], copy["synopsis"], comment["text"]) == (text, synopsis, "All of it?")


def test_keeping_both_keeps_the_files_synopsis_and_stays_out_of_the_export(importer, scene):
    path = f"/prose/{scene['id']}"
    importer.api.patch(path, revision=1, synopsis="She leaves.", left_out=True)
    exported = importer.export("project").content
    importer.api.patch(path, revision=2, synopsis="She stays.")
    [difference] = importer.bring("Ash.zip", exported)["differences"]
    importer.settle(difference, "both")
    described = [(one["synopsis"], one["left_out"]) for one in importer.get("prose")]
    assert described == [("She stays.", True), ("She leaves.", True)]


@pytest.mark.parametrize("quote", ["ran.[^1] He hid", "the [mill](https://mill.invalid/a) today"])
def test_a_comment_across_a_footnote_or_a_link_stays_on_its_words(importer, quote):
    text = "She ran.[^1] He hid at the [mill](https://mill.invalid/a) today.\n\n[^1]: Fast."
    scene = importer.add("prose", title="Ash", text=text)
    importer.api.post(f"/prose/{scene['id']}/comments", text="Why?", quote=quote)
    elsewhere = Importer(importer.api)
    elsewhere.bring("Ash.docx", importer.export("docx", comments=True).content)
    shown = quote.replace("[mill](https://mill.invalid/a)", "mill (https://mill.invalid/a)")
    assert placed(elsewhere)["Why?"] == (shown, text.index(quote))


def test_an_editors_comment_across_a_link_is_placed_though_word_hides_the_address():
    text = "He hid at the [mill](https://mill.invalid/a) today."
    place = Placer([text]).place(PortableComment("Why?", quote="the mill today."))
    assert text[place.start : place.end] == text.removeprefix("He hid at ")


def with_states(file, states):
    """Each comment's paragraph takes the comment's id, by which `states` name it."""
    parts, word = unzipped(file), "http://schemas.microsoft.com/office/word"
    parts["word/comments.xml"] = re.sub(
        r'(w:id="(\d+)" w:author="Ed"><w:p)',
        rf'\1 xmlns:w14="{word}/2010/wordml" w14:paraId="00000A\2"',
        parts["word/comments.xml"],
    )
    listed = "".join(f"<w15:commentEx {state}/>" for state in states)
    extended = f'<w15:commentsEx xmlns:w15="{word}/2012/wordml">{listed}</w15:commentsEx>'
    return zipped(parts | {"word/commentsExtended.xml": extended})


def test_what_word_marks_as_resolved_comes_in_resolved_and_stays_so(importer, read):
    body = paragraph(*(commented(key, run(f"Wave {key} broke. ")) for key in range(91, 95)))
    states = [
        'w15:paraId="00000A91" w15:done="1"',
        'w15:paraId="00000A92" w15:paraIdParent="00000A91" w15:done="0"',
        'w15:paraId="00000A93" w15:done="0"',
    ]
    file = with_states(docx(body, comments=by_ed("Done.", "Reply.", "Open.", "Old.")), states)
    importer.bring("Ash.docx", file)
    assert placed(importer).keys() == {"Open.", "Old."}

    exported = importer.export("project").content
    resolved = {one.text: one.resolved for one in read("Ash.zip", exported).comments}
    assert resolved == {"Done.": True, "Reply.": True, "Open.": False, "Old.": False}
    assert importer.bring("Ash.docx", file)["added"] == 0


NOTED = (
    "[^a]: Too *fast*, he said.\n\nShe ran fast.[^a] He hid.[^b]\n\n"
    "| Who | How |\n| --- | --- |\n| Mara | slowly |\n\nNight fell.\n\n[^b]: Fast."
)


@pytest.mark.parametrize(
    ("quote", "part", "shown"),
    [
        ("fast*, he", "footnotes", "Too [fast, he] said."),
        ("Fast.", "footnotes", "[Fast.]"),
        ("fast.", "document", "She ran [fast.]"),
        ("slowly", "document", "[slowly]"),
        ("said.\n\nShe ran", "footnotes", "he [said.]"),
        ("fell.\n\n[^b]: Fast.", "document", "Night [fell.]"),
    ],
)
def test_a_comment_in_a_footnote_or_a_table_goes_out_on_its_words(importer, quote, part, shown):
    scene = importer.add("prose", title="Ash", text=NOTED)
    path = f"/prose/{scene['id']}/comments"
    importer.api.post(path, text="Why?", quote=quote, start=NOTED.index(quote))
    exported = importer.export("docx", comments=True).content
    assert shown in bracketed(unzipped(exported)[f"word/{part}.xml"])
    assert importer.bring("Ash.docx", exported)["added"] == 0
