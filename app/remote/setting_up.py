"""From nothing to an address, by either route, and back."""

import dataclasses
import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from app.core.errors import Invalid
from app.remote import node, tunnel
from app.remote.cloudflare import Account
from app.remote.device_registry import DeviceRegistry, Route
from app.remote.steps import Announce, step
from app.remote.worker import Headers, Worker, edition

_ADDRESS = re.compile(r"https://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::443|(:[1-9]\d{0,4}))?/?")


def _worker(registry: DeviceRegistry, headers: Headers, announce: Announce) -> Worker:
    with step("Installing Node.js and wrangler", announce):
        node.install()
    with registry.change() as entries:
        # The same on every run, and different for every data folder.
        name = f"mentat-{hashlib.sha256(entries.key.encode()).hexdigest()[:8]}"
        return Worker(registry.folder / "worker", name, entries.key, headers)


def dry_run(registry: DeviceRegistry, headers: Headers, announce: Announce) -> str:
    """What wrangler says of the deployment. It needs no account, and uploads nothing."""
    worker = _worker(registry, headers, announce)
    with step("Building the Worker", announce), tempfile.TemporaryDirectory() as scratch:
        trial = dataclasses.replace(worker, folder=Path(scratch) / "worker")
        trial.write()
        return trial.deploy("--dry-run")


def through_cloudflare(
    registry: DeviceRegistry,
    port: int,
    headers: Headers,
    api_token: Callable[[], str],
    announce: Announce,
) -> Route:
    with step("Finding cloudflared", announce):
        tunnel.program()
    with step("Signing in to Cloudflare", announce):
        account = Account(api_token())
    worker = _worker(registry, headers, announce)
    with step("Making the tunnel", announce):
        tunnel_id = account.tunnel(worker.name)
        tunnel.Tunnel(registry.folder).keep(account.tunnel_token(tunnel_id))
    with step(f"Pointing the tunnel at port {port}", announce):
        service = account.service(worker.name, tunnel_id, port)
    with step("Choosing the address", announce):
        host = f"{worker.name}.{account.subdomain(worker.name)}.workers.dev"
    with step("Deploying the Worker and its secret", announce):
        worker.write(service)
        worker.deploy(CLOUDFLARE_API_TOKEN=account.token, CLOUDFLARE_ACCOUNT_ID=account.id)
    return _settle(registry, Route(host=host, port=port, edition=edition(headers)))


def on_private_network(registry: DeviceRegistry, port: int, address: str) -> Route:
    """Answer to a name that the writer's own HTTPS proxy passes on to this port."""
    if not (parts := _ADDRESS.fullmatch(address.strip().lower())):
        raise Invalid(
            "The address must be https:// and a name, as in https://desk.example.ts.net. "
            "A phone allows no microphone, and keeps no sign-in, over plain HTTP."
        )
    return _settle(registry, Route(host=parts[1] + (parts[2] or ""), port=port))


def turn_off(registry: DeviceRegistry) -> None:
    """Forget the address and the key, so that no token made so far will ever work again."""
    if registry.folder.exists():
        shutil.rmtree(registry.folder)


def _settle(registry: DeviceRegistry, route: Route) -> Route:
    with registry.change() as entries:
        entries.route = route
    return route
