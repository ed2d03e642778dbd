"""What all commands share."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from app.cli import main
from tests import command, harness
from tests.web.test_pages import crawl

ROOT = Path(__file__).parents[2]


def test_a_token_file_that_is_not_text_is_named(run, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "token").write_bytes(b"\xff\xfe\x00")
    said = run("--no-browser", "--port", "0", status=1)
    assert "token cannot be read: it is not UTF-8 text. Delete it" in said


def test_a_home_folder_that_does_not_exist_is_named(run, capsys):
    assert "no home folder at ~no-such-user" in run("restore", "~no-such-user/x", status=1)
    with pytest.raises(SystemExit):
        main(["backup", "~no-such-user/x"])
    assert "no home folder at ~no-such-user" in capsys.readouterr().err


def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    with harness.opened(tmp_path):
        pass
    reading, writing = os.pipe()
    os.close(reading)
    words = [command.MENTAT, "restore", "--data", tmp_path]
    ran = subprocess.run(words, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, "")


def test_the_first_example_of_the_api_works_under_a_token_from_the_environment(mentat, tmp_path):
    example = re.search(r"```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)[1]
    variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "MENTAT_TOKEN": harness.TOKEN}
    with mentat.serving() as address:
        script = example.replace("http://127.0.0.1:8517", address)
        subprocess.run(["sh", "-ec", script], env=variables, check=True, capture_output=True)
    assert [note["text"] for note in mentat.get("/inbox")] == ["Mara cannot swim."]


def test_pages_and_messages_name_the_command_that_started_mentat(run, mentat, monkeypatch):
    monkeypatch.setenv("MENTAT_COMMAND", "./run")
    pages = crawl(mentat.client, ["/"])
    assert "<code>./run backup" in pages["/backups"]
    assert "<code>./run remote" in pages["/devices"]
    assert not [path for path, page in pages.items() if re.search("(<code>|`)mentat", page)]
    assert "`./run restore" in run("restore", "nowhere.zip", status=1)
    assert "`./run remote`" in mentat.client.post("/devices/pair").text


@pytest.mark.parametrize("typed", ["./run", "sh run"])
def test_run_tells_mentat_what_the_writer_types(tmp_path, typed):
    shutil.copy(ROOT / "run", tmp_path)
    (programs := tmp_path / ".venv" / "bin").mkdir(parents=True)
    for name, script in {"python": "true", "mentat": 'echo "$MENTAT_COMMAND"'}.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    assert subprocess.check_output(typed, shell=True, cwd=tmp_path, text=True) == "./run\n"
