"""The result of one of the doctor's checks."""

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    OK = "ok"
    NOTE = "note"
    """mentat works, and could work better."""
    FIX = "FIX"


@dataclass(frozen=True)
class Diagnosis:
    level: Level
    state: str
    remedy: str = ""
    """Empty where the state gives it, or none is needed."""
