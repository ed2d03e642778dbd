"""Every cached path gives the logits of a cold read, and reads no more than it has to."""

import contextlib
import random
import shutil
import stat

import llama_cpp
import numpy as np
import pytest

from app.core.errors import Cancelled
from app.core.watch import Watch
from app.engine.local import context, ggml, header, reader, weights
from app.engine.local.checkpoint_files import CheckpointFiles
from app.engine.local.checkpoints import Checkpoints
from app.engine.local.context import SEQUENCES, Context
from app.engine.local.memory_fit import fit_layers
from app.engine.local.reader import Reader
from app.engine.local.vocabulary import Vocabulary
from tests import twin
from tests.engine.watches import Recording

pytestmark = pytest.mark.real

WINDOW = 1024
WORDS = "Mara never learns who set the fire at the mill and her brother keeps a letter".split()  # noqa: SIM905


class Rig:
    """One model, with a context for the reader under test and another for cold reads.

    It runs on a GPU if there is one.
    """

    def __init__(self, path):
        needs, gpus = header.inspect(path)[1], ggml.gpus()
        self.placement = fit_layers(needs, WINDOW, SEQUENCES, list(gpus.values()))
        self.model = weights.load(path, self.placement, list(gpus), False, Watch())
        self.vocabulary = Vocabulary(self.model)
        self.cell = needs.per_token
        self.context, self.fresh = self.new_context(), self.new_context()
        self.reader = None

    def new_context(self, room=WINDOW):
        on_gpu = bool(self.placement.on_gpu)
        return Context(self.model, WINDOW, self.vocabulary.size, room, on_gpu=on_gpu)

    def start(self, folder=None, memory=10**9, disk=10**9, model="this"):
        """As after a restart."""
        if self.reader:
            self.reader.forget(lambda runs: None)
        self.context.wipe()
        self.checkpoints = Checkpoints(memory, disk)
        checkpoint_files = folder and CheckpointFiles(folder, model)
        for saved_checkpoint in checkpoint_files.find() if checkpoint_files else ():
            self.checkpoints.add(saved_checkpoint)
        self.reader = Reader(self.context, self.checkpoints, checkpoint_files, self.cell)

    def prose(self, length, seed):
        words = random.Random(seed).choices(WORDS, k=length)
        return self.vocabulary.text(f" {seed} " + " ".join(words))[:length]

    def error(self, logits, tokens):
        """The distance from a cold read, as a share of the logits' own spread."""
        self.fresh.wipe()
        for at in range(0, len(tokens), 512):
            [cold] = self.fresh.begin(at, tokens[at : at + 512]).result()
        return float(np.std(logits - cold) / np.std(cold))

    def check(self, logits, tokens):
        assert self.error(logits, tokens) < self.tolerance

    def read(self, tokens, **options):
        """How many tokens had to be read to get the right logits."""
        watch = Recording()
        self.check(self.reader.read(tokens, watch, **options), tokens)
        return watch.read

    @property
    def tolerance(self):
        """Batches of other sizes take other kernels, which round differently."""
        return 0.012 if self.context.stateful else 0.08


@pytest.fixture(scope="module", params=["twin", "small"])
def loaded(request):
    llama_cpp.llama_backend_init()
    return Rig(twin.tiny() if request.param == "twin" else request.getfixturevalue("small_gguf"))


@pytest.fixture
def rig(loaded, monkeypatch):
    """Batches and saved checkpoints are made small, so that short prompts take several."""
    monkeypatch.setattr(reader, "BATCH", 32)
    monkeypatch.setattr(reader, "SPAN", 64)
    monkeypatch.setattr(reader, "WORTH_A_STOP", 8)
    loaded.start()
    return loaded


def test_the_tolerance_would_catch_a_wrong_history(rig):
    right, wrong = (rig.prose(30, seed) + rig.prose(20, 3) for seed in (1, 2))
    assert rig.error(rig.reader.read(wrong, Watch()), right) > 3 * rig.tolerance


def test_a_prompt_that_grows_is_read_from_where_it_was(rig):
    tokens = rig.prose(100, 1)
    assert [rig.read(tokens[:length]) for length in (70, 100, 100)] == [70, 30, 0]


