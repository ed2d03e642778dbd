"""Each stated limit is refused by name, soon, by a server that is allowed little memory."""

import io
import json
import struct
import zipfile
from dataclasses import dataclass
from functools import partial

import av
import numpy as np
import psutil
import pytest

from app.core import limits
from app.exchange import limits as imports
from app.speech import audio
from tests.exchange.files import docx, item, odt, paragraph, rtf, scrivener, zipped
from tests.faults import audit, scripted_server

pytestmark = pytest.mark.skipif(
    not hasattr(psutil.Process, "rlimit"), reason="only Linux can limit another process's memory"
)

MB = 2**20
ROOM = 512 * MB
"""What the server may take beyond what it holds once started."""
MOST_SECONDS = 10
"""Of the processor's time, which a busy machine does not stretch."""


@dataclass
class Capped:
    api: object
    server: psutil.Process
    project: str

    def seconds(self):
        processes = [self.server, *self.server.children()]
        return sum(sum(one.cpu_times()[:2]) for one in processes)

    def post(self, path, **options):
        return self.api.client.post(path.format(project=f"/api{self.project}"), **options)

    def refusal(self, send):
        """What the reply says, or else the job that it started."""
        before, reply = self.seconds(), send()
        if reply.status_code == 202:
            said = self.api.ended(reply.json())["error"]
        else:
            assert reply.status_code in (400, 413, 422), reply.text
            said = reply.text
        print(f"{(spent := self.seconds() - before):.2f} s: {said}")
        assert spent < MOST_SECONDS
        assert self.api.client.get("/").is_success
        return said or ""


def cap(served):
    server, project = psutil.Process(served.ready().process.pid), served.api.project()
    server.rlimit(psutil.RLIMIT_DATA, (server.memory_info().data + ROOM, psutil.RLIM_INFINITY))
    return Capped(served.api, server, project)


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    data = tmp_path_factory.mktemp("limits")
    with scripted_server.serve(data, stalled=True) as served:
        yield cap(served)
        assert audit.rows(data, "SELECT id FROM note UNION SELECT id FROM prose") == []
        audit.sound(data)


TEXTS = {
    "title": ("/api/projects", "title", limits.TITLE),
    "intent": ("{project}/intents", "text", limits.INTENT),
    "note": ("/api/inbox", "text", limits.NOTE),
    "scene": ("{project}/prose", "text", limits.PROSE),
    "turn": ("{session}/interrogate", "text", limits.NOTE),
    "spoken turn": ("{session}/talk", "text", limits.NOTE),
    "request": ("{session}/propose", "text", limits.NOTE),
    "read aloud": ("/api/speech", "text", limits.READ_ALOUD),
    "script": ("/api/speech/script", "text", limits.PROSE),
}


@pytest.mark.parametrize("what", TEXTS)
@pytest.mark.parametrize("far", [False, True], ids=["by one", "by far"])
def test_a_text_past_its_limit(capped, what, far):
    path, field, most = TEXTS[what]
    path = path.replace("{session}", f"/api{capped.api.session(capped.project)}")
    text = ("it " * 10_000_000)[: None if far else most + 1]
    assert f"{most:,}" in capped.refusal(lambda: capped.post(path, json={field: text}))


@pytest.mark.parametrize(("lines", "named"), [(1000, "8,000"), (2_000_000, "4096KB")])
def test_a_form_past_its_limit(capped, lines, named):
    card = capped.api.client.get("/voice").text.split('href="/voice/')[1].partition('"')[0]
    form = {"revision": 1, "text": "# A\n" + "- Brief.\n" * lines}
    post = partial(capped.post, f"/voice/{card}", data=form, headers={"HX-Request": "true"})
    assert named in capped.refusal(post)


def listing(field, one, times):
    return b'{"%b": [%b]}' % (field, b",".join([one] * times))


LISTS = {
    "turns": ("sessions", b"turns", b'{"role":"writer","text":"a"}', 1_000_000, "5,000"),
    "things that are no turns": ("sessions", b"turns", b"0", 10_000_000, "5,000"),
    "a long tag": ("prose", b"tags", json.dumps("a" * 301).encode(), 1, "300"),
    "things that are no tags": ("prose", b"tags", b"0", 10_000_000, "20,000"),
}


@pytest.mark.parametrize("what", LISTS)
def test_a_list_past_its_limit(capped, what):
    path, field, one, times, named = LISTS[what]
    body = listing(field, one, times)
    assert named in capped.refusal(lambda: capped.post(f"{{project}}/{path}", content=body))


def as_upload(megabytes):
    yield b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    yield from (bytes(MB) for _ in range(megabytes))


