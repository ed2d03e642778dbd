"""Convert a Llama or SmolLM3 model from safetensors to a GGUF file, a tensor at a time."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from app.core.errors import ModelError
from app.core.files import replacing
from app.core.watch import Watch

Kind = gguf.GGMLQuantizationType
Json = dict[str, Any]

_DTYPES: dict[str, Any] = {"BF16": ml_dtypes.bfloat16, "F16": np.float16, "F32": np.float32}
_ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
_SPLITTERS = {("Digits", "ByteLevel"): "smollm", ("Split", "ByteLevel"): "llama-bpe"}
"""llama.cpp's name for each way of splitting text into words."""
_ELSEWHERE = "Convert it with llama.cpp's convert_hf_to_gguf.py, and give mentat the GGUF file."


@dataclass(frozen=True)
class _Tensor:
    """Where a tensor lies in its safetensors file."""

    name: str
    file: Path
    offset: int
    dtype: Any
    shape: tuple[int, ...]

    @property
    def kind(self) -> Kind:
        """Matrices are kept at 8 bits, where the loss is slight and the speed double."""
        whole_blocks = self.shape[-1] % gguf.GGML_QUANT_SIZES[Kind.Q8_0][0] == 0
        return Kind.Q8_0 if len(self.shape) == 2 and whole_blocks else Kind.F32

    def load(self) -> NDArray[np.float32]:
        stored = np.fromfile(self.file, self.dtype, math.prod(self.shape), offset=self.offset)
        if stored.size != math.prod(self.shape):
            raise ModelError(f"{self.file.name} is cut short. Download it again.")
        return stored.reshape(self.shape).astype(np.float32)


def convert(source: Path, target: Path, watch: Watch) -> None:
    """Write the model in the folder `source` to `target`, which appears whole or not at all."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        config = _read(source / "config.json")
        if (kind := config.get("model_type")) not in _ARCHITECTURES:
            raise ModelError(
                f"mentat converts only Llama and SmolLM3 models, and this is {kind}. {_ELSEWHERE}"
            )
        with replacing(target) as partial, closing(gguf.GGUFWriter(partial, kind)) as out:
            _describe(out, config, source.name)
            _add_tokenizer(out, source, config)
            _write(out, list(_tensors(source)), config, watch)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"The model in {source} is damaged or incomplete: {error}.") from error
    except OSError as error:
        raise ModelError(f"The model in {source} could not be converted: {error}.") from error


def _read(path: Path) -> Json:
    return dict(json.loads(path.read_text(encoding="utf-8")))


def _head_size(config: Json) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _describe(out: gguf.GGUFWriter, config: Json, name: str) -> None:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    if rope.get("rope_type", rope.get("type", "default")) != "default":
        raise ModelError(f"mentat cannot convert a model with scaled positions. {_ELSEWHERE}")
    heads = config["num_attention_heads"]
    head_size = _head_size(config)
    out.add_name(name)
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    out.add_quantization_version(gguf.GGML_QUANT_VERSION)
    out.add_context_length(config["max_position_embeddings"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads)
    out.add_head_count_kv(config.get("num_key_value_heads") or heads)
    out.add_key_length(head_size)
    out.add_value_length(head_size)
    out.add_rope_dimension_count(head_size)
    out.add_rope_freq_base(float(rope.get("rope_theta") or config.get("rope_theta", 10000)))
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(out: gguf.GGUFWriter, source: Path, config: Json) -> None:
    tokenizer = _read(source / "tokenizer.json")
    splitters = (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", [])
    if not (splitting := _SPLITTERS.get(tuple(splitter["type"] for splitter in splitters))):
        raise ModelError(f"mentat converts only models with a SmolLM's tokenizer. {_ELSEWHERE}")
    tokens = {id: (text, gguf.TokenType.NORMAL) for text, id in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    rows = [
        tokens.get(id, (f"[PAD{id}]", gguf.TokenType.UNUSED)) for id in range(config["vocab_size"])
    ]
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre(splitting)
    out.add_token_list([text for text, _ in rows])
    out.add_token_types([kind for _, kind in rows])
    special = gguf.SpecialVocab(source, load_merges=True, n_vocab=len(rows))
    if not special.chat_template:
        raise ModelError(f"The model in {source} has no chat template. Use an instruct model.")
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(out, quiet=True)


def _tensors(source: Path) -> Iterator[_Tensor]:
    """Read from the headers alone: the safetensors library would map whole files into memory."""
    index = source / "model.safetensors.index.json"
    shards = set(_read(index)["weight_map"].values()) if index.exists() else {"model.safetensors"}
    for file in (source / Path(shard).name for shard in sorted(shards)):
        with file.open("rb") as stream:
            length = int.from_bytes(stream.read(8), "little")
            header = json.loads(stream.read(min(length, 100_000_000)))
        for name, entry in header.items():
            if name != "__metadata__" and not name.endswith("inv_freq"):
                offset = 8 + length + entry["data_offsets"][0]
                yield _Tensor(name, file, offset, _DTYPES[entry["dtype"]], tuple(entry["shape"]))


def _write(out: gguf.GGUFWriter, tensors: list[_Tensor], config: Json, watch: Watch) -> None:
    architecture = _ARCHITECTURES[config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for tensor in tensors:
        if not (name := names.get_name(tensor.name, try_suffixes=(".weight", ".bias"))):
            raise ModelError(f"mentat does not know the tensor {tensor.name}. {_ELSEWHERE}")
        packed = gguf.quant_shape_to_byte_shape(tensor.shape, tensor.kind)
        out.add_tensor_info(name, packed, np.dtype(np.uint8), math.prod(packed), tensor.kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_ti_data_to_file()
    for done, tensor in enumerate(tensors, 1):
        weights = tensor.load()
        if re.search(r"\.[qk]_proj\.", tensor.name):
            weights = _interleave(weights, _head_size(config))
        out.write_tensor_data(gguf.quantize(weights, tensor.kind))
        watch.progress(done, len(tensors))


def _interleave(weights: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """Transformers rotates a head's first half against its second; llama.cpp rotates neighbours."""
    halves = weights.reshape(-1, 2, head_size // 2, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)