def test_the_context_grows_as_it_is_needed_and_keeps_what_was_read(rig, monkeypatch):
    monkeypatch.setattr(context, "GROWTH", 256)
    monkeypatch.setattr(rig, "context", rig.new_context(256))
    rig.start(memory=0)
    tokens = rig.prose(800, 1)
    assert (rig.read(tokens[:100]), rig.context.room) == (100, 256)
    assert (rig.read(tokens[:470]), rig.context.room) == (370, 512)
    for length in (500, 530):
        rig.check(rig.reader.extend(tokens[:length], Watch()), tokens[:length])
    assert rig.context.room == 768
    assert (rig.read(tokens), rig.context.room) == (270, WINDOW)


def test_a_context_grows_before_it_has_read_anything(rig, monkeypatch):
    monkeypatch.setattr(rig, "context", rig.new_context(256))
    rig.start()
    assert rig.read(rig.prose(300, 1)) == 300


def test_a_reply_can_be_written_and_then_tried_again(rig):
    tokens = rig.prose(50, 1)
    rig.read(tokens[:40])
    for length in (41, 42, 50):
        rig.check(rig.reader.extend(tokens[:length], Watch()), tokens[:length])
    assert rig.read(tokens[:40]) == 0


def test_a_change_goes_back_to_the_checkpoint_before_it(rig):
    tokens = rig.prose(100, 1)
    rig.read(tokens)
    assert rig.read(tokens[:80] + rig.prose(10, 2)) <= 90 - 64
    assert rig.read(tokens[:80] + rig.prose(10, 3)) <= 10
    assert rig.read(tokens[:66]) <= 2
    assert rig.read(tokens) == 0


def test_projects_and_moves_take_turns_without_being_read_again(rig):
    system, other = rig.prose(50, 1), rig.prose(70, 2)
    rig.read(system + rig.prose(20, 3), anchor=50)
    rig.read(other)
    assert rig.read(system + rig.prose(20, 4), anchor=50) <= 20
    assert rig.read(other + rig.prose(5, 5)) == 5


def test_a_reply_goes_on_after_another_call(rig):
    tokens = rig.prose(45, 1)
    rig.read(tokens[:40])
    rig.reader.extend(tokens[:44], Watch())
    rig.read(rig.prose(40, 2))
    rig.check(rig.reader.extend(tokens, Watch()), tokens)


def test_forks_of_any_length_leave_their_stem_as_it_was(rig):
    stem = rig.prose(40, 1)
    tails = [rig.prose(length, length) for length in (9, 1, 30, 12)]
    for tail, logits in zip(tails, rig.reader.fork(stem, tails, Watch()), strict=True):
        rig.check(logits, stem + tail)
    assert rig.read(stem + tails[0]) == 9


def test_a_cancelled_read_resumes_even_after_another_prompt(rig):
    tokens = rig.prose(120, 1)
    with pytest.raises(Cancelled):
        rig.reader.read(tokens, Recording(lambda watch: watch.read >= 64))
    rig.read(rig.prose(20, 2))
    assert rig.read(tokens) <= 120 - 64


def test_a_guess_is_used_if_right_and_undone_if_wrong(rig):
    tokens = rig.prose(48, 1)
    rig.read(tokens[:40])
    rig.reader.guess(tokens)
    assert rig.read(tokens[:40] + rig.prose(6, 2)) <= 6
    rig.read(tokens[:40])
    rig.reader.guess(tokens)
    assert rig.read(tokens) == 0


def test_a_batch_cut_off_midway_leaves_no_trace(rig, monkeypatch):
    tokens = rig.prose(400, 1)
    rig.read(tokens[:40])
    monkeypatch.setattr(reader, "WORTH_A_STOP", 400)
    heartbeat = rig.context._heartbeat
    rig.reader.guess(tokens)
    # A GPU has no heartbeat, and cannot be stopped before the end of a batch.
    while rig.context._heartbeat < heartbeat + 60 and not rig.reader._flight.batch.done():
        pass
    assert rig.read(tokens[:40] + rig.prose(6, 2)) <= 7


