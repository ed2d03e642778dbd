"""Dictation and reading aloud on the real models."""

import io
import wave

import numpy as np
import psutil
import pytest

from app.core import limits
from app.speech import audio
from tests.harness import until
from tests.speech.helpers import Pieces, dictate, opened_with_speech
from tests.speech.sounds import (
    encoded,
    errors,
    on_the_road,
    road,
    silence,
    spoken,
    spoken_abroad,
    words,
)

pytestmark = pytest.mark.real

IDEA = "The mother should never learn who started the fire."
RAMBLE = (
    "The second chapter is too slow, and I think I know why.",
    "Nothing that happens in the kitchen changes what anybody wants.",
    "The brother should arrive a day early, with the letter in his pocket.",
    "Then the dinner has a secret under it, and every question is dangerous.",
    "I would also cut the long walk by the river.",
    "It only repeats what we learned at the station.",
)


@pytest.fixture(scope="module")
def mentat(tmp_path_factory):
    with opened_with_speech(tmp_path_factory.mktemp("speech")) as mentat:
        project = mentat.project()
        mentat.post(f"{project}/notes", text="Ysolde owes money to Kaelith. Dravik knows.")
        yield mentat


def heard(mentat, *sounds, kind="wav", **fields):
    job = dictate(mentat, encoded(*sounds, kind=kind), **fields)
    assert job["state"] == "done", job["error"]
    return job["result"]


def speech(mentat, text, **more):
    reply = mentat.client.post("/api/speech", json={"text": text, **more})
    assert reply.headers["content-type"] == "audio/wav", reply.text
    return reply.content


def seconds(sound):
    with wave.open(io.BytesIO(sound)) as file:
        return file.getnframes() / file.getframerate()


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "m4a", "ogg", "webm", "safari"])
def test_every_format_is_transcribed_whatever_the_file_is_called(mentat, kind):
    assert words(heard(mentat, spoken(IDEA), kind=kind, name="memo.webm")["text"]) == words(IDEA)


@pytest.mark.parametrize("sound", [silence(5), road(20), road(20, 0.3, 1)], ids=range(3))
def test_silence_and_road_noise_give_no_text_though_names_are_hints(mentat, sound):
    result = heard(mentat, sound)
    assert (result["text"], result["note_id"]) == ("", None)


def test_speech_is_heard_over_the_road(mentat):
    sound = np.concatenate([silence(6), spoken(IDEA), silence(6)])
    assert errors(heard(mentat, on_the_road(sound, 5))["text"], IDEA) <= 1


@pytest.mark.parametrize(
    "said", ["Ysolde sold it.", "I sold it.", "Nobody tells Dravik about Kaelith."]
)
def test_the_projects_names_come_out_right_and_other_words_are_untouched(mentat, said):
    assert heard(mentat, spoken(said))["text"] == said


def test_another_language_is_recognised_or_can_be_named(mentat):
    german = heard(
        mentat, spoken_abroad("Ich habe heute eine gute Idee für das zweite Kapitel gehabt.", "de")
    )
    assert german["language"] == "de"
    assert {"ich", "heute", "gute"} <= set(words(german["text"]))
    spanish = spoken_abroad("Mi hermana vive en una casa muy grande cerca del río.", "es")
    assert "una casa muy grande" in heard(mentat, spanish, language="es")["text"]
    assert "no language" in dictate(mentat, encoded(spanish), language="xx")["error"]
    assert heard(mentat, spoken(IDEA))["language"] == "en"


def test_each_sentence_plays_its_own_words_across_long_silences(mentat):
    sounds = [spoken(RAMBLE[0]), silence(150), spoken(RAMBLE[2]), silence(1), spoken(RAMBLE[4])]
    result = heard(mentat, *sounds, kind="webm")
    assert result["text"].count("\n\n") == 1
    for number, said in enumerate(RAMBLE[::2]):
        clip = mentat.client.get(f"/api/dictations/{result['dictation_id']}/sentences/{number}")
        assert errors(dictate(mentat, clip.content)["result"]["text"], said) <= 2


@pytest.mark.parametrize("kind", ["webm", "safari"])
def test_words_are_heard_while_the_writer_is_still_speaking(mentat, kind):
    whole = encoded(*map(spoken, RAMBLE), silence(3), kind=kind)
    recording, step = Pieces(mentat, live=True), len(whole) // 5 + 1

    def underway():
        return recording.put(0, b"").json()

    for offset in range(0, len(whole), step):
        recording.put(offset, whole[offset : offset + step])
        if offset == 3 * step:
            until(lambda: "kitchen" in underway()["text"], 120)
    until(lambda: "station" in underway()["text"] and underway()["pause"] > 2, 120)
    text = mentat.ended(recording.finish(len(whole)).json())["result"]["text"]
    assert errors(text, " ".join(RAMBLE)) <= 2


def test_a_recording_that_was_cut_off_keeps_what_was_said(mentat):
    whole = encoded(spoken(IDEA), silence(1), spoken(RAMBLE[0]), kind="webm")
    text = dictate(mentat, whole[: len(whole) * 2 // 3])["result"]["text"]
    assert words(text)[:9] == words(IDEA)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Dear diary, this is no audio." * 40, "not audio that mentat can read"),
        (audio.wav(silence(0), 16_000), "empty"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not audio that mentat can read"),
    ],
    ids=["text", "no samples", "playlist"],
)
def test_bad_audio_gets_a_clear_error_and_stays_downloadable(mentat, content, cause):
    (mentat.services.data / "audio" / "other.wav").write_bytes(encoded(spoken(IDEA)))
    job = dictate(mentat, content)
    assert cause in job["error"]
    assert cause in mentat.client.get("/dictations").text
    assert mentat.client.get(f"/api/dictations/{job['subject_id']}/audio").content == content


def test_a_recording_past_the_limit_is_refused_before_it_is_heard(mentat):
    too_long = audio.wav(np.zeros(10 * (limits.AUDIO_HOURS * 3600 + 5), np.float32), 10)
    assert "at most 4 hours" in dictate(mentat, too_long)["error"]


def test_markup_is_read_as_its_words(mentat):
    sound = speech(mentat, "The [[garden]] is **very** quiet in the [winter](https://example.org).")
    text = dictate(mentat, sound)["result"]["text"]
    assert errors(text, "The garden is very quiet in the winter.") <= 1


def test_the_pace_can_be_chosen_and_so_can_a_voice_that_exists(mentat):
    assert seconds(speech(mentat, IDEA, pace=0.6)) > 1.4 * seconds(speech(mentat, IDEA, pace=1.6))
    assert mentat.get("/speech/voices")[0] == {"id": "ljspeech", "title": "American woman"}
    for body, cause in (
        ({"text": IDEA, "voice": "../whisper-base"}, "no such voice"),
        ({"text": IDEA, "pace": 9}, "pace"),
        ({"text": "* * *"}, "no words"),
        ({"text": "word " * 3000}, "at most 10,000"),
    ):
        assert cause in mentat.client.post("/api/speech", json=body).json()["detail"]


def test_killed_speech_models_come_back(mentat):
    dictate(mentat, speech(mentat, IDEA))
    speech_service = mentat.services.speech_service
    for process in map(
        psutil.Process, (speech_service._file_transcriber.pid, speech_service._synthesizer.pid)
    ):
        process.kill()
        until(lambda process=process: process.status() == psutil.STATUS_ZOMBIE)
    until(lambda: mentat.client.post("/api/speech", json={"text": IDEA}).is_success)
    assert errors(heard(mentat, spoken(IDEA))["text"], IDEA) == 0
