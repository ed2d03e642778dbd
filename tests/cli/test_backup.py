"""`mentat backup` and `mentat restore`."""

import re
import shutil
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlmodel import select

from app.core.errors import StoreError
from app.core.settings import Settings
from app.remote import devices
from app.remote.device_registry import DeviceRegistry
from app.store.backups import routine_backups
from app.store.dictations import Dictation
from app.store.folder import DATABASE
from tests import harness
from tests.speech.helpers import dictate, hears
from tests.store.test_folder import MISHAPS, date_from_the_future, overwrite_the_notes

AUDIO, LATER_AUDIO = bytes(range(256)) * 8, b"later" * 100
BELONGINGS = {"tools.toml": "# Mine\n", "settings.json": "{}", "exams/one.json": "{}"}
BEFORE = {"The only copy", "Said aloud.", AUDIO}
AFTER = BEFORE | {"Typed later", "Said later.", LATER_AUDIO}


def work(data, typed, said, audio):
    with harness.opened(data) as mentat:
        mentat.post("/inbox", text=typed)
        hears(mentat, said)
        dictate(mentat, audio)


def work_on(data):
    work(data, "Typed later", "Said later.", LATER_AUDIO)


def held(data):
    """The notes and the audio that a mentat on this folder gives back."""
    with harness.opened(data) as mentat:
        with mentat.services.store.read() as db:
            sounds = [f"/api/dictations/{one}/audio" for one in db.exec(select(Dictation.id))]
        notes = {note["text"] for note in mentat.get("/inbox")}
        return notes | {mentat.client.get(path).content for path in sounds}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path: path.read_bytes() for path in files}


def newest(folder):
    found = routine_backups(folder)
    return found[max(found)]


@pytest.fixture
def data(tmp_path):
    work(tmp_path / "data", "The only copy", "Said aloud.", AUDIO)
    for name, text in BELONGINGS.items():
        (tmp_path / "data" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "data" / name).write_text(text)
    return tmp_path / "data"


@pytest.mark.parametrize("unpacked", [False, True])
def test_everything_but_credentials_is_carried_to_a_new_machine(run, data, tmp_path, unpacked):
    (data / "token").write_text("secret")
    devices.add(DeviceRegistry(data), "Phone", throws_only=False)
    run("backup")
    [carried] = tmp_path.glob("mentat-*.zip")
    assert stat.S_IMODE(carried.stat().st_mode) == 0o600
    shutil.rmtree(data)
    shutil.unpack_archive(carried, "unpacked")
    assert not any(Path("unpacked", name).exists() for name in ("token", "remote"))

    said = run("restore", "unpacked" if unpacked else carried, data="new")
    assert "2 notes, 0 words, 1 dictation." in said
    assert {name: Path("new", name).read_text() for name in BELONGINGS} == BELONGINGS
    assert stat.S_IMODE(Path("new", DATABASE).stat().st_mode) == 0o600
    assert held(tmp_path / "new") == BEFORE


def test_a_backup_beside_a_busy_server_holds_all_that_was_acknowledged(run, mentat, tmp_path):
    saved = {mentat.post("/inbox", text="First")["text"]}
    with ThreadPoolExecutor(1) as pool:
        backing_up = pool.submit(run, "backup", "live.zip")
        while not backing_up.done():
            mentat.post("/inbox", text="Meanwhile")
        backing_up.result()
    assert "Stop it" in run("restore", "live.zip", status=1)
    run("restore", "live.zip", data="new")
    assert held(tmp_path / "new") - {"Meanwhile"} == saved


def test_an_automatic_backup_is_listed_and_restored_and_that_can_be_undone(run, data):
    name = newest(data / "backups").name
    work_on(data)
    assert f"{name}  (0 projects, 2 notes, 0 words, 1 dictation)" in run("restore")

    said = run("restore", name)
    assert held(data) == BEFORE
    assert [path.read_bytes() for path in (data / "audio").iterdir()] == [AUDIO]
    assert (data / "tools.toml").read_text() == "# Mine\n"

    replaced = re.search(r"mentat restore (before-restore-\S+)", said)[1]
    assert f"{replaced}  (0 projects, 4 notes" in run("restore")
    run("restore", replaced)
    assert held(data) == AFTER


def test_a_restore_keeps_the_tools_that_it_replaces_and_revives_no_device(run, data):
    devices.add(DeviceRegistry(data), "Stolen", throws_only=False)
    run("backup", "old.zip")
    devices.revoke(DeviceRegistry(data), "Stolen")
    devices.add(DeviceRegistry(data), "New", throws_only=False)
    (data / "tools.toml").write_text("# Newer\n")
    run("restore", "old.zip")
    assert (data / "tools.toml").read_text() == "# Mine\n"
    assert next(data.glob("backups/before-restore-*/tools.toml")).read_text() == "# Newer\n"
    assert [device.name for device in DeviceRegistry(data).read().devices] == ["New"]


