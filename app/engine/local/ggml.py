"""The few functions of ggml that the binding leaves out, and llama.cpp's complaints."""

import ctypes
import os
from collections import deque
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint32, c_void_p
from typing import Any

import llama_cpp
from llama_cpp._ggml import libggml

_ERROR_LEVEL = 4
_GPU, _INTEGRATED_GPU = 1, 2
UINT32, STRING = 4, 8
F16, BF16 = 1, 30


class InitParams(ctypes.Structure):
    _fields_ = (("no_alloc", c_bool), ("context", c_void_p))


class Override(ctypes.Structure):
    """Puts the tensors whose names match `pattern` in a kind of memory."""

    _fields_ = (("pattern", c_char_p), ("memory", c_void_p))


def _bind(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((name, libggml))


open_file = _bind("gguf_init_from_file", c_void_p, c_char_p, InitParams)
close_file = _bind("gguf_free", None, c_void_p)
data_offset = _bind("gguf_get_data_offset", c_size_t, c_void_p)
find_key = _bind("gguf_find_key", c_int64, c_void_p, c_char_p)
key_type = _bind("gguf_get_kv_type", c_int, c_void_p, c_int64)
number = _bind("gguf_get_val_u32", c_uint32, c_void_p, c_int64)
string = _bind("gguf_get_val_str", c_char_p, c_void_p, c_int64)
tensor_count = _bind("gguf_get_n_tensors", c_int64, c_void_p)
tensor_name = _bind("gguf_get_tensor_name", c_char_p, c_void_p, c_int64)
tensor_size = _bind("gguf_get_tensor_size", c_size_t, c_void_p, c_int64)
tensor_offset = _bind("gguf_get_tensor_offset", c_size_t, c_void_p, c_int64)
main_memory = _bind("ggml_backend_cpu_buffer_type", c_void_p)
_device_count = _bind("ggml_backend_dev_count", c_size_t)
_device = _bind("ggml_backend_dev_get", c_void_p, c_size_t)
_device_type = _bind("ggml_backend_dev_type", c_int, c_void_p)
_device_memory = _bind("ggml_backend_dev_memory", None, c_void_p, *[POINTER(c_size_t)] * 2)

complaints: deque[str] = deque(maxlen=8)


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _hear(level: int, text: bytes, _: object) -> None:
    if level == _ERROR_LEVEL:
        complaints.append(text.decode(errors="replace").strip().split(": ", 1)[-1])


llama_cpp.llama_log_set(_hear, c_void_p())


def cause() -> str:
    """The first error since the last call. Those after it only pass it on."""
    first = complaints[0] if complaints else "llama.cpp gave no reason"
    complaints.clear()
    return first[:300]


def multiplies_bf16() -> bool:
    """Whether llama.cpp was built for a processor with instructions for that."""
    return b"AVX512_BF16 = 1" in llama_cpp.llama_print_system_info()


def gpus() -> dict[int, int]:
    """The free memory of each GPU, by its handle. An integrated one counts if there is no other."""
    # A Mac's build always has Metal, whatever was asked for.
    if os.environ.get("MENTAT_BACKEND") == "cpu":
        return {}
    devices = [_device(index) for index in range(_device_count())]
    of_type = ([d for d in devices if _device_type(d) == t] for t in (_GPU, _INTEGRATED_GPU))
    return {device: _free_memory(device) for device in next(filter(None, of_type), [])}


def _free_memory(device: int) -> int:
    free, total = c_size_t(), c_size_t()
    _device_memory(device, free, total)
    return free.value
