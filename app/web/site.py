"""The web application."""

import importlib
import pkgutil
from types import ModuleType

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from app.core import limits
from app.core.paths import asset
from app.jobs.services import Services
from app.remote.device_registry import DeviceRegistry
from app.web import api, errors, pages
from app.web.access import Access
from app.web.guard import Guard


def modules_of(package: ModuleType) -> list[str]:
    """Each module of `api` and of `pages` has a `router`."""
    return [found.name for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")]


class _Site(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        # Outside even FastAPI's own layers, so that their answers are covered too.
        inner = errors.explaining_size(super().build_middleware_stack())
        return Guard(inner, self.state.access, DeviceRegistry(self.state.services.data))


def create_site(services: Services, access: Access) -> FastAPI:
    site = _Site(
        title="mentat",
        openapi_url="/api/openapi.json",
        # The documentation pages that FastAPI offers load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=limits.REQUEST_BYTES,
        form_limits={"max_part_size": limits.FORM_FIELD_BYTES, "max_fields": limits.LISTED},
        # Guard stops cross-site posts, so JSON from a script needs no Content-Type.
        strict_content_type=False,
    )
    site.state.services, site.state.access = services, access
    errors.install(site)
    for name in modules_of(api):
        site.include_router(importlib.import_module(name).router, prefix="/api")
    for name in modules_of(pages):
        site.include_router(importlib.import_module(name).router, include_in_schema=False)
    site.mount("/static", StaticFiles(directory=asset("static")))
    return site
