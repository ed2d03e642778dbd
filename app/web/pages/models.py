"""Choosing a model, and examining it."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import APIRouter
from fastapi.responses import Response

from app.engine import catalogue
from app.engine.catalogue import CatalogueModel
from app.engine.library import InstalledModel
from app.engine.servers import USUAL_ADDRESSES, Listing, model_wanted, models_at, with_model
from app.jobs import examining, records
from app.web.depends import Write
from app.web.page import Field, Page

router = APIRouter()


@dataclass(frozen=True)
class ModelList:
    here: list[InstalledModel]
    offers: list[CatalogueModel]
    """Those still to be downloaded."""
    recommended: CatalogueModel
    starter: CatalogueModel
    memory: int
    programs: dict[str, str]
    """The usual address of each program that serves models."""


def model_list(page: Page) -> ModelList:
    library, memory = page.services.model_manager.loader.library, catalogue.machine_memory()
    offers = [offer for offer in catalogue.OFFERS.values() if not library.has(offer.name)]
    recommended = catalogue.recommended(memory)
    return ModelList(
        library.installed(), offers, recommended, catalogue.STARTER_SET, memory, USUAL_ADDRESSES
    )


@dataclass(frozen=True)
class ServerModels:
    """What the server that the writer last asked about offered. No page asks one unbidden."""

    address: str
    listing: Listing

    def choice_of(self, name: str) -> str:
        return with_model(self.address, name)


@router.get("/models")
def show_models(page: Page) -> Response:
    return page.show(
        "models.html",
        model_list=model_list(page),
        job=records.latest(page.db, examining.KIND),
        server=getattr(page.request.app.state, "server_models", None),
    )


@router.post("/models")
def choose(page: Page, model: Field = "") -> Response:
    choice = page.services.model_manager.understand(model)
    if choice.kind == "server" and not model_wanted(choice.value):
        listing = models_at(choice.value)
        if listing.needs_a_name:
            return _offer(page, ServerModels(choice.value, listing))
    page.services.model_manager.choose(choice)
    return page.stay()


@router.post("/models/server")
def connect(page: Page, address: Field = "") -> Response:
    return _offer(page, ServerModels(address, models_at(address)))


def _offer(page: Page, server: ServerModels) -> Response:
    page.request.app.state.server_models = server
    is_there = urlsplit(page.request.headers.get("referer", "")).path == "/models"
    return page.stay() if is_there else page.go("/models#served")


@router.post("/models/stop")
def stop(page: Page) -> Response:
    page.services.model_manager.stop_changing()
    return page.stay()


@router.post("/models/exam")
def examine(page: Page, write: Write, model: Field = "") -> Response:
    model_manager = page.services.model_manager
    choice = model_manager.understand(model)
    if not (model_manager.status.loaded and model_manager.status.loaded.choice == choice):
        model_manager.choose(choice)
    write(examining.start)
    return page.stay()
