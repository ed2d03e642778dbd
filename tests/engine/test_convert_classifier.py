import numpy as np
import pytest

from app.core.errors import Cancelled, ModelError
from app.core.watch import Watch
from app.engine.convert.classifier import convert
from app.engine.judge.networks import onnxruntime  # With its telemetry off.
from tests.engine import tiny_classifiers
from tests.engine.watches import Recording

# What transformers gives for the same checkpoints in 32 bits: entailment, neutral, contradiction.
REFERENCE = {
    "deberta-v2": [[0.79, -0.44, 0.18], [0.7, -0.87, -0.13]],
    "bart": [[0.39, -0.73, 0.54], [0.25, -0.62, 0.48]],
}


@pytest.mark.parametrize("family", REFERENCE)
def test_the_graph_gives_the_logits_of_the_original(family, tmp_path):
    watch = Recording()
    convert(tiny_classifiers.write(family, tmp_path / "source"), tmp_path / "target", watch)
    session = onnxruntime.InferenceSession(tmp_path / "target" / "model.onnx")
    for tokens, expected in zip(tiny_classifiers.INPUTS, REFERENCE[family], strict=True):
        [[logits]] = session.run(None, {"tokens": np.array(tokens)})
        assert logits == pytest.approx(expected, abs=0.06)
    assert watch.steps == sorted(watch.steps)
    assert watch.steps[-1][0] == watch.steps[-1][1]


def test_a_cancelled_conversion_leaves_what_was_there(tmp_path):
    source, target = tiny_classifiers.write("bart", tmp_path / "source"), tmp_path / "target"
    convert(source, target, Watch())
    before = (target / "weights.bin").read_bytes()
    tiny_classifiers.write("deberta-v2", source)
    with pytest.raises(Cancelled):
        convert(source, target, Recording(lambda watch: len(watch.steps) > 9))
    assert (target / "weights.bin").read_bytes() == before
    assert sorted(tmp_path.iterdir()) == [source, target]
    convert(source, target, Watch())
    assert (target / "weights.bin").read_bytes() != before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model_type": "t5"}, "not a DeBERTa-v3, a BART or a BERT"),
        ({"share_att_key": False}, "not a DeBERTa-v3, a BART or a BERT"),
        ({"id2label": {"0": "yes", "1": "no"}}, "labels"),
        ({"num_hidden_layers": 3}, r"layer\.2"),
    ],
)
def test_a_model_that_cannot_be_converted_is_refused_with_the_cause(changes, cause, tmp_path):
    source = tiny_classifiers.write("deberta-v2", tmp_path / "source", **changes)
    with pytest.raises(ModelError, match=cause):
        convert(source, tmp_path / "target", Watch())
    assert list(tmp_path.iterdir()) == [source]
