"""Time each keystroke to the frame that shows it, and weigh what autosave stores.

python -m bench.typing_lag NOVEL.txt
"""

import argparse
import sqlite3
import statistics
from contextlib import closing
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from app.core.text import paragraphs
from app.store import projects, prose
from app.store.database import get
from app.store.tables import Prose
from tests import harness
from tests.prepare import system_browser

OTHER_SCENES, SAVES = 2_000, 1_000
TYPED = "She counted the things that were still the right shape, and began again. " * 3
KEY_MILLISECONDS = 60
"""200 words a minute, for long enough that a save and its refresh land between keys."""

WATCH = """() => {
    window.lags = [];
    addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => lags.push(performance.now() - timeStamp);
        port2.postMessage("painted");
    }), { capture: true });
}"""


def cut(novel: str, words: int) -> str:
    source, text = cycle(" ".join(span.text.split()) for span in paragraphs(novel)), ""
    while text.count(" ") < words:
        text += next(source) + "\n\n"
    return text


def time_keys(page: Page, name: str) -> None:
    page.evaluate(WATCH)
    page.keyboard.type(TYPED, delay=KEY_MILLISECONDS)
    lags = page.evaluate("lags")
    median, high = statistics.median(lags), statistics.quantiles(lags, n=20)[-1]
    print(f"{name:<28} median {median:5.1f} ms   95th {high:5.1f} ms   worst {max(lags):5.1f} ms")


def weigh_saves(mentat: harness.Mentat, scene_id: str) -> None:
    """Each adds a few words in the middle of the scene, and every fourth takes some back."""

    def size() -> int:
        with closing(sqlite3.connect(mentat.services.store.path)) as file:
            query = "SELECT sum(pgsize) FROM dbstat WHERE name LIKE '%revision%'"
            return int(file.execute(query).fetchone()[0])

    before = size()
    with mentat.services.store.write() as db:
        scene = get(db, Prose, scene_id)
        at = len(scene.text) // 2
        for number in range(SAVES):
            taken = 0 if number % 4 else 12
            prose.edit(db, scene, text=scene.text[: at - taken] + TYPED[:20] + scene.text[at:])
            at += 20 - taken
    print(f"One save of the long scene adds {(size() - before) / SAVES:.0f} bytes of history.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    novel = parser.parse_args().novel.read_text(encoding="utf-8")
    with TemporaryDirectory() as data, harness.opened(Path(data)) as mentat:
        with mentat.services.store.write() as db:
            project = projects.start(db, "A large book").id
            scenes = {n: prose.append(db, project, "Timed", cut(novel, n)) for n in (200, 20_000)}
            for number in range(OTHER_SCENES):
                prose.append(db, project, f"Scene {number}", "Rain fell.")
        with mentat.serving() as address, sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=system_browser()).new_page()
            page.goto(f"{address}/sign-in?code={mentat.access.invite()}")
            for words, scene in scenes.items():
                page.goto(f"{address}/prose/{scene.id}")
                page.wait_for_selector("#rows li")
                page.get_by_role("textbox", name="The text").press("ControlOrMeta+End")
                time_keys(page, f"editor, {words:,} words")
            page.goto("about:blank")
            page.set_content("<textarea cols=70 rows=40></textarea>")
            page.locator("textarea").evaluate("(box, text) => box.value = text", scene.text)
            page.locator("textarea").press("ControlOrMeta+End")
            time_keys(page, "bare textarea, 20,000 words")
        weigh_saves(mentat, scene.id)


if __name__ == "__main__":
    main()
