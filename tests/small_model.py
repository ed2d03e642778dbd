"""A real language model that is quick enough for the engine's tests, and too small to talk to."""

from app.core.paths import models_folder
from app.core.watch import Watch
from app.engine.catalogue import WEIGHTS, Part, Source
from app.engine.library import Library

_FILES = ("tokenizer_config.json", *WEIGHTS)
_SOURCE = Source("HuggingFaceTB/SmolLM2-135M-Instruct", _FILES, 0.27, "llama")
_PART = Part("smollm2-135m", "the tests' small model", (_SOURCE,), converts_to="model.gguf")


def fetch():
    """It is kept apart from the user's own models."""
    library = Library(models_folder().with_name("test-models"))
    library.fetch(_PART, Watch(), print)
    return library.path(_PART)
