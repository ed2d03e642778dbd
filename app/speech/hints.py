"""What dictation is told beforehand, and what it tells while the writer speaks."""

from dataclasses import dataclass

from app.speech.names import Capitalised


@dataclass(frozen=True)
class Hints:
    names: tuple[Capitalised, ...] = ()
    language: str | None = None
    """The one that the writer last spoke, or with `insists` the one that they chose."""
    insists: bool = False
    commands: tuple[str, ...] = ()
    """What may be said on its own, with no sentence to be understood by."""
    attempt: str = ""
    """If a transcription with this name was stopped, this one goes on from there."""


@dataclass(frozen=True)
class Underway:
    text: str = ""
    """The latest words."""
    pause: float = 0
    """Seconds since anybody spoke."""
