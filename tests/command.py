"""The real `mentat` command, in a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.harness import TOKEN, Api, until

MENTAT = Path(sys.executable).with_name("mentat")
NOISE = "The model gave no reply that can be used"


@dataclass
class Served:
    process: subprocess.Popen
    link: str
    url: str
    api: Api

    def ready(self, seconds=300):
        def look():
            health = self.api.get("/health")
            assert health["ready"] or not health["trouble"], health["trouble"]
            return health["ready"] and not health["step"]

        until(look, seconds)
        return self


def writes_noise(api, session, idea):
    """Whether a reply fails for what the model wrote, as the twin's must, and for nothing else."""
    error = api.error(f"{session}/interrogate", text=idea, as_an_idea=True)
    return error.startswith(NOISE)


def run(*arguments, **variables):
    command = [MENTAT, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@contextmanager
def opening(data, *arguments):
    """The link on which the command opens a browser, as soon as it does."""
    command = [MENTAT, "--data", data, "--port", "0", *arguments]
    environment = os.environ | {"BROWSER": "echo"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


@contextmanager
def serve(data, *arguments, port=0, prefix=(), command=(), **variables):
    command = [
        *prefix,
        MENTAT,
        *command,
        "--data",
        data,
        "--port",
        port,
        "--no-browser",
        *arguments,
    ]
    environment = os.environ | {"MENTAT_TOKEN": TOKEN} | variables
    with subprocess.Popen(
        list(map(str, command)),
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            link = process.stdout.readline().split()[-1]
            url = link.partition("/sign-in")[0]
            headers = {"Authorization": f"Bearer {TOKEN}"}
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
                yield Served(process, link, url, Api(client))
        finally:
            process.terminate()
