"""Which model the writer means by what they typed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import httpx

from app.core.errors import Invalid
from app.engine import catalogue
from app.engine.library import Library, require_gguf
from app.engine.servers.address import model_named


@dataclass(frozen=True)
class Choice:
    kind: Literal["named", "file", "server"]
    value: str
    """Understood as the same choice when given again."""
    title: str

    @property
    def is_starter(self) -> bool:
        return self.value == catalogue.STARTER


def understand(text: str, library: Library) -> Choice:
    text = text.strip()
    if "://" in text:
        return _server(text)
    for name in (*catalogue.OFFERS, *(model.name for model in library.installed())):
        if name == text.lower():
            return Choice("named", name, library.title(name))
    if text.lower().endswith(".gguf") or "/" in text:
        path = require_gguf(Path(text).expanduser())
        return Choice("file", str(path), Path(text).name.removesuffix(".gguf"))
    raise Invalid(
        f"There is no model called “{text}”. Give one of {', '.join(catalogue.OFFERS)}, "
        "the path of a GGUF file, or a server's address."
    )


def _server(text: str) -> Choice:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL as error:
        raise Invalid(f"That is not a server's address: {error}") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise Invalid("A server's address looks like http://127.0.0.1:8080.")
    return Choice("server", text, model_named(text) or f"Server at {url.netloc.decode()}")
