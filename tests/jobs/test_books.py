import shutil
from contextlib import closing

from app.jobs import books
from app.store import prose
from app.store.database import Store
from tests.proposals.project import Project


def book_of(store, project):
    with store.read() as db:
        return books.of(db, project.id)


def texts(store, project):
    return [scene.text for scene in book_of(store, project).scenes]


def test_a_manuscript_is_loaded_again_only_once_it_has_changed(store, monkeypatch):
    project = Project(store)
    ash, salt = project.scene("Ash", "It burned."), project.scene("Salt", "They met.")
    first = book_of(store, project)
    with monkeypatch.context() as patched:
        patched.delattr(prose, "of")
        assert book_of(store, project) is first
    project.on(ash, prose.edit, text="It stood.")
    assert texts(store, project) == ["It stood.", "They met."]
    project.on(salt, prose.trash)
    assert texts(store, project) == ["It stood."]


def test_a_restored_database_is_not_given_the_manuscript_that_it_replaced(store, tmp_path):
    project = Project(store)
    ash = project.scene("Ash", "It burned.")
    store.rebuild()
    backup = shutil.copy(store.path, tmp_path / "backup.sqlite3")
    project.on(ash, prose.edit, text="It stood.")
    assert texts(store, project) == ["It stood."]
    with closing(Store(backup)) as restored:
        with restored.write() as db:
            prose.edit(db, db.get(type(ash), ash.id), text="It fell.")
        assert texts(restored, project) == ["It fell."]
