"""Serve, and let your phone reach it from anywhere. Sets up whatever is missing."""

import getpass
import itertools
import logging
import os
import sys
import threading
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli import devices, serve
from app.cli import options as shared
from app.core.errors import Invalid, MentatError
from app.core.paths import command_for

if TYPE_CHECKING:
    from app.remote.device_registry import DeviceRegistry, Route

_PATIENT_TRIES = 4
_log = logging.getLogger(__name__)

_PRIVACY = f"""\
Cloudflare can read everything that passes through: notes, prose, audio and replies.
To avoid that, stop here and see {command_for("remote private --help")}.
"""


def declare(parser: ArgumentParser) -> None:
    serve.declare(parser)
    parser.set_defaults(port=None, act=_serve)
    actions = parser.add_subparsers(metavar="ACTION")

    def action(name: str, act: Callable[[Namespace, "DeviceRegistry"], None]) -> ArgumentParser:
        one = actions.add_parser(name, help=act.__doc__, description=act.__doc__)
        one.add_argument("--data", type=shared.folder, default=SUPPRESS, metavar="DIR")
        one.set_defaults(act=act)
        return one

    action("pair", devices.pair)
    token = action("token", devices.token)
    token.add_argument("name")
    token.add_argument("--full", action="store_true", help="allow all that a paired phone may do")
    action("devices", devices.show)
    action("revoke", devices.revoke).add_argument("name")
    action("check", _check)
    setup, private = action("setup", _set_up), action("private", _private)
    setup.add_argument("--dry-run", action="store_true", help="only build and validate the Worker")
    private.add_argument("address", metavar="https://NAME")
    for one in (setup, private):
        one.add_argument("--port", type=int, default=SUPPRESS, metavar="N")
    usual = "launchd" if sys.platform == "darwin" else "systemd"
    action("service", _service).add_argument(
        "manager", nargs="?", choices=["systemd", "launchd"], default=usual
    )
    action("off", _turn_off)


def run(options: Namespace) -> None:
    from app.remote.device_registry import DeviceRegistry

    # Taken out of the environment, which models and tools would inherit.
    options.api_token = os.environ.pop("CLOUDFLARE_API_TOKEN", "").strip()
    options.act(options, DeviceRegistry(options.data))


def _port(options: Namespace, registry: "DeviceRegistry") -> int:
    route = registry.read().route
    port: int = options.port
    if port is None:
        return route.port if route else serve.DEFAULT_PORT
    if not 0 < port < 2**16:
        raise Invalid("Devices need a fixed port, from 1 to 65535.")
    return port


def _announce(title: str) -> None:
    _log.info("==> %s", title)


def _api_token(options: Namespace) -> str:
    from app.remote.cloudflare import HOW_TO_GET_A_TOKEN

    _log.info(_PRIVACY)
    token: str = options.api_token
    if not token and sys.stdin and sys.stdin.isatty():
        _log.info(HOW_TO_GET_A_TOKEN)
        token = getpass.getpass("Paste the token: ").strip()
    if not token:
        raise Invalid(f"{HOW_TO_GET_A_TOKEN}\nThen set CLOUDFLARE_API_TOKEN, or use a terminal.")
    return token


def _deploy(options: Namespace, registry: "DeviceRegistry", port: int) -> "Route":
    from app.remote import setting_up
    from app.web.guard import HEADERS

    api_token = partial(_api_token, options)
    return setting_up.through_cloudflare(registry, port, HEADERS, api_token, _announce)


def _serve(options: Namespace, registry: "DeviceRegistry") -> None:
    options.port = _port(options, registry)
    serve.run(options, partial(_reachable, options, registry))


@contextmanager
def _reachable(options: Namespace, registry: "DeviceRegistry") -> Iterator[Callable[[], None]]:
    from app.remote import setting_up, tunnel

    route, way_in = registry.read().route, tunnel.Tunnel(registry.folder)
    if route and not route.edition:
        route = setting_up.on_private_network(registry, options.port, route.address)
    elif not route or route.port != options.port or not way_in.token.exists():
        route = _deploy(options, registry, options.port)
    with ExitStack() as stack:
        if route.edition:
            stack.enter_context(way_in.running(tunnel.program()))
        stop = threading.Event()
        stack.callback(stop.set)
        yield threading.Thread(target=_report, args=[options, registry, stop], daemon=True).start


def _report(options: Namespace, registry: "DeviceRegistry", stop: threading.Event) -> None:
    """Say when the address works, and until then which step is broken."""
    from app.remote.checking import check

    said = None
    for tries in itertools.count():
        if stop.wait(min(2**tries / 2, 30)):
            return
        try:
            route = check(registry, lambda _: None)
            break
        except MentatError as error:
            if tries >= _PATIENT_TRIES and str(error) != said:
                _log.warning("Other devices cannot reach mentat yet. %s", said := str(error))
    _say_it_works(route)
    if not registry.read().devices and sys.stdout.isatty():
        devices.pair(options, registry)


def _say_it_works(route: "Route") -> None:
    from app.remote.worker import edition
    from app.web.guard import HEADERS

    print(f"Paired devices can reach mentat at {route.address}", flush=True)
    if route.edition not in (None, edition(HEADERS)):
        _log.warning(
            f"The Worker is from another version of mentat. Run {command_for('remote setup')}."
        )


def _check(options: Namespace, registry: "DeviceRegistry") -> None:
    """Try the address, and name the step that is broken."""
    from app.remote.checking import check

    _say_it_works(check(registry, _announce))


def _set_up(options: Namespace, registry: "DeviceRegistry") -> None:
    """Make or mend the tunnel and the Worker at Cloudflare, as after an upgrade."""
    from app.remote import setting_up
    from app.web.guard import HEADERS

    if options.dry_run:
        print(setting_up.dry_run(registry, HEADERS, _announce).strip())
    else:
        route = _deploy(options, registry, _port(options, registry))
        print(f"Deployed. {route.address} leads here while {command_for('remote')} runs.")


def _private(options: Namespace, registry: "DeviceRegistry") -> None:
    """Avoid Cloudflare: answer to an HTTPS name on your own network, such as Tailscale's."""
    from app.remote import setting_up

    route = setting_up.on_private_network(registry, _port(options, registry), options.address)
    print(
        f"mentat now answers to {route.address}\n"
        f"Have your proxy pass that to 127.0.0.1:{route.port} "
        f"(`tailscale serve --bg {route.port}`), then run {command_for('remote')}."
    )


def _service(options: Namespace, registry: "DeviceRegistry") -> None:
    """Write a service that runs `mentat remote` from login on."""
    from app.remote import service

    registry.route()
    manager = service.MANAGERS[options.manager]
    command = [Path(sys.argv[0]).absolute(), "remote", "--no-browser", "--data", options.data]
    path = service.write(manager, list(map(str, command)), options.data / "service.log")
    print(f"Wrote {path}. Stop any mentat that is running, then:\n{manager.start}")


def _turn_off(options: Namespace, registry: "DeviceRegistry") -> None:
    """Revoke every device, and forget the address."""
    from app.remote import setting_up

    route = registry.read().route
    setting_up.turn_off(registry)
    print(f"No other device can reach mentat now. Stop {command_for('remote')}, if it is running.")
    if route and route.edition:
        name = route.host.partition(".")[0]
        print(f"At Cloudflare you can delete the Worker, VPC service and tunnel called {name}.")
