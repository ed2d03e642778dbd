"""Which program a server is, and which models it offers for conversation."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.servers import lm_studio, ollama, openai_api
from app.engine.servers.address import key_from_environment
from app.engine.servers.connection import Connection
from app.engine.servers.llama_server import LlamaServer
from app.engine.servers.server import ServedModel, Server

_MOST_NAMED = 20


@dataclass(frozen=True)
class Listing:
    server: str
    """In words that can open a sentence."""
    models: list[ServedModel]
    start: Callable[[Connection, ServedModel, int | None, Watch], Server]
    """Gets one of them ready, with the window that the writer wants, if any."""

    @property
    def needs_a_name(self) -> bool:
        """The writer's words go to the cloud only if they have asked for that model."""
        return len(self.models) != 1 or self.models[0].is_in_the_cloud

    def pick(self, name: str | None) -> ServedModel:
        if name is None and not self.needs_a_name:
            return self.models[0]
        for model in self.models:
            if name in (model.name, model.name.removesuffix(":latest")):
                return model
        if not self.models:
            raise ModelError(f"{self.server} has no model for conversation. Download one in it.")
        wanted = f"has no model called {name}" if name else "needs to be told which model"
        names = ", ".join(model.name for model in self.models[:_MOST_NAMED])
        raise ModelError(
            f"{self.server} {wanted}. It offers: {names}. Choose one on the Models page."
        )


def models_at(address: str) -> Listing:
    """Loads nothing, and sends nothing of the writer's."""
    connection = Connection(address, key_from_environment())
    with closing(connection), connection.understanding():
        return list_models(connection, Watch())


def list_models(connection: Connection, watch: Watch) -> Listing:
    """Every server has OpenAI's list. Ollama and LM Studio have their own too, which say more."""
    entries = connection.ask("/v1/models", watch)["data"] or ()
    models = [ServedModel(str(entry["id"]), entry, entry.get("meta")) for entry in entries]
    if any(entry.get("owned_by") == "llamacpp" for entry in entries):
        return Listing(connection.name, models, LlamaServer)
    for program, own_models, start in (
        ("LM Studio", lm_studio.models, lm_studio.start),
        ("Ollama", ollama.models, ollama.start),
    ):
        with suppress(ModelError), connection.understanding():
            return Listing(f"{program} at {connection.host}", own_models(connection, watch), start)
    return Listing(connection.name, models, openai_api.start)
