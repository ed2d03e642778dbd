import json

import gguf
import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from app.core.errors import Cancelled, ModelError
from app.core.watch import Watch
from app.engine.convert.llama import convert
from tests.engine.watches import Recording

CONFIG = {
    "model_type": "llama",
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_attention_heads": 8,
    "num_hidden_layers": 1,
    "max_position_embeddings": 64,
    "rms_norm_eps": 1e-5,
    "vocab_size": 5,
    "eos_token_id": 3,
}
TOKENIZER = {
    "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
    "added_tokens": [{"id": 3, "content": "<end>", "special": True}],
}
SHARDS = {
    "one.safetensors": {"model.layers.0.self_attn.q_proj.weight": np.mgrid[:32, :32][0]},
    "two.safetensors": {"model.norm.weight": np.arange(32)},
}


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    folder.mkdir()
    for shard, tensors in SHARDS.items():
        save_file({n: t.astype(ml_dtypes.bfloat16) for n, t in tensors.items()}, folder / shard)
    index = {"weight_map": {name: shard for shard in SHARDS for name in SHARDS[shard]}}
    for name, content in {
        "config": CONFIG,
        "tokenizer": TOKENIZER,
        "tokenizer_config": {"chat_template": "{{ messages }}"},
        "model.safetensors.index": index,
    }.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


def test_shards_become_one_file_with_the_template_and_llama_cpps_rotation(source, tmp_path):
    watch = Recording()
    convert(source, tmp_path / "out.gguf", watch)
    model = gguf.GGUFReader(tmp_path / "out.gguf")
    tensors = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in model.tensors}
    assert tensors["output_norm.weight"].tolist() == list(range(32))
    assert tensors["blk.0.attn_q.weight"][:8, 0].round().tolist() == [0, 2, 1, 3, 4, 6, 5, 7]
    assert model.fields["tokenizer.chat_template"].contents() == "{{ messages }}"
    assert model.fields["tokenizer.ggml.token_type"].contents() == [1, 1, 1, 3, 5]
    assert watch.steps == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("config.json", lambda data: data.replace(b"llama", b"mamba"), "this is mamba"),
        ("config.json", lambda data: data[:9], "damaged"),
        ("tokenizer.json", lambda data: data.replace(b"Digits", b"Metaspace"), "tokenizer"),
        ("tokenizer_config.json", lambda data: b"{}", "no chat template"),
        ("two.safetensors", lambda data: data[:-2], "cut short"),
    ],
)
def test_what_cannot_be_converted_says_why_and_leaves_nothing(
    source, tmp_path, name, change, cause
):
    (source / name).write_bytes(change((source / name).read_bytes()))
    with pytest.raises(ModelError, match=cause):
        convert(source, tmp_path / "out.gguf", Watch())
    assert list(tmp_path.iterdir()) == [source]


def test_a_cancelled_conversion_leaves_nothing(source, tmp_path):
    with pytest.raises(Cancelled):
        convert(source, tmp_path / "out.gguf", Recording(lambda watch: watch.steps))
    assert list(tmp_path.iterdir()) == [source]
