"""The starter's way onto this machine, with a tiny model of SmolLM3's shape."""

import json
from contextlib import closing

import gguf
import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save

from app.core.errors import Cancelled
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.abilities import Message
from app.engine.convert.four_bit import convert
from app.engine.library import Library
from app.engine.local import LocalWriter
from tests.engine import hub as mock_hub
from tests.engine.watches import Recording

pytestmark = pytest.mark.real

READY_MADE, ORIGINAL = catalogue.SMOLLM3.sources
WIDTH, LAYERS, TOKENS = 256, 4, 288
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def weights():
    shapes = {"model.embed_tokens": (TOKENS, WIDTH), "model.norm": (WIDTH,)}
    for layer in (f"model.layers.{number}" for number in range(LAYERS)):
        shapes |= {f"{layer}.self_attn.{one}_proj": (WIDTH, WIDTH) for one in "qo"}
        shapes |= {f"{layer}.self_attn.{one}_proj": (WIDTH // 4, WIDTH) for one in "kv"}
        shapes |= {f"{layer}.mlp.{one}_proj": (WIDTH, WIDTH) for one in ("gate", "up", "down")}
        shapes |= {f"{layer}.{one}_layernorm": (WIDTH,) for one in ("input", "post_attention")}
    random = np.random.default_rng(0)
    return {
        f"{name}.weight": random.normal(0, 0.1, shape).astype(ml_dtypes.bfloat16)
        for name, shape in shapes.items()
    }


def published():
    """The files of the original, by name."""
    spellings = [*gguf.vocab.bytes_to_unicode().values(), "ab"]
    tags = enumerate(("<|im_start|>", "<|im_end|>"), len(spellings))
    tensors, shards = weights(), ORIGINAL.files[-2:]
    homes = {name: shards[at % 2] for at, name in enumerate(tensors)}
    described = {
        "config.json": {
            "model_type": "smollm3",
            "hidden_size": WIDTH,
            "intermediate_size": WIDTH,
            "num_attention_heads": 4,
            "num_key_value_heads": 1,
            "num_hidden_layers": LAYERS,
            "max_position_embeddings": 512,
            "rms_norm_eps": 1e-6,
            "rope_theta": 5e6,
            "vocab_size": TOKENS,
            "eos_token_id": len(spellings) + 1,
        },
        "tokenizer.json": {
            "pre_tokenizer": {"pretokenizers": [{"type": "Split"}, {"type": "ByteLevel"}]},
            "model": {"vocab": {one: id for id, one in enumerate(spellings)}, "merges": ["a b"]},
            "added_tokens": [{"id": id, "content": tag, "special": True} for id, tag in tags],
        },
        "tokenizer_config.json": {"eos_token": "<|im_end|>"},
        "model.safetensors.index.json": {"weight_map": homes},
    }
    return {
        "chat_template.jinja": TEMPLATE.encode(),
        **{name: json.dumps(content).encode() for name, content in described.items()},
        **{one: save({n: t for n, t in tensors.items() if homes[n] == one}) for one in shards},
    }


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "source").mkdir()
    for name, content in published().items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def hub(monkeypatch):
    with mock_hub.serving(monkeypatch) as hub:
        hub.files |= {f"{ORIGINAL.repository}/{name}": data for name, data in published().items()}
        yield hub


def test_the_weights_survive_at_four_bits_and_progress_only_rises(source, tmp_path):
    watch, target = Recording(), tmp_path / "out.gguf"
    convert(source, target, watch)
    model = gguf.GGUFReader(target)
    assert model.fields["general.architecture"].contents() == "smollm3"
    assert model.fields["tokenizer.ggml.pre"].contents() == "llama-bpe"
    [tensor] = (one for one in model.tensors if one.name == "blk.0.ffn_up.weight")
    assert tensor.tensor_type is gguf.GGMLQuantizationType.Q4_K
    original = weights()["model.layers.0.mlp.up_proj.weight"].astype(np.float32)
    assert np.abs(gguf.dequantize(tensor.data, tensor.tensor_type) - original).mean() < 0.01

    fractions = [done / total for done, total in watch.steps]
    assert fractions == sorted(fractions)
    assert (fractions[0] < 0.1, fractions[-1]) == (True, 1)
    assert set(tmp_path.iterdir()) == {source, target}


def test_a_cancelled_conversion_leaves_nothing(source, tmp_path):
    with pytest.raises(Cancelled):
        convert(source, tmp_path / "out.gguf", Recording(lambda watch: len(watch.steps) > 3))
    assert list(tmp_path.iterdir()) == [source]


def test_where_the_hub_refuses_the_ready_made_file_one_is_made_that_runs(hub, tmp_path):
    library, steps = Library(tmp_path), []
    library.fetch(catalogue.SMOLLM3, Watch(), steps.append)
    assert steps == ["Downloading SmolLM3-3B", "Converting SmolLM3-3B"]
    assert not list(tmp_path.rglob("*.safetensors"))
    with closing(LocalWriter(library.gguf(catalogue.STARTER), None)) as writer:
        [odds] = writer.choose([Message("user", "Well?")], [""], ["Y", "N"], Watch())
    assert 0 < odds[0] < 1


def test_the_ready_made_file_is_preferred_and_taken_as_it_is(hub, tmp_path):
    hub.files[f"{READY_MADE.repository}/{READY_MADE.files[0]}"] = b"GGUF, ready made"
    library, steps = Library(tmp_path), []
    library.fetch(catalogue.SMOLLM3, Watch(), steps.append)
    assert (steps, hub.starts) == (["Downloading SmolLM3-3B"], [0])
    assert library.gguf(catalogue.STARTER).read_bytes() == b"GGUF, ready made"
