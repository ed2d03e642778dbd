import shutil
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from app.remote import node
from app.remote.device_registry import DeviceRegistry
from app.remote.tunnel import Tunnel
from tests import command
from tests.browser.conftest import QUIET, new_page, snap  # noqa: F401
from tests.harness import until
from tests.prepare import system_browser
from tests.remote.stand_ins.cloudflare import Cloudflare
from tests.remote.stand_ins.network import Network


@pytest.fixture(scope="package")
def network(tmp_path_factory):
    node.install()
    with closing(Network(tmp_path_factory.mktemp("network"))) as network:
        yield network


@pytest.fixture(scope="package")
def microphone(tmp_path_factory):
    """The browser hears this file, over and over."""
    return tmp_path_factory.mktemp("microphone") / "sound.wav"


@pytest.fixture(scope="package")
def browser(network, microphone):
    """Its only way out is the stand-in network, whose certificates are self-made."""
    flags = [
        "--ignore-certificate-errors",
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}",
    ]
    proxy = {"server": network.proxy, "bypass": "127.0.0.1"}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=system_browser(), args=QUIET + flags, proxy=proxy
        )
        yield browser
        browser.close()


@pytest.fixture
def account(network, tmp_path_factory):
    """A new Cloudflare account, with nothing in it."""
    with closing(Cloudflare(tmp_path_factory.mktemp("cloudflare"), network)) as account:
        yield account


@dataclass
class Deployed:
    """An account in which the real `mentat remote setup` has been run."""

    cloudflare: Cloudflare
    data: Path

    @property
    def address(self):
        return f"https://{self.cloudflare.host}"

    def adopt(self, mentat):
        """Give this mentat the key and the address."""
        shutil.copytree(self.data / "remote", mentat.services.data / "remote", symlinks=True)
        return DeviceRegistry(mentat.services.data)

    @contextmanager
    def online(self, mentat):
        """Its machine is on: it serves, and its tunnel is up."""
        cloudflare, tunnel = self.cloudflare, Tunnel(mentat.services.data / "remote")
        with mentat.serving() as local, tunnel.running(str(cloudflare.cloudflared)):
            cloudflare.service["http_port"] = int(local.rpartition(":")[2])
            until(lambda: cloudflare.connected)
            yield local
        until(lambda: not cloudflare.connected)


@pytest.fixture(scope="package")
def deployed(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployed")
    with closing(Cloudflare(folder, network)) as cloudflare:
        cloudflare.subdomain = "writer"
        ran = command.run("remote", "setup", "--data", folder / "data", **cloudflare.variables)
        assert ran.returncode == 0, ran.stderr
        yield Deployed(cloudflare, folder / "data")
