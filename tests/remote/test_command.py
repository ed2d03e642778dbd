"""`mentat remote`, with the real wrangler, against stand-ins for Cloudflare and cloudflared."""

import os
import plistlib
import shutil
import subprocess
import sys
import zipfile

import psutil
import pytest

from app import bootstrap, cli
from app.remote.device_registry import DeviceRegistry
from tests import command
from tests.harness import until
from tests.llama_server import free_port
from tests.remote.stand_ins.api import API_TOKEN

pytestmark = pytest.mark.real


@pytest.fixture
def remote(tmp_path, account, capsys, monkeypatch):
    """Runs an action in this process, and gives its status and all that it printed."""

    def remote(*words, **variables):
        with monkeypatch.context() as patch:
            for name, value in (account.variables | variables).items():
                patch.setenv(name, value)
            status = cli.main(["remote", *map(str, words), "--data", str(tmp_path)])
        return status, "".join(capsys.readouterr())

    return remote


def no_model():
    """A server that is not there: nothing is loaded, and nothing downloaded."""
    return "--model-url", f"http://127.0.0.1:{free_port()}"


def stops_at(outcome, step, *words):
    status, said = outcome
    return status == 1 and f"Stopped at “{step}" in said and all(word in said for word in words)


def test_from_nothing_to_a_working_address_and_each_fault_on_the_way_is_named(
    tmp_path, network, account, remote
):
    port, strays = free_port(), len(network.unknown)
    options = {"port": port, "command": ["remote"], "TUNNEL_TOKEN": "for another tunnel"}
    with command.serve(tmp_path, *no_model(), **options, **account.variables) as served:
        address = f"https://{account.host}"
        assert served.process.stdout.readline().split()[-1] == address
        assert remote("check")[0] == 0
        assert network.unknown[strays:] == []
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        assert not [path for path in files if API_TOKEN.encode() in path.read_bytes()]
        key = account.binding("SIGNING_KEY")
        assert [path.name for path in files if key["text"].encode() in path.read_bytes()] == [
            "ledger.json"
        ]
        assert key["type"] == "secret_text"

        headers = {"Authorization": f"Bearer {remote('token', 'Watch')[1].strip()}"}
        with network.client(address, headers=headers) as watch:
            assert watch.post("/api/inbox", json={"text": "On the run"}).is_success
            assert watch.get("/api/inbox").status_code == 403
            assert "throws only  last used" in remote("devices")[1]
            assert remote("revoke", "watch") == (0, "Revoked Watch.\n")
            assert watch.post("/api/inbox", json={"text": "Too late"}).status_code == 401
        assert [note["text"] for note in served.api.get("/inbox")] == ["On the run"]

        def cloudflareds():
            children = psutil.Process(served.process.pid).children()
            return [child for child in children if "tunnel" in child.cmdline()]

        (first,) = cloudflareds()
        tunnels, account.tunnels = account.tunnels, {}
        first.kill()
        until(lambda: stops_at(remote("check"), "The tunnel is connected", "7844", "quic"))
        account.tunnels = tunnels
        cloudflareds()[0].kill()
        until(lambda: account.connected)

        account.service["http_port"] = free_port()
        account.publish()
        assert stops_at(remote("check"), "The Worker reaches mentat", "mentat remote setup")
        account.publish(SIGNING_KEY="k" * 43)
        assert stops_at(remote("check"), "The Worker answers", "secret is not")
        account.publish(SIGNING_KEY=None)
        assert stops_at(remote("check"), "The Worker answers", "closed")
        del network.names[account.host]
        assert stops_at(remote("check"), "The Worker answers", "no answer")
        assert remote("setup")[0] == 0
        assert remote("check")[0] == 0
        assert (len(account.tunnels), len(account.services)) == (1, 1)
        (last,) = cloudflareds()

    assert not last.is_running()
    assert stops_at(remote("check"), f"mentat answers on port {port}")
    with command.serve(tmp_path, *no_model(), port=port):
        assert stops_at(remote("check"), "The tunnel is connected", "not running")
    variables = account.variables | {"CLOUDFLARE_API_TOKEN": ""}
    with command.serve(tmp_path, *no_model(), port=port, command=["remote"], **variables) as served:
        assert served.process.stdout.readline().split()[-1] == address


