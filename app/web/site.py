"""The web application."""

import importlib
import pkgutil
import re
import threading
from collections.abc import Collection
from types import ModuleType
from typing import Any

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from app.core import limits
from app.core.paths import asset
from app.jobs.services import Services
from app.remote.device_registry import DeviceRegistry
from app.web import api, errors, pages
from app.web.access import Access
from app.web.guard import Guard

_FIRST_MODULES = ("app.web.api.models", "app.web.pages.home", "app.web.pages.sign_in")
_FIRST_REQUESTS = re.compile(r"GET /(|sign-in|api/health|static/.*)|POST /throw")
"""What those modules are enough to answer."""


def modules_of(package: ModuleType) -> list[str]:
    """Each module of `api` and of `pages` has a `router`."""
    return [found.name for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")]


class _Site(FastAPI):
    """Declaring every route takes a third of a start, and the first page needs only a few."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._including = threading.Lock()
        self._waiting = modules_of(api) + modules_of(pages)

    def include(self, modules: Collection[str] | None = None) -> None:
        """Add the routes of some modules, or of all that are left."""
        with self._including:
            for name in list(modules or self._waiting):
                router = importlib.import_module(name).router
                if name.startswith(api.__name__):
                    self.include_router(router, prefix="/api")
                else:
                    self.include_router(router, include_in_schema=False)
                self._waiting.remove(name)

    def build_middleware_stack(self) -> ASGIApp:
        routed = super().build_middleware_stack()

        async def completed(scope: Scope, receive: Receive, send: Send) -> None:
            asked = f"{scope.get('method')} {scope.get('path')}"
            if self._waiting and scope["type"] == "http" and not _FIRST_REQUESTS.fullmatch(asked):
                await run_in_threadpool(self.include)
            await routed(scope, receive, send)

        # Outside even FastAPI's own layers, so that their answers are covered too.
        inner = errors.explaining_size(completed)
        return Guard(inner, self.state.access, DeviceRegistry(self.state.services.data))


def create_site(services: Services, access: Access, *, in_a_hurry: bool = False) -> FastAPI:
    """In a hurry, most routes are added only when the first request for one of them comes."""
    site = _Site(
        title="mentat",
        openapi_url="/api/openapi.json",
        # The documentation pages that FastAPI offers load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=limits.REQUEST_BYTES,
        form_limits={"max_part_size": limits.FORM_FIELD_BYTES},
        # Guard stops cross-site posts, so JSON from a script needs no Content-Type.
        strict_content_type=False,
    )
    site.state.services, site.state.access = services, access
    errors.install(site)
    site.include(_FIRST_MODULES if in_a_hurry else None)
    site.mount("/static", StaticFiles(directory=asset("static")))
    return site