def test_a_lost_disk_is_recovered_from_the_other(run, data, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    with harness.opened(data) as mentat:
        mentat.services.backups.also_to(disk)
    shutil.rmtree(data)
    assert "no automatic backup" in run("restore", status=1)
    run("restore", run("restore", disk).split()[2])
    assert held(data) == BEFORE


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_refused_database_is_replaced_and_kept(run, data, mishap):
    mishap(data / DATABASE)
    refused = (data / DATABASE).read_bytes()
    run("restore", newest(data / "backups"))
    assert held(data) == BEFORE
    assert next(data.glob(f"backups/before-restore-*/{DATABASE}")).read_bytes() == refused


def test_audio_that_is_nowhere_is_counted(run, data):
    alone = shutil.copy(newest(data / "backups"), "alone.sqlite3")
    assert "audio was not found: 1." in run("restore", alone, data="new")


def test_a_bad_backup_changes_nothing(run, data, tmp_path):
    run("backup", "good.zip")
    good = Path("good.zip").read_bytes()
    Path("short.zip").write_bytes(good[: len(good) // 2])
    Path("rotten.zip").write_bytes(good.replace(AUDIO, AUDIO[::-1]))
    Path("novel.md").write_text("It was a dark night. " * 100)
    shutil.make_archive("other", "zip", data / "exams")
    overwrite_the_notes(Path(shutil.copy(newest(data / "backups"), "torn.sqlite3")))
    date_from_the_future(Path(shutil.copy(newest(data / "backups"), "future.sqlite3")))
    with zipfile.ZipFile("torn.zip", "w") as archive:
        archive.write("torn.sqlite3", DATABASE)

    before = contents(data)
    for name, cause in {
        **dict.fromkeys(["short.zip", "rotten.zip", "torn.zip", "torn.sqlite3"], "is damaged"),
        "novel.md": "is not a backup",
        "other.zip": "not one of mentat's backups",
        "future.sqlite3": "newer mentat",
        "nowhere.zip": "There is no backup",
    }.items():
        assert cause in run("restore", name, status=1)
    assert contents(data) == before


def test_only_mentats_own_files_are_taken_from_a_zip(run, data, tmp_path):
    run("backup", "odd.zip")
    with zipfile.ZipFile("odd.zip", "a") as archive:
        for name in ("token", "../stray", "audio/../../../stray", "exams/../stray"):
            archive.writestr(name, "x")
    run("restore", "odd.zip", data="new")
    assert not [*tmp_path.rglob("stray"), *tmp_path.rglob("token")]
    assert held(tmp_path / "new") == BEFORE


def test_an_interrupted_restore_is_refused_at_the_next_start_and_can_be_redone(
    run, data, monkeypatch
):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    backup = newest(data / "backups")
    work_on(data)
    with monkeypatch.context() as patched:
        move = shutil.move
        patched.setattr(shutil, "move", lambda *paths: interrupt(move(*paths)))
        run("restore", backup, status=130)
    with pytest.raises(StoreError, match="mentat restore"):
        held(data)
    run("restore", next(data.glob("backups/before-restore-*")))
    assert held(data) == AFTER


def test_a_backup_replaces_nothing_and_names_what_is_wrong(run, data, tmp_path):
    Path("mine.zip").write_text("Mine")
    assert "exists" in run("backup", "mine.zip", status=1)
    assert "There is no folder" in run("backup", "unplugged", status=1)
    assert "cannot be written" in run("backup", "unplugged/a.zip", status=1)
    assert "not one of mentat's data folders" in run("backup", status=1, data="nowhere")
    overwrite_the_notes(data / DATABASE)
    assert "mentat restore" in run("backup", status=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "mine.zip"]


@pytest.mark.parametrize("target", ["data", "new"])
@pytest.mark.parametrize("source", ["a zip", "an old folder", "an automatic backup"])
def test_settings_that_were_cut_short_never_keep_a_restored_folder_from_starting(
    run, data, tmp_path, source, target
):
    (data / "settings.json").write_text('{"model": "sta')
    assert "settings.json is damaged, and was left out" in run("backup", "all.zip")
    sources = {
        "a zip": "all.zip",
        "an old folder": shutil.copytree(data, tmp_path / "old"),
        "an automatic backup": newest(data / "backups"),
    }
    run("restore", sources[source], data=target)
    assert held(tmp_path / target) == BEFORE


def test_a_restore_leaves_backups_to_a_second_disk_on(run, data, tmp_path):
    run("backup", "before.zip")
    Settings(data).change(backup_folder=tmp_path / "disk")
    run("restore", "before.zip")
    assert Settings(data).now.backup_folder == tmp_path / "disk"


def test_a_folder_lists_the_zip_that_was_written_to_it(run, data, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    shutil.make_archive(str(stick / "photos"), "zip", data / "exams")
    run("backup", stick)
    listed = run("restore", stick, data="new")
    assert "photos" not in listed
    run("restore", listed.split()[2], data="new")
    assert held(tmp_path / "new") == BEFORE
