"""The same day on llama.cpp's own server and on llama-cpp-python's chat API."""

import contextlib
import json
import os
import tempfile

import httpx
import llama_cpp

from app.context.project_state import ProjectState, SessionTurn
from app.core.words import Role
from app.engine.chat import Joints
from app.engine.local import ggml
from app.moves.interrogate import whole_prompt
from app.store import cards
from app.voice_card.card import Card
from bench.speed import script
from bench.speed.script import Clock, Timing
from tests import llama_server
from tests.scripted import scripted

WINDOW = 32768
THREADS = os.cpu_count()
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}


def instructions():
    """mentat's own, so that every contender has as much to read."""
    empty = ProjectState(voice=Card.parse(cards.template("default")))
    prompt = whole_prompt(empty, [SessionTurn(Role.WRITER, "")], scripted())
    return "\n".join(message.text for message in prompt)


class Peer:
    """A chat front end: instructions and notes in the system message, then the conversation."""

    def __init__(self, model, count):
        self.start_ups = []
        self._model, self._count = model, count
        self._running = contextlib.ExitStack()

    def __enter__(self):
        self.restart()
        return self

    def __exit__(self, *_):
        self._running.close()

    def restart(self):
        self._running.close()
        clock = Clock()
        self.start()
        self.start_ups.append(clock())

    def run(self, day):
        brief = instructions()
        entries = [f"note: {text}" for text in day.notes]
        for step in day.steps:
            if step.row in (script.COLD, script.OPENING):
                history = []
            elif step.row == script.APPROVED:
                entries.append(f"intent: {step.change}")
            elif step.row == script.EDITED:
                entries[1] = f"note: {step.change}"
            elif step.row == script.RESTARTED:
                self.restart()
            lines = (f"[{number}] {entry}" for number, entry in enumerate(entries, 1))
            system = {"role": "system", "content": "\n".join([brief, *lines])}
            history.append({"role": "user", "content": step.turn})
            clock, length = Clock(), max(1, self._count(step.reply))
            times = [clock() for _ in self.tokens([system, *history], length, step)]
            history.append({"role": "assistant", "content": step.reply})
            sentence = times[: max(1, self._count(step.first_sentence))][-1]
            yield step, Timing(times[0], sentence, times[-1])


class LlamaServer(Peer):
    name = "llama-server"
    options = ()

    def start(self):
        cells = "bf16" if ggml.multiplies_bf16() else "f16"
        as_mentat = ("--flash-attn", "off", "--cache-type-k", cells, "--cache-type-v", cells)
        options = ("--threads", THREADS, "--spec-type", "ngram-simple", *as_mentat, *self.options)
        served = llama_server.serve(self._model, *options, window=WINDOW)
        self.url = self._running.enter_context(served)
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=None)
        self.client = self._running.enter_context(client)

    def post(self, path, **body):
        return self.client.post(path, json=body).raise_for_status().json()

    def events(self, path, **body):
        with self.client.stream("POST", path, json=body | {"stream": True}) as reply:
            for line in reply.raise_for_status().iter_lines():
                if line.startswith("data: {"):
                    yield json.loads(line.removeprefix("data: "))

    def tokens(self, messages, length, step):
        body = {"messages": messages, "max_tokens": length, "ignore_eos": True, **NO_THINKING}
        for event in self.events("/v1/chat/completions", **body):
            if any(choice["delta"].get("content") for choice in event["choices"]):
                yield


class SavedSlots(LlamaServer):
    """Slots at their best: a prompt that only grows, saved after the notes and after each reply.

    An early edit has no saved slot to go back to.
    """

    name = "llama-server, slots"

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.options = ("--slot-save-path", self._folder.name, "--parallel", 1)
        self._written = {}
        return super().__enter__()

    def __exit__(self, *_):
        super().__exit__()
        self._folder.cleanup()

    def start(self):
        super().start()
        self._joints = Joints.of(
            lambda messages: self.post("/apply-template", messages=messages, **NO_THINKING)[
                "prompt"
            ]
        )

    def run(self, day):
        for timed in super().run(day):
            self._slot("save", "session")
            yield timed

    def tokens(self, messages, length, step):
        notes = self._joints.before_system + messages[0]["content"]
        if step.row == script.RESTARTED:
            self._slot("restore", "session")
        if step.row in (script.APPROVED, script.OPENING):
            self._slot("restore", "notes")
        if step.row in (script.APPROVED, script.COLD):
            self.post("/completion", prompt=notes, n_predict=0)
            self._slot("save", "notes")
        parts = [notes, self._joints.after_system]
        for message in messages[1:]:
            if message["role"] == "user":
                turn = message["content"]
                parts += [turn, self._joints.before_reply]
            else:
                parts += [*self._written[turn], self._joints.after_reply]
        written = self._written[turn] = []
        for event in self.events("/completion", prompt=parts, n_predict=length, ignore_eos=True):
            if not event["stop"]:
                written += event["tokens"]
                yield

    def _slot(self, action, name):
        self.post(f"/slots/0?action={action}", filename=name)


class Binding(Peer):
    name = "llama-cpp-python"

    def start(self):
        threads = {"n_threads": THREADS, "n_threads_batch": THREADS}
        self._llama = llama_cpp.Llama(
            str(self._model), n_ctx=WINDOW, flash_attn=True, verbose=False, **threads
        )
        self._running.callback(self._llama.close)

    def tokens(self, messages, length, step):
        for event in self._llama.create_chat_completion(messages, max_tokens=length, stream=True):
            if "role" not in event["choices"][0]["delta"]:
                yield
