"""A manuscript comes in and goes out again, by the pages."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import expect_state, press, sheet
from tests.exchange.files import item, rtf, run, scrivener, unzipped, zipped
from tests.exchange.importer import Importer
from tests.exchange.test_comments import by_ed, commented

pytestmark = pytest.mark.real

BOOK = """# The Ferry House

## Ash

The ferry house had burned on a Tuesday, and Mara went to look at it every {}.

## Salt

The council met in the schoolroom.
"""


def choose(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    page.get_by_label("Choose a file").set_input_files(file)


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_book_is_previewed_imported_compared_and_exported(open_mentat, visit, snap, screen):
    mentat = open_mentat()
    page = visit(mentat, screen=screen)
    page.get_by_role("link", name="Import a manuscript").click()
    page.wait_for_url("**/import")
    snap(page, "import")
    choose(page, "book.md", BOOK.format("morning"))
    expect(page.locator(".split li")).to_contain_text(["Ash", "Salt"])
    assert mentat.get("/projects") == []
    snap(page, "import-preview")
    press(page, "Import")
    page.get_by_role("link", name="Open the manuscript").click()

    project = f"/projects/{mentat.get('/projects')[0]['id']}"
    ash = mentat.get(f"{project}/prose")[0]
    mentat.patch(f"/prose/{ash['id']}", text=ash["text"].replace("morning", "noon"), revision=1)
    page.get_by_role("link", name="Import", exact=True).click()
    choose(page, "book.md", BOOK.format("night"))
    press(page, "Go on to compare")
    page.get_by_role("link", name="Compare and choose").click()
    expect(page.locator(".difference del")).to_have_text("noon")
    expect(page.locator(".difference ins")).to_have_text("night")
    snap(page, "differences")
    press(page, "Keep mine")

    page.get_by_role("link", name="Open the manuscript").click()
    page.get_by_role("link", name="Export").click()
    page.get_by_label("Your name").fill("A. Writer")
    snap(page, "export")
    with page.expect_download() as download:
        press(page, "Download: Word")
    assert download.value.suggested_filename == "The Ferry House.docx"
    with zipfile.ZipFile(download.value.path()) as docx:
        assert b"every noon" in docx.read("word/document.xml")


def with_an_editors_change(path):
    """The Word file at `path`, with a word added and a comment on it."""
    parts = unzipped(path.read_bytes())
    changed = f'</w:t></w:r>{commented(91, run("cold schoolroom"))}<w:r><w:t xml:space="preserve">'
    parts["word/document.xml"] = parts["word/document.xml"].replace("schoolroom", changed)
    parts["word/comments.xml"] = parts["word/comments.xml"].replace(
        "</w:comments>", f"{by_ed('It is October.')}</w:comments>"
    )
    return {"name": "Edited.docx", "mimeType": "application/zip", "buffer": zipped(parts)}


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_novel_goes_out_to_word_with_comments_and_comes_back(open_mentat, visit, snap, screen):
    importer = Importer(open_mentat())
    importer.bring("book.md", BOOK.format("morning"))
    ash, salt = importer.get("prose")
    importer.api.post(f"/prose/{ash['id']}/comments", text="Which day?", quote="a Tuesday")
    page = visit(importer.api, f"{importer.project}/export", screen)
    page.get_by_label("Include the comments").check()
    with page.expect_download() as download:
        press(page, "Download: Word")
    assert "Which day?" in unzipped(download.value.path().read_bytes())["word/comments.xml"]

    page.get_by_role("link", name="Manuscript", exact=True).click()
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Choose a file").set_input_files(
        with_an_editors_change(download.value.path())
    )
    expect(page.locator(".verdict")).to_contain_text("This will add 1 comment")
    snap(page, "import-comments")
    press(page, "Import")
    page.get_by_role("link", name="Compare and choose").click()
    press(page, "Take the file's")
    page.get_by_role("link", name="Open the manuscript").click()
    page.get_by_role("link", name="Comments").click()
    expect(page.locator(".comment > p.words")).to_have_text(["Which day?", "It is October."])
    expect(page.locator(".comment").last).to_contain_text("Ed")
    page.locator(".comment").last.get_by_role("link", name="schoolroom").click()
    expect_state(page, "saved")
    expect(sheet(page)).to_contain_text("in the cold schoolroom.")
    expect(page.locator(".commented")).to_contain_text("schoolroom")
    assert [one["id"] for one in importer.get("prose")] == [ash["id"], salt["id"]]


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_the_split_is_mended_before_importing(open_mentat, visit, snap, tmp_path, screen):
    (folder := tmp_path / "Flats").mkdir()
    (folder / "1.txt").write_text(
        "Chapter 1\n\nIt rose.\n\nThe Mill\n\nIt burned.\n\nChapter 2\n\nSo."
    )
    (folder / "2.txt").write_text("Prologue\n\nIt was _cold_.")
    mentat = open_mentat()
    page = visit(mentat, "/import", screen)
    page.get_by_label("Choose a folder").set_input_files(folder)
    page.get_by_role("link", name="Mend the split").click()
    page.get_by_text("3 paragraphs below it").click()
    page.get_by_label("The Mill").check()
    page.get_by_label("Chapter 2").uncheck()
    press(page, "Move 2.txt up")
    snap(page, "import-mending")
    press(page, "Preview this split")
    expect(page.locator(".split li")).to_contain_text(["Prologue", "Chapter 1", "The Mill"])
    snap(page, "import-mended")

    page.get_by_role("link", name="Mend the split").click()
    expect(page.locator("#mending label:has(:checked)")).to_have_text(
        ["Prologue", "Chapter 1", "The Mill"]
    )
    page.get_by_role("link", name="Leave it as it was").click()
    press(page, "Import")
    page.get_by_role("link", name="Open the manuscript").wait_for()
    prose = mentat.get(f"/projects/{mentat.get('/projects')[0]['id']}/prose")
    assert [one["text"] for one in prose] == [
        r"It was \_cold\_.",
        "It rose.",
        "It burned.\n\nChapter 2\n\nSo.",
    ]


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_all_of_the_writers_versions_are_kept_with_one_press(open_mentat, visit, snap, screen):
    importer = Importer(open_mentat())
    importer.bring("book.md", BOOK.format("morning"))
    importer.bring("book.md", BOOK.format("night").replace("schoolroom", "barn"))
    before = importer.prose()
    page = visit(importer.api, f"{importer.project}/differences", screen)
    snap(page, "differences-all")
    press(page, "Keep all mine")
    expect(page.get_by_text("Nothing is left to choose.")).to_be_visible()
    assert importer.prose() == before


def test_a_project_that_would_arrive_empty_is_refused_with_a_way_in(open_mentat, visit):
    project = scrivener(
        item("M", "Draft", item("A", "Tide"), kind="DraftFolder"),
        files={
            "B/content.rtf": rtf(
                "The tide came in over the flats before anyone had moved the cart."
            )
        },
    )
    page = visit(open_mentat(), "/import")
    file = {"name": "Ferry.zip", "mimeType": "application/zip", "buffer": project}
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.locator("main .trouble")).to_contain_text("of its 13 words")
    press(page, "Read it as notes")
    expect(page.locator(".verdict")).to_contain_text("1 note")


def test_a_folder_comes_in_as_notes_and_a_broken_file_names_its_fault(open_mentat, visit, tmp_path):
    vault = tmp_path / "Vault"
    vault.mkdir()
    for name in ("Mara.md", "Ilan.md", "map.png"):
        (vault / name).write_text("Cannot swim.")
    page = visit(open_mentat(), "/import")
    choose(page, "book.docx", "not a document")
    expect(page.locator("main .trouble")).to_contain_text("book.docx: It is cut short")
    page.get_by_role("link", name="Choose another file").click()
    page.get_by_label("Choose a folder").set_input_files(vault)
    expect(page.locator(".verdict")).to_contain_text("2 notes")
    expect(page.locator(".remarks")).to_contain_text("map.png")
