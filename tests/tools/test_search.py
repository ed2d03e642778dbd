import socket
from pathlib import Path

import pytest
import yaml

from tests.scripted import scripted
from tests.tools.searxng import hit, page
from tests.tools.tool_session import ToolSession

DEPLOY = Path(__file__).parents[2] / "deploy/searxng"


def searched(tool_session, query="night ferries"):
    return tool_session.run(tool_session.ask(f"Search the web: {query}"))


def test_it_is_off_until_the_writer_gives_an_address(mentat):
    tool_session = ToolSession(mentat, mentat.services.data)
    assert mentat.get("/tools") == []
    assert "Web search is not set up" in tool_session.trouble_with(
        "Search the web for night ferries"
    )
    assert "Web search is not set up" in tool_session.refusal(
        f"{tool_session.session}/tools/search", text="a"
    )


@pytest.mark.parametrize("address", ["localhost:8888", "ftp://a", "http://a/?q=", "http://{a}"])
def test_an_address_that_is_none_is_refused(mentat, address):
    reply = mentat.client.put("/api/tools/search/address", json={"address": address})
    assert "looks like http://127.0.0.1:8888" in reply.json()["detail"]


def test_only_the_approved_query_is_sent(open_tool_session, server):
    tool_session = open_tool_session(scripted(), "Mara burns the ferry house.")
    proposal = tool_session.ask("Search the web: !!g night ferries & :fr tolls")
    assert (
        tool_session.call(proposal)["shown"]["With"] == "q=g night ferries & fr tolls\nformat=json"
    )
    assert server.received == []

    results = tool_session.run(proposal)["result"]["results"]
    assert [result["site"] for result in results] == ["ferries.example"] * 2
    [request] = server.received
    assert (request.method, request.path) == ("POST", "/search")
    assert request.form == {"q": "g night ferries & fr tolls", "format": "json"}
    usual = "Host Accept Accept-Encoding Connection User-Agent Content-Length Content-Type"
    assert set(request.headers) == set(usual.split())


def test_a_query_approved_for_one_address_is_not_sent_to_another(tool_session, server):
    proposal = tool_session.ask("Look up: night ferries")
    tool_session.search_at(f"{server.url}/other")
    assert "has changed since" in tool_session.refusal(f"{proposal}/approve")
    tool_session.api.post(f"{proposal}/renew")
    assert f"{server.url}/other" in str(tool_session.call(proposal)["shown"])
    assert (tool_session.api.get(proposal)["state"], server.received) == ("pending", [])


def test_searching_again_in_vain_keeps_the_earlier_results(tool_session, server):
    proposal = tool_session.ask("Look up: night ferries")
    [first, _] = tool_session.run(proposal)["result"]["results"]
    server.formats = ["html"]
    assert tool_session.run(proposal, again=True)["state"] == "failed"
    shown = tool_session.client.get(tool_session.session).text
    assert "search.formats" in shown and first["url"] in shown
    assert tool_session.client.post(f"{proposal}/results/1/keep").is_success


def test_a_403_names_the_formats_setting(tool_session, server):
    server.formats = ["html"]
    assert "search.formats" in searched(tool_session)["error"]
    assert "search.formats" in tool_session.client.post("/api/tools/search/test").json()["detail"]


def test_testing_the_address_sends_no_query(tool_session, server):
    tool_session.search_at(f" {server.url}/search/ ")
    tool_session.api.post("/tools/search/test")
    assert [request.form for request in server.received] == [{"format": "json"}]
    tool_session.search_at(f"{server.url}/other")
    assert "is not SearXNG" in tool_session.client.post("/api/tools/search/test").json()["detail"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            page(unresponsive_engines=[["brave", "timeout"], ["duckduckgo", "CAPTCHA"]]),
            "engines are down or refusing it: brave (timeout), duckduckgo (CAPTCHA).",
        ),
        ((429, "Too Many Requests"), "server.limiter"),
        ((500, '{"error": "search error"}'), "answered 500"),
        ((302, ""), "follows no redirect"),
        ((200, "<html>A router's page</html>"), "is not SearXNG"),
        ({"results": "none"}, "is not SearXNG"),
        ((200, " " * 2_000_001), "ran past 2,000,000 bytes"),
    ],
    ids=range(7),
)
def test_each_failure_has_its_own_message(tool_session, server, answer, cause):
    server.answer = answer
    assert cause in searched(tool_session)["error"]


def test_a_searxng_that_is_not_running_is_said_to_be_so(tool_session):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        tool_session.search_at(f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Nothing answers at" in searched(tool_session)["error"]


def test_finding_nothing_is_no_failure(tool_session, server):
    server.answer = page()
    assert "found nothing" in searched(tool_session)["result"]["remark"]
    assert tool_session.api.get("/tools")[0]["failures"] == 0


def test_results_are_few_short_and_only_ever_web_addresses(tool_session, server):
    box = {"infobox": "Ferry", "content": "A boat.", "urls": [{"url": "https://wiki.example/F"}]}
    server.answer = page(
        hit("Script", url="javascript:alert(1)"),
        hit("Disguised", url="https://wiki.example@other.example/"),
        {"url": "https://bare.example/", "title": None},
        hit("Long\0\u202e\ntitle", "word " * 5000, "https://long.example/"),
        hit("Again", url="https://wiki.example/F"),
        *(hit(f"Filler {number}") for number in range(30)),
        infoboxes=[box, {"infobox": "No address"}],
        unresponsive_engines=[["brave", "timeout"]],
    )
    outcome = searched(tool_session)["result"]
    titles = [result["title"] for result in outcome["results"]]
    assert titles == ["Ferry", "bare.example", "Long title", "Filler 0", "Filler 1", "Filler 2"]
    assert len(outcome["results"][2]["text"]) <= 501
    assert outcome["remark"] == "No answer came from brave (timeout)."


def test_a_result_is_kept_once_as_a_note_that_stays_the_webs(tool_session):
    proposal = tool_session.ask("Look up: night ferries")
    assert "no such result" in tool_session.refusal(f"{proposal}/results/1/keep")
    tool_session.run(proposal)
    assert tool_session.api.get(f"{tool_session.project}/notes") == []
    note, again = (tool_session.api.post(f"{proposal}/results/1/keep") for _ in range(2))
    assert (note["id"], note["kind"]) == (again["id"], "clipping")
    assert note["text"].endswith("called.\nhttps://www.ferries.example/night-ferries-of-the-1920s")
    assert "no such result" in tool_session.refusal(f"{proposal}/results/0/keep")
    assert [found["id"] for found in tool_session.api.get("/search", q="dusk")] == [note["id"]]
    assert "from the web" in tool_session.refusal(f"/notes/{note['id']}/harden")

    export = tool_session.client.get(
        f"/api{tool_session.project}/export", params={"format": "project"}
    ).content
    other = tool_session.api.project("A copy")
    job = tool_session.client.post(f"/api{other}/imports", files={"file": ("a.zip", export)}).json()
    tool_session.api.ended(job)
    assert [note["kind"] for note in tool_session.api.get(f"{other}/notes")] == ["clipping"]


def test_the_shipped_searxng_gives_json_on_loopback_alone():
    settings = yaml.safe_load((DEPLOY / "settings.yml").read_text())
    [service] = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"].values()
    assert "json" in settings["search"]["formats"] and "secret_key" not in settings["server"]
    [published] = service["ports"]
    assert f"http://{published.rpartition(':')[0]}" in (DEPLOY / "start").read_text()
    assert published.startswith("127.0.0.1:")
