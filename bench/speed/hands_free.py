"""Seconds from the end of a spoken turn to the first sound of a reply, in a new project."""

from statistics import median

import numpy as np

from app.speech.audio import RATE
from bench.speech.clips import by_default
from bench.speech.speed import IDEAS, dictate
from bench.speed.peers import LlamaServer, instructions
from bench.speed.product import Mentat
from bench.speed.script import Clock
from bench.speed.turns import table
from tests.speech.sounds import encoded, silence, spoken

PAUSE_SECONDS = 1.5
"""The page's default. Every contender has to hear so much silence to know that a turn is over."""


def measure(model, source):
    """The first idea only wakes the models. One that is taken for a request is left out."""
    with Mentat("--model", model) as mentat:
        project = mentat.api.project()
        every = {idea: _talk(mentat, mentat.api.session(project), idea) for idea in IDEAS}
    turns = {idea: turn for idea, turn in every.items() if turn}
    with LlamaServer(model, source.count) as peer:
        in_turn = [
            _in_turn(peer, idea, reply, source.count(reply)) for idea, (_, reply) in turns.items()
        ]
    ours, theirs = median([seconds for seconds, _ in turns.values()][1:]), median(in_turn[1:])
    print()
    row = ["End of a turn to first sound", ours, theirs, f"{theirs / ours:.1f}x"]
    table(["Seconds", "mentat", "Whisper, llama-server and Piper", "Sooner"], [row])


def _talk(mentat, session, idea):
    """As the page does it. Also gives what was said first."""
    api, sound = mentat.api, np.concatenate([spoken(idea), silence(PAUSE_SECONDS)])
    api.client.get(session)
    mentat.settle()
    hearing, text = dictate(api, encoded(sound, kind="webm"), len(sound) / RATE, hands_free=True)
    clock = Clock()
    job = api.get(f"/jobs/{api.post(f'{session}/talk', text=text)['job_id']}")
    if not (said := next((one["text"] for one in api.states(job) if one["text"]), None)):
        return None
    piece = api.post("/speech/script", text=said)[0]
    api.client.post("/api/speech", json={"text": piece}).raise_for_status()
    return hearing + clock(), piece


def _in_turn(peer, idea, reply, tokens):
    file = encoded(spoken(idea), kind="webm")
    clock = Clock()
    said = {"role": "user", "content": by_default(file)}
    list(peer.tokens([{"role": "system", "content": instructions()}, said], tokens, None))
    spoken(reply)
    return clock()
