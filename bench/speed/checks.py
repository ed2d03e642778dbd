"""Seconds for a check: beside llama-server, and again after one paragraph has changed."""

import math
from contextlib import closing

from app.context.passages import MOST_WORDS
from app.context.project_state import Entry
from app.core.paths import models_folder
from app.core.watch import Watch
from app.core.words import EntryKind
from app.engine.abilities import Models
from app.engine.chat import with_tail
from app.engine.library import Library
from app.engine.servers.forms import grammar, held
from app.exam import overruled
from app.jobs.model_loader import Loader
from app.moves.check import check
from bench.speed.peers import NO_THINKING, WINDOW, LlamaServer
from bench.speed.product import Mentat
from bench.speed.script import Clock
from bench.speed.turns import table

CHAPTERS, CHAPTER_WORDS, PEERS_PASSAGES = 15, 4000, 3
INTENTS = [
    f"{who} {what}."
    for what in (
        "never learns who sent the letter",
        "is afraid of horses",
        "has no brothers or sisters",
        "never leaves the village",
        "owes a large sum of money",
    )
    for who in ("The narrator", "The doctor", "The eldest daughter", "The stranger")
]


def _messages(prompt):
    return [{"role": message.role, "content": message.text} for message in prompt]


class OneAtATime(LlamaServer):
    """As much of a `Writer` as a check needs, asking the chat endpoint each question in turn."""

    key, window, slots = "peer", WINDOW, 1

    def write(self, prompt, shape, watch, *, seed=0, temperature=0.7):
        request = {"grammar": grammar(shape), "seed": seed, "temperature": temperature}
        events = self.events(
            "/v1/chat/completions", messages=_messages(prompt), **request, **NO_THINKING
        )
        with closing(events):
            deltas = (choice["delta"] for event in events for choice in event["choices"])
            yield from held((delta.get("content") or "" for delta in deltas), shape)

    def choose(self, prompt, tails, labels, watch):
        for tail in tails:
            # Raised alike, the labels lead the list and keep their odds.
            odds = {"logit_bias": [[label, 100] for label in labels], "post_sampling_probs": True}
            sampling = {"samplers": ["top_k"], "top_k": len(labels), "n_probs": len(labels)}
            reply = self.post(
                "/v1/chat/completions",
                messages=_messages(with_tail(prompt, tail)),
                max_tokens=1,
                **odds,
                **sampling,
                **NO_THINKING,
            )
            tops = reply["choices"][0]["logprobs"]["content"][0]["top_probs"]
            yield [
                math.fsum(top["prob"] for top in tops if top["token"] == label) for label in labels
            ]


def scene(model, source):
    text = source.prose(1500)
    with Mentat("--model", model, "--judge", "model") as mentat:
        ours = _checked(mentat, _project(mentat, text, INTENTS))
    intents = [Entry(str(n), EntryKind.INTENT, intent) for n, intent in enumerate(INTENTS)]
    loader = Loader(Library(models_folder()), mentat.data, caches=False)
    with (
        OneAtATime(model, source.count) as peer,
        closing(loader.entailment_judge(Watch())) as judge,
    ):
        clock = Clock()
        list(check(text, intents, Models(peer, judge, overruled(for_the_model=True)), Watch()))
        theirs = clock()
    print("\n### Check\n")
    row = ["1,500 words, 20 intents", ours, theirs, f"{theirs / ours:.1f}x", "2x"]
    table(["Seconds", "mentat", "llama-server", "Sooner", "Target"], [row])


def book(model, source):
    """The peer, timed on a sample, reads each passage once with every intent in its cache."""
    chapters = [source.prose(CHAPTER_WORDS) for _ in range(CHAPTERS)]
    with Mentat("--model", model) as mentat:
        project = mentat.api.project()
        for intent in INTENTS:
            mentat.api.post(f"{project}/intents", text=intent)
        for number, text in enumerate(chapters, 1):
            mentat.api.post(f"{project}/prose", title=f"Chapter {number}", text=text)
        mentat.settle()
        clock = Clock()
        mentat.follow(mentat.api.post(f"{project}/check"), clock)
        ours = clock() / (CHAPTERS * CHAPTER_WORDS)
    rules = "\n".join(f"{number}. {intent}" for number, intent in enumerate(INTENTS, 1))
    with LlamaServer(model, source.count) as peer:
        theirs = seconds_a_word(peer, f"{rules}\nWhich of these does the passage break?", 3, source)
    print()
    row = ["60,000 words, 20 intents", 60_000 * ours, 60_000 * theirs, f"{theirs / ours:.1f}x"]
    table(["Seconds", "mentat", "llama-server", "Sooner"], [row])
    print(f"\nmentat's memory at the peak, with the weights: {mentat.peak_memory / 1e9:.2f} GB.")


def seconds_a_word(peer, instruction, tokens, source):
    """For a peer that reads every passage, and writes so many tokens about each."""

    def read(passage):
        messages = [
            {"role": "system", "content": instruction},
            {"role": "user", "content": passage},
        ]
        list(peer.tokens(messages, tokens, None))

    read("Nothing happens.")
    clock = Clock()
    for _ in range(PEERS_PASSAGES):
        read(source.prose(MOST_WORDS))
    return clock() / (PEERS_PASSAGES * MOST_WORDS)


def chapter(model, source):
    paragraphs = source.prose(10_000).split("\n\n")
    changed = list(paragraphs)
    changed[len(changed) // 2] += f" {source.statement(15)}"
    rows = []
    for judge in ("model", "entailment"):
        with Mentat("--model", model, "--judge", judge) as mentat:
            prose = _project(mentat, "\n\n".join(paragraphs), INTENTS[::2])
            first = _checked(mentat, prose)
            text = "\n\n".join(changed)
            mentat.api.patch(f"/prose/{prose['id']}", text=text, revision=prose["revision"])
            second = _checked(mentat, prose)
        rows.append([f"judge: {judge}", first, second, f"{first / second:.1f}x", "10x"])
    print()
    heads = ["10,000 words, 10 intents", "First check", "One paragraph changed", "Sooner", "Target"]
    table(heads, rows)


def _project(mentat, text, intents):
    project = mentat.api.project()
    for intent in intents:
        mentat.api.post(f"{project}/intents", text=intent)
    return mentat.api.post(f"{project}/prose", title="Chapter", text=text)


def _checked(mentat, prose):
    clock = Clock()
    return mentat.follow(mentat.api.post(f"/prose/{prose['id']}/check"), clock)[1].reply
