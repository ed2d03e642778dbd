"""mlx-lm's server, which sets no window and states none. So the model's own is the real one."""

import json
from contextlib import suppress
from pathlib import Path

import huggingface_hub

_CONFIG = "config.json"


def window_of(model: str) -> int | None:
    """It names a model by its folder on this machine, or by its repository in the hub's cache."""
    with suppress(AttributeError, LookupError, OSError, TypeError, ValueError):
        config = json.loads(_config_file(model).read_bytes())
        return int(config.get("text_config", config)["max_position_embeddings"])
    return None


def _config_file(model: str) -> Path:
    if Path(model).is_absolute():
        return Path(model, _CONFIG)
    if isinstance(cached := huggingface_hub.try_to_load_from_cache(model, _CONFIG), str):
        return Path(cached)
    raise FileNotFoundError(model)
