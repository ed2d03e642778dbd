import pytest

from app.engine.local.memory_fit import GIB, Layer, Needs, Placement, fit_layers, fit_window

MIB = 2**20
MIXTURE = Needs(
    tuple(
        Layer(30 * MIB, 470 * MIB, *((2048, 0) if n % 4 == 3 else (0, 2 * MIB))) for n in range(40)
    ),
    others=GIB,
    longest=262144,
)
DENSE = Needs((Layer(128 * MIB, per_token=4096),) * 36, others=GIB // 2, longest=262144)


@pytest.mark.parametrize(
    ("needs", "memory", "window"),
    [
        (MIXTURE, 31, 32768),
        (MIXTURE, 16, 32768),
        (DENSE, 16, 32768),
        (DENSE, 11, 16384),
        (DENSE, 7, 4096),
        (Needs(DENSE.layers, 0, longest=2048), 64, 2048),
    ],
)
def test_the_window_is_as_wide_as_memory_and_the_model_allow(needs, memory, window):
    assert fit_window(needs, memory * GIB) == window


@pytest.mark.parametrize(
    ("needs", "free", "placement", "words"),
    [
        (MIXTURE, [], Placement(40), "CPU"),
        (MIXTURE, [2], Placement(40), "CPU"),
        (MIXTURE, [24], Placement(40, 40), "GPU"),
        (MIXTURE, [16, 12], Placement(40, 40), "GPU"),
        (MIXTURE, [12], Placement(40, 40, 24, 0), "GPU, with the experts of 24 layers on the CPU"),
        (
            MIXTURE,
            [4, 8],
            Placement(40, 40, 33, 1),
            "GPU, with the experts of 33 layers on the CPU",
        ),
        (MIXTURE, [3], Placement(40, 8, 40, 0), "GPU, 8 of 40 layers"),
        (DENSE, [8], Placement(36, 24, 0, 0), "GPU, 24 of 36 layers"),
    ],
)
def test_layers_are_fitted_to_video_memory(needs, free, placement, words):
    fitted = fit_layers(needs, 32768, 6, [size * GIB for size in free])
    assert (fitted, str(fitted)) == (placement, words)
