"""What the tests of dictation share."""

import secrets
from contextlib import contextmanager

from app.core.paths import models_folder
from app.core.spoken import TimedText, Transcript
from app.speech.hints import Underway
from tests import harness


@contextmanager
def opened_with_speech(data, models=None):
    """A mentat with the real speech models, from the user's own library."""
    (data / "models").symlink_to(models_folder())
    with harness.opened(data, models) as mentat:
        yield mentat


def hears(mentat, *sentences):
    """Script the dictation model. Gives the hints of each transcription, as they come."""
    told = []

    def transcribe(path, hints, watch, *, followed):
        told.append(hints)
        said = tuple(TimedText(text, 3 * at, 3 * at + 2.5) for at, text in enumerate(sentences))
        return Transcript(said, "en", 3 * len(said))

    mentat.services.speech_service.transcribe = transcribe
    mentat.services.speech_service.follow = lambda path, hints: Underway()
    return told


def send(mentat, audio, name="memo.wav", headers=None, **fields):
    files = {"file": (name, audio)}
    return mentat.client.post("/api/dictations", files=files, data=fields, headers=headers)


def dictate(mentat, audio, name="memo.wav", **fields):
    """The job, once it has ended."""
    reply = send(mentat, audio, name, **fields)
    assert reply.status_code == 202, reply.text
    return mentat.ended(reply.json())


class Pieces:
    """A recording that is sent as a browser sends it."""

    def __init__(self, mentat, **about):
        self.path = f"/api/dictations/{secrets.token_hex(16)}"
        self._client, self._about = mentat.client, about

    def put(self, offset, piece):
        query = {"offset": offset, **self._about}
        return self._client.put(f"{self.path}/audio", params=query, content=piece)

    def finish(self, size, **more):
        return self._client.post(f"{self.path}/finish", json={"size": size, **more})

    def audio(self):
        return self._client.get(f"{self.path}/audio").content
