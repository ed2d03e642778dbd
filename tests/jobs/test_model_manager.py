"""Changing model, with real models and a hub that refuses everything."""

import pytest

from app.engine import catalogue
from app.engine.library import Library
from app.jobs.model_loader import Loader
from app.jobs.services import open_services
from tests import twin
from tests.command import writes_noise
from tests.engine import hub
from tests.engine.mock_server import MockServer, as_an_editor
from tests.harness import Mentat, until
from tests.jobs.stalling import IDEA

pytestmark = pytest.mark.real

STARTER = catalogue.STARTER_SET.title


@pytest.fixture
def mentat(library, tmp_path, monkeypatch):
    """The twin stands where the starter would, since any weights will do."""
    library_on_disk = Library(tmp_path / "models")
    hub.lend(library, library_on_disk.root, catalogue.JUDGE)
    library_on_disk.path(catalogue.SMOLLM3).parent.mkdir()
    library_on_disk.path(catalogue.SMOLLM3).symlink_to(twin.tiny())
    with (
        hub.serving(monkeypatch),
        open_services(tmp_path, Loader(library_on_disk, tmp_path, window=4096)) as services,
    ):
        yield Mentat(services, None)


def choose(mentat, model):
    assert mentat.client.put("/api/model", json={"model": str(model)}).is_success
    until(lambda: not mentat.get("/health")["step"], 120)
    return mentat.get("/health")


def test_where_the_hub_refuses_a_qwen_the_starter_answers_and_the_page_says_why(mentat):
    page = mentat.client.get("/").text
    assert "recommended" in page
    assert "I already have a model" in page
    project = mentat.project()
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    mentat.post(f"{project}/prose", text="Mara swam across the river.")
    job = mentat.post(f"{project}/check")

    assert choose(mentat, "qwen3.5-4b")["model"] == STARTER
    assert "refused unsloth/Qwen3.5-4B" in mentat.client.get("/").text
    done = mentat.ended(job)
    assert (done["state"], done["model"]) == ("done", STARTER)
    assert mentat.services.settings.now.model == "starter"


def test_a_bad_model_chosen_while_another_loads_brings_back_the_one_that_worked(
    mentat, tmp_path, monkeypatch
):
    choose(mentat, "starter")
    load = Loader.load

    def slowly(self, choice, watch, announce):
        if choice.value.endswith("slow.gguf"):
            until(watch.poll)
        return load(self, choice, watch, announce)

    monkeypatch.setattr(Loader, "load", slowly)
    slow, broken = tmp_path / "slow.gguf", tmp_path / "broken.gguf"
    slow.write_bytes(twin.tiny().read_bytes())
    broken.write_bytes(b"GGUF and nothing else")
    assert mentat.client.put("/api/model", json={"model": str(slow)}).is_success
    until(lambda: not mentat.get("/health")["model"])

    assert choose(mentat, broken)["model"] == STARTER
    assert mentat.services.settings.now.model == "starter"


def test_switching_keeps_the_session_and_a_bad_model_keeps_the_old_one(mentat, tmp_path):
    choose(mentat, "starter")
    session = mentat.session(mentat.project())
    assert writes_noise(mentat, session, IDEA)

    broken = tmp_path / "broken.gguf"
    broken.write_bytes(b"GGUF and nothing else")
    health = choose(mentat, broken)
    assert health["model"] == STARTER
    assert "broken.gguf" in health["trouble"]

    with MockServer(as_an_editor(IDEA)) as server:
        assert choose(mentat, server.url)["trouble"] is None
        mentat.result(f"{session}/interrogate", text="She is afraid of what the priest wrote.")
        until(lambda: "judge&#39;s verdicts stand alone" in mentat.client.get("/models").text, 120)
    assert [turn["role"] for turn in mentat.get(f"{session}/turns")] == ["writer"] * 2 + ["reader"]
