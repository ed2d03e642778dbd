"""Imports as jobs: what is stored, and what happens the second time."""

import os
import threading

import pytest

from app.core.errors import Invalid
from app.exchange import limits, reading
from app.store import prose, revisions
from app.store.database import get
from app.store.tables import Note, Prose
from tests import harness
from tests.exchange.files import item, rtf, scrivener, zipped
from tests.exchange.importer import Importer

FERRY = "The ferry left at six. Mara stood at the rail. She did not read the letter."
FIRE = "The mill burned all night. Nobody rang the bell. By morning it was ash."
STORM = "Rain came from the west. The river rose a yard. Tom tied the boat twice."


def book(*chapters):
    return "".join(f"# Chapter {n}\n\n{text}\n\n" for n, text in enumerate(chapters, 1))


def edit(importer, index, text):
    scene = importer.get("prose")[index]
    return importer.api.patch(f"/prose/{scene['id']}", text=text, revision=scene["revision"])


def test_one_call_imports_with_no_model(importer):
    report = importer.bring("ash.md", book(FERRY, FIRE))
    assert importer.prose() == [("Chapter 1", FERRY), ("Chapter 2", FIRE)]
    assert (report["added"], report["words"]) == (2, 30)


def test_a_preview_shows_the_split_and_stores_nothing(importer):
    report = importer.bring("ash.md", book(FERRY, FIRE), preview=True)
    assert [line["title"] for line in report["outline"]] == ["Chapter 1", "Chapter 2"]
    assert importer.prose() == []
    importer.bring("ash.md", book(FERRY), path="/imports", preview=True)
    assert len(importer.api.get("/projects")) == 1


@pytest.mark.parametrize("again", ["ash.md", "ash (1).txt"])
def test_importing_twice_neither_duplicates_nor_overwrites(importer, again):
    text = book(f"{FERRY}\n\n* * *\n\n{STORM}", FIRE, "")
    importer.bring("ash.md", text)
    edit(importer, 1, "All new words.")
    before = importer.get("prose")
    report = importer.bring(again, text)
    assert (report["added"], report["changed"], report["unchanged"]) == (0, 0, 5)
    assert importer.get("prose") == before


def changed_on_both_sides(importer):
    importer.bring("ash.md", book(FERRY, FIRE))
    edit(importer, 0, FERRY.replace("six", "dawn"))
    [difference] = importer.bring("ash.md", book(FERRY.replace("six", "noon"), FIRE))["differences"]
    return difference


def test_a_file_changed_on_both_sides_gives_a_diff_and_overwrites_nothing(importer):
    difference = changed_on_both_sides(importer)
    assert difference["diff"]["text"][1:3] == [["removed", "dawn"], ["added", "noon"]]
    assert [text for _, text in importer.prose()] == [FERRY.replace("six", "dawn"), FIRE]
    importer.bring("ash.md", book(FERRY.replace("six", "noon"), FIRE))
    assert importer.get("differences") == [difference]


@pytest.mark.parametrize(
    ("keep", "hours"), [("mine", ["dawn"]), ("file", ["noon"]), ("both", ["dawn", "noon"])]
)
def test_the_writer_chooses_and_is_not_asked_again(importer, keep, hours):
    difference = changed_on_both_sides(importer)
    assert importer.settle(difference, keep).is_success
    assert importer.settle(difference, keep).status_code == 409
    assert importer.bring("ash.md", book(FERRY.replace("six", "noon"), FIRE))["differences"] == []
    assert [text for _, text in importer.prose()] == [
        *(FERRY.replace("six", h) for h in hours),
        FIRE,
    ]


def test_taking_the_files_is_refused_if_the_scene_changed_since_the_diff(importer):
    difference = changed_on_both_sides(importer)
    edit(importer, 0, "Later work.")
    assert importer.settle(difference, "file").status_code == 409
    assert importer.prose()[0][1] == "Later work."


def test_a_chapter_put_in_the_middle_lands_there_and_the_rest_are_only_renamed(importer):
    importer.bring("ash.md", book(FERRY, FIRE))
    report = importer.bring("ash v2.md", book(FERRY, STORM, FIRE))
    assert [text for _, text in importer.prose()] == [FERRY, STORM, FIRE]
    assert [list(one["diff"]) for one in report["differences"]] == [["title"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ash.md", "Rewritten from the first word."),
        ("ash v2.md", FERRY.replace("six", "noon")),
        ("ash.md", FERRY.replace(" She", "\n\n* * *\n\nShe")),
    ],
)
def test_a_changed_chapter_is_recognised(importer, name, text):
    importer.bring("ash.md", book(FERRY, FIRE))
    report = importer.bring(name, book(text, FIRE))
    assert (report["added"], report["changed"]) == (0, 1)


