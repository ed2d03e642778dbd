"""llama.cpp's server, which takes tokens and a grammar, and so keeps every local guarantee."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from urllib.parse import urlencode

from app.core.watch import Watch
from app.engine.abilities import Prompt
from app.engine.chat import Joints, first_tokens, require_room
from app.engine.sampling import sampling_for
from app.engine.servers.connection import Connection, Json
from app.engine.servers.forms import grammar
from app.engine.servers.llama_tokenizer import LlamaTokenizer
from app.engine.servers.server import ServedModel, narrowed
from app.engine.shapes import Shape


class LlamaServer:
    """In router or sleep mode, any request may have to wait while the model is loaded."""

    def __init__(
        self, connection: Connection, model: ServedModel, window: int | None, watch: Watch
    ) -> None:
        settings = connection.complete(f"/props?{urlencode({'model': model.name})}", None, watch)
        self.window = narrowed(int(settings["default_generation_settings"]["n_ctx"]), window)
        self.slots = int(settings.get("total_slots") or 1)
        self._connection = connection
        self._model = model.name
        self._sampling = sampling_for(model.name, str(settings.get("model_path")))
        self._tokenizer = LlamaTokenizer(connection, model.name)
        self._joints = Joints.of(partial(self._render, watch=watch))

    def count(self, text: str) -> int:
        return self._tokenizer.count(text)

    def forget(self) -> None:
        self._tokenizer.forget()

    def write(
        self, prompt: Prompt, shape: Shape, seed: int, temperature: float, watch: Watch
    ) -> Generator[str, None, None]:
        lead = ""
        if len(shape) > 1 and isinstance(shape[0], str):
            lead = shape[0].rstrip(" ")
            shape = (shape[0][len(lead) :], *shape[1:])
        request = {
            "prompt": self._encode(prompt, watch, lead),
            "grammar": grammar(shape),
            "n_predict": self.window,
            "seed": seed % 2**31,
            "temperature": temperature,
            **asdict(self._sampling.at(temperature)),
        }
        with closing(self._stream(request, watch)) as events:
            for event in events:
                if event["content"]:
                    yield lead + event["content"]
                    lead = ""
                if event.get("stop_type") == "limit":
                    require_room(self.window + 1, self.window)
        yield lead

    def weigh(self, prompt: Prompt, labels: Sequence[str], watch: Watch) -> list[float]:
        """Raising all the labels alike puts them on top, and leaves their odds as they were."""
        firsts = first_tokens(labels, partial(self._tokenizer.text, watch=watch))
        request = {
            "model": self._model,
            "prompt": self._encode(prompt, watch),
            "n_predict": 1,
            "logit_bias": [[token, 100] for token in firsts],
            "samplers": ["top_k"],
            "temperature": 1,
            "top_k": len(firsts),
            "n_probs": len(firsts),
            "post_sampling_probs": True,
        }
        reply = self._connection.complete("/completion", request, watch)
        odds = {top["id"]: top["prob"] for top in reply["completion_probabilities"][0]["top_probs"]}
        return [odds.get(token, 0.0) for token in firsts]

    def read_ahead(self, prompt: Prompt, watch: Watch) -> None:
        closing_length = len(self._tokenizer.markup(self._joints.before_reply, watch))
        # One more is left off, since the next word may change the last token.
        tokens = self._encode(prompt, watch)[: -closing_length - 1]
        for _ in self._stream({"prompt": tokens, "n_predict": 0}, watch):
            pass

    def _stream(self, request: Json, watch: Watch) -> Generator[Json, None, None]:
        request = request | {"model": self._model, "cache_prompt": True, "return_progress": True}
        with closing(self._connection.events("/completion", request, watch)) as events:
            for event in events:
                if read := event.get("prompt_progress"):
                    watch.progress(read["processed"] - read["cache"], read["total"] - read["cache"])
                yield event
                if event["stop"]:
                    return
        raise self._connection.broke_off()

    def _encode(self, prompt: Prompt, watch: Watch, lead: str = "") -> list[int]:
        tokens: list[int] = []
        for markup, message in self._joints.frame(prompt):
            tokens += self._tokenizer.markup(markup, watch, first=not tokens)
            tokens += self._tokenizer.text(message.text, watch)
        tokens += self._tokenizer.markup(self._joints.before_reply, watch)
        tokens += self._tokenizer.text(lead, watch)
        require_room(len(tokens) + 1, self.window)
        return tokens

    def _render(self, messages: list[dict[str, str]], watch: Watch) -> str:
        request = {
            "model": self._model,
            "messages": messages,
            "chat_template_kwargs": {"enable_thinking": False},
        }
        return str(self._connection.complete("/apply-template", request, watch)["prompt"])
