"""Ollama, through its own API. Its copy of OpenAI's takes neither a window nor `top_k`."""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass

from app.core.watch import Watch
from app.engine.sampling import sampling_for
from app.engine.servers.chat_server import LIKELIEST, LONGEST_VERDICT, ChatServer, Piece
from app.engine.servers.connection import Connection, Json, ServerRefused
from app.engine.servers.openai_api import UNSTATED_WINDOW
from app.engine.servers.server import ServedModel, narrowed

_CHAT = "/api/chat"
_FOR_CONVERSATION = "completion"


def models(connection: Connection, watch: Watch) -> list[ServedModel]:
    return [
        ServedModel(str(entry["name"]), entry, entry["digest"], bool(entry.get("remote_host")))
        for entry in connection.ask("/api/tags", watch)["models"]
        if _converses(connection, entry, watch)
    ]


def _converses(connection: Connection, entry: Json, watch: Watch) -> bool:
    """One that Ollama cannot describe is listed, and choosing it then gives the cause."""
    if "capabilities" not in entry and not entry.get("remote_host"):
        with suppress(ServerRefused):
            entry = connection.ask("/api/show", watch, {"model": entry["name"]})
    return _FOR_CONVERSATION in (entry.get("capabilities") or [_FOR_CONVERSATION])


def start(
    connection: Connection, model: ServedModel, window: int | None, watch: Watch
) -> ChatServer:
    """Ollama fits a window to its video memory, and states it only while the model is loaded."""
    options = {"num_ctx": window} if window else {}
    load = {"model": model.name, "messages": [], "options": options, "stream": False}
    connection.complete(_CHAT, load, watch)
    loaded = {one["name"]: one for one in connection.ask("/api/ps", watch)["models"]}
    stated = loaded.get(model.name, {}).get("context_length")
    window = narrowed(int(stated or window or UNSTATED_WINDOW), window)
    sampling = sampling_for(model.name, str(model.details["details"].get("family")))
    return ChatServer(OllamaChat(connection, model.name, window), sampling, window)


@dataclass(frozen=True)
class OllamaChat:
    connection: Connection
    model: str
    window: int

    def stream(
        self, messages: list[Json], sampling: Json, longest: int, schema: Json | None, watch: Watch
    ) -> Generator[Piece, None, None]:
        request: Json = (
            {"messages": messages, "format": schema} if schema else {"messages": messages}
        )
        return self._pieces(request, sampling | {"num_predict": longest}, watch)

    def verdict(self, messages: list[Json], watch: Watch) -> list[Piece]:
        request = {"messages": messages, "logprobs": True, "top_logprobs": LIKELIEST}
        options = {"temperature": 0, "presence_penalty": 0, "num_predict": LONGEST_VERDICT}
        return list(self._pieces(request, options, watch))

    def _pieces(self, request: Json, options: Json, watch: Watch) -> Generator[Piece, None, None]:
        """Every request names the window, which another program may have changed meanwhile."""
        request = request | {
            "model": self.model,
            "think": False,
            "truncate": False,  # Or it drops the start of a long prompt, and does not say so.
            "options": options | {"num_ctx": self.window},
        }
        with closing(self.connection.events(_CHAT, request, watch)) as events:
            for event in events:
                message, tokens = event["message"], event.get("logprobs") or [{}]
                likeliest = tokens[0].get("top_logprobs") or ()
                yield Piece(
                    message["content"],
                    has_thought=bool(message.get("thinking")),
                    likeliest=likeliest,
                    is_cut_off=event.get("done_reason") == "length",
                )
                if event["done"]:
                    return
        raise self.connection.broke_off()
