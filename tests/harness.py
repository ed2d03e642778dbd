"""A whole mentat, with real SQLite and real threads, on whatever models a test supplies."""

import socket
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace

import psutil
import uvicorn
from fastapi.testclient import TestClient

from app.engine.library import Library
from app.exam import ExamReport, edition
from app.jobs.model_loader import Loaded, Loader
from app.jobs.services import open_services
from app.web.access import Access
from app.web.site import create_site

TOKEN = "the-token"


def until(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


def has_ended(pid):
    """A process with threads is a zombie some time before its last thread has ended."""
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


class Unclosed:
    """Lends a model that outlives the services."""

    def __init__(self, model):
        self._model = model

    def __getattr__(self, name):
        return getattr(self._model, name)

    def close(self):
        pass


@dataclass(frozen=True)
class GivenLoader(Loader):
    models: object = None

    def fetch(self, choice, watch, announce):
        pass

    def load(self, choice, watch, announce):
        given = self.models
        lent = replace(given, writer=Unclosed(given.writer), judge=Unclosed(given.judge))
        report = ExamReport(edition=edition(), weights=given.writer.key, trust=given.trust)
        return Loaded(choice, lent, "the test bench", report)


class Api:
    """The JSON API through any httpx-like client. `post`, `patch` and `get` insist on success."""

    def __init__(self, client):
        self.client = client

    def _json(self, reply):
        assert reply.is_success, f"{reply.status_code}: {reply.text}"
        return reply.json() if reply.content else None

    def get(self, path, **params):
        return self._json(self.client.get(f"/api{path}", params=params))

    def post(self, path, **body):
        return self._json(self.client.post(f"/api{path}", json=body))

    def patch(self, path, **body):
        return self._json(self.client.patch(f"/api{path}", json=body))

    def ended(self, job, seconds=120):
        def look():
            now = self.get(f"/jobs/{job['id']}")
            return now if now["state"] not in ("queued", "running") else None

        return until(look, seconds)

    def states(self, job):
        """The job as it changes, until it has ended. Waiting takes no processor from the models."""
        yield job
        while job["state"] in ("queued", "running"):
            yield (job := self.get(f"/jobs/{job['id']}", after=job["pulse"]))

    def result(self, path, **body):
        job = self.ended(self.post(path, **body))
        assert job["state"] == "done", job["error"]
        return job["result"]

    def error(self, path, **body):
        job = self.ended(self.post(path, **body))
        assert job["state"] == "failed", job["result"]
        return job["error"]

    def project(self, title="The Ferry House"):
        """The path of a new project."""
        return f"/projects/{self.post('/projects', title=title)['id']}"

    def session(self, project, *turns):
        """The path of a new session, whose turns alternate from the writer's."""
        said = [{"role": ("writer", "reader")[n % 2], "text": text} for n, text in enumerate(turns)]
        return f"/sessions/{self.post(f'{project}/sessions', turns=said)['id']}"


class Mentat(Api):
    def __init__(self, services, models):
        self.services, self.models, self.access = services, models, Access(TOKEN)
        self.site = create_site(services, self.access)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        super().__init__(TestClient(self.site, "http://127.0.0.1", headers=headers))

    @contextmanager
    def serving(self, port=0):
        """The address of this mentat on a real socket."""
        config = uvicorn.Config(self.site, log_level="critical", timeout_graceful_shutdown=0)
        server = uvicorn.Server(config)
        with socket.create_server(("127.0.0.1", port)) as listener:
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            try:
                until(lambda: server.started)
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.should_exit = True
                thread.join()


@contextmanager
def opened(data, models=None, *, chosen=True):
    """With no models, a mentat whose writer has not chosen any."""
    with open_services(
        data, GivenLoader(Library(data / "models"), data, models=models)
    ) as services:
        # Or the first backup would fall at any point of the test.
        until(lambda: services.backups.newest or services.backups.trouble)
        if models and chosen:
            services.model_manager.choose(services.model_manager.understand("starter"))
            until(lambda: services.model_manager.ready and not services.model_manager.status.step)
        mentat = Mentat(services, models)
        with mentat.client:
            yield mentat
