import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlmodel import SQLModel

from app.core.errors import Conflict, StoreError
from app.core.paths import asset
from app.store import notes, revisions
from app.store.database import get
from app.store.migrate import configuration, formats, migrate
from app.store.tables import Note
from tests import harness


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def test_commits_are_logged_durable_and_checked(db):
    def pragma(name):
        return db.connection().exec_driver_sql(f"PRAGMA {name}").scalar()

    assert [pragma(name) for name in ("journal_mode", "synchronous")] == ["wal", 2]
    with pytest.raises(sa.exc.IntegrityError), db.begin_nested():
        revisions.create(db, Note(text="An orphan", project_id="nowhere"))


def test_a_transaction_that_raises_leaves_nothing(store):
    with pytest.raises(RuntimeError), store.write() as db:
        notes.throw(db, "Half done")
        raise RuntimeError
    with store.read() as db:
        assert notes.of(db, None) == []


def test_of_many_edits_to_one_revision_exactly_one_wins(store):
    with store.write() as db:
        note = notes.throw(db, "First")

    def edit(number):
        try:
            with store.write() as db:
                return notes.edit(db, get(db, Note, note.id), base=1, text=f"Edit {number}").text
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        [winner] = filter(None, pool.map(edit, range(8)))
    with store.read() as db:
        assert [one.state["text"] for one in revisions.wordings(db, note.id)] == [winner, "First"]


def test_the_migrations_build_exactly_the_tables_that_the_code_declares(mentat):
    options = {"include_name": lambda name, kind, _: kind != "table" or name[:6] != "search"}
    with mentat.services.store.read() as db:
        context = MigrationContext.configure(db.connection(), opts=options)
        assert compare_metadata(context, SQLModel.metadata) == []


@pytest.fixture
def next_version(tmp_path):
    """Today's migrations, and one more with a given body."""

    def scripts(body):
        folder = shutil.copytree(asset("migrations"), tmp_path / "migrations")
        head = ScriptDirectory.from_config(configuration()).get_current_head()
        (folder / "versions" / "next.py").write_text(
            f"from alembic import op\nrevision = 'next'\ndown_revision = {head!r}\n"
            f"def upgrade():\n    {body}\n"
        )
        return folder

    return scripts


def test_a_backup_is_made_before_a_migration(tmp_path, next_version):
    with harness.opened(tmp_path / "data") as mentat:
        mentat.post("/inbox", text="Before")
    path, backups = mentat.services.store.path, mentat.services.backups
    migrate(
        path,
        backups.before_migration,
        next_version("op.execute(\"UPDATE note SET text = 'After'\")"),
    )
    [backup] = backups.folder.glob("before-upgrade-*")
    assert query(backup, "SELECT text FROM note") == [("Before",)]
    assert query(path, "SELECT text FROM note") == [("After",)]


def test_a_migration_that_fails_changes_nothing(store, next_version):
    with pytest.raises(StoreError, match="Nothing was changed"):
        migrate(store.path, list, next_version("op.drop_table('receipt'); op.execute('nonsense')"))
    assert query(store.path, "SELECT count(*) FROM receipt") == [(0,)]


def test_each_migration_is_named_after_its_revision():
    scripts = ScriptDirectory.from_config(configuration()).walk_revisions()
    assert formats() == [script.revision for script in scripts][::-1]
