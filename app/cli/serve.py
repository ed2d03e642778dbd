"""Open mentat in the browser."""

import gc
import signal
import socket
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from app.cli import options as shared
from app.core.errors import MentatError
from app.core.paths import models_folder

if TYPE_CHECKING:
    from app.cli.http_server import HttpServer
    from app.jobs.services import Services

DEFAULT_PORT = 8517
_TURN_SECONDS = 0.0002

Beside: TypeAlias = Callable[[], AbstractContextManager[Callable[[], None]]]
"""Runs for as long as the server does, and gives what to call once that is open."""


def declare(parser: ArgumentParser) -> None:
    shared.add_data(parser)
    shared.add_model(parser)
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    parser.add_argument(
        "--backups", type=shared.folder, metavar="DIR", help="copy backups there too, from now on"
    )
    parser.add_argument(
        "--window", type=int, metavar="TOKENS", help="default: 32,768 where memory allows"
    )
    parser.add_argument(
        "--judge",
        choices=["auto", "model", "entailment"],
        default="auto",
        help="who judges (default: the model, if it has shown that it can)",
    )


def run(options: Namespace, beside: Beside = lambda: nullcontext(lambda: None)) -> None:
    """The browser opens on the start-up page at once. The link is printed when all is ready."""
    from app.cli.http_server import listen

    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) is not signal.SIG_IGN:  # As it is under nohup.
            signal.signal(stop, signal.default_int_handler)
    with ExitStack() as outer:
        # It outlasts a reopening, so that requests wait meanwhile and are not refused.
        listening = cache(lambda: outer.enter_context(listen(options.port)))
        is_first, trouble = True, None
        while True:
            with ExitStack() as stack:
                with _hurrying():
                    server, services = _start(stack, options, beside, listening, is_first)
                services.reopening.trouble = trouble
                with suppress(KeyboardInterrupt):
                    server.wait(or_until=services.reopening.asked)
            if not services.reopening.asked.is_set():
                return
            options.backups, is_first = None, False
            trouble = _restore(services.reopening.backup, options.data)


def _restore(backup: Path | None, data: Path) -> str | None:
    """Gives the reason, if it failed."""
    from app.store import restoring

    try:
        if backup:
            restoring.restore(backup, data)
    except MentatError as error:
        return str(error)
    return None


def _start(
    stack: ExitStack,
    options: Namespace,
    beside: Beside,
    listening: Callable[[], socket.socket],
    opens_browser: bool,
) -> tuple["HttpServer", "Services"]:
    from app.cli.http_server import HttpServer
    from app.remote.device_registry import DeviceRegistry
    from app.web.access import Access
    from app.web.startup import StartupApp

    address: Path = options.data / "address"
    with _alone_or_invited(address, options):
        listener = stack.enter_context(listening().dup())
        once_open = stack.enter_context(beside())
        access = Access.of(options.data)
        startup = StartupApp(access, DeviceRegistry(options.data))
        server = stack.enter_context(closing(HttpServer(startup, listener)))
        stack.enter_context(startup.explaining())
        with suppress(OSError):  # On a full disk, only a second start does without it.
            address.write_text(server.url, encoding="utf-8")
        if opens_browser:
            _open_browser(server.url, options)

        from app.engine.library import Library
        from app.jobs.model_loader import Loader
        from app.jobs.services import open_services
        from app.web.site import create_site

    loader = Loader(Library(models_folder()), options.data, options.judge, options.window)
    services = stack.enter_context(open_services(options.data, loader))
    if options.backups:
        services.backups.also_to(options.backups)
    # Once the writer has a model, so that nothing is downloaded before they ask for one.
    services.model_manager.on_change(
        lambda: services.speech_service.stock() if services.model_manager.ready else None
    )
    site = create_site(services, access)
    _pick_model(services, options)  # Last, since loading it competes for the processor.
    stack.callback(
        server.close, services.change_counter.bump
    )  # Requests end before the services close.
    startup.site = site
    _print_link(server.url, options)
    once_open()
    return server, services


@contextmanager
def _hurrying() -> Iterator[None]:
    """Importing makes little garbage, and must not keep the start-up page waiting for its turn."""
    usual = sys.getswitchinterval()
    gc.disable()
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
        gc.freeze()  # Or every full collection walks all the libraries, and a request waits.
        gc.enable()


@contextmanager
def _alone_or_invited(address: Path, options: Namespace) -> Iterator[None]:
    """Holds the folder until `open_services` takes it. A second start leads to the first."""
    from app.core.lock import InUse, alone

    try:
        with alone(options.data):
            yield
    except InUse:
        with suppress(FileNotFoundError):
            if url := address.read_text(encoding="utf-8"):
                _print_link(url, options)
                _open_browser(url, options)
        raise


def _link(url: str, options: Namespace) -> str:
    from app.web.access import Access

    return f"{url}/sign-in?code={Access.of(options.data).invite()}"


def _print_link(url: str, options: Namespace) -> None:
    print(f"mentat is open at {_link(url, options)}", flush=True)


def _open_browser(url: str, options: Namespace) -> None:
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[_link(url, options)]).start()


def _pick_model(services: "Services", options: Namespace) -> None:
    from app.engine import catalogue

    model_manager, is_first_run = services.model_manager, services.settings.now.model is None
    if options.model:
        choice = model_manager.understand(options.model)
        # A server is never remembered from a flag: the writer's text would go there unasked.
        keep = is_first_run and choice.kind != "server"
        model_manager.choose(
            choice, None if keep else "It was named when mentat was started.", keep=keep
        )
    elif not is_first_run:
        model_manager.resume()
    elif options.no_browser and not (sys.stdin and sys.stdin.isatty()):
        best = catalogue.recommended(catalogue.machine_memory())
        reason = "It fits this machine, and there was nobody to ask."
        model_manager.choose(model_manager.understand(best.name), reason, keep=False)
