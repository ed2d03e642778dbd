"""Imported once by the fork server, so that two hundred starts need not each load all this."""

import importlib
import pkgutil

import uvicorn  # noqa: F401

import tests.faults.scripted_server  # noqa: F401
from app import web
from app.core import english, languages
from app.exchange import reading  # noqa: F401

for found in pkgutil.walk_packages(web.__path__, "app.web."):
    importlib.import_module(found.name)
english.tag("Mara rows.")
languages.language_of("Mara rows.")
