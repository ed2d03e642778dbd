"""What a writer stored with any release opens whole. Each file holds the same project,
and a later one adds what its format brought."""

import gzip
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from app.store.migrate import configuration
from tests import harness
from tests.web.test_pages import crawl

RELEASED = Path(__file__).parent / "released"
DICTATION = "d" * 32
FORMATS = [one.revision for one in ScriptDirectory.from_config(configuration()).walk_revisions()]


@pytest.mark.parametrize("version", FORMATS)
def test_a_released_database_opens_whole(tmp_path, version):
    packed = (RELEASED / f"{version}.sqlite3.gz").read_bytes()
    (tmp_path / "mentat.sqlite3").write_bytes(gzip.decompress(packed))
    (tmp_path / "audio").mkdir()
    (tmp_path / "audio" / DICTATION).write_bytes(b"audio")
    with harness.opened(tmp_path) as mentat:
        [project] = (f"/projects/{one['id']}" for one in mentat.get("/projects"))
        typed, dictated = mentat.get("/inbox")
        assert (typed["text"], dictated["text"]) == ("Café, 验证, an idea.", "Said on a run.")
        assert f"/dictations/{DICTATION}" in mentat.client.get(f"/notes/{dictated['id']}").text
        assert [one["text"] for one in mentat.get("/trash")] == ["A discarded note."]
        assert len(mentat.get(f"{project}/notes")) == 2
        assert mentat.get(f"{project}/intents")[-1]["text"] == "Mara burns the letters."
        assert [one["name"] for one in mentat.get(f"{project}/snapshots")] == ["First draft"]
        assert [one["kind"] for one in mentat.get(f"{project}/proposals")] == ["sparring"]

        scene, *_ = mentat.get(f"{project}/prose")
        first = mentat.get(f"/prose/{scene['id']}/revisions/1")["state"]["text"]
        assert scene["text"] == f"{first}\n\nIt began to rain."
        assert [hit["id"] for hit in mentat.get("/search", q="began rain")] == [scene["id"]]

        pages = "".join(crawl(mentat.client, ["/"]).values())
        assert "Why does Mara burn the letters?" in pages
        assert "This is deliberate" in pages

        if version >= "0002":
            [entry] = mentat.get(f"{project}/bible")
            assert (entry["aliases"], entry["facts"][0]["text"]) == (["Quill"], "Mara has a limp.")
            [task] = mentat.get(f"{project}/tasks")
            assert (task["text"], task["due"]) == ("Trim the rain.", "2030-01-04")
            [comment] = mentat.get(f"{project}/comments")
            assert (comment["text"], comment["quote"]) == ("Too soon?", "It began to rain.")
            assert (scene["synopsis"], scene["status"]) == ("She crosses.", "revised")
