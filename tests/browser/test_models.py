import pytest
from playwright.sync_api import expect

from app.engine.servers import USUAL_ADDRESSES
from tests.engine.stand_ins import LmStudio, Ollama

pytestmark = pytest.mark.real

LONG = "hf.co/someone/AVeryLongNameWithNoPlaceToBreakInIt_Instruct_GGUF:cloud"


def test_connect_to_ollama_and_choose_one_of_its_models(mentat, visit, snap_each_way, monkeypatch):
    with Ollama() as ollama:
        ollama.capabilities[LONG] = []
        monkeypatch.setitem(USUAL_ADDRESSES, "Ollama", ollama.url)
        page = visit(mentat, "/models")
        page.get_by_role("button", name="Connect to Ollama").click()
        served = page.locator("#served li")
        expect(served.locator("h3")).to_have_text(["qwen3.5:9b", "mine:latest", LONG])
        expect(served.last).to_contain_text("your words would leave this machine")
        served.first.get_by_role("button", name="Use it").click()
        expect(page.locator("h1")).to_have_text("qwen3.5:9b is answering")
        expect(served.first).to_contain_text("answering")
        snap_each_way(page, "models-ollama")


def test_the_first_run_leads_to_a_servers_models(open_mentat, visit, monkeypatch):
    with LmStudio() as studio:
        monkeypatch.setitem(USUAL_ADDRESSES, "LM Studio", studio.url)
        page = visit(open_mentat(), "/")
        page.get_by_text("I already have a model").click()
        page.get_by_role("button", name="Connect to LM Studio").click()
        expect(page.locator("#served h3")).to_have_text([LmStudio.CHAT])


def test_a_server_that_is_not_running_is_said_to_be_out_of_reach(mentat, visit, monkeypatch):
    with LmStudio() as studio:
        monkeypatch.setitem(USUAL_ADDRESSES, "LM Studio", studio.url)
        page = visit(mentat, "/models")
    page.get_by_role("button", name="Connect to LM Studio").click()
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
