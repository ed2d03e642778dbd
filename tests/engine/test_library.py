import pytest

from app.core.errors import Cancelled, Invalid, ModelError, NotFound
from app.core.watch import Watch
from app.engine import catalogue, download
from app.engine.catalogue import Part, Source
from app.engine.choice import understand
from app.engine.download import HubRefused
from app.engine.library import Library
from tests.engine import hub as mock_hub
from tests.engine.watches import Recording

WEIGHTS = b"GGUF" + bytes(range(256)) * 400
PART = Part("mine", "it", (Source("a/first", ("m.gguf",), 1), Source("b/second", ("m.gguf",), 1)))


@pytest.fixture
def hub(monkeypatch):
    with mock_hub.serving(monkeypatch) as hub:
        yield hub


@pytest.fixture
def library_on_disk(tmp_path):
    return Library(tmp_path / "models")


def test_an_interrupted_download_is_not_a_model_and_resumes(hub, library_on_disk, monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    hub.files["a/first/m.gguf"] = WEIGHTS
    hub.tamper = lambda body: body[: 1000 if len(hub.starts) == 1 else 0]
    with pytest.raises(ModelError, match="resumes"):
        library_on_disk.fetch(PART, Watch(), print)
    assert library_on_disk.installed() == []

    hub.tamper = bytes
    library_on_disk.fetch(PART, Watch(), print)
    library_on_disk.fetch(PART, Watch(), print)
    assert library_on_disk.gguf("mine").read_bytes() == WEIGHTS
    assert hub.starts == [0, 1000, 1000, 1000]


def test_a_download_outlasts_any_number_of_drops_while_it_advances(
    hub, library_on_disk, monkeypatch
):
    waits = []
    monkeypatch.setattr(download, "_wait", lambda seconds, watch: waits.append(seconds))
    hub.files["a/first/m.gguf"] = WEIGHTS
    hub.tamper = lambda body: body[: 20_000 if len(hub.starts) % 4 == 0 else 0]
    library_on_disk.fetch(PART, Watch(), print)
    assert library_on_disk.gguf("mine").read_bytes() == WEIGHTS
    assert waits == [0, 1, 2, *[0, 1, 2, 4] * 5]


def test_a_download_can_be_stopped_while_it_waits_for_the_line(hub, library_on_disk, monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (3600,))
    hub.files["a/first/m.gguf"], hub.tamper = WEIGHTS, lambda body: b""
    with pytest.raises(Cancelled):
        library_on_disk.fetch(PART, Recording(lambda _: hub.starts), print)


def test_a_damaged_download_is_discarded(hub, library_on_disk):
    hub.files["a/first/m.gguf"], hub.tamper = WEIGHTS, lambda body: body[::-1]
    with pytest.raises(ModelError, match="damaged"):
        library_on_disk.fetch(PART, Watch(), print)
    assert not list(library_on_disk.root.rglob("m.gguf*"))


def test_a_second_source_is_tried_when_the_hub_refuses_the_first(hub, library_on_disk):
    with pytest.raises(HubRefused, match="403"):
        library_on_disk.fetch(PART, Watch(), print)
    hub.files["b/second/m.gguf"] = WEIGHTS
    library_on_disk.fetch(PART, Watch(), print)
    assert library_on_disk.has("mine")


def test_removing_a_model_that_the_writer_added_leaves_their_file(library_on_disk, tmp_path):
    own = tmp_path / "Fine-Tune.gguf"
    own.write_bytes(WEIGHTS)
    assert (
        library_on_disk.add_own(own, Watch())
        == understand("Fine-Tune", library_on_disk).value
        == "fine-tune"
    )
    library_on_disk.remove("fine-tune")
    assert library_on_disk.installed() == []
    assert own.read_bytes() == WEIGHTS
    with pytest.raises(NotFound):
        library_on_disk.remove("..")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("qwen9", "no model called"),
        ("missing.gguf", "No such file"),
        (__file__, "not a GGUF"),
        ("ftp://127.0.0.1", "looks like"),
    ],
)
def test_a_choice_that_is_no_model_is_refused_with_the_cause(library_on_disk, text, cause):
    with pytest.raises(Invalid, match=cause):
        understand(text, library_on_disk)


def test_the_recommendation_fits_the_machine():
    names = [catalogue.recommended(memory).name for memory in (4, 8, 24, 32)]
    assert names == ["starter", "qwen3.5-4b", "qwen3.5-9b", "qwen3.6-35b-a3b"]


def test_the_judge_for_other_languages_is_done_without_but_the_english_one_is_not(
    hub, library_on_disk, library, caplog
):
    with pytest.raises(HubRefused):
        library_on_disk.fetch_judge(Watch(), print)
    mock_hub.lend(library, library_on_disk.root, set(catalogue.JUDGE) - {catalogue.MULTILINGUAL})
    library_on_disk.fetch_judge(Watch(), print)
    assert "Only English can be judged" in caplog.text
