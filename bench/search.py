"""How often a search lands on the sentence: `python -m bench.search NOVEL.txt ...`.

Each novel is cut into scenes of about 3,000 words, and all go into one database. A query is eight
running words from a random place, in lower case and without punctuation. It succeeds if the first
hit is that scene, and both the text shown and the sentence selected hold all eight.
"""

import random
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from app.core.text import paragraphs
from app.store import projects, prose, search
from app.store.database import Db, Store
from app.store.migrate import migrate
from app.store.tables import Prose

QUERIES, WORDS, SCENE_CHARACTERS = 100, 8, 17_000
_WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*")


def scenes(text: str) -> Iterator[str]:
    start = 0
    for paragraph in paragraphs(text):
        if paragraph.start - start > SCENE_CHARACTERS:
            yield text[start : paragraph.start]
            start = paragraph.start
    yield text[start:]


def lands(db: Db, book: list[Prose], dice: random.Random, *, wrong: bool) -> bool:
    """With `wrong`, one of the six inner words is replaced by another of the scene's."""
    [scene] = dice.choices(book, [len(one.text) for one in book])
    every = list(_WORD.finditer(scene.text))
    at = dice.randrange(len(every) - WORDS)
    stretch = every[at : at + WORDS]
    typed = [word[0].lower() for word in stretch]
    if wrong:
        typed[dice.randrange(1, WORDS - 1)] = dice.choice(every)[0].lower()
    hits = search.find(db, " ".join(typed), most=1)
    if not hits or hits[0].id != scene.id or not hits[0].match:
        return False
    selected, _ = hits[0].match.sentence()
    covers = selected.start <= stretch[0].start() and stretch[-1].end() <= selected.end
    return covers and selected.text in hits[0].text


def main(paths: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        migrate(database := Path(folder) / "mentat.sqlite3", back_up=lambda: None)
        store, books = Store(database), {}
        with store.write() as db:
            for path in paths:
                project, text = projects.start(db, path.stem), path.read_text(encoding="utf-8")
                books[path.stem] = [
                    prose.append(db, project.id, "Scene", one) for one in scenes(text)
                ]
        with store.read() as db:
            for name, book in books.items():
                dice = random.Random(name)
                right, wrong = (
                    sum(lands(db, book, dice, wrong=wrong) for _ in range(QUERIES))
                    for wrong in (False, True)
                )
                print(f"{name}: {right} of {QUERIES} as written, {wrong} with one wrong word")
        store.close()


if __name__ == "__main__":
    main([Path(one) for one in sys.argv[1:]])
