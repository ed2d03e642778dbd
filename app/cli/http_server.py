"""The HTTP server, on a thread of its own so that it answers while mentat is still starting."""

import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from app.core.errors import Invalid

_SHUTDOWN_SECONDS = 1
_TICK_SECONDS = 0.05


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise Invalid(f"Port {port} cannot be used ({error}). Pass another with --port.") from error
    # asyncio sets this only on sockets that it made. Without it each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class HttpServer:
    def __init__(self, app: ASGIApp, listener: socket.socket) -> None:
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=120,  # Past a proxy's own, or it may reuse a closing connection.
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._ended = threading.Event()
        threading.Thread(target=self._run, args=[listener], name="http", daemon=True).start()

    def wait(self, or_until: threading.Event) -> None:
        # In ticks, since a signal that lands on another thread does not wake this one.
        while not (self._ended.wait(4 * _TICK_SECONDS) or or_until.is_set()):
            pass

    def close(self, release: Callable[[], None] = lambda: None) -> None:
        """`release` lets go of the requests that are being held until something changes."""
        self._server.should_exit = True
        while not self._ended.wait(_TICK_SECONDS):
            release()

    def _run(self, listener: socket.socket) -> None:
        try:
            self._server.run([listener])
        finally:
            self._ended.set()
