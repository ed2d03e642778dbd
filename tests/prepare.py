"""What the tests need beyond what mentat does: their tools, a browser, models and llama-server."""

import os
import shutil
import sys

from app import bootstrap


def system_browser():
    """None means the browser that Playwright downloads for itself."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("MENTAT_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def install_browser():
    if shutil.which("apt-get") and os.geteuid() == 0:
        bootstrap.call("apt-get", "update", "-q")
        bootstrap.call("apt-get", "install", "-qy", "chromium", DEBIAN_FRONTEND="noninteractive")
    else:
        bootstrap.call(sys.executable, "-m", "playwright", "install", "chromium")


def prepare():
    bootstrap.install("dev")
    if not system_browser():
        bootstrap.step("Installing Chromium", bootstrap.VENV / "installed-browser", install_browser)

    from app.core.paths import models_folder
    from app.core.watch import Watch
    from app.engine.library import Library
    from app.remote import node
    from app.speech.catalogue import STOCK
    from tests import llama_server, small_model

    bootstrap.call("mentat", "models", "add", "starter")
    small_model.fetch()
    for part in STOCK:
        Library(models_folder()).fetch(part, Watch(), print)
    node.install()
    llama_server.build()


if __name__ == "__main__":
    bootstrap.main(prepare)
