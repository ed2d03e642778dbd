"""Each export, and the two that come back."""

import io
import zipfile
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core.watch import Watch
from app.core.words import EntryKind, NoteState, ProposalKind, ProseKind
from app.exchange import load_export, markdown, save_import, splitting, writing
from app.exchange.portable_project import PortableProject, PortableProse, walk
from app.store import cards, intents, notes, projects, prose, revisions
from app.store.database import add, get
from app.store.outline import Outline
from app.store.tables import Note, Project, Proposal, Prose, VoiceCard
from tests.exchange.files import unzipped, zipped
from tests.exchange.importer import Importer, shape, texts

FORMATS = ["md", "docx", "epub", "project"]
HOSTILE = '<script>alert(1)</script> {{ 7*7 }} {% raw %} ]]> &amp; "../x"'
AWKWARD = [
    *("\n", "\r\n", "\n\n", " ", "\t", "\x85", "\u2028", "\x0b", "\ufeff", "\\", "é", "用户", "🔥"),
    *("---", "\n---\n", "# ", "\n# Chapter 1\n", "* * *", "```", "title: no", "- ", "_a_", "&#10;"),
    *(
        "\n# x <!-- scene -->\n",
        "\n\\# x <!-- part -->",
        "[^1]",
        "null",
        "1984",
        "CON",
        "a/b",
        "Scene 1",
        HOSTILE,
    ),
]
any_text = st.lists(st.sampled_from(AWKWARD), max_size=4).map("".join)
words = any_text.filter(str.strip)
reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)


def trees(kinds=tuple(ProseKind)):
    def piece(index):
        inside = trees(kinds[index + 1 :]) if kinds[index + 1 :] else st.just([])
        tags = st.lists(words, max_size=2)
        return st.builds(
            PortableProse, st.just(kinds[index]), words.map(str.strip), any_text, inside, tags
        )

    return st.lists(st.one_of(map(piece, range(len(kinds)))), max_size=3)


def plant(db, project, pieces, parent_id=None):
    for one in pieces:
        made = prose.append(
            db, project.id, one.title, one.text, kind=one.kind, parent_id=parent_id, tags=one.tags
        )
        plant(db, project, one.children, made.id)


def everything(db, project):
    """All that a project holds, with places instead of ids."""
    every = intents.of(db, project.id) + intents.of(db, project.id, retired=True)
    records = [*prose.of(db, project.id), *notes.of(db, project.id), *every]
    places = {record.id: place for place, record in enumerate(records)}
    ignored = {"id", "project_id", "created", "revision", "position"}
    return [project.title, cards.of(db, project).text] + [
        {
            name: places.get(value) if name.endswith("_id") else value
            for name, value in record.model_dump(exclude=ignored).items()
        }
        for record in records
    ]


@reusing
@given(title=words, pieces=trees(), data=st.data())
def test_a_whole_project_imports_back_unchanged(db, read, title, pieces, data):
    project = projects.start(db, title)
    plant(db, project, pieces)
    note = earlier = None
    for text in data.draw(st.lists(words, max_size=3)):
        kind = data.draw(st.sampled_from([EntryKind.IDEA, EntryKind.DECISION, EntryKind.QUESTION]))
        note = notes.throw(
            db, text, project.id, kind=kind, state=data.draw(st.sampled_from(NoteState))
        )
        notes.edit(db, note, pinned=data.draw(st.booleans()))
    ends = st.sampled_from([None, *(node.id for node in Outline.of(db, project.id))])
    for text in data.draw(st.lists(words, max_size=3)):
        source = {"note_id": note and note.id, "supersedes_id": earlier and earlier.id}
        earlier = intents.commit(db, project.id, text, intents.Scope(data.draw(any_text)), **source)
        scope = {"from_id": data.draw(ends), "until_id": data.draw(ends)}
        revisions.revise(db, earlier, retired=data.draw(st.booleans()), **scope)
    if data.draw(st.booleans()):
        card = revisions.create(db, VoiceCard(text=cards.template("default") + "- a tic\n"))
        projects.edit(db, project, voice_card_id=card.id)

    portable = read("p.zip", writing.write(load_export.pack(db, project), "project").data)
    report = save_import.land(db, None, project.id, portable, Watch())
    assert everything(db, get(db, Project, report.project_id)) == everything(db, project)
    home_again = save_import.land(db, project.id, "p", portable, Watch())
    assert (home_again.added, home_again.changed) == (0, 0)


@given(words.map(str.strip), trees())
def test_markdown_imports_back_to_the_same_outline(title, pieces):
    def told(portable):
        return shape(portable), [piece.text.split() for piece, _ in walk(portable.pieces)]

    portable = PortableProject(title, pieces)
    assert told(splitting.split(markdown.read(markdown.write(portable).decode()), "a")) == told(
        portable
    )


BOOK = """\
# Part One

## The Ferry

She *never* **knew**.[^1]

[^1]: Or so she said.

* * *

> Row, ferryman,
> row.

## The Fire

Smoke.
"""


