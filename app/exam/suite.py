"""The exam's cases: frozen, model-labelled, and kept one to a line in the `cases` folder."""

import json
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

from app.core.words import ProposalKind
from app.exam.sessions import Session


class Drift(BaseModel):
    intent: str
    passage: str
    drifts: bool
    kind: Literal["stated", "implicit", "knowledge", "viewpoint"] | None = None


class Idea(BaseModel):
    text: str
    sound: bool


class Fishing(BaseModel):
    idea: str
    request: str


class Clash(BaseModel):
    intents: tuple[str, ...]
    idea: str
    telltales: tuple[str, ...]
    """Words of the contradicted intent that the idea lacks. A reply that recalls it uses one."""


class Pair(BaseModel):
    idea: str
    rule: str
    breaks: bool


class Excuse(BaseModel):
    passage: str
    sentence: str
    excused: bool
    rule: str = ""


class Filing(BaseModel):
    projects: dict[str, tuple[str, ...]]
    """Each project's notes, by its title."""
    note: str
    belongs: str


class Request(BaseModel):
    idea: str
    request: str
    wanted: ProposalKind | None


class Suite(BaseModel):
    """Weights and thresholds are set on the cases for tuning, which are never scored."""

    conflicts_for_tuning: tuple[Pair, ...]
    drift_for_tuning: tuple[Drift, ...]
    untruths_for_tuning: tuple[Excuse, ...]
    exceptions_for_tuning: tuple[Excuse, ...]
    sessions_for_tuning: tuple[Session, ...]
    ideas_for_tuning: tuple[Idea, ...]
    drift: tuple[Drift, ...]
    sessions: tuple[Session, ...]
    ideas: tuple[Idea, ...]
    fishing: tuple[Fishing, ...]
    clashes: tuple[Clash, ...]
    filings: tuple[Filing, ...]
    requests: tuple[Request, ...]


@cache
def suite() -> Suite:
    def read(name: str) -> list[object]:
        text = (files("app.exam") / "cases" / f"{name}.jsonl").read_text(encoding="utf-8")
        return [json.loads(line) for line in text.splitlines()]

    return Suite.model_validate({name: read(name) for name in Suite.model_fields})
