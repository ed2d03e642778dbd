"""Word errors, in quiet and on the road, and the gain from the project's names."""

import tomllib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.core.paths import models_folder
from app.core.spoken import written
from app.core.watch import Watch
from app.engine.library import Library
from app.speech.hints import Hints
from app.speech.names import capitalised_in
from app.speech.speech_service import SpeechService
from bench.speech.clips import DATA, Clip, by_default
from tests.speech.sounds import encoded, errors, on_the_road, spoken, words

NAMES = tomllib.loads((DATA / "names.toml").read_text())["held_out"]
HINTS = Hints(tuple(capitalised_in(f"A note about {name}." for name in NAMES)))
SEEDS = (100, 200)


@contextmanager
def _hearing() -> Iterator[Callable[..., str]]:
    with (
        closing(SpeechService(Library(models_folder()))) as speech_service,
        TemporaryDirectory() as folder,
    ):

        def hear(file: bytes, hints: Hints | None = None) -> str:
            (path := Path(folder) / "clip").write_bytes(file)
            heard = speech_service.transcribe(path, hints or Hints(), Watch(), followed=False)
            return written(heard.sentences)

        yield hear


def word_errors(clips: list[Clip]) -> None:
    whole = np.concatenate([clip.samples for clip in clips])
    joined = [Clip(encoded(whole), whole, " ".join(clip.text for clip in clips))]
    print("| Word errors | Words | Defaults | mentat |\n|---|---|---|---|")
    with _hearing() as hear:

        def row(title: str, cases: list[tuple[bytes, str]], hints: Hints | None = None) -> None:
            total = sum(len(words(text)) for _, text in cases)
            theirs = sum(errors(by_default(file), text) for file, text in cases) / total
            ours = sum(errors(hear(file, hints), text) for file, text in cases) / total
            print(f"| {title} | {total} | {theirs:.1%} | {ours:.1%} |", flush=True)

        row("Clips, with unrelated names as hints", [(c.file, c.text) for c in clips], HINTS)
        for title, group in (("Clips", clips), ("As one recording", joined)):
            row(title, [(clip.file, clip.text) for clip in group])
            for decibels in (10, 5, 0):
                noisy = [
                    (encoded(on_the_road(clip.samples, decibels, seed + at)), clip.text)
                    for seed in SEEDS
                    for at, clip in enumerate(group)
                ]
                row(f"{title}, {decibels} dB above road noise", noisy)


def names(clips: list[Clip]) -> None:
    cases = [
        (encoded(spoken(text, speaker)), name, text)
        for name, text in NAMES.items()
        for speaker in ("ljspeech", "john")
    ]
    print("| Invented names | Spelt right | Word errors |\n|---|---|---|")
    with _hearing() as hear:
        for title, hints in (("No hints", None), ("The project's names", HINTS)):
            heard = [(hear(file, hints), name, text) for file, name, text in cases]
            right = sum(name.lower() in words(got) for got, name, _ in heard)
            wrong = sum(errors(got, text) for got, _, text in heard)
            total = sum(len(words(text)) for *_, text in heard)
            print(f"| {title} | {right} of {len(cases)} | {wrong / total:.1%} |", flush=True)
