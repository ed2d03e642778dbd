import sqlite3
from contextlib import closing

import pytest

from app.core.errors import Cancelled
from app.engine.result_cache import Memory


def ask(folder, questions, asker="judge", **options):
    """Which of `questions` a newly opened memory had to work out."""
    asked = []

    def work_out(new):
        asked.extend(new)
        return [str(len(question)).encode() for question in new]

    with closing(Memory(folder, **options)) as memory:
        answers = memory.answers(asker, questions, work_out)
    assert answers == [str(len(question)).encode() for question in questions]
    return asked


def test_an_answer_is_worked_out_once_for_each_model_and_no_text_is_kept(tmp_path):
    assert ask(tmp_path, ["Ysolde", "b", "Ysolde"]) == ["Ysolde", "b"]
    assert ask(tmp_path, ["c", "Ysolde"]) == ["c"]
    assert ask(tmp_path, ["Ysolde"], asker="another") == ["Ysolde"]
    assert all(b"Ysolde" not in path.read_bytes() for path in tmp_path.iterdir())


def test_the_longest_unused_are_dropped(tmp_path):
    for question in "abac":
        ask(tmp_path, [question], most=2)
    assert ask(tmp_path, ["a", "b", "c"], most=2) == ["b"]


def test_what_was_worked_out_before_a_cancellation_is_kept(tmp_path):
    def work_out(new):
        yield b"1"
        raise Cancelled

    with closing(Memory(tmp_path)) as memory, pytest.raises(Cancelled):
        memory.answers("judge", ["a", "b"], work_out)
    assert ask(tmp_path, ["a", "b"]) == ["b"]


def test_a_ruined_file_is_begun_again(tmp_path):
    (tmp_path / "judge.sqlite").write_bytes(b"not a database" * 500)
    assert ask(tmp_path, ["a"]) == ["a"]
    assert ask(tmp_path, ["a"]) == []


@pytest.mark.parametrize("damage", [b"9", "text", None])
def test_a_damaged_answer_is_not_believed(tmp_path, damage):
    ask(tmp_path, ["a"])
    with closing(sqlite3.connect(tmp_path / "judge.sqlite")) as db, db:
        db.execute("UPDATE answer SET value = ?", [damage])
    assert ask(tmp_path, ["a"]) == ["a"]


def test_a_folder_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert ask(tmp_path / "file" / "cache", ["a"]) == ["a"]


def test_a_cleared_memory_works_everything_out_again(tmp_path):
    ask(tmp_path, ["a", "b"])
    with closing(Memory(tmp_path)) as memory:
        memory.clear()
    assert ask(tmp_path, ["a", "b"]) == ["a", "b"]
