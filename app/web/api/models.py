"""Which model is answering."""

from fastapi import APIRouter
from pydantic import BaseModel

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


@router.post("/exam", status_code=202)
def sit_exam(write: Write, services: TheServices) -> JobView:
    return view(write(examining.start), services)
