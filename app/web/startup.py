"""The ASGI app that answers while the rest of mentat is still being imported.

It gives the box to throw an idea into. Any other request, that throw included, waits for the site.
Nothing here may import FastAPI or the store.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from app.core.errors import foreseen
from app.core.paths import asset
from app.remote.device_registry import DeviceRegistry
from app.web.access import Access, admit
from app.web.guard import Guard, is_program
from app.web.rendering import render

_TICK_SECONDS = 0.02


class StartupApp:
    def __init__(self, access: Access, registry: DeviceRegistry) -> None:
        self.site: ASGIApp | None = None
        """Takes every request, once it is set."""
        self._trouble: str | None = None
        self._access = access
        self._static = StaticFiles(directory=asset("static"))
        self._guarded = Guard(self._answer, access, registry)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """If the start fails, whoever is waiting is told why."""
        try:
            yield
        except BaseException as error:
            self._trouble = str(foreseen(error) or "See its terminal.")
            raise

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.site or self._guarded)(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        answer = await self._at_once(request) or await self._in_the_end(request)
        await answer(scope, receive, send)

    async def _at_once(self, request: Request) -> Response | None:
        path, access = request.scope["path"], self._access
        if request.method != "GET" or request.state.is_public or is_program(request):
            return None
        if path == "/sign-in" and access.redeem(request.query_params.get("code", "")):
            return admit(access.cookie_name, access.cookie)
        if path.startswith("/static/"):
            with suppress(HTTPException):
                return await self._static.get_response(path.removeprefix("/static/"), request.scope)
        return self._page() if path == "/" else None

    async def _in_the_end(self, request: Request) -> ASGIApp:
        while not (self.site or self._trouble):
            await asyncio.sleep(_TICK_SECONDS)
        if self.site:
            return self.site
        if request.method == "GET" and request.scope["path"] == "/":
            return self._page()
        return JSONResponse({"detail": self._trouble}, 503)

    def _page(self) -> Response:
        """It asks for itself again at once, and the site's answer is morphed over it."""
        step = None if self._trouble else "Opening your work"
        return render(
            "starting.html",
            path="/",
            again=step and "/",
            pulse="start",
            status=SimpleNamespace(loaded=None, step=step, fraction=None, trouble=None),
            trouble=self._trouble,
            backup_trouble=None,
            awaiting=0,
            project=None,
        )
