"""Replies that were begun before they were asked for."""

from app.engine.local.composing import Composer

_MOST = 4
"""A reply may take a short answer first, and then several attempts."""


class HeadStarts:
    """In memory only. The same request would write the same words, so these lose nothing."""

    def __init__(self) -> None:
        self._begun: dict[str, Composer] = {}

    def take(self, request: str) -> Composer | None:
        return self._begun.pop(request, None)

    def put(self, request: str, composer: Composer) -> None:
        self._begun[request] = composer
        if len(self._begun) > _MOST:
            del self._begun[next(iter(self._begun))]

    def clear(self) -> None:
        self._begun.clear()
