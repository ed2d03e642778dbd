import numpy as np

from app.engine.local.checkpoints import Checkpoint, Checkpoints, InMemory

MB = 2**20


def grow(checkpoints, parent, tokens, anchor=False):
    cells, state = (InMemory(np.empty(size, np.uint8)) for size in (len(tokens), MB))
    checkpoint = Checkpoint(parent, tuple(tokens), cells, state, anchor)
    checkpoints.add(checkpoint)
    checkpoints.trim()
    return checkpoint


def test_a_long_read_keeps_spread_out_states_its_anchor_and_its_newest():
    checkpoints, last, path = Checkpoints(16 * MB, 0), None, []
    for step in range(48):
        path.append(last := grow(checkpoints, last, [step] * 512, anchor=step == 20))
    ends = [0, *(checkpoint.end for checkpoint in path if checkpoint.state)]
    assert all(checkpoint.state for checkpoint in (path[20], *path[-3:]))
    assert max(np.diff(ends)) <= 8 * 512
    assert sum(checkpoint.size for checkpoint in path) <= 16 * MB


def test_the_branch_that_was_used_longest_ago_goes_first():
    checkpoints = Checkpoints(4 * MB, 0)
    first, *_ = [grow(checkpoints, None, [n]) for n in range(3)]
    checkpoints.touch(first)
    grow(checkpoints, None, [3])
    assert [bool(checkpoints.within((n,))) for n in range(4)] == [True, False, True, True]


def test_forgetting_keeps_what_came_before_and_beside():
    checkpoints = Checkpoints(16 * MB, 0)
    root = grow(checkpoints, None, [1, 2])
    grow(checkpoints, grow(checkpoints, root, [3, 9]), [4])
    beside = grow(checkpoints, root, [5])
    checkpoints.forget(lambda runs: runs.index((3, 9)) if (3, 9) in runs else None)
    assert checkpoints.within((1, 2, 3, 9, 4)) == [root]
    assert checkpoints.within((1, 2, 5)) == [root, beside]
