"""mentat, through its command, its HTTP API and a browser."""

import contextlib
import sqlite3
import tempfile
import threading
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from app.voice_card.stream import whole_sentences
from bench.speed import script
from bench.speed.script import Clock, Timing
from tests import command
from tests.prepare import system_browser

KEY_SECONDS = 0.06
"""200 words a minute, which leaves less time to read along than any writer does."""
PAUSES_BEFORE_ENTER = {script.TYPED: 0.25, script.REREAD: 4}
IDLE_SECONDS = 3
NO_ANSWER = "The model gave no "


class Mentat:
    name = "mentat"

    def __init__(self, *arguments):
        self.start_ups = []
        self.memory_at_start = self.peak_memory = self.cached = 0
        self._arguments = arguments
        self._stack = contextlib.ExitStack()
        self._running = contextlib.ExitStack()
        self._served = self._signed_in = None
        self._stopped = threading.Event()

    def __enter__(self):
        self.data = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        self.restart()
        self.memory_at_start = self._memory()
        threading.Thread(target=self._watch_memory, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._running.close()
        self.cached = sum(path.stat().st_size for path in (self.data / "cache").rglob("*"))
        self._stack.close()

    @property
    def api(self):
        return self._served.api

    def restart(self):
        self._running.close()
        clock = Clock()
        self._served = self._running.enter_context(command.serve(self.data, *self._arguments))
        self._served.ready(900)
        self.start_ups.append(clock())

    def settle(self):
        """Wait until nothing has run for a while, as it has not when a writer comes back."""

        def used():
            return sum(sum(process.cpu_times()[:2]) for process in self._processes())

        before, idle = used(), 0
        while idle < IDLE_SECONDS:
            time.sleep(0.5)
            now = used()
            before, idle = now, idle + 0.5 if now - before < 0.05 else 0

    def follow(self, started, clock, *, may_be_noise=False):
        """The finished job, and when it first wrote, first showed text, and ended.

        The gate refuses what the twin's random weights write, so its reply has only a first token.
        """
        token = sentence = None
        for job in self.api.states(started):
            token = token or (clock() if job["phase"] == "writing" else None)
            sentence = sentence or (clock() if job["text"] else None)
        if may_be_noise and (job["error"] or "").startswith(NO_ANSWER):
            return job, Timing(token or clock(), None, None)
        if job["state"] != "done":
            raise RuntimeError(job["error"])
        return job, Timing(token or clock(), sentence or clock(), clock())

    def run(self, day):
        """Yield each step with its timing, and note in it what the reply was."""
        project = self.api.project()
        notes = [self.api.post(f"{project}/notes", text=text) for text in day.notes]
        for step in day.steps:
            if step.row in (script.COLD, script.OPENING):
                session = self.api.session(project)
            self._lead_up_to(step, project, notes[1])
            if step.row in PAUSES_BEFORE_ENTER:
                job, timing = self._type(session, step.turn, PAUSES_BEFORE_ENTER[step.row])
            else:
                clock = Clock()
                turn = {"text": step.turn, "as_an_idea": day.as_ideas}
                started = self.api.post(f"{session}/interrogate", **turn)
                job, timing = self.follow(started, clock, may_be_noise=True)
            step.reply = job["result"]["text"] if job["state"] == "done" else ""
            step.first_sentence = next(whole_sentences([step.reply]), "")
            yield step, timing

    def _lead_up_to(self, step, project, early_note):
        """The turn is sent the moment that this returns."""
        if step.row == script.APPROVED:
            request = f"Make this an intent: {step.change}"
            asked = self.api.post(f"{self.api.session(project)}/propose", text=request)
            list(self.api.states(asked))
            proposals = self.api.get(f"{project}/proposals")
            self.settle()
            if proposals:
                self.api.post(f"/proposals/{proposals[0]['id']}/approve", text=step.change)
            else:  # Noise may get no proposal. Canon changes in the same way.
                self.api.post(f"{project}/intents", text=step.change)
        elif step.row == script.RESTARTED:
            self.settle()
            self.restart()
        elif step.row == script.EDITED:
            self.settle()
            path = f"/notes/{early_note['id']}"
            self.api.patch(path, text=step.change, revision=early_note["revision"])
        elif step.row == script.OPENING:
            self.settle()

    def _type(self, session, text, pause):
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=system_browser())
            page = browser.new_page(storage_state=self._signed_in)
            if not self._signed_in:
                page.goto(self._served.link)
                self._signed_in = page.context.storage_state()
            page.goto(self._served.url + session)
            page.get_by_label("Your answer").press_sequentially(
                text, delay=1000 * KEY_SECONDS, timeout=1000 * len(text)
            )
            time.sleep(pause)
            last = self._last_job()
            clock = Clock()
            page.keyboard.press("Enter")
            while (job := self._last_job()) == last:
                time.sleep(0.005)
            return self.follow(self.api.get(f"/jobs/{job}"), clock, may_be_noise=True)

    def _last_job(self):
        """The page is told its job only with the next rendering, which is too late to time by."""
        address = f"{(self.data / 'mentat.sqlite3').as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as db:
            return db.execute("SELECT (SELECT id FROM job ORDER BY rowid DESC)").fetchone()[0]

    def _processes(self):
        server = psutil.Process(self._served.process.pid)
        return [server, *server.children()]

    def _memory(self):
        """Bytes resident, the weights included. A library that is shared counts once."""
        usages = [process.memory_full_info() for process in self._processes()]
        return sum(getattr(usage, "pss", usage.rss) for usage in usages)

    def _watch_memory(self):
        while not self._stopped.wait(2):
            with contextlib.suppress(psutil.Error):
                self.peak_memory = max(self.peak_memory, self._memory())
