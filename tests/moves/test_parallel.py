"""A long pass fills every slot of a server, and finds what it would find with one."""

import threading
from contextlib import closing
from itertools import count

import pytest

from app.context.project_state import Entry
from app.core.errors import Cancelled, ModelError, TooMuch
from app.core.watch import Watch
from app.core.words import EntryKind
from app.engine.abilities import Models, Trust, Verdict
from app.engine.servers import ServedWriter
from app.moves.check import Continuity, check
from app.moves.distill import FactFinder, cast
from app.moves.parallel import in_parallel
from app.voice_card.card import Card
from tests.books import book_of
from tests.engine.mock_server import saying
from tests.engine.stand_ins import LmStudio
from tests.engine.watches import Recording
from tests.scripted import ScriptedJudge, ScriptedWriter

SLOTS = 4


@pytest.fixture
def writer():
    writer = ScriptedWriter()
    writer.slots = SLOTS
    return writer


def test_results_keep_their_order_though_the_last_finishes_first(writer):
    finished = [threading.Event() for _ in range(SLOTS + 1)]
    finished[-1].set()

    def work(at):
        assert finished[at + 1].wait(60)
        finished[at].set()
        return at

    assert list(in_parallel(work, range(SLOTS), writer)) == [0, 1, 2, 3]


def test_a_failure_comes_after_the_results_before_it_and_ends_endless_work(writer):
    def work(at):
        if at == 2:
            raise ModelError("It fell over.")
        return at

    results = in_parallel(work, count(), writer)
    assert [next(results), next(results)] == [0, 1]
    with pytest.raises(ModelError, match="fell over"):
        next(results)


def test_cancelling_stops_every_item_under_way(writer):
    cancelled = threading.Event()
    watch, all_begun = (
        Recording(lambda _: cancelled.is_set()),
        threading.Barrier(SLOTS, cancelled.set),
    )
    threads = set()

    def work(_):
        watch.poll()
        threads.add(threading.current_thread())
        all_begun.wait(60)
        watch.poll()

    with pytest.raises(Cancelled):
        list(in_parallel(work, range(1000), writer))
    assert [thread.is_alive() for thread in threads] == [False] * SLOTS


def test_what_does_not_fit_beside_the_others_is_tried_alone(writer):
    def work(at):
        if at == 1 and threading.current_thread() is not caller:
            raise TooMuch("Context size has been exceeded.")
        return at

    caller = threading.current_thread()
    assert list(in_parallel(work, range(6), writer)) == list(range(6))


PEOPLE = {"Oona": "green", "Petra": "brown", "Ilse": "grey", "Greta": "hazel"}
QUIET = "The tide came in, and then it went out again over the long flats. " * 30
LOOKS = [f"So {name} came in. And {name} had {colour} eyes." for name, colour in PEOPLE.items()]
SLIPS = [
    "Tears stood in Oona's blue eyes.",
    "Smoke stung Petra's blue eyes badly.",
    "Rain ran down past Ilse's blue eyes.",
    "Nothing ever escaped Greta's blue eyes.",
]
TEXT, LATER = (f"\n\n{QUIET}\n\n".join(lines) for lines in (LOOKS, SLIPS))
BOOK = book_of(TEXT, LATER)


def editor(request):
    """Takes each name for a woman's, each eye for a fact, and each passage with eyes for drift."""
    *earlier, asked = (message["content"] for message in request["messages"])
    if "logprobs" in request:
        if "woman" in earlier:
            return "woman"
        return "false" if "eyes" in earlier[-2] else "true"
    name = next(filter(asked.__contains__, PEOPLE), None)
    if name and "eyes" in asked:
        return f"{name} has {'blue' if 'blue' in asked else PEOPLE[name]} eyes."
    return "Nothing"


def judged(passage, claim):
    if "eyes" not in passage or "dreaming" in claim:
        return Verdict(0.001, 0.998, 0.001)
    if ("blue" in passage) != ("blue" in claim) and "eyes" in claim:
        return Verdict(1e-6, 1e-6, 1 - 2e-6)
    return Verdict(0.998, 0.001, 0.001)


def the_cast(models):
    return cast(BOOK, [], models, Watch())


def facts(models):
    drafts = the_cast(Models(ScriptedWriter(answers=["woman"]), models.judge))
    finder = FactFinder(BOOK, drafts, Card(), models, Watch())
    list(finder.read_each(BOOK.passages))
    return [fact for found in finder.found.values() for fact in found]


def continuity(models):
    return list(Continuity(BOOK, [], models, Watch()).of(BOOK.scenes[1], Watch()))


def drift(models):
    intent = Entry("i", EntryKind.INTENT, "Nobody is described.")
    return list(check(TEXT, [intent], models, Watch()))


@pytest.mark.parametrize("long_pass", [the_cast, facts, continuity, drift])
def test_a_pass_has_a_request_in_every_slot_and_finds_the_same(long_pass):
    def run(slots):
        arrivals, together = count(), threading.Barrier(slots)

        def answer(request):
            if next(arrivals) < slots:
                together.wait(60)
            return saying(editor(request))(request)

        with LmStudio(answer) as studio:
            studio.load()
            studio.instances[0]["config"]["parallel"] = slots
            with closing(ServedWriter(studio.url)) as writer:
                trust = {"drift": Trust(judge=0, model=1, leads=True)}
                return long_pass(Models(writer, ScriptedJudge(judged), trust))

    alone = run(1)
    assert len(alone) >= len(PEOPLE)
    assert run(SLOTS) == alone
