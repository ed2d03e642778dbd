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
    from app.cli.listening import Server
    from app.jobs.desk import Desk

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
    """The browser opens on the porch at once. The link is printed once all the rest is ready."""
    from app.cli.listening import listen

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
                    server, desk = _start(stack, options, beside, listening, is_first)
                desk.reopening.trouble = trouble
                with suppress(KeyboardInterrupt):
                    server.wait(or_until=desk.reopening.asked)
            if not desk.reopening.asked.is_set():
                return
            options.backups, is_first = None, False
            trouble = _restore(desk.reopening.backup, options.data)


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
) -> tuple["Server", "Desk"]:
    from app.cli.listening import Server
    from app.remote.ledger import Ledger
    from app.web.access import Access
    from app.web.porch import Porch

    address: Path = options.data / "address"
    with _alone_or_invited(address, options):
        listener = stack.enter_context(listening().dup())
        once_open = stack.enter_context(beside())
        access = Access.of(options.data)
        porch = Porch(access, Ledger(options.data))
        server = stack.enter_context(closing(Server(porch, listener)))
        stack.enter_context(porch.explaining())
        with suppress(OSError):  # On a full disk, only a second start does without it.
            address.write_text(server.url, encoding="utf-8")
        if opens_browser:
            _open_browser(server.url, options)

        from app.engine.library import Library
        from app.jobs.desk import open_desk
        from app.jobs.loading import Loader
        from app.web.site import create_site

    loader = Loader(Library(models_folder()), options.data, options.judge, options.window)
    desk = stack.enter_context(open_desk(options.data, loader))
    if options.backups:
        desk.backups.also_to(options.backups)
    # Once the writer has a model, so that nothing is downloaded before they ask for one.
    desk.rack.on_change(lambda: desk.studio.stock() if desk.rack.ready else None)
    site = create_site(desk, access, in_a_hurry=True)
    _pick_model(desk, options)  # Last, since loading it competes for the processor.
    stack.callback(server.close, desk.pulse.beat)  # Requests end before the desk closes.
    porch.site = site
    _print_link(server.url, options)
    once_open()
    return server, desk


@contextmanager
def _hurrying() -> Iterator[None]:
    """Importing makes little garbage, and must not keep the porch waiting for its turn."""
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
    """Holds the folder until the desk takes it. A second start leads to the first."""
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


def _pick_model(desk: "Desk", options: Namespace) -> None:
    from app.engine import catalogue

    rack, is_first_run = desk.rack, desk.settings.now.model is None
    if options.model:
        choice = rack.understand(options.model)
        # A server is never remembered from a flag: the writer's text would go there unasked.
        keep = is_first_run and choice.kind != "server"
        rack.choose(choice, None if keep else "It was named when mentat was started.", keep=keep)
    elif not is_first_run:
        rack.resume()
    elif options.no_browser and not (sys.stdin and sys.stdin.isatty()):
        best = catalogue.recommended(catalogue.machine_memory())
        reason = "It fits this machine, and there was nobody to ask."
        rack.choose(rack.understand(best.name), reason, keep=False)