@pytest.mark.parametrize(
    ("path", "most"),
    [
        ("/api/inbox", limits.REQUEST_BYTES),
        ("/api/imports", imports.UPLOAD_BYTES),
        ("/api/dictations", limits.AUDIO_BYTES),
    ],
)
@pytest.mark.parametrize("declared", [True, False], ids=["declared", "chunked"])
def test_a_request_past_its_limit(capped, size, path, most, declared):
    if not declared and most > size(imports.UPLOAD_BYTES, most):
        pytest.skip("only with --full")
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    if declared:
        headers["Content-Length"] = str(most + MB + len(next(as_upload(0))))
    send = partial(capped.post, path, content=as_upload(most // MB + 1), headers=headers)
    assert f"{most // MB} MB" in capped.refusal(send).replace(",", "")


def with_entries(times):
    """A zip whose directory lists one empty file over and over."""
    whole = zipped({"a": ""}, zipfile.ZIP_STORED)
    start, end = whole.index(b"PK\1\2"), whole.index(b"PK\5\6")
    directory = whole[start:end] * times
    ending = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 0xFFFF, 0xFFFF, len(directory), start, 0)
    return whole[:start] + directory + ending


def nested(opening, middle, closing, depth):
    return opening * depth + middle + closing * depth


def binder(depth):
    opening, closing = item("k", "A", "|").split("|")
    draft = item("d", "Draft", nested(opening, "", closing, depth), kind="DraftFolder")
    return scrivener(draft, files={})


ARCHIVES = {
    "one huge file.zip": (lambda: zipped({"a.md": bytes(imports.FILE_BYTES + MB)}), "64 MB"),
    "a huge document.docx": (lambda: docx(paragraph("a" * (imports.FILE_BYTES + MB))), "64 MB"),
    "many large files.zip": (
        lambda: zipped({f"{n}.md": b"word " * (12 * MB) for n in range(5)}),
        "256 MB",
    ),
    "many files.zip": (lambda: with_entries(imports.ENTRIES + 1), "20,000 files"),
    "millions of files.zip": (lambda: with_entries(3_000_000), "20,000 files"),
    "deep folders.zip": (lambda: zipped({"a/" * 30_000 + "a.md": "Deep."}), "32 deep"),
    "a deep binder.zip": (lambda: binder(100), "32 deep"),
    "a very deep binder.zip": (lambda: binder(50_000), "256 deep"),
    "deep tags.odt": (lambda: odt(nested("<text:span>", "a", "</text:span>", 10**5)), "nested"),
    "deep tags.docx": (lambda: docx(nested("<w:sdt>", "", "</w:sdt>", 10**5)), "nested"),
    "deep groups.rtf": (lambda: rtf(nested("{", "a", "}", 20 * MB)), "nested"),
    "many tags.odt": (lambda: odt("<a/>" * (imports.XML_TAGS + 1)), "XML tags"),
    "many scenes.md": (lambda: b"# A\n\nb\n\n" * (imports.PIECES + 1), "20,000"),
    "millions of scenes.md": (lambda: b"# A\n\nb\n\n" * (7 * MB), "lines"),
    "a huge scene.txt": (lambda: (b"It rained. " * 40 + b"\n\n") * 20_000, "3,000,000"),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_import_past_its_limit(capped, name):
    make, named = ARCHIVES[name]
    files = {"file": (name, make())}
    assert named in capped.refusal(lambda: capped.post("/api/imports", files=files))


def test_a_folder_of_too_many_files(capped):
    files = [("file", (f"a/{n}.md", b"a")) for n in range(imports.ENTRIES + 1)]
    assert "20000" in capped.refusal(lambda: capped.post("/api/imports", files=files))


def long_wav():
    return audio.wav(np.zeros(10 * (limits.AUDIO_HOURS * 3600 + 60), np.float32), 10)


def long_stream():
    """As a browser records, with no length stated."""
    file, quiet = io.BytesIO(), np.zeros((1, 48_000), np.int16)
    with av.open(file, "w", "webm", container_options={"live": "1"}) as out:
        stream = out.add_stream("libopus", 48_000, layout="mono")
        for seconds in range(0, limits.AUDIO_HOURS * 3600 + 100, 50):
            frame = av.AudioFrame.from_ndarray(quiet, "s16", "mono")
            frame.sample_rate, frame.pts = 48_000, seconds * 48_000
            out.mux(stream.encode(frame))
    return file.getvalue()


@pytest.mark.real
@pytest.mark.parametrize("recording", [long_wav, long_stream])
def test_a_recording_that_lasts_too_long(capped, recording):
    files = {"file": recording()}
    assert "4 hours" in capped.refusal(lambda: capped.post("/api/dictations", files=files))


def test_the_longest_turn_with_no_space_or_stop_is_answered_in_that_memory(tmp_path):
    text = "".join(chr(0x4E00 + n % 50) for n in range(limits.NOTE))
    with scripted_server.serve(tmp_path) as served:
        api, project = served.api, cap(served).project
        for kind in ("notes", "prose"):
            api.post(f"{project}/{kind}", text=text[:2000])
        job = api.ended(api.post(f"{api.session(project)}/interrogate", text=text))
    assert job["state"] == "done", job["error"]


def test_a_queue_past_its_limit(capped):
    api = capped.api
    ask = partial(api.post, f"{api.session(capped.project)}/interrogate", text="An idea.")
    cancelled = api.post(f"/jobs/{ask()['id']}/cancel")
    waiting = [ask() for _ in range(limits.QUEUED_JOBS)]
    for path in ("{project}/notes/merge", f"/api/jobs/{cancelled['id']}/retry"):
        assert capped.post(path).status_code == 413
        assert "200 jobs" in capped.refusal(partial(capped.post, path))
    for job in waiting[::-1]:
        api.post(f"/jobs/{job['id']}/cancel")
