import pytest

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.library import Library
from app.speech import catalogue
from app.speech.speech_service import SpeechService
from tests.engine.hub import serving
from tests.harness import until
from tests.speech.helpers import dictate


@pytest.fixture
def hub(monkeypatch):
    with serving(monkeypatch) as hub:
        yield hub


def offer(hub, source):
    hub.files |= {f"{source.repository}/{name}": name.encode() for name in source.files}


def test_stocking_takes_ready_made_files_as_they_are(hub, tmp_path):
    for part in catalogue.STOCK:
        offer(hub, part.sources[0])
    library = Library(tmp_path)
    SpeechService(library).stock()
    until(library.path(catalogue.STOCK[-1]).exists, 120)
    assert (library.path(catalogue.WHISPER) / "model.bin").read_bytes() == b"model.bin"


def test_without_them_the_original_is_converted_and_a_bad_one_leaves_no_model(hub, tmp_path):
    offer(hub, catalogue.WHISPER.sources[1])
    with pytest.raises(ModelError, match=r"openai--whisper-base could not be converted"):
        Library(tmp_path).fetch(catalogue.WHISPER, Watch(), print)
    assert not Library(tmp_path).path(catalogue.WHISPER).exists()


def test_with_no_model_to_be_had_the_job_says_why_and_the_audio_is_kept(hub, open_mentat):
    mentat = open_mentat()
    job = dictate(mentat, b"audio")
    assert "refused openai/whisper-base" in job["error"]
    assert mentat.client.get(f"/api/dictations/{job['subject_id']}/audio").content == b"audio"
    assert mentat.client.post("/api/speech", json={"text": "Hello."}).status_code == 503


def test_a_voice_that_the_writer_adds_is_offered(tmp_path):
    (tmp_path / "voices").mkdir()
    for name in ("de_DE-eva.onnx", "de_DE-eva.onnx.json", "half.onnx.json"):
        (tmp_path / "voices" / name).touch()
    assert list(SpeechService(Library(tmp_path)).speakers())[3:] == ["de_DE-eva"]
