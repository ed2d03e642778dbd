"""Middleware before every route: it requires a token, and refuses cross-site requests.

Where a request came from proves nothing, since a tunnel or a proxy makes every one look local.
"""

import re
from functools import cached_property

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from app.core.errors import StoreError
from app.remote import devices, worker
from app.remote.device_registry import DeviceRegistry
from app.web.access import COOKIE_SECONDS, DEVICE_COOKIE, Access

_HOSTS = {"127.0.0.1", "localhost", "[::1]"}
_THROWING = re.compile(
    r"POST /api/(inbox|projects/[^/]+/notes|dictations|dictations/[^/]+/finish)"
    r"|PUT /api/dictations/[^/]+/audio"
)
_EDITION_COOKIE = "__Host-mentat-edition"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
        "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "manifest-src 'self'; worker-src 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Service-Worker-Allowed": "/",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Leaves on `request.state`: `is_public`, and the `device` that asks, if it is one."""

    def __init__(self, app: ASGIApp, access: Access, registry: DeviceRegistry) -> None:
        self._app, self._access, self._registry = app, access, registry

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            other = self._app if scope["type"] == "lifespan" else WebSocketClose()
            return await other(scope, receive, send)
        request, is_static = Request(scope), scope["path"].startswith("/static/")
        request.state.device = None

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers["Cache-Control"] = "no-cache" if is_static else "no-store"
                if request.state.device and not is_program(request):
                    self._tell_edition(request, headers)
            await send(message)

        try:
            refusal = self._wrong_host(request) or (None if is_static else self._refusal(request))
        except StoreError as error:
            refusal = _refuse(503, str(error))
        return await (refusal or self._app)(scope, receive, send_guarded)

    def _wrong_host(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        request.state.is_public = host not in _HOSTS and host.rpartition(":")[0] not in _HOSTS
        if request.state.is_public:
            route = self._registry.read().route
            if not route or route.host != host:
                return _refuse(
                    400,
                    "mentat answers only to the Host localhost or 127.0.0.1, "
                    "and to the address that was set up for other devices. A phone needs such an "
                    "address, with HTTPS, for its microphone too: docs/remote.md says how.",
                )
            request.scope["scheme"] = "https"
        return None

    def _refusal(self, request: Request) -> Response | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        bearer = token.strip() if scheme.lower() == "bearer" else ""
        cookie = request.cookies.get(self._access.cookie_name, "")
        # The writer's own token cannot be revoked, so it is of no use at the public address.
        is_local, is_sign_in = not request.state.is_public, request.scope["path"] == "/sign-in"
        # A browser never adds a bearer token by itself, so another site cannot ride on one.
        if is_local and self._access.is_token(bearer):
            return None
        if is_local and self._access.is_cookie(cookie):
            return _cross_site(request)
        try:
            given = bearer or request.cookies.get(DEVICE_COOKIE)
            device = devices.recognise(self._registry, given) if given else None
        except devices.Revoked as error:
            # The Worker takes this challenge to mean that it need not pass the token on again.
            revoked = _unknown(request, str(error), 'Bearer error="invalid_token"')
            return _cross_site(request) if is_sign_in else revoked
        if not device:
            advice = "Sign in first, or send the header Authorization: Bearer TOKEN."
            return _cross_site(request) if is_sign_in else _unknown(request, advice, "Bearer")
        asked = f"{request.method} {request.scope['path']}"
        if device.throws_only and not _THROWING.fullmatch(asked):
            return _refuse(403, "This token can only throw ideas.")
        request.state.device = device
        return None if bearer else _cross_site(request)

    def _tell_edition(self, request: Request, headers: MutableHeaders) -> None:
        """The Worker sends home for static files if this cookie shows that its own are stale."""
        if request.cookies.get(_EDITION_COOKIE) != self._edition:
            lasting = f"Max-Age={COOKIE_SECONDS}; Path=/; Secure; HttpOnly; SameSite=lax"
            headers.append("Set-Cookie", f"{_EDITION_COOKIE}={self._edition}; {lasting}")

    @cached_property
    def _edition(self) -> str:
        return worker.edition(HEADERS)


def is_program(request: Request) -> bool:
    """True where a script reads the reply, and a person does not."""
    return request.scope["path"].startswith("/api/") or "hx-request" in request.headers


def _cross_site(request: Request) -> Response | None:
    if site := request.headers.get("sec-fetch-site"):
        is_own = site == "same-origin"
    else:
        own = f"{request.scope['scheme']}://{request.headers['host'].lower()}"
        is_own = request.headers.get("origin") == own
    if is_own or request.method in ("GET", "HEAD"):
        return None
    return _refuse(403, "This request did not come from mentat's own page.")


def _unknown(request: Request, detail: str, challenge: str) -> Response:
    headers = {"WWW-Authenticate": challenge}
    if request.method == "GET" and not is_program(request):
        return RedirectResponse("/sign-in", 303, headers)
    return JSONResponse({"detail": detail}, 401, headers)


def _refuse(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
