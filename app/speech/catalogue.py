"""The speech models, and where their files come from."""

from dataclasses import dataclass

from app.engine.catalogue import Part, Source

WHISPER = Part(
    "whisper-base",
    "the dictation model",
    (
        Source(
            "Systran/faster-whisper-base",
            ("config.json", "tokenizer.json", "vocabulary.txt", "model.bin"),
            0.15,
            "whisper",
        ),
        Source(
            "openai/whisper-base",
            ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors"),
            0.29,
            "whisper",
        ),
    ),
    converts_to="model",
)


@dataclass(frozen=True)
class Speaker:
    """A Piper voice. The word "voice" alone means a voice card."""

    name: str
    title: str
    part: Part


def _speaker(locale: str, name: str, quality: str, title: str, gigabytes: float) -> Speaker:
    file = f"{locale[:2]}/{locale}/{name}/{quality}/{locale}-{name}-{quality}.onnx"
    source = Source("rhasspy/piper-voices", (f"{file}.json", file), gigabytes)
    return Speaker(name, title, Part(f"piper-{name}", "a voice", (source,), converts_to=file))


SPEAKERS = (
    _speaker("en_US", "ljspeech", "medium", "American woman", 0.06),
    _speaker("en_US", "john", "medium", "American man", 0.06),
    _speaker("en_GB", "cori", "high", "British woman", 0.11),
)
"""The first is the default."""

STOCK = (WHISPER, SPEAKERS[0].part)
"""What mentat fetches before it is first needed."""
