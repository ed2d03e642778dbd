"""LM Studio, which fixes a model's window when it loads it, and can hold several loads of one."""

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.sampling import sampling_for
from app.engine.servers.chat_server import ChatServer
from app.engine.servers.connection import Connection, Json
from app.engine.servers.openai_api import OpenAiChat
from app.engine.servers.server import ServedModel, narrowed

_MODELS = "/api/v1/models"


def models(connection: Connection, watch: Watch) -> list[ServedModel]:
    entries = connection.ask(_MODELS, watch)["models"]
    return [ServedModel(str(entry["key"]), entry) for entry in entries if entry["type"] == "llm"]


def start(
    connection: Connection, model: ServedModel, window: int | None, watch: Watch
) -> ChatServer:
    """What is loaded already is used if its window will do, and is never unloaded."""
    window = window and narrowed(int(model.details["max_context_length"]), window)
    instance = _widest(model)
    if instance is None or _window(instance) < (window or 0):
        instance = _load(connection, model, window, watch)
    return ChatServer(
        OpenAiChat(connection, str(instance["id"])),
        sampling_for(model.name, str(model.details.get("architecture"))),
        narrowed(_window(instance), window),
        slots=int(instance["config"].get("parallel") or 1),
    )


def _load(connection: Connection, model: ServedModel, window: int | None, watch: Watch) -> Json:
    wanted = {"context_length": window} if window else {}
    connection.complete(f"{_MODELS}/load", {"model": model.name} | wanted, watch)
    for listed in models(connection, watch):
        if listed.name == model.name and (instance := _widest(listed)):
            return instance
    raise ModelError(f"LM Studio did not load {model.name}.")


def _widest(model: ServedModel) -> Json | None:
    instances: list[Json] = model.details["loaded_instances"]
    return max(instances, key=_window, default=None)


def _window(instance: Json) -> int:
    return int(instance["config"]["context_length"])