def kept(rig, folder, tokens):
    rig.start(folder)
    rig.reader.read(tokens, Watch(), anchor=40, keep=True)
    rig.reader.keep()
    return sorted(folder.iterdir())


def test_what_was_kept_outlasts_a_restart_in_private_files(rig, tmp_path):
    tokens = rig.prose(150, 1)
    files = kept(rig, tmp_path, tokens)
    rig.start(tmp_path)
    assert rig.read(tokens) == 0
    assert rig.read(tokens[:40] + rig.prose(9, 2)) <= 9
    assert rig.read(tokens + rig.prose(9, 3)) == 9
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


def test_keeping_again_writes_only_what_is_new(rig, tmp_path):
    tokens = rig.prose(150, 1)
    files = kept(rig, tmp_path, tokens[:140])
    assert kept(rig, tmp_path, tokens[:140]) == files
    [new] = [
        path
        for path in kept(rig, tmp_path, tokens)
        if path not in files and path.suffix == ".cells"
    ]
    assert new.stat().st_size < 11 * rig.cell + 4096


def flip(path, others):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "flipped": flip,
    "empty": lambda path, others: path.write_bytes(b""),
    "missing": lambda path, others: path.unlink(),
    "swapped": lambda path, others: shutil.copy(others[0], path),
}


@pytest.mark.parametrize("suffix", [".tokens", ".cells", ".state"])
def test_a_damaged_saved_checkpoint_is_discarded_and_made_again(rig, tmp_path, suffix):
    tokens = rig.prose(60, 1)
    for damage in DAMAGE.values():
        kept(rig, tmp_path, tokens)
        earlier, last = (
            tmp_path / f"{c.name}{suffix}" for c in rig.checkpoints.within(tokens) if c.on_disk
        )
        damage(last, [earlier])
        rig.start(tmp_path)
        assert 0 < rig.read(tokens) <= 20
        rig.reader.keep()
        rig.start(tmp_path)
        assert rig.read(tokens) == 0


def test_another_models_saved_checkpoints_are_discarded_and_other_files_left(rig, tmp_path):
    tokens = rig.prose(60, 1)
    kept(rig, tmp_path, tokens)
    (tmp_path / "mine.state").write_text("not a saved checkpoint")
    rig.start(tmp_path, model="another")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.state"]
    assert rig.read(tokens) == 60


def test_a_disk_that_takes_nothing_costs_only_speed(rig, tmp_path):
    folder = tmp_path / "cache"
    rig.start(folder)
    folder.rmdir()
    folder.write_text("in the way")
    assert rig.read(rig.prose(100, 1), keep=True) == 100


def test_any_run_of_calls_in_tight_budgets_stays_right_and_within_them(rig, tmp_path):
    chance = random.Random(7)
    budget = 150 * rig.cell + (6_000_000 if rig.context.stateful else 900_000)
    seen = [rig.prose(40, 0)]
    rig.start(tmp_path, budget, budget)
    for step in range(1, 120 if rig.context.stateful else 20):
        old = chance.choice(seen)
        tokens = (old[: chance.randint(0, len(old) + 30)] + rig.prose(chance.randint(1, 50), step))[
            :160
        ]
        seen.append(tokens)
        with contextlib.suppress(Cancelled):
            rig.reader.read(chance.choice(seen), Recording(lambda _: chance.random() < 0.3))
        rig.read(tokens, anchor=chance.choice([0, 20]), keep=chance.random() < 0.5)
        chance.choice(
            [
                rig.reader.keep,
                rig.reader.keep,
                lambda: rig.reader.guess(seen[-1] + seen[0][:5]),
                lambda: rig.reader.fork(seen[-1], [seen[0][:3], seen[0][:7]], Watch()),
                lambda: rig.reader.forget(lambda runs: 3 if len(runs) > 3 else None),
                lambda: rig.start(tmp_path, budget, budget),
            ]
        )()
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= budget
        assert sum(c.size for c in rig.checkpoints._all if not c.on_disk) <= budget
