"""The base of whatever stands between a job and a model."""

from typing import Any


class WrappedModel:
    """Behaves as the model does, and counts as the same one wherever results are remembered."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def __hash__(self) -> int:
        return hash(self._model)

    def __eq__(self, other: object) -> bool:
        return bool(self._model == other)
