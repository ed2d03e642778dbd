import shutil
from datetime import UTC, datetime, timedelta

import pytest

from app.core.errors import Invalid, StoreError
from app.core.files import scratch_folder
from app.core.settings import Settings
from app.store import restoring
from app.store.backups import Backups, routine_backups, worth_keeping
from tests import harness
from tests.harness import until


@pytest.fixture
def backups(store):
    return Backups(store.path, Settings(store.path.parent))


def test_a_backup_is_made_unasked_and_opens_as_a_data_folder(tmp_path):
    with harness.opened(tmp_path / "data") as mentat:
        mentat.post("/inbox", text="The only copy")
    found = routine_backups(tmp_path / "data" / "backups")
    (tmp_path / "restored").mkdir()
    shutil.copy(found[max(found)], tmp_path / "restored" / "mentat.sqlite3")
    with harness.opened(tmp_path / "restored") as mentat:
        assert [note["text"] for note in mentat.get("/inbox")] == ["The only copy"]


def test_rotation_keeps_few_backups_that_reach_back_months():
    start, kept = datetime(2030, 1, 1, tzinfo=UTC), set()
    for step in range(365 * 8):
        now = start + timedelta(hours=3 * step)
        kept = worth_keeping({*kept, now})
    ages = [now - moment for moment in kept]
    assert len(kept) <= 44
    assert min(ages) == timedelta(0)
    assert max(ages) > timedelta(days=150)
    assert {age.days for age in ages} >= set(range(13))


def test_a_damaged_database_never_displaces_a_good_backup(store, backups):
    good = backups.make()
    store.close()
    with store.path.open("r+b") as file:
        file.seek(4096 * 3)
        file.write(b"\xff" * 8192)
    with pytest.raises(StoreError, match=r"is damaged .* Its earlier backups are intact"):
        backups.make()
    assert list(backups.folder.iterdir()) == [good]


def test_backups_also_go_to_another_disk_and_its_absence_is_reported(backups, tmp_path_factory):
    disk = tmp_path_factory.mktemp("mount") / "disk"
    with pytest.raises(Invalid, match="plugged in"):
        backups.also_to(disk)
    disk.mkdir()
    backups.also_to(disk)
    made = backups.make()
    assert [copy.read_bytes() for copy in disk.glob("*/*")] == [made.read_bytes()]

    shutil.rmtree(disk)
    with pytest.raises(StoreError):
        backups.make()
    assert "not copied" in backups.trouble
    assert len(routine_backups(backups.folder)) == 2
    assert not disk.exists()


def test_a_mount_point_without_its_disk_is_not_written_to(backups, tmp_path_factory):
    disk = tmp_path_factory.mktemp("disk")
    backups.also_to(disk)
    shutil.rmtree(disk)
    disk.mkdir()
    with pytest.raises(StoreError, match="plugged in"):
        backups.make()
    assert list(disk.iterdir()) == []


def test_a_backup_that_a_wrong_clock_dated_does_not_push_out_the_real_ones(backups):
    earlier = backups.make()
    shutil.copy(earlier, backups.folder / "mentat-29990101-000000-000000.sqlite3")
    later = backups.make()
    assert earlier.exists()
    assert routine_backups(backups.folder)[backups.newest] == later


def test_what_a_killed_restore_left_is_swept_at_the_next_start(tmp_path):
    with scratch_folder(tmp_path) as scratch:
        pass
    scratch.mkdir()
    (scratch / "mentat.sqlite3").write_text("Every word")
    (own := tmp_path / ".my.scratchpad").write_text("Mine")
    with harness.opened(tmp_path):
        assert (scratch.exists(), own.exists()) == (False, True)


def test_a_databases_own_backups_rotate_but_for_one_that_is_being_restored(mentat):
    chosen = mentat.services.backups.make()
    mentat.client.post("/backups/restore", data={"path": str(chosen)})
    assert mentat.services.reopening.backup == chosen
    for number in range(7):
        mentat.post("/inbox", text=f"Note {number}")
        mentat.services.backups.make()
    assert chosen.exists()
    assert 5 <= len(routine_backups(mentat.services.backups.folder)) <= 6


def test_an_older_copy_of_a_database_never_rotates_the_later_work_away(tmp_path):
    with harness.opened(tmp_path) as mentat:
        mentat.post("/inbox", text="Early")
    older = (tmp_path / "mentat.sqlite3").read_bytes()
    with harness.opened(tmp_path) as mentat:
        mentat.post("/inbox", text="Late")
        later = mentat.services.backups.make()
    (tmp_path / "mentat.sqlite3").write_bytes(older)
    with harness.opened(tmp_path) as mentat:
        until(lambda: "You can restore it" in mentat.client.get("/").text)
        for number in range(7):
            mentat.post("/inbox", text=f"Note {number}")
            mentat.services.backups.make()
        assert later.exists()
        assert "You can restore it" not in mentat.client.post("/backups/decline").text
    with harness.opened(tmp_path) as mentat:
        pass
    assert not mentat.services.backups.has_offer


def test_backups_go_on_to_the_second_disk_from_a_folder_restored_elsewhere(mentat, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mentat.client.post("/backups/folder", data={"folder": str(disk)})
    restoring.restore(max(disk.glob("*/*.sqlite3")), tmp_path / "new")
    with harness.opened(tmp_path / "new") as restored:
        made = restored.services.backups.make()
    assert list(disk.glob(f"*/{made.name}"))


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        ("~no-such-user/x", "no home folder"),
        ("{data}", "lost with the data folder"),
        ("{data}/backups", "lost with the data folder"),
        ("backups", "whole path"),
        ("/a\0b", "NUL"),
        ("/" + "x" * 300, "too long"),
    ],
)
def test_a_folder_that_cannot_take_backups_is_refused_with_the_cause(mentat, folder, cause):
    given = {"folder": folder.format(data=mentat.services.data)}
    reply = mentat.client.post("/backups/folder", data=given)
    assert (reply.is_error, cause in reply.text) == (True, True)
    assert mentat.services.settings.now.backup_folder is None
