"""llama.cpp's own server, built natively from the source that the binding was built from.

`python -m tests.llama_server` builds it, once, into the user's cache.
"""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time

import httpx

from app import bootstrap


def build():
    """The server's path. It is added to the binding's build tree, whose objects it reuses."""
    tree = bootstrap.build_folder() / "objects"

    def compile_server():
        bootstrap.call(
            *("cmake", "-S", bootstrap.engine_source(), "-B", tree, "--log-level=WARNING"),
            f"-DCMAKE_MAKE_PROGRAM={bootstrap.VENV / 'bin' / 'ninja'}",
            f"-U{bootstrap.LIBRARY_ONLY}",
            *("-DLLAMA_BUILD_TOOLS=ON", "-DLLAMA_BUILD_SERVER=ON"),
            *("-DLLAMA_BUILD_UI=OFF", "-DLLAMA_USE_PREBUILT_UI=OFF"),
        )
        jobs = str(os.cpu_count())
        bootstrap.call("cmake", "--build", tree, "--target", "llama-server", "--parallel", jobs)

    stamp = bootstrap.build_folder() / "compiled-server"
    bootstrap.step("Compiling llama-server (minutes, once)", stamp, compile_server)
    return tree / "bin" / "llama-server"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, ready):
    """Run a server for the length of the block, which starts once `ready()` is true."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(list(map(str, command)), stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + 600
            while process.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(httpx.TransportError):
                    if ready():
                        break
                time.sleep(0.02)
            else:
                log.seek(0)
                raise RuntimeError(f"{command[0]} did not start:\n{log.read()[-2000:]}")
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


@contextlib.contextmanager
def serve(model, *options, window=4096):
    """The URL of a llama-server that runs `model` on loopback."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [build(), "-m", model, "-c", window, "--host", "127.0.0.1", "--port", port, *options]
    with (
        httpx.Client(trust_env=False) as client,
        running(command, lambda: client.get(f"{url}/health").is_success),
    ):
        yield url


if __name__ == "__main__":
    try:
        build()
    except bootstrap.SetupError as error:
        sys.exit(f"mentat: {error}")
