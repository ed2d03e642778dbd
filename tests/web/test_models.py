from app.engine.servers import USUAL_ADDRESSES
from tests.engine.stand_ins import LmStudio, Ollama
from tests.harness import until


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
