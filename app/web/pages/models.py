"""Choosing a model, and examining it."""

from dataclasses import dataclass

from fastapi import APIRouter
from fastapi.responses import Response

from app.engine import catalogue
from app.engine.catalogue import CatalogueModel
from app.engine.library import InstalledModel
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


def model_list(page: Page) -> ModelList:
    library, memory = page.services.model_manager.loader.library, catalogue.machine_memory()
    offers = [offer for offer in catalogue.OFFERS.values() if not library.has(offer.name)]
    recommended = catalogue.recommended(memory)
    return ModelList(library.installed(), offers, recommended, catalogue.STARTER_SET, memory)


@router.get("/models")
def show_models(page: Page) -> Response:
    return page.show(
        "models.html", model_list=model_list(page), job=records.latest(page.db, examining.KIND)
    )


@router.post("/models")
def choose(page: Page, model: Field = "") -> Response:
    page.services.model_manager.choose(page.services.model_manager.understand(model))
    return page.stay()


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
