"""Which model is answering."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.engine.servers import models_at, with_model
from app.jobs import examining
from app.web.api.jobs import JobView, view
from app.web.depends import TheServices, Write

router = APIRouter()


class Health(BaseModel):
    ready: bool
    model: str | None
    reason: str | None
    step: str | None
    progress: float | None
    trouble: str | None


class ModelChoice(BaseModel):
    model: str


class ServerAddress(BaseModel):
    address: str


class ServedModelView(BaseModel):
    name: str
    model: str
    """What chooses it."""
    in_the_cloud: bool


@router.get("/health")
async def health(services: TheServices) -> Health:
    status = services.model_manager.status
    return Health(
        ready=status.loaded is not None,
        model=status.loaded.name if status.loaded else None,
        reason=status.reason if status.loaded else None,
        step=status.step,
        progress=status.fraction,
        trouble=status.trouble,
    )


@router.put("/model", status_code=204)
def choose_model(body: ModelChoice, services: TheServices) -> None:
    services.model_manager.choose(services.model_manager.understand(body.model))


@router.post("/server-models")
def list_server_models(body: ServerAddress) -> list[ServedModelView]:
    return [
        ServedModelView(
            name=one.name,
            model=with_model(body.address, one.name),
            in_the_cloud=one.is_in_the_cloud,
        )
        for one in models_at(body.address).models
    ]


@router.post("/exam", status_code=202)
def sit_exam(write: Write, services: TheServices) -> JobView:
    return view(write(examining.start), services)
