"""A wheel and a git URL, each installed far from any checkout.

Each environment borrows this one's dependencies, so nothing is downloaded or compiled.
"""

import re
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from app.bootstrap import CHECKOUT
from tests import command
from tests.engine.mock_server import MockServer, as_an_editor
from tests.web.test_pages import crawl

pytestmark = pytest.mark.real

ASSETS = ("migrations", "static", "templates", "voice_cards")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")


def call(*argv):
    ran = subprocess.run(argv, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def committed_copy(source):
    """The working tree as a repository. Gives the files that git takes."""
    shutil.copytree(CHECKOUT, source, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache"))
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    call(*git, "init")
    call(*git, "add", "--all")
    call(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Everything")
    return [Path(name) for name in call(*git, "ls-files").splitlines()]


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path, monkeypatch):
    """Makes `tests.command` run the installed mentat, whose source is then gone."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    source, home = tmp_path / "source", tmp_path / "venv"
    files = committed_copy(source)
    venv.create(home, symlinks=True)
    [packages] = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    pip, wanted = [home / "bin" / "python", "-m", "pip"], f"git+{source.as_uri()}"
    if request.param == "wheel":
        call(*pip, "wheel", *OFFLINE, source)
        [wanted] = tmp_path.glob("mentat-*.whl")
    call(*pip, "install", *OFFLINE, "--ignore-installed", wanted)
    shutil.rmtree(source)

    shipped = [packages / file for file in files if file.parts[0] == "app"]
    shipped += [packages / "app" / file for file in files if file.parts[0] in ASSETS]
    assert [path for path in shipped if not path.exists()] == []
    assert call(pip[0], "-c", "import app; print(app.__file__)").startswith(str(packages))
    monkeypatch.setattr(command, "MENTAT", home / "bin" / "mentat")


def test_an_installed_mentat_runs_the_whole_loop(installed, library):
    with (
        MockServer(as_an_editor("Mara cannot swim.")) as server,
        command.serve("data", "--model-url", server.url) as served,
    ):
        api = served.ready().api
        project = api.project()
        session = api.session(project)
        idea = "Mara cannot swim, and that is final."
        assert api.result(f"{session}/interrogate", text=idea)["text"]
        api.result(f"{session}/distill")
        [proposal] = api.result(f"{session}/propose", text="Make that an intent.")["proposals"]
        api.post(f"/proposals/{proposal['id']}/approve")
        api.post(f"{project}/prose", title="One", text="Mara swam across the river.")
        assert api.result(f"{project}/check")["findings"]
        assert api.client.get(f"/api{project}/export?format=epub").content.startswith(b"PK")

        pages = "".join(crawl(api.client, ["/"]).values())
        assert "not yet" in pages  # The default voice card.
        for path in set(re.findall(r'"(/static/[^"]+)"', pages)):
            assert api.client.get(path).is_success, path
        assert "1 project" in command.run("doctor", "--data", "data").stdout
