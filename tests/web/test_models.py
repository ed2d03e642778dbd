import pytest

from app.core.settings import Settings
from app.engine.servers import USUAL_ADDRESSES
from tests.engine.stand_ins import LmStudio, Ollama
from tests.harness import GivenLoader, opened, until
from tests.jobs.test_waiting import Slow


def chosen(mentat, name):
    return until(lambda: name in (mentat.client.get("/api/health").json()["model"] or ""))


def test_the_page_asks_no_server_unbidden(mentat, monkeypatch):
    with Ollama() as ollama:
        asked, get = [], ollama.get
        ollama.get = lambda path: asked.append(path) or get(path)
        for program in USUAL_ADDRESSES:
            monkeypatch.setitem(USUAL_ADDRESSES, program, ollama.url)
        assert "Connect to Ollama" in mentat.client.get("/models").text
        assert asked == []
        mentat.client.post("/models/server", data={"address": ollama.url})
        asked.clear()
        assert "qwen3.5:9b" in mentat.client.get("/models").text
        assert asked == []


def test_a_typed_address_gives_a_list_only_if_there_is_a_choice(mentat):
    with Ollama() as ollama, LmStudio() as studio:
        page = mentat.client.post("/models", data={"model": ollama.url}, follow_redirects=True).text
        assert f"{ollama.url}#mine:latest" in page
        assert "nomic" not in page
        assert mentat.services.model_manager.status.loaded.choice.is_starter
        mentat.client.post("/models", data={"model": studio.url})
        assert chosen(mentat, f"127.0.0.1:{studio.server_port}")


def test_the_api_lists_a_servers_models_with_what_chooses_each(mentat):
    with Ollama() as ollama:
        listed = mentat.client.post("/api/server-models", json={"address": ollama.url}).json()
    assert [one["name"] for one in listed] == ["qwen3.5:9b", "mine:latest"]
    assert mentat.client.put("/api/model", json={"model": listed[1]["model"]}).is_success
    assert chosen(mentat, "mine:latest")
    refusal = mentat.client.post("/api/server-models", json={"address": "just words"})
    assert refusal.is_client_error
    assert "looks like" in refusal.json()["detail"]


def test_a_servers_only_model_is_not_chosen_unasked_if_it_is_in_the_cloud(mentat):
    with Ollama() as ollama:
        ollama.capabilities = {"big:cloud": []}
        page = mentat.client.post("/models", data={"model": ollama.url}, follow_redirects=True).text
    assert "your words would leave this machine" in page
    assert mentat.services.model_manager.status.loaded.choice.is_starter


@pytest.mark.parametrize(("is_stopped", "resumed"), [(True, None), (False, "qwen3.5-9b")])
def test_a_first_download_resumes_at_the_next_start_unless_it_was_stopped(
    tmp_path, monkeypatch, is_stopped, resumed
):
    download = Slow()
    monkeypatch.setattr(GivenLoader, "fetch", lambda _, choice, watch, announce: download(watch))
    with opened(tmp_path) as mentat:
        mentat.client.post("/models", data={"model": "qwen3.5-9b"})
        until(lambda: download.at_work)
        if is_stopped:
            mentat.client.post("/models/stop")
            until(lambda: not mentat.get("/health")["step"])
    until(lambda: not mentat.services.model_manager.status.step)
    assert Settings(tmp_path).now.model == resumed
