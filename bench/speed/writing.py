"""Tokens a second, held to a shape and not held at all."""

from contextlib import closing
from itertools import islice
from statistics import median

from app.core.watch import Watch
from app.engine.abilities import Message
from app.engine.local import LocalWriter, weights
from app.engine.local.context import Context
from app.engine.local.memory_fit import Placement
from app.engine.local.vocabulary import Vocabulary
from app.engine.shapes import Text, either
from bench.speed.script import Clock

TOKENS = 40
RUNS = 7
_SENTENCE = Text(2000, "?")
SHAPE = (either(("This holds. ", _SENTENCE), (_SENTENCE,)), " ", _SENTENCE)


def measure(model, source):
    """The baseline is the bare decoding loop in this process, taking the likeliest token."""
    text = source.words(60)
    loaded = weights.load(model, Placement(0), [], False, Watch())
    vocabulary = Vocabulary(loaded)
    context = Context(loaded, 1024, vocabulary.size)
    with closing(LocalWriter(model, None, 1024)) as writer:
        pairs = [
            (_shaped(writer, text, seed), _bare(context, vocabulary.text(text)))
            for seed in range(RUNS)
        ]
    shaped, bare = map(median, zip(*pairs, strict=True))
    share = median(shaped / bare for shaped, bare in pairs)
    print(f"\n### Writing\n\nShaped: {shaped:.1f} tokens/s. Unconstrained: {bare:.1f}.", end=" ")
    print(f"Median ratio: {share:.0%} (target: 90%).", flush=True)


def _shaped(writer, text, seed):
    with closing(writer.write([Message("user", text)], SHAPE, Watch(), seed=seed)) as pieces:
        next(pieces)
        clock = Clock()
        return len(list(islice(pieces, TOKENS))) / clock()  # A piece is at least one token.


def _bare(context, tokens):
    context.cut(0)
    [logits] = context.begin(0, tokens).result()
    clock = Clock()
    for position in range(len(tokens), len(tokens) + TOKENS):
        [logits] = context.begin(position, (int(logits.argmax()),)).result()
    return TOKENS / clock()
