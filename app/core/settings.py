"""The few choices that are needed before the database is open."""

import threading
from pathlib import Path

from pydantic import BaseModel, ValidationError

from app.core.errors import Invalid
from app.core.files import replacing

SETTINGS = "settings.json"


class Choices(BaseModel, frozen=True):
    model: str | None = None
    """`starter`, a name in the catalogue, a GGUF file's path or a server's address."""
    model_reason: str | None = None
    """Set when mentat, and not the writer, picked the model."""
    backup_folder: Path | None = None


class Settings:
    def __init__(self, data: Path) -> None:
        self._path = data / SETTINGS
        self._lock = threading.Lock()
        try:
            self.now = Choices.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            self.now = Choices()
        except ValidationError as error:
            raise Invalid(
                f"{self._path} cannot be read ({error.errors()[0]['msg']}). "
                "Mend it, or delete it to choose a model again."
            ) from error

    def change(self, **choices: object) -> None:
        with self._lock:
            changed = self.now.model_copy(update=choices)
            if changed == self.now:
                return
            with replacing(self._path) as scratch:
                scratch.write_text(changed.model_dump_json(indent=2), encoding="utf-8")
            self.now = changed


def readable_choices(data: Path) -> Choices | None:
    """None if the folder's settings would keep mentat from starting."""
    try:
        return Settings(data).now
    except Invalid:
        return None
