"""Follow a request from this machine out to the public address and back, and say where it stops.

The request carries a token that is rightly signed but names no device. It opens nothing, and only
this data folder's mentat can answer that the device was revoked.
"""

import secrets

import httpx

from app.core.paths import command_for
from app.remote import tokens
from app.remote.device_registry import DeviceRegistry, Route
from app.remote.steps import Announce, Broken, step
from app.remote.tunnel import Tunnel

_AGAIN = f"Run {command_for('remote setup')}."
_IF_NEW = "A new address can take a few minutes."
_WORKER_FAULTS = {
    "closed": f"It lacks its secret or a setting, and is closed. {_AGAIN}",
    "unpaired": f"Its secret is not this data folder's. {_AGAIN}",
    "limited": f"Its secret is not this data folder's. {_AGAIN}",
}


def check(registry: DeviceRegistry, announce: Announce) -> Route:
    route = registry.route()
    headers = {"Authorization": f"Bearer {tokens.sign(secrets.token_hex(), registry.read().key)}"}

    def ask(address: str, advice: str, *, trust_env: bool) -> httpx.Response:
        try:
            url = f"{address}/api/health"
            return httpx.get(url, headers=headers, timeout=15, trust_env=trust_env)
        except httpx.TransportError as error:
            raise Broken(f"There was no answer ({error}). {advice}") from error

    with step(f"mentat answers on port {route.port}", announce):
        reply = ask(
            f"http://127.0.0.1:{route.port}", f"Run {command_for('remote')}.", trust_env=False
        )
        _insist(reply, "Another program has that port, or a mentat with another data folder.")
    if not route.edition:
        advice = (
            f"An HTTPS proxy must pass it on to 127.0.0.1:{route.port}, with a certificate that "
            f"this machine trusts. With Tailscale: `tailscale serve --bg {route.port}`."
        )
        with step(f"{route.address} leads to mentat", announce):
            _insist(ask(route.address, advice, trust_env=True), advice)
        return route

    with step("The tunnel is connected", announce):
        Tunnel(registry.folder).check()
    with step(f"The Worker answers at {route.address}", announce):
        reply = ask(route.address, _IF_NEW, trust_env=True)
        if fault := _WORKER_FAULTS.get(reply.headers.get("mentat-edge", "")):
            raise Broken(fault)
        if "mentat-edge" not in reply.headers:
            _insist(reply, f"{_IF_NEW} If this one is not new, it may be gone. {_AGAIN}")
    with step("The Worker reaches mentat", announce):
        _insist(reply, f"The tunnel does not lead to port {route.port}. {_AGAIN}")
    return route


def _insist(reply: httpx.Response, advice: str) -> None:
    if "invalid_token" not in reply.headers.get("www-authenticate", ""):
        raise Broken(f"The answer ({reply.status_code}) did not come from this mentat. {advice}")
