"""Run inside a new network namespace: the whole loop, then a count of unroutable packets."""

import fcntl
import socket
import struct
import sys
from pathlib import Path

from tests import command
from tests.engine.mock_server import MockServer, as_an_editor
from tests.exchange.importer import Importer
from tests.speech.helpers import Pieces
from tests.web.test_pages import crawl

SET_FLAGS, UP = 0x8914, 0x1


def attempts_to_leave():
    """With only loopback, every attempt fails for want of a route, and the kernel counts it.

    A name server on loopback is not there either, so a look-up shows as a packet to no port.
    """
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counters = {
        name: int(value)
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names[1:], values[1:], strict=True)
    }
    return counters["OutNoRoutes"] + counters["NoPorts"]


def knock_at_a_closed_port():
    with socket.socket(type=socket.SOCK_DGRAM) as ours:
        ours.bind(("127.0.0.1", 0))
        address = ours.getsockname()
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.sendto(b"?", address)


def said_aloud(api, text):
    """What dictation makes of mentat's own voice, sent in pieces as a browser sends it."""
    sound = api.client.post("/api/speech", json={"text": text}).content
    recording, half = Pieces(api, live=True), len(sound) // 2
    recording.put(0, sound[:half])
    recording.put(half, sound[half:])
    return api.ended(recording.finish(len(sound)).json(), 600)["result"]["text"]


def whole_loop(api):
    book = Importer(api)
    book.bring("Ferry.md", "## One\n\nMara swam across the river.\n\n## Two\n\nIt rained.")
    project, session = book.project, api.session(book.project)
    assert "swim" in said_aloud(api, "She cannot swim.")

    step = api.post(f"{session}/talk", text="Mara cannot swim, and that is final.")
    reply = api.ended({"id": step["job_id"]}, 600)["result"]["text"]
    assert api.client.post("/api/speech", json={"text": reply}).content.startswith(b"RIFF")
    api.result(f"{session}/distill")
    [proposal] = api.result(f"{session}/propose", text="Make that an intent.")["proposals"]
    api.post(f"/proposals/{proposal['id']}/approve")
    assert api.result(f"{project}/check")["findings"]

    [outline] = api.result(f"{project}/restructure", text="swap chapters 1 and 2")["proposals"]
    api.post(f"/proposals/{outline['id']}/approve")
    assert [title for title, _ in book.prose()] == ["Two", "One"]
    for format in ("md", "docx", "epub", "project"):
        assert book.export(format).content
    assert len(crawl(api.client, ["/"])) > 20


def main(data, local_model):
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_FLAGS, struct.pack("16sH14x", b"lo", UP))
    with (
        MockServer(as_an_editor("Mara cannot swim.")) as server,
        command.serve(data, "--model-url", server.url) as served,
    ):
        whole_loop(served.ready().api)
    with command.serve(data, "--model", local_model) as served:
        api = served.ready().api
        assert command.writes_noise(api, api.session(api.project()), "Mara sells the ferry.")
    attempts = attempts_to_leave()
    knock_at_a_closed_port()
    assert attempts_to_leave() > attempts, "this kernel would not have counted a look-up"
    print(attempts, "attempts to leave")


if __name__ == "__main__":
    main(*sys.argv[1:])
