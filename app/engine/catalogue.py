"""The models that mentat knows by name, and where their files come from."""

import math
from dataclasses import dataclass

import psutil

STARTER = "starter"


@dataclass(frozen=True)
class Source:
    repository: str
    files: tuple[str, ...]
    gigabytes: float
    converter: str | None = None
    """A module of `app.engine.convert`."""


@dataclass(frozen=True)
class Part:
    """One folder of the library."""

    folder: str
    title: str
    sources: tuple[Source, ...]
    """In order of preference. A later one is tried if the hub refuses those before it."""
    converts_to: str = ""


WEIGHTS = ("config.json", "tokenizer.json", "model.safetensors")

ENTAILMENT = Part(
    "starter-judge",
    "the entailment judge",
    (
        Source(
            "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", WEIGHTS, 0.88, "classifier"
        ),
        Source("facebook/bart-large-mnli", WEIGHTS, 1.63, "classifier"),
    ),
    converts_to="model",
)
SKIMMING = Part(
    "skimming-judge",
    "the small entailment judge",
    (Source("cross-encoder/nli-deberta-v3-xsmall", WEIGHTS, 0.29, "classifier"),),
    converts_to="model",
)
NEARNESS_MODEL = "onnx/model_quantized.onnx"
NEARNESS = Part(
    "starter-nearness",
    "the judge's sentence matcher",
    (Source("Xenova/all-MiniLM-L6-v2", ("tokenizer.json", NEARNESS_MODEL), 0.02),),
)
RELEVANCE = Part(
    "relevance",
    "the judge's passage ranker",
    (Source("cross-encoder/ms-marco-MiniLM-L6-v2", WEIGHTS, 0.09, "classifier"),),
    converts_to="model",
)
_ROBERTA_FILES = ("config.json", "vocab.json", "merges.txt", "model.safetensors")
ANSWER_FINDER = Part(
    "answer-finder",
    "the judge's answer finder",
    (Source("deepset/roberta-base-squad2", _ROBERTA_FILES, 0.5, "answer_finder"),),
    converts_to="model",
)
MULTILINGUAL = Part(
    "multilingual-judge",
    "the judge for other languages",
    (
        Source(
            "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", WEIGHTS, 0.57, "classifier"
        ),
    ),
    converts_to="model",
)
JUDGE = (ENTAILMENT, SKIMMING, NEARNESS, RELEVANCE, ANSWER_FINDER, MULTILINGUAL)
"""What runs beside every language model."""


@dataclass(frozen=True)
class CatalogueModel:
    name: str
    title: str
    model: Part
    memory: int = 0
    """The gigabytes of memory that a machine needs for it."""

    @property
    def gigabytes(self) -> float:
        """The download, with the judge."""
        return sum(part.sources[0].gigabytes for part in (self.model, *JUDGE))


def _qwen(title: str, quantization: str, gigabytes: float, memory: int) -> CatalogueModel:
    source = Source(f"unsloth/{title}-GGUF", (f"{title}-{quantization}.gguf",), gigabytes)
    return CatalogueModel(title.lower(), title, Part(title.lower(), title, (source,)), memory)


QWENS = (
    _qwen("Qwen3.6-35B-A3B", "UD-Q4_K_M", 22.13, memory=32),
    _qwen("Qwen3.5-9B", "Q4_K_M", 5.68, memory=16),
    _qwen("Qwen3.5-4B", "Q4_K_M", 2.74, memory=8),
)
_SMOLLM3_FILES = (
    *("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"),
    "model.safetensors.index.json",
    *("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"),
)
SMOLLM3 = Part(
    "smollm3-3b",
    "SmolLM3-3B",
    (
        Source("ggml-org/SmolLM3-3B-GGUF", ("SmolLM3-Q4_K_M.gguf",), 1.92),
        Source("HuggingFaceTB/SmolLM3-3B", _SMOLLM3_FILES, 6.17, "four_bit"),
    ),
    converts_to="model.gguf",
)
STARTER_SET = CatalogueModel(STARTER, "Starter (SmolLM3-3B)", SMOLLM3, memory=6)
OFFERS = {offer.name: offer for offer in (*QWENS, STARTER_SET)}


def machine_memory() -> int:
    """In gigabytes as they are sold, of which the system always reports a little less."""
    return 2 * math.ceil(psutil.virtual_memory().total / 2**31)


def recommended(memory: int) -> CatalogueModel:
    return next((offer for offer in QWENS if offer.memory <= memory), STARTER_SET)