def test_set_up_names_the_step_that_broke_and_resumes(tmp_path, account, remote):
    assert stops_at(remote("setup", PATH=""), "Finding cloudflared", "not installed")
    assert stops_at(remote("setup", STAND_IN_VERSION="2025.6.1"), "Finding cloudflared", "2025.7.0")
    signing_in = "Signing in to Cloudflare"
    assert stops_at(remote("setup", CLOUDFLARE_API_TOKEN=""), signing_in, "api-tokens")
    assert stops_at(remote("setup", CLOUDFLARE_API_TOKEN="no"), signing_in, "Check the API token")
    assert stops_at(remote("setup", CLOUDFLARE_API_TOKEN="é"), signing_in, "not an API token")
    offline = f"http://127.0.0.1:{free_port()}"
    assert stops_at(remote("setup", CLOUDFLARE_API_BASE_URL=offline), signing_in, "online")
    account.accounts.append("Work")
    assert stops_at(remote("setup"), signing_in, "CLOUDFLARE_ACCOUNT_ID", "Work")
    chosen = {"CLOUDFLARE_ACCOUNT_ID": f"{2:032x}"}
    for account.denied, step, cause in [
        ("/cfd_tunnel", "Making the tunnel", "Cloudflare Tunnel: Edit"),
        ("/connectivity", "Pointing the tunnel", "Connectivity Directory"),
        ("/subdomain", "Choosing the address", "Workers Scripts: Edit"),
        ("/scripts", "Deploying the Worker", "Authentication error"),
    ]:
        assert stops_at(remote("setup", **chosen), step, cause)
        assert DeviceRegistry(tmp_path).read().route is None
    account.denied = None
    assert remote("setup", "--port", 9000, **chosen)[0] == 0
    assert (len(account.tunnels), len(account.services)) == (1, 1)
    assert account.service["http_port"] == 9000
    assert f"https://{account.host}/sign-in?pair=" in remote("pair")[1]
    assert account.name in remote("off")[1]
    assert "Run `mentat remote` first" in remote("pair")[1]


def test_an_installed_wheel_passes_a_dry_run_and_has_its_service_files(tmp_path, network, account):
    bootstrap.pip(
        "wheel", "-q", "--no-deps", "--no-build-isolation", "-w", tmp_path, bootstrap.CHECKOUT
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "node_modules" in name]
        archive.extractall(tmp_path / "site")
    script = "import app.cli, sys; print(app.__file__); sys.exit(app.cli.main())"
    strays, data = len(network.unknown), ["--data", tmp_path / "data"]

    def installed(*words, **more):
        variables = {"PYTHONPATH": str(tmp_path / "site"), "CLOUDFLARE_API_TOKEN": "", **more}
        ran = subprocess.run(
            [sys.executable, "-Pc", script, "remote", *words, *data],
            env=os.environ | account.variables | variables,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stderr
        assert ran.stdout.startswith(str(tmp_path / "site"))
        return ran.stdout

    said = installed("setup", "--dry-run")
    assert all(word in said for word in ("env.HOME", "VPC Service", "env.STRANGERS", "--dry-run"))
    assert DeviceRegistry(tmp_path / "data").read().key not in said
    assert (account.name, network.unknown[strays:]) == (None, [])
    installed("private", "https://desk.example")
    assert "mentat.service" in installed("service", "systemd", HOME=str(tmp_path))


def test_the_private_route_is_checked_too(tmp_path, network, remote):
    port = free_port()
    assert "tailscale serve" in remote("private", "https://study.example", "--port", port)[1]
    options = {"port": port, "command": ["remote"], **network.variables}
    with command.serve(tmp_path, *no_model(), **options) as served:
        assert stops_at(remote("check"), "https://study.example leads to mentat", f":{port}")
        network.terminate_tls("study.example", port)
        assert served.process.stdout.readline().split()[-1] == "https://study.example"


class TestService:
    ODD = 'my "100%" $HOME & <data>\\'

    @pytest.fixture
    def write(self, tmp_path):
        def write(manager):
            data = ["--data", tmp_path / self.ODD]
            variables = {"HOME": str(tmp_path), "MENTAT_MODELS": self.ODD}
            command.run("remote", "private", "https://desk.example", *data)
            assert command.run("remote", "service", manager, *data, **variables).returncode == 0

        return write

    def test_launchd(self, tmp_path, write):
        write("launchd")
        job = plistlib.loads((tmp_path / "Library/LaunchAgents/local.mentat.plist").read_bytes())
        words = [command.MENTAT, "remote", "--no-browser", "--data", tmp_path / self.ODD]
        assert job["ProgramArguments"] == list(map(str, words))
        assert job["EnvironmentVariables"]["MENTAT_MODELS"] == self.ODD

    def test_systemd(self, tmp_path, write):
        write("systemd")
        unit = tmp_path / ".config/systemd/user/mentat.service"
        assert rf'"--data" "{tmp_path}/my \"100%%\" $$HOME & <data>\\"' in unit.read_text()
        assert r'Environment="MENTAT_MODELS=my \"100%%\" $HOME & <data>\\"' in unit.read_text()
        if shutil.which("systemd-analyze"):
            ran = subprocess.run(
                ["systemd-analyze", "verify", unit], capture_output=True, text=True
            )
            assert (ran.returncode, "mentat.service" in ran.stderr) == (0, False)
