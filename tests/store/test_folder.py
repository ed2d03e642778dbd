import stat

import pytest

from app.core.errors import StoreError
from app.core.lock import InUse
from app.store import integrity
from app.store.folder import DATABASE, open_folder
from tests import harness
from tests.store.test_database import query


def overwrite_the_header(path):
    path.write_bytes(b"not a database " * 100)


def overwrite_the_notes(path):
    [(page,)] = query(path, "SELECT rootpage FROM sqlite_master WHERE name = 'note'")
    with path.open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-8192])


def empty(path):
    path.write_bytes(b"")


def date_from_the_future(path):
    query(path, "UPDATE alembic_version SET version_num = 'future'")


MISHAPS = {
    overwrite_the_header: "is damaged",
    overwrite_the_notes: "is damaged",
    cut_short: "is damaged",
    empty: "missing or empty",
    date_from_the_future: "newer mentat",
}


@pytest.fixture
def database(tmp_path):
    with harness.opened(tmp_path) as mentat:
        mentat.post("/inbox", text="The only copy")
    return tmp_path / DATABASE


@pytest.mark.parametrize("beside_a_server", [False, True])
@pytest.mark.parametrize(("mishap", "cause"), MISHAPS.items())
def test_a_bad_database_is_refused_untouched_with_the_way_out(
    database, mishap, cause, beside_a_server
):
    mishap(database)
    before = database.read_bytes()
    with (
        pytest.raises(StoreError, match=f"{cause}.*`mentat restore --data"),
        open_folder(database.parent, beside_a_server=beside_a_server),
    ):
        pass
    assert database.read_bytes() == before


def test_a_lost_database_is_not_quietly_replaced_by_an_empty_one(database):
    database.unlink()
    with pytest.raises(StoreError, match="has backups"), open_folder(database.parent):
        pass
    assert not database.exists()


def test_a_check_that_runs_out_of_time_is_not_taken_for_damage(database, monkeypatch):
    rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300000)"
    query(database, f"CREATE TABLE large AS {rows} SELECT i, randomblob(100) FROM n")
    monkeypatch.setattr(integrity, "_GLANCE_SECONDS", 0.002)
    with harness.opened(database.parent) as mentat:
        assert len(mentat.get("/inbox")) == 1


def test_the_data_folder_is_private_and_has_one_server(mentat):
    data = mentat.services.data
    assert stat.S_IMODE(data.stat().st_mode) == 0o700
    assert stat.S_IMODE(mentat.services.store.path.stat().st_mode) == 0o600
    with pytest.raises(InUse, match="Stop it"), harness.opened(data):
        pass


def test_a_command_does_not_keep_a_server_out(tmp_path):
    with open_folder(tmp_path, beside_a_server=True), harness.opened(tmp_path) as mentat:
        assert mentat.get("/projects") == []


def test_a_file_is_not_a_data_folder(database):
    with pytest.raises(StoreError, match="cannot be a data folder"), open_folder(database):
        pass
