"""Clients that each keep at one kind of work, and remember exactly what was acknowledged."""

import hashlib
import random
from itertools import count

from tests.faults.scripted_server import heard_in
from tests.jobs.stalling import FIRST, IDEA, SECOND


def ask(method, path, key=None, **options):
    headers = {"Idempotency-Key": key} if key else {}
    return {"method": method, "url": f"/api{path}", "headers": headers, **options}


def to_its_end(job):
    while job["state"] in ("queued", "running"):
        job = yield ask("GET", f"/jobs/{job['id']}", params={"after": job["pulse"]})


class Hand:
    """`script` yields requests and is sent their replies. One that fails is sent again, so at
    most one is ever in doubt: `check` allows for that one, whole or not at all, and nothing else.
    """

    def __init__(self, api, name):
        self.name, self.project, self.done = name, api.project(name), 0
        self.prepare(api)
        self._script = self.script()
        self.request = next(self._script)

    def prepare(self, api):
        pass

    def work(self, client):
        reply = client.request(**self.request).raise_for_status()
        self.request = self._script.send(reply.json() if "/api/" in reply.url.path else None)

    def settled(self, made):
        """Insist that what was `made` is the first so many, with none missing or doubled."""
        assert len(made) in (self.done, self.done + 1), f"{self.name}: {len(made)} of {self.done}"
        return range(1, len(made) + 1)


class Saver(Hand):
    def prepare(self, api):
        self.scene = f"/prose/{api.post(f'{self.project}/prose', text=self.text(0))['id']}"

    def text(self, number):
        return "\n\n".join(
            f"Mara rowed {line} strokes. " * 20 for line in range(number, number + 40)
        )

    def script(self):
        for number in count(1):
            body = {"sitting": "tab", "sequence": number, "revision": number}
            yield ask("PUT", f"{self.scene}/text", json=body | {"text": self.text(number)})
            self.done = number

    def check(self, api):
        scene = api.get(self.scene)
        saves = len(self.settled(range(scene["revision"] - 1)))
        assert scene["text"] == self.text(saves)
        for earlier in {saves, max(saves - 1, 0), saves // 2}:
            kept = api.get(f"{self.scene}/revisions/{earlier + 1}")
            assert kept["state"]["text"] == self.text(earlier)


class Thrower(Hand):
    def text(self, number):
        return f"Idea {number} of {self.name}."

    def script(self):
        for number in count(1):
            text = self.text(number)
            yield ask("POST", f"{self.project}/notes", text, json={"text": text})
            self.done = number

    def check(self, api):
        texts = [note["text"] for note in api.get(f"{self.project}/notes")]
        assert texts == [self.text(number) for number in self.settled(texts)]


class Approver(Hand):
    """Approves and undoes, in turn, one proposal that changes three scenes."""

    OLD, NEW = ("Ash", "Salt", "Reed"), ("Ember", "Brine", "Rush")

    def prepare(self, api):
        for title in self.OLD:
            api.post(f"{self.project}/prose", title=title, text="It rained.")
        asked = "; ".join(map("rename {} to {}".format, self.OLD, self.NEW))
        [proposal] = api.result(f"{self.project}/restructure", text=asked)["proposals"]
        self.proposal = f"/proposals/{proposal['id']}"

    def script(self):
        for number in count(1):
            yield ask("POST", f"{self.proposal}/{'approve' if number % 2 else 'undo'}")
            self.done = number

    def check(self, api):
        scenes = api.get(f"{self.project}/prose")
        assert len({scene["revision"] for scene in scenes}) == 1, "half applied"
        is_approved = len(self.settled(range(scenes[0]["revision"] - 1))) % 2
        assert tuple(scene["title"] for scene in scenes) == (self.NEW if is_approved else self.OLD)
        assert api.get(self.proposal)["state"] == ("approved" if is_approved else "pending")


class Importer(Hand):
    def title(self, number):
        return f"Book {number} of {self.name}"

    def chapters(self, number):
        return [f"It rained in {self.title(number)} for {days} days." for days in range(12)]

    def script(self):
        for number in count(1):
            title = self.title(number)
            book = "".join(
                f"\n\n## Chapter {at}\n\n{text}" for at, text in enumerate(self.chapters(number), 1)
            )
            file = (f"{title}.md", f"# {title}{book}".encode())
            job = yield ask("POST", "/imports", title, files={"file": file})
            self.done = number
            yield from to_its_end(job)

    def check(self, api):
        books = [one for one in api.get("/projects") if one["title"].endswith(f" of {self.name}")]
        by_title = {book["title"]: book["id"] for book in books}
        for number in self.settled(books):
            chapters = api.get(f"/projects/{by_title[self.title(number)]}/prose")
            assert [one["text"] for one in chapters] == self.chapters(number), "half imported"


class Dictator(Hand):
    """Sends one recording as a file, and the next in pieces."""

    PIECE = 20_000

    def prepare(self, api):
        self.arrived = {}

    def audio(self, number):
        return random.Random(f"{self.name} {number}").randbytes(3 * self.PIECE)

    def script(self):
        about = {"project_id": self.project.rpartition("/")[2]}
        for number in count(1):
            audio = self.audio(number)
            key = hashlib.sha256(audio).hexdigest()[:32]
            if number % 2:
                job = yield ask("POST", "/dictations", key, data=about, files={"file": audio})
                self.arrived[job["subject_id"]] = audio
            else:
                for start in range(0, len(audio), self.PIECE):
                    query, end = about | {"offset": start, "live": True}, start + self.PIECE
                    path = f"/dictations/{key}/audio"
                    yield ask("PUT", path, params=query, content=audio[start:end])
                    self.arrived[key] = audio[:end]
                job = yield ask("POST", f"/dictations/{key}/finish", json={"size": len(audio)})
            self.done = number
            yield from to_its_end(job)

    def check(self, api):
        for key, audio in self.arrived.items():
            assert api.client.get(f"/api/dictations/{key}/audio").content.startswith(audio)
        texts = [note["text"] for note in api.get(f"{self.project}/notes")]
        expected = [heard_in(self.audio(number)) for number in self.settled(texts)]
        assert sorted(texts) == sorted(expected)


class Talker(Hand):
    def prepare(self, api):
        self.sessions = []

    def script(self):
        for number in count(1):
            key = f"{self.name} {number}"
            opened = yield ask("POST", f"{self.project}/sessions", f"open {key}", json={})
            self.sessions.append(session := f"/sessions/{opened['id']}")
            job = yield ask("POST", f"{session}/interrogate", key, json={"text": IDEA})
            self.done = number
            yield from to_its_end(job)

    def check(self, api):
        talks = ([turn["text"] for turn in api.get(f"{one}/turns")] for one in self.sessions)
        self.settled(begun := list(filter(None, talks)))
        for talk in begun:
            assert talk in ([IDEA, FIRST], [IDEA, f"{FIRST} {SECOND}"])


class Reader(Hand):
    """Opens the pages of a project of its own, and those that show everybody's work."""

    def prepare(self, api):
        self.scene = f"/prose/{api.post(f'{self.project}/prose', text=IDEA)['id']}"

    def script(self):
        pages = ["/", "/review", "/dictations", "/search?q=idea", self.project, self.scene]
        while True:
            for page in pages:
                yield {"method": "GET", "url": page}
                self.done += 1

    def check(self, api):
        assert api.get(self.scene)["text"] == IDEA


WRITERS = (Saver, Thrower, Approver, Importer, Dictator, Talker)


def hire(api, kinds):
    return [kind(api, f"{kind.__name__} {number}") for number, kind in enumerate(kinds, 1)]
