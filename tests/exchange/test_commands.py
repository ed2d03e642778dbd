"""`mentat import` and `mentat export`."""

import json
import os
import subprocess
import sys

import pytest

from app.cli import main
from tests import command

BOOK = "# One\n\nThe ferry left.\n\n# Two\n\nThe mill burned.\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Ash.md").write_text(BOOK)

    def run(*words, status=0, data="data"):
        assert main([*words, "--data", data]) == status
        return "".join(capsys.readouterr())

    return run


def test_a_file_comes_in_once_and_goes_out_again(run, tmp_path):
    assert "Would add 2 chapters" in run("import", "Ash.md", "--preview")
    assert "Added 2 chapters (6 words of prose) to “Ash”." in run("import", "Ash.md")
    assert "Added nothing" in run("import", "Ash.md")
    assert run("export", "-o", "-").endswith(BOOK)
    (tmp_path / "Ash.md").write_text(BOOK.replace("left", "sank"))
    assert "The ferry [-left-]{+sank+}." in run("import", "Ash.md", "--project", "ash")


def test_a_project_folder_goes_to_another_data_folder(run, tmp_path):
    run("import", "Ash.md")
    run("export", "Ash", "--format", "project")
    assert (tmp_path / "Ash/manuscript/02 Two.md").read_text().endswith("\nThe mill burned.\n")
    assert json.loads(run("import", "Ash", "--json", data="other"))["added"] == 2


def test_export_replaces_nothing_unasked(run, tmp_path):
    run("import", "Ash.md")
    assert "Ash.md exists" in run("export", status=1)
    assert "is not empty" in run("export", "--format", "project", "-o", ".", status=1)
    assert (tmp_path / "Ash.md").read_text() == BOOK
    run("export", "--force")
    assert (tmp_path / "Ash.md").read_text().startswith("---")


def test_mistakes_are_named(run):
    assert "No such file" in run("import", "Nowhere.md", status=1)
    assert "not one of mentat's data folders" in run("export", status=1)
    run("import", "Ash.md")
    assert "No project is called “Oak”" in run("export", "Oak", status=1)
    assert "cannot be written" in run("export", "-o", "no/such/a.epub", status=1)


def test_an_ending_that_mentat_cannot_write_is_refused(run, tmp_path):
    run("import", "Ash.md")
    assert "does not write .pdf" in run("export", "-o", "v.pdf", status=1)
    assert not (tmp_path / "v.pdf").exists()


def test_the_split_is_mended_by_the_places_that_are_listed(run):
    assert "Ash.md:3  chapter Two" in run("import", "Ash.md", "--paragraphs")
    assert "Added 1 chapter (7 words" in run("import", "Ash.md", "--unmark", "Ash.md:3")


def test_the_report_reaches_a_terminal_that_has_only_ascii_and_a_pipe_may_close(tmp_path):
    (book := tmp_path / "Ash.md").write_text("# Été\n\nIt burned.\n\n" * 9000, "utf-8")
    words = [sys.executable, "-c", "import sys, app.cli; sys.exit(app.cli.main())", "import", book]
    words += ["--preview", "--data", tmp_path / "data"]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, env=ascii_only, **pipes) as process:
        assert process.stdout.readline().startswith(b"new       chapter")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_both_work_while_a_server_has_the_data_folder(importer, tmp_path):
    (tmp_path / "Ash.md").write_text(BOOK)
    data = importer.api.services.data
    done = command.run(
        "import", tmp_path / "Ash.md", "--project", "The Ferry House", "--data", data
    )
    assert done.returncode == 0, done.stderr
    assert [title for title, _ in importer.prose()] == ["One", "Two"]
    assert command.run("export", "-o", "-", "--data", data).stdout.endswith(BOOK)


def test_starting_loads_no_formats_library():
    script = "import sys, app.cli, app.web.pages.exchange; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"anydoc", "chardet", "markdown_it", "yaml"}.isdisjoint(loaded)