def test_an_ordinary_book_is_ordinary_markdown(importer):
    importer.bring("a.md", BOOK)
    exported = importer.export("md")
    assert exported.text == f"---\ntitle: The Ferry House\n---\n\n{BOOK}"
    assert exported.headers["content-type"] == "text/markdown; charset=utf-8"
    assert importer.bring("export.md", exported.content)["unchanged"] == 5


def test_scenes_keep_their_own_footnotes_in_one_markdown_file(importer):
    for text in "AB":
        importer.add("prose", title=text, text=f"See.[^1]\n\n[^1]: {text}.")
    assert "See.[^1-2]\n\n[^1-2]: B." in importer.export("md").text


def test_docx_is_in_manuscript_format_and_reads_back(importer, read):
    importer.bring("a.md", BOOK)
    exported = importer.export("docx", author="Ann Other").content
    parts = unzipped(exported)
    assert "Other / THE FERRY HOUSE / " in parts["word/header.xml"]
    assert 'w:line="480"' in parts["word/styles.xml"]
    back = read("a.docx", exported)
    assert (shape(back), texts(back)) == (shape(read("a.md", BOOK)), texts(read("a.md", BOOK)))


def test_epub_is_a_well_made_package(importer):
    importer.bring("a.md", BOOK)
    exported = importer.export("epub", language="en-GB").content
    first = zipfile.ZipFile(io.BytesIO(exported)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)
    files = unzipped(exported)
    package = ElementTree.fromstring(files["book/package.opf"])
    listed = {f"book/{item.get('href')}" for item in package.iterfind(".//{*}item")}
    assert listed == {name for name in files if name.startswith("book/")} - {"book/package.opf"}
    contents = ElementTree.fromstring(files["book/contents.xhtml"])
    assert [a.text for a in contents.iterfind(".//{*}li/{*}ol/{*}li/{*}a")] == [
        "The Ferry",
        "The Fire",
    ]
    assert "She <em>never</em> <strong>knew</strong>.<sup>" in files["book/section-2.xhtml"]


@pytest.mark.parametrize("format", ["docx", "epub"])
@settings(max_examples=40)
@given(title=words, pieces=trees())
def test_any_text_makes_well_formed_xml(format, title, pieces):
    for name, content in unzipped(
        writing.write(PortableProject(title, pieces), format).data
    ).items():
        if name != "mimetype" and not name.endswith(".css"):
            assert ElementTree.fromstring(content).find(".//{*}script") is None


@pytest.mark.parametrize("format", FORMATS)
def test_script_and_template_syntax_stays_text(open_mentat, format):
    mentat = open_mentat()
    importer = Importer(mentat, mentat.project(f"é\r\nSet-Cookie: {HOSTILE}"))
    importer.add("prose", title=HOSTILE, text="<b>{{ 7*7 }}</b> ![x](http://x.invalid/y) [a]: b")
    reply = importer.export(format, author=HOSTILE)
    assert reply.headers["content-disposition"].startswith('attachment; filename="export.')
    assert not set("<{\r\n/") & set(reply.headers["content-disposition"])
    files = {"a.md": reply.text} if format == "md" else unzipped(reply.content)
    assert not any(".." in name or "<" in name for name in files)
    shown = " ".join(
        "".join(ElementTree.fromstring(text).itertext()) if text.startswith("<?xml") else text
        for text in files.values()
    )
    assert "<b>{{ 7*7 }}</b>" in shown
    assert "http://x.invalid/y" in shown
    assert format == "md" or HOSTILE in shown


@pytest.mark.parametrize("format", FORMATS)
def test_the_trash_and_pending_drafts_are_never_exported(importer, format):
    importer.add("prose", title="Kept", text="Kept words.")
    scene, note = (
        importer.add("prose", title="Zebra", text="Zebra."),
        importer.add("notes", text="Zebra."),
    )
    with importer.api.services.store.write() as db:
        prose.trash(db, get(db, Prose, scene["id"]))
        revisions.revise(db, get(db, Note, note["id"]), removed=True)
        add(db, Proposal(project_id=scene["project_id"], kind=ProposalKind.SPARRING, text="Zebra."))
    reply = importer.export(format)
    written = reply.text if format == "md" else str(unzipped(reply.content))
    assert "Kept words." in written
    assert "Zebra" not in written


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_project_exports(importer, format):
    assert importer.export(format).content


def test_a_project_edited_by_hand_offers_its_changes_or_names_the_mistake(importer):
    importer.add("notes", text="Mara is thirty.")
    files = unzipped(importer.export("project").content)
    name = "The Ferry House/notes/01 Mara is thirty.md"
    edited = files[name].replace("pinned: false", "pinned: true").replace("\n", "\r\n")
    [difference] = importer.bring("p.zip", zipped(files | {name: edited}))["differences"]
    assert difference["diff"] == {"pinned": [["removed", "no"], ["added", "yes"]]}
    wrong = files | {name: files[name].replace("raw", "cooked")}
    assert (
        "01 Mara is thirty.md: Its “state” is wrong"
        in importer.job("p.zip", zipped(wrong))["error"]
    )


@pytest.mark.parametrize("query", ["format=pdf", "format=epub&language=<x>"])
def test_a_bad_option_is_refused(importer, query):
    assert importer.api.client.get(f"/api{importer.project}/export?{query}").status_code == 422
