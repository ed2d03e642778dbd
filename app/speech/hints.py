"""What dictation is told beforehand, and what it tells while the writer speaks."""

from dataclasses import dataclass

from app.speech.names import Capitalised

BREATH_SECONDS = 0.6
"""After so long a pause the speaker may have finished, so what they said is heard at once."""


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
