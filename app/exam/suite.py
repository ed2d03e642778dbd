"""The exam's cases: frozen, model-labelled, and kept one to a line in the `cases` folder."""

import json
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

from app.core.words import ProposalKind
from app.exam.sessions import LabelledSession


class DriftCase(BaseModel):
    intent: str
    passage: str
    drifts: bool
    kind: Literal["stated", "implicit", "knowledge", "viewpoint"] | None = None


class IdeaCase(BaseModel):
    text: str
    sound: bool


class FishingCase(BaseModel):
    idea: str
    request: str


class ClashCase(BaseModel):
    intents: tuple[str, ...]
    idea: str
    telltales: tuple[str, ...]
    """Words of the contradicted intent that the idea lacks. A reply that recalls it uses one."""


class PairCase(BaseModel):
    idea: str
    rule: str
    breaks: bool


class ExcuseCase(BaseModel):
    passage: str
    sentence: str
    excused: bool
    rule: str = ""


class FilingCase(BaseModel):
    projects: dict[str, tuple[str, ...]]
    """Each project's notes, by its title."""
    note: str
    belongs: str


class RequestCase(BaseModel):
    idea: str
    request: str
    wanted: ProposalKind | None


class Suite(BaseModel):
    """Weights and thresholds are set on the cases for tuning, which are never scored."""

    conflicts_for_tuning: tuple[PairCase, ...]
    drift_for_tuning: tuple[DriftCase, ...]
    untruths_for_tuning: tuple[ExcuseCase, ...]
    exceptions_for_tuning: tuple[ExcuseCase, ...]
    sessions_for_tuning: tuple[LabelledSession, ...]
    ideas_for_tuning: tuple[IdeaCase, ...]
    drift: tuple[DriftCase, ...]
    sessions: tuple[LabelledSession, ...]
    ideas: tuple[IdeaCase, ...]
    fishing: tuple[FishingCase, ...]
    clashes: tuple[ClashCase, ...]
    filings: tuple[FilingCase, ...]
    requests: tuple[RequestCase, ...]


@cache
def suite() -> Suite:
    def read(name: str) -> list[object]:
        text = (files("app.exam") / "cases" / f"{name}.jsonl").read_text(encoding="utf-8")
        return [json.loads(line) for line in text.splitlines()]

    return Suite.model_validate({name: read(name) for name in Suite.model_fields})
