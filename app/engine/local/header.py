"""What a GGUF file says of itself, read before its weights are loaded.

This goes through ggml because the `gguf` library takes seconds over a large vocabulary.
"""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.core.errors import ModelError
from app.engine.local import ggml
from app.engine.local.memory_fit import Layer, Needs

_SAMPLE = 256


def inspect(path: Path) -> tuple[str, Needs]:
    """A name for the weights, from the header and a sample of every tensor, and their needs."""
    digest = hashlib.sha256()
    sizes: dict[str, int] = {}
    with _opened(path) as first:
        for shard in _shards(path):
            sizes |= _sample(shard, digest) if shard != path else _read(first, path, digest)
        return digest.hexdigest()[:32], _needs(first, sizes, path)


def _shards(path: Path) -> list[Path]:
    if split := re.fullmatch(r"(.+)-00001-of-(\d{5})\.gguf", path.name):
        numbers = range(1, int(split[2]) + 1)
        return [path.with_name(f"{split[1]}-{n:05}-of-{split[2]}.gguf") for n in numbers]
    return [path]


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}.") from error
    if magic != b"GGUF":
        raise ModelError(f"{path.name} is not a GGUF file.")
    if not (header := ggml.open_file(os.fsencode(path), ggml.InitParams(no_alloc=True))):
        raise ModelError(f"{path.name} is damaged: {ggml.cause()}.")
    try:
        yield header
    finally:
        ggml.close_file(header)


def _sample(path: Path, digest: "hashlib._Hash") -> dict[str, int]:
    with _opened(path) as header:
        return _read(header, path, digest)


def _read(header: int, path: Path, digest: "hashlib._Hash") -> dict[str, int]:
    sizes = {}
    start, length = ggml.data_offset(header), path.stat().st_size
    with path.open("rb") as file:
        digest.update(file.read(start))
        for index in range(ggml.tensor_count(header)):
            offset = start + ggml.tensor_offset(header, index)
            size = ggml.tensor_size(header, index)
            if offset + size > length:
                raise ModelError(f"{path.name} is cut short. Download it again.")
            digest.update(os.pread(file.fileno(), _SAMPLE, offset + size // 2))
            sizes[ggml.tensor_name(header, index).decode(errors="replace")] = size
    return sizes


def _needs(header: int, sizes: dict[str, int], path: Path) -> Needs:
    def find(key: bytes, kind: int) -> int | None:
        index: int = ggml.find_key(header, key)
        return index if index >= 0 and ggml.key_type(header, index) == kind else None

    named = find(b"general.architecture", ggml.STRING)
    architecture = b"" if named is None else ggml.string(header, named)

    def number(key: str, default: int = 0) -> int:
        index = find(b"%s.%s" % (architecture, key.encode()), ggml.UINT32)
        return default if index is None else int(ggml.number(header, index))

    heads = number("attention.head_count") or 1
    head_size = number("attention.key_length", number("embedding_length") // heads)
    key_and_value = head_size + number("attention.value_length", head_size)
    per_token = 2 * key_and_value * number("attention.head_count_kv", heads)
    per_sequence = 4 * number("ssm.inner_size") * number("ssm.state_size")
    layers, others = _layers(sizes, per_token, per_sequence)
    if not layers or not number("context_length"):
        raise ModelError(f"{path.name} holds no language model.")
    return Needs(layers, others, number("context_length"))


def _layers(
    sizes: dict[str, int], per_token: int, per_sequence: int
) -> tuple[tuple[Layer, ...], int]:
    weights: Counter[int] = Counter()
    experts: Counter[int] = Counter()
    recurrent = set()
    for name, size in sizes.items():
        if block := re.match(r"blk\.(\d+)\.", name):
            (experts if "_exps." in name else weights)[int(block[1])] += size
            if ".ssm_" in name:
                recurrent.add(int(block[1]))
    layers = tuple(
        Layer(weights[n], experts[n], *((0, per_sequence) if n in recurrent else (per_token, 0)))
        for n in sorted(weights)
    )
    return layers, sum(sizes.values()) - weights.total() - experts.total()
