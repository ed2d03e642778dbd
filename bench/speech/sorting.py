"""How well the starter finds where a ramble changes subject."""

import tomllib
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from app.core.paths import models_folder
from app.core.spoken import TimedText
from app.core.text import sentences
from app.core.watch import Watch
from app.engine.choice import understand
from app.engine.library import Library
from app.jobs.model_loader import Loader
from app.moves.propose.dictation.division import divisions
from bench.speech.clips import DATA, Clip


def splits(clips: list[Clip]) -> None:
    library = Library(models_folder())
    print("| Rambles | Changes found | False cuts | Wholly right |\n|---|---|---|---|")
    with TemporaryDirectory() as data:
        loader = Loader(library, Path(data))
        with closing(loader.load(understand("starter", library), Watch(), len)) as loaded:
            for title, rambles in tomllib.loads((DATA / "rambles.toml").read_text()).items():
                pairs = []
                for ideas in rambles:
                    parts = [
                        [TimedText(one.text, 0, 0) for one in sentences(idea)] for idea in ideas
                    ]
                    said = [sentence for part in parts for sentence in part]
                    true = set(accumulate(map(len, parts[:-1])))
                    pairs.append((true, set(divisions(said, loaded.models, Watch()))))
                found = sum(len(true & got) for true, got in pairs)
                false = sum(len(got - true) for true, got in pairs)
                print(
                    f"| {title} | {found} of {sum(len(true) for true, _ in pairs)} | {false} "
                    f"| {sum(true == got for true, got in pairs)} of {len(pairs)} |"
                )
