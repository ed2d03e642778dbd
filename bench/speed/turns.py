"""Seconds from sending a turn to the first token, the first sentence and the whole reply."""

import sys
from collections import defaultdict
from statistics import median

from bench.speed import script
from bench.speed.peers import Binding, LlamaServer, SavedSlots
from bench.speed.product import Mentat
from bench.speed.script import Clock

PEERS = {"server": LlamaServer, "slots": SavedSlots, "binding": Binding}
BINDING_SECONDS = 100
"""The binding reads everything again on every turn. After so long it is asked nothing more."""


def measure(model, source, tokens, rounds, peers, as_ideas):
    day = source.script(tokens, rounds, as_ideas)
    ours = Mentat("--model", model)
    contenders = [ours, *(PEERS[name](model, source.count) for name in peers)]
    timings = {contender.name: _time(contender, day) for contender in contenders}
    print(f"\n### {tokens:,} tokens of notes\n")
    _first_tokens(timings)
    if all(timing.reply for row in timings[ours.name].values() for timing in row):
        _sentences(timings)
    start_ups = ", ".join(f"{c.name} {c.start_ups[-1]:.1f} s" for c in contenders)
    print(f"\nStarting, until the model is loaded: {start_ups}.")
    print(
        f"mentat's memory, with the weights: {ours.memory_at_start / 1e9:.2f} GB once loaded, "
        f"{ours.peak_memory / 1e9:.2f} GB at the peak. Cache on disk: {ours.cached / 1e9:.2f} GB."
    )


def _time(contender, day):
    timings = defaultdict(list)
    with contender:
        clock = Clock()
        for step, timing in contender.run(day):
            timings[step.row].append(timing)
            print(f"{contender.name}, {step.row}: {timing}", file=sys.stderr)
            if isinstance(contender, Binding) and clock() > BINDING_SECONDS and len(timings) > 1:
                break
    return timings


def _median(timings, moment):
    return median(getattr(timing, moment) for timing in timings) if timings else None


def _first_tokens(timings):
    rows = []
    for row, target in script.TARGETS.items():
        seconds = {name: _median(own[row], "token") for name, own in timings.items()}
        rows.append([row, *seconds.values(), _sooner(seconds), f"{target:.2g}x"])
    table(["Seconds to the first token", *timings, "Sooner than the best", "Target"], rows)


def _sentences(timings):
    names = [name for name in timings if name != Binding.name]
    rows = []
    for row in script.TARGETS:
        shown = {name: _median(timings[name][row], "sentence") for name in names}
        whole = {name: _median(timings[name][row], "reply") for name in names}
        rows.append([row, *shown.values(), _sooner(shown), *whole.values(), _sooner(whole)])
    print()
    heads = (
        [f"First sentence, {name}" for name in names],
        [f"Whole reply, {name}" for name in names],
    )
    table(["Seconds", *heads[0], "Sooner", *heads[1], "Sooner"], rows)


def _sooner(seconds):
    theirs = [one for name, one in seconds.items() if one and name != Mentat.name]
    return f"{min(theirs) / seconds[Mentat.name]:.2f}x" if theirs else None


def table(heads, rows):
    for cells in (heads, ["---"] * len(heads), *rows):
        texts = (f"{cell:.2f}" if isinstance(cell, float) else cell or "not run" for cell in cells)
        print(f"| {' | '.join(texts)} |", flush=True)
