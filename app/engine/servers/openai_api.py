"""OpenAI's chat API, which LM Studio, mlx-lm, vLLM and most other servers speak."""

from collections.abc import Callable, Generator
from contextlib import closing

import httpx

from app.core.watch import Watch
from app.engine.sampling import sampling_for
from app.engine.servers import mlx_lm
from app.engine.servers.chat_server import LIKELIEST, LONGEST_VERDICT, ChatServer, Piece
from app.engine.servers.connection import Connection, Json, ServerRefused
from app.engine.servers.server import ServedModel, narrowed

UNSTATED_WINDOW = 4096
"""The least that servers give. Some silently cut a prompt that is longer than their window."""

_PATH = "/v1/chat/completions"
_NO_THINKING: Json = {
    "chat_template_kwargs": {"enable_thinking": False},
    "reasoning_effort": "none",
}
_ALWAYS_TAKEN = ("temperature", "top_p")
_SCHEMA = "response_format"
_MALFORMED = (httpx.codes.BAD_REQUEST, httpx.codes.UNPROCESSABLE_ENTITY)


def start(
    connection: Connection, model: ServedModel, window: int | None, watch: Watch
) -> ChatServer:
    stated = model.details.get("max_model_len") or model.details.get("context_length")
    if not stated and connection.loopback and "owned_by" not in model.details:
        stated = mlx_lm.window_of(model.name)
    window = narrowed(int(stated or window or UNSTATED_WINDOW), window)
    return ChatServer(OpenAiChat(connection, model.name), sampling_for(model.name), window)


class OpenAiChat:
    def __init__(self, connection: Connection, model: str) -> None:
        self._connection = connection
        self._model = model
        self._unwelcome: set[str] = set()
        """Optional fields that this server has refused."""

    def stream(
        self, messages: list[Json], sampling: Json, longest: int, schema: Json | None, watch: Watch
    ) -> Generator[Piece, None, None]:
        def send(request: Json) -> Generator[Piece, None, None]:
            with closing(self._connection.events(_PATH, request, watch)) as events:
                for event in events:
                    for choice in event["choices"][:1]:
                        yield _piece(choice.get("delta") or {}, choice)
                        if choice.get("finish_reason"):
                            return
            raise self._connection.broke_off()

        extras = _NO_THINKING | sampling
        request = {key: extras.pop(key) for key in _ALWAYS_TAKEN}
        if schema:
            named = {"name": "reply", "strict": True, "schema": schema}
            extras[_SCHEMA] = {"type": "json_schema", "json_schema": named}
        return self._insisting(
            send, request | {"messages": messages, "max_tokens": longest}, extras
        )

    def verdict(self, messages: list[Json], watch: Watch) -> list[Piece]:
        """Not streamed, since mlx-lm then leaves the probabilities out."""

        def send(request: Json) -> Generator[Piece, None, None]:
            choice = self._connection.complete(_PATH, request, watch)["choices"][0]
            yield _piece(choice["message"], choice)

        request = {"messages": messages, "temperature": 0, "max_tokens": LONGEST_VERDICT}
        extras = _NO_THINKING | {"logprobs": True, "top_logprobs": LIKELIEST}
        return list(self._insisting(send, request, extras))

    def _insisting(
        self, send: Callable[[Json], Generator[Piece, None, None]], request: Json, extras: Json
    ) -> Generator[Piece, None, None]:
        """A request that is refused is sent again without the extras that the server objects to."""
        unwelcome = set(self._unwelcome)
        while True:
            welcome = {key: value for key, value in extras.items() if key not in unwelcome}
            try:
                with closing(send({"model": self._model} | request | welcome)) as pieces:
                    for piece in pieces:
                        self._unwelcome = unwelcome
                        yield piece
                return
            except ServerRefused as refusal:
                if refusal.status not in _MALFORMED or not welcome:
                    raise
                named = {key for key in welcome if key in str(refusal)}
                unwelcome |= named or welcome.keys() & {_SCHEMA} or set(welcome)


def _piece(message: Json, choice: Json) -> Piece:
    tokens = (choice.get("logprobs") or {}).get("content") or [{}]
    return Piece(
        str(message.get("content") or ""),
        has_thought=bool(message.get("reasoning_content") or message.get("reasoning")),
        likeliest=tokens[0].get("top_logprobs") or (),
        is_cut_off=choice.get("finish_reason") == "length",
    )
