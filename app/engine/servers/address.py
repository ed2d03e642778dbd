"""A server's address can name one of its models after a #: http://127.0.0.1:11434#qwen3.5:9b"""

import os
from urllib.parse import quote, unquote

USUAL_ADDRESSES = {"Ollama": "http://127.0.0.1:11434", "LM Studio": "http://127.0.0.1:1234"}


def with_model(address: str, model: str) -> str:
    return f"{address.partition('#')[0].strip()}#{quote(model, safe='/:@')}"


def model_named(address: str) -> str | None:
    return unquote(address.partition("#")[2]) or None


def model_wanted(address: str) -> str | None:
    return model_named(address) or os.environ.get("MENTAT_MODEL_NAME") or None


def key_from_environment() -> str | None:
    return os.environ.get("MENTAT_MODEL_KEY")
