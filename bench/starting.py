"""Time from the command to its first page, with the model still loading.

python -m bench.starting [NOVEL.txt] [--model starter|FILE.gguf] [--times 1 10]
"""

import argparse
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from bench.large_project import fill
from tests import command
from tests.prepare import system_browser

ROUNDS = 5
MOMENTS = """() => [
    performance.getEntriesByName("first-contentful-paint")[0].startTime,
    performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
].map((moment) => performance.timeOrigin + moment)"""


def start(browser: Browser, data: Path, model: str) -> tuple[float, ...]:
    """Seconds until the box is on screen, has its scripts, and has become the whole home page."""
    with browser.new_context() as context:
        page = context.new_page()
        page.wait_for_timeout(1000)  # The browser is already open, and at rest.
        began = time.time()
        with command.opening(data, "--model", model) as link:
            page.goto(link)
            page.wait_for_function("() => document.getElementById('projects')")
            whole = time.time()
            return *(moment / 1000 - began for moment in page.evaluate(MOMENTS)), whole - began


def report(name: str, rounds: list[tuple[float, ...]]) -> None:
    columns = zip(*rounds, strict=True)
    marks = (f"{statistics.median(seconds):.2f} / {max(seconds):.2f} |" for seconds in columns)
    print(f"| {name} |", *marks, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path, nargs="?", help="for the larger projects")
    parser.add_argument("--model", default="starter")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    print("| Median / slowest, s | The box | Its scripts | The whole page |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_browser())
        new = (Path(scratch, f"new-{number}") for number in range(ROUNDS))
        report("new", [start(browser, data, options.model) for data in new])
        for times in options.times if options.novel else ():
            data = Path(scratch, f"{times}x")
            fill(data, options.novel.read_text(encoding="utf-8-sig"), times)
            report(f"{times}x", [start(browser, data, options.model) for _ in range(ROUNDS)])


if __name__ == "__main__":
    main()
