"""cloudflared: its configuration, and keeping it running beside the server."""

import logging
import os
import re
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import yaml

from app.core.files import replacing
from app.core.paths import command_for
from app.remote.steps import Broken

_OLDEST = (2025, 7, 0)
_DOWNLOADS = "https://github.com/cloudflare/cloudflared/releases"
_LONGEST_PAUSE_SECONDS = 60
_log = logging.getLogger(__name__)


def program() -> str:
    """The path of a cloudflared that is new enough to carry a Worker's requests."""
    how = f"On a Mac: `brew install cloudflared`. Elsewhere: {_DOWNLOADS}"
    if not (path := shutil.which("cloudflared")):
        raise Broken(f"cloudflared is not installed. {how}")
    said = subprocess.run([path, "--version"], capture_output=True, text=True, check=False).stdout
    version = re.search(r"(\d+)\.(\d+)\.(\d+)", said)
    if not version or tuple(map(int, version.groups())) < _OLDEST:
        raise Broken(f"{path} must be version {'.'.join(map(str, _OLDEST))} or newer. {how}")
    return path


class Tunnel:
    def __init__(self, folder: Path) -> None:
        self.token = folder / "tunnel-token"
        self._config = folder / "cloudflared.yml"
        self._output = folder / "cloudflared.log"

    def keep(self, token: str) -> None:
        with replacing(self.token) as scratch:
            scratch.write_text(token, encoding="utf-8")

    @contextmanager
    def running(self, cloudflared: str) -> Iterator[None]:
        stop = threading.Event()
        keeper = threading.Thread(target=self._keep_running, args=[cloudflared, stop])
        keeper.start()
        try:
            yield
        finally:
            stop.set()
            keeper.join()

    def check(self) -> None:
        try:
            metrics = yaml.safe_load(self._config.read_bytes())["metrics"]
            if httpx.get(f"http://{metrics}/ready", trust_env=False).is_success:
                return
            trouble = "cloudflared cannot connect to Cloudflare. It needs outbound UDP port 7844."
        except (FileNotFoundError, httpx.TransportError):
            trouble = f"cloudflared is not running. Only {command_for('remote')} runs it."
        raise Broken(trouble + self._last_words())

    def _keep_running(self, cloudflared: str, stop: threading.Event) -> None:
        pause = 1
        while not stop.is_set():
            with self._start(cloudflared) as process:
                while process.poll() is None and not stop.wait(0.2):
                    pass
                process.terminate()
            # Ctrl-C reaches cloudflared too, a moment before this thread is told to stop.
            if not stop.wait(pause):
                _log.warning("cloudflared stopped, and is started again.%s", self._last_words())
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _start(self, cloudflared: str) -> "subprocess.Popen[bytes]":
        with socket.create_server(("127.0.0.1", 0)) as free:
            metrics = f"127.0.0.1:{free.getsockname()[1]}"
        config = {
            "token-file": str(self.token),
            "protocol": "quic",  # Workers VPC does not work over the fallback, HTTP/2.
            "metrics": metrics,
            "loglevel": "warn",  # At debug it would log addresses and headers.
            "grace-period": "1s",
            "no-autoupdate": True,
            "management-diagnostics": False,
        }
        with replacing(self._config) as scratch:
            scratch.write_text(yaml.safe_dump(config), encoding="utf-8")
        # These variables, meant for some other tunnel, would override the file.
        ours = {name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")}
        command = [cloudflared, "tunnel", "--config", str(self._config), "run"]
        with self._output.open("wb") as output:
            return subprocess.Popen(
                command, env=ours, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    def _last_words(self) -> str:
        said = self._output.read_text("utf-8", "replace").strip() if self._output.exists() else ""
        return f" It last said: {said.splitlines()[-1]}" if said else ""