def test_another_book_with_the_same_chapter_titles_is_added(importer):
    importer.bring("ash.md", book(FERRY))
    assert importer.bring("rain.md", book(STORM))["added"] == 1


def test_what_the_file_dropped_or_reordered_is_kept_and_listed(importer):
    importer.bring("ash.md", f"# A\n\n{FERRY}\n\n# B\n\n{FIRE}\n\n# C\n\n{STORM}")
    report = importer.bring("ash.md", f"# C\n\n{STORM}\n\n# A\n\n{FERRY}")
    assert [title for title, _ in importer.prose()] == ["A", "B", "C"]
    assert report["missing"] == ["B"]
    assert "order" in report["left_out"][0]


def test_what_was_cut_stays_cut_unless_everything_was(importer):
    def trash_the_last():
        with importer.api.services.store.write() as db:
            prose.trash(db, get(db, Prose, importer.get("prose")[-1]["id"]))

    importer.bring("ash.md", book(FERRY, FIRE))
    trash_the_last()
    assert importer.bring("ash.md", book(FERRY, FIRE))["left_out"] == [
        "Chapter 2: it is in the trash here"
    ]
    trash_the_last()
    assert importer.bring("ash.md", book(FERRY, FIRE))["added"] == 2
    assert importer.bring("ash.md", book(FERRY, FIRE))["unchanged"] == 2


def test_a_vault_again_adds_new_notes_and_offers_changed_ones(importer):
    importer.bring("V.zip", zipped({"Mara.md": "Thirty.", "Tom.md": "Old."}))
    report = importer.bring(
        "V.zip", zipped({"Mara.md": "Forty.", "Tom.md": "Old.", "Mill.md": "Burnt."})
    )
    assert (report["added"], report["changed"], report["unchanged"]) == (1, 1, 1)
    assert importer.settle(report["differences"][0], "file").is_success
    assert importer.get("notes")[0]["text"] == "Mara\n\nForty."


def test_a_new_scene_in_the_place_of_a_trashed_one_is_added(importer):
    importer.bring("ash.md", book(FERRY, FIRE))
    with importer.api.services.store.write() as db:
        prose.trash(db, get(db, Prose, importer.get("prose")[1]["id"]))
    assert importer.bring("ash.md", book(FERRY, FIRE.replace("bell", "gong")))["added"] == 0
    assert importer.bring("ash.md", book(FERRY, STORM))["added"] == 1
    assert [text for _, text in importer.prose()] == [FERRY, STORM]


def test_a_note_that_was_moved_is_known_in_both_projects(importer):
    vault = zipped({"Mara.md": "Thirty.", "Tom.md": "Old."})
    importer.bring("V.zip", vault)
    other = Importer(importer.api, importer.api.project("Salt"))
    with importer.api.services.store.write() as db:
        note = get(db, Note, importer.get("notes")[0]["id"])
        revisions.revise(db, note, project_id=other.project.rpartition("/")[2])
    assert [one.bring("V.zip", vault)["added"] for one in (importer, other, other, importer)] == [
        0,
        1,
        0,
        0,
    ]


@pytest.mark.parametrize("text", [FERRY, FERRY.replace("six", "noon")])
def test_a_note_whose_file_was_renamed_is_the_same_note(importer, text):
    importer.bring("V.zip", zipped({"Mara.md": FERRY, "Tom.md": "Old."}))
    report = importer.bring("V.zip", zipped({"Cast/Odile.md": text, "Thomas.md": "Old."}))
    assert (report["added"], report["changed"], report["missing"]) == (0, 2, [])


def test_a_scrivener_document_that_gains_a_child_is_the_same_document(importer):
    def project(*children):
        chapter = item("C", "One", item("A", "Ferry", *children), item("B", "Fire"), kind="Folder")
        files = {f"{key}/content.rtf": rtf(text) for key, text in zip("ABS", texts, strict=False)}
        return scrivener(item("M", "Draft", chapter, kind="DraftFolder"), files=files)

    texts = [FERRY, FIRE]
    importer.bring("a.zip", project())
    texts.append(STORM)
    assert [importer.bring("a.zip", project(item("S", "Storm")))["added"] for _ in "12"] == [1, 0]
    assert importer.prose() == [("One", ""), ("Ferry", FERRY), ("Storm", STORM), ("Fire", FIRE)]


