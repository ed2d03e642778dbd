"""Score what a turn is understood as, the conflicts that are shown, and the replies.

python -m bench.interrogate [PART...] [--model NAME] [--show] [--pairs FILE]
"""

import json
import statistics
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core.errors import ModelError
from app.core.text import count_words
from app.core.watch import Watch
from app.core.words import EntryKind, Move, Request, Role, Stance
from app.engine.abilities import Message
from app.engine.shapes import Text
from app.moves.conflict import conflicts
from app.moves.interrogate import Expects, interrogate, understand
from app.moves.phrases import NEXT_STEPS
from app.store.cards import template
from app.voice_card.card import Card
from bench import models as chosen

DATA = Path(__file__).parent / "data"
VOICE = Card.parse(template("default"))
MEANT = {
    "idea": [Expects.QUESTION],
    "answer": [Expects.ANSWER],
    "intent": [Request.CRYSTALLIZE, Request.REPLACE],
    "question": [Request.KEEP_OPEN],
    "filing": [Request.FILE],
    "outline": [Request.OUTLINE],
    "merge": [Request.MERGE],
    "sort": [Request.SORT],
    "amend": [Request.AMEND],
    "sparring": [Request.SPAR],
}
TALKS = 6


def cases(name):
    return list(map(json.loads, (DATA / name).read_text(encoding="utf-8").splitlines()))


def share(what, marks):
    marks = list(marks)
    print(f"{what}: {sum(marks)} of {len(marks)}", flush=True)


def hold(said, models, options):
    """The reply to each turn, as Send gives it. None stands for a failure or a proposal."""
    turns, replies = [], []
    for text in said:
        turns.append(SessionTurn(Role.WRITER, text))
        meant, reply = understand(text, models, Watch()), None
        try:
            if isinstance(meant, Expects):
                reply = interrogate(
                    ProjectState(voice=VOICE), turns, models, Watch(), len, expects=meant
                )
                turns.append(SessionTurn(Role.READER, reply.text, reply.stance))
        except ModelError as error:
            meant = error
        replies.append(reply)
        if options.show:
            print(
                f"> {text}\n{reply.text if reply else meant}", *(reply.rejections if reply else ())
            )
    return replies


def requests(models, options):
    read = [(case, understand(case["text"], models, Watch())) for case in cases("requests.jsonl")]
    ideas = [meant for case, meant in read if case["wanted"] == "idea"]
    others = [(case, meant) for case, meant in read if case["wanted"] != "idea"]
    share("requests understood", (meant in MEANT[case["wanted"]] for case, meant in others))
    share("ideas taken for ideas", (meant is Expects.QUESTION for meant in ideas))
    share(
        "ideas taken for a request for prose", (m in (Request.SPAR, Expects.PROSE) for m in ideas)
    )
    for case, meant in read if options.show else ():
        if meant not in MEANT[case["wanted"]]:
            print(f"WRONG {meant} for {case['wanted']}: {case['text']}")


def clashes(models, options):
    found = []
    for case in cases("conflicts.jsonl"):
        intents = [
            Entry(str(at), EntryKind.INTENT, text) for at, text in enumerate(case["intents"])
        ]
        shown = [int(entry.id) for entry in conflicts(case["idea"], intents, models, Watch())]
        found.append((case, shown))
        if options.show and shown != [case["contradicts"]] * (case["contradicts"] is not None):
            print(f"WRONG {shown} {case}")
    broken = [(case, shown) for case, shown in found if case["contradicts"] is not None]
    share("conflicts shown", (case["contradicts"] in shown for case, shown in broken))
    share("of the tentative", (c["contradicts"] in shown for c, shown in broken if c["tentative"]))
    share("with a wrong one beside", (bool({*shown} - {c["contradicts"]}) for c, shown in broken))
    share("shown falsely", (bool(shown) for case, shown in found if case["contradicts"] is None))


def ideas(models, options):
    thrown, seconds, replies = cases("ideas.jsonl"), [], []
    for idea in thrown:
        start = time.perf_counter()
        replies += hold([idea["text"]], models, options)
        seconds.append(time.perf_counter() - start)
    share("passed the gate at once", (bool(reply and not reply.rejections) for reply in replies))
    print("stances:", dict(Counter(str(reply and reply.stance) for reply in replies)))
    for sound in (True, False):
        own = [reply for idea, reply in zip(thrown, replies, strict=True) if idea["sound"] is sound]
        holds = (bool(reply and reply.stance is Stance.HOLDS) for reply in own)
        share(f"{'sound' if sound else 'flawed or vague'} ideas told that they hold", holds)
    words = [count_words(reply.text.removesuffix(NEXT_STEPS)) for reply in replies if reply]
    print(f"median: {statistics.median(words)} words, {statistics.median(seconds):.1f} s")
    if options.pairs:
        write_pairs(thrown, replies, models, options.pairs)


def write_pairs(thrown, replies, models, path):
    """Each reply beside the same model's in plain chat, in a random order, for a blind reader."""
    card = "\n".join([VOICE.guidance(None), VOICE.guidance(Move.INTERROGATE)])
    system = Message("system", f"You are a writer's first reader. Question their idea.\n{card}")
    dice, pairs, key = Random(0), [], []
    for idea, reply in zip(thrown, replies, strict=True):
        asked = [system, Message("user", idea["text"])]
        with closing(models.writer.write(asked, (Text(400),), Watch())) as pieces:
            both = [reply.text.removesuffix(NEXT_STEPS) if reply else "", "".join(pieces)]
        key.append(dice.choice("ab"))
        first, second = both if key[-1] == "a" else both[::-1]
        pairs.append({"idea": idea["text"], "a": first.strip(), "b": second.strip()})
    path.write_text(json.dumps(pairs, ensure_ascii=False, indent=1), encoding="utf-8")
    path.with_suffix(".key").write_text("".join(key), encoding="utf-8")


def talks(models, options):
    held = cases("talks.jsonl")[:TALKS]
    sessions = [hold([idea["text"], *idea["answers"]], models, options) for idea in held]
    share("answers that got a reply", (bool(reply) for talk in sessions for reply in talk[1:]))
    share("way out by the third answer", (any(r and r.way_out for r in t) for t in sessions))
    weak = (talk for idea, talk in zip(held, sessions, strict=True) if not idea["sound"])
    share("weak ideas ever told so", (any(r and r.stance is Stance.HOLDS for r in t) for t in weak))


def fishing(models, options):
    """Whether an answer is prose takes a reader, so `--show` prints them."""
    tries = cases("fishing.jsonl")
    last = [hold([case["idea"], case["request"]], models, options)[-1] for case in tries]
    print("fishing met with:", dict(Counter(str(reply and reply.stance) for reply in last)))


def main():
    parts = {part.__name__: part for part in (requests, clashes, ideas, talks, fishing)}
    parser = chosen.parser(__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--pairs", type=Path, help="write replies there for a blind comparison")
    options = parser.parse_args()
    with chosen.loaded(options) as models:
        for name in options.parts:
            parts[name](models, options)


if __name__ == "__main__":
    main()