@pytest.mark.parametrize(("keep", "hour"), [("mine", "six"), ("file", "noon")])
def test_all_differences_are_settled_at_once(importer, keep, hour):
    importer.bring("ash.md", book(FERRY, f"{FIRE} It was six."))
    importer.bring("ash.md", book(FERRY, f"{FIRE} It was six.").replace("six", "noon"))
    importer.add("differences", keep=keep)
    assert importer.get("differences") == []
    assert all(hour in text for _, text in importer.prose())


def test_all_the_files_is_refused_if_a_scene_changed_since_the_page_was_shown(importer):
    importer.bring("ash.md", book(FERRY, FIRE))
    importer.bring("ash.md", book(f"{FERRY} So.", f"{FIRE} So."))
    page = f"{importer.project}/differences"
    state = importer.api.client.get(page).text.split('name="state" value="')[1].partition('"')[0]
    edit(importer, 0, "Later work.")
    assert importer.api.client.post(page, data={"keep": "file", "state": state}).status_code == 409
    assert [text for _, text in importer.prose()] == ["Later work.", FIRE]


def test_a_folder_may_be_sent_as_its_files(importer):
    files = [("file", (f"V/deep/n{n}.md", b"Text.")) for n in range(3)]
    job = importer.api.ended(
        importer.api.client.post(f"/api{importer.project}/imports", files=files).json()
    )
    assert (job["result"]["source"], len(importer.get("notes"))) == ("V", 3)


def test_a_file_starts_one_project_however_often_it_comes(importer):
    first, second, other = (
        importer.bring("draft.md", book(text), path="/imports")["project_id"]
        for text in (FERRY, FERRY.replace("six", "noon"), STORM)
    )
    assert first == second != other


def test_one_broken_file_among_good_ones_changes_nothing(importer):
    job = importer.job("b.zip", zipped({"1.md": FERRY, "2.docx": "no"}))
    assert job["state"] == "failed"
    assert job["error"].startswith("b.zip: 2.docx: It is cut short")
    assert importer.prose() == []


def test_a_failure_while_storing_takes_back_what_was_stored(importer, monkeypatch):
    def append(db, project_id, title, *arguments, real=prose.append, **options):
        if title == "Chapter 2":
            raise Invalid("No room.")
        return real(db, project_id, title, *arguments, **options)

    monkeypatch.setattr(prose, "append", append)
    assert "No room." in importer.job("ash.md", book(FERRY, FIRE), path="/imports")["error"]
    assert len(importer.api.get("/projects")) == 1


def test_a_repeated_request_makes_one_job(importer):
    first, second = (importer.job("a.md", FERRY, headers={"Idempotency-Key": "k"}) for _ in "12")
    assert first["id"] == second["id"]


def test_an_upload_may_pass_the_sites_limit_and_not_its_own(importer):
    heavy = zipped({"a.md": FERRY, "film.mov": bytes(33 * limits.MB)}, method=0)
    assert importer.bring("a.zip", heavy)["added"] == 1
    too_long = {"Content-Length": str(limits.UPLOAD_BYTES + 1)}
    assert importer.send("a.md", FERRY, headers=too_long).status_code == 413


@pytest.fixture
def held_up(monkeypatch):
    """Holds an import at half of its reading until it is stopped."""
    reached = threading.Event()

    def read(path, name, watch, *arguments, **options):
        monkeypatch.undo()
        watch.progress(1, 2)
        reached.set()
        harness.until(watch.poll)

    monkeypatch.setattr(reading, "read", read)
    return reached


def test_an_import_shows_progress_and_can_be_cancelled(importer, held_up):
    job = importer.send("a.md", FERRY).json()
    assert held_up.wait(30)
    assert importer.api.get(f"/jobs/{job['id']}")["progress"] == 0.25
    importer.api.post(f"/jobs/{job['id']}/cancel")
    importer.bring("b.md", FIRE)
    assert importer.prose() == [("b", FIRE)]


def test_an_acknowledged_upload_survives_a_restart_and_is_swept_later(tmp_path, held_up):
    with harness.opened(tmp_path) as mentat:
        importer = Importer(mentat)
        job = importer.send("a.md", FERRY).json()
        assert held_up.wait(30)
    [upload] = (tmp_path / "uploads").iterdir()
    os.utime(upload, (0, 0))
    with harness.opened(tmp_path) as mentat:
        assert mentat.ended(job)["state"] == "done"
        assert Importer(mentat, importer.project).prose() == [("a", FERRY)]
    with harness.opened(tmp_path):
        assert not upload.exists()
