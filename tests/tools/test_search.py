import socket
from pathlib import Path

import pytest
import yaml

from tests.scripted import scripted
from tests.tools.bench import Bench
from tests.tools.searxng import hit, page

DEPLOY = Path(__file__).parents[2] / "deploy/searxng"


def searched(bench, query="night ferries"):
    return bench.run(bench.ask(f"Search the web: {query}"))


def test_it_is_off_until_the_writer_gives_an_address(mentat):
    bench = Bench(mentat, mentat.desk.data)
    assert mentat.get("/tools") == []
    assert "Web search is not set up" in bench.trouble_with("Search the web for night ferries")
    assert "Web search is not set up" in bench.refusal(f"{bench.session}/tools/search", text="a")


@pytest.mark.parametrize("address", ["localhost:8888", "ftp://a", "http://a/?q=", "http://{a}"])
def test_an_address_that_is_none_is_refused(mentat, address):
    reply = mentat.client.put("/api/tools/search/address", json={"address": address})
    assert "looks like http://127.0.0.1:8888" in reply.json()["detail"]


def test_only_the_approved_query_is_sent(open_bench, server):
    bench = open_bench(scripted(), "Mara burns the ferry house.")
    proposal = bench.ask("Search the web: !!g night ferries & :fr tolls")
    assert bench.call(proposal)["shown"]["With"] == "q=g night ferries & fr tolls\nformat=json"
    assert server.received == []

    results = bench.run(proposal)["result"]["results"]
    assert [result["site"] for result in results] == ["ferries.example"] * 2
    [request] = server.received
    assert (request.method, request.path) == ("POST", "/search")
    assert request.form == {"q": "g night ferries & fr tolls", "format": "json"}
    usual = "Host Accept Accept-Encoding Connection User-Agent Content-Length Content-Type"
    assert set(request.headers) == set(usual.split())


def test_a_query_approved_for_one_address_is_not_sent_to_another(bench, server):
    proposal = bench.ask("Look up: night ferries")
    bench.search_at(f"{server.url}/other")
    assert "has changed since" in bench.refusal(f"{proposal}/approve")
    bench.api.post(f"{proposal}/renew")
    assert f"{server.url}/other" in str(bench.call(proposal)["shown"])
    assert (bench.api.get(proposal)["state"], server.received) == ("pending", [])


def test_searching_again_in_vain_keeps_the_earlier_results(bench, server):
    proposal = bench.ask("Look up: night ferries")
    [first, _] = bench.run(proposal)["result"]["results"]
    server.formats = ["html"]
    assert bench.run(proposal, again=True)["state"] == "failed"
    shown = bench.client.get(bench.session).text
    assert "search.formats" in shown and first["url"] in shown
    assert bench.client.post(f"{proposal}/results/1/keep").is_success


def test_a_403_names_the_formats_setting(bench, server):
    server.formats = ["html"]
    assert "search.formats" in searched(bench)["error"]
    assert "search.formats" in bench.client.post("/api/tools/search/test").json()["detail"]


def test_testing_the_address_sends_no_query(bench, server):
    bench.search_at(f" {server.url}/search/ ")
    bench.api.post("/tools/search/test")
    assert [request.form for request in server.received] == [{"format": "json"}]
    bench.search_at(f"{server.url}/other")
    assert "is not SearXNG" in bench.client.post("/api/tools/search/test").json()["detail"]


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
def test_each_failure_has_its_own_message(bench, server, answer, cause):
    server.answer = answer
    assert cause in searched(bench)["error"]


def test_a_searxng_that_is_not_running_is_said_to_be_so(bench):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        bench.search_at(f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Nothing answers at" in searched(bench)["error"]


def test_finding_nothing_is_no_failure(bench, server):
    server.answer = page()
    assert "found nothing" in searched(bench)["result"]["remark"]
    assert bench.api.get("/tools")[0]["failures"] == 0


def test_results_are_few_short_and_only_ever_web_addresses(bench, server):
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
    outcome = searched(bench)["result"]
    titles = [result["title"] for result in outcome["results"]]
    assert titles == ["Ferry", "bare.example", "Long title", "Filler 0", "Filler 1", "Filler 2"]
    assert len(outcome["results"][2]["text"]) <= 501
    assert outcome["remark"] == "No answer came from brave (timeout)."


def test_a_result_is_kept_once_as_a_note_that_stays_the_webs(bench):
    proposal = bench.ask("Look up: night ferries")
    assert "no such result" in bench.refusal(f"{proposal}/results/1/keep")
    bench.run(proposal)
    assert bench.api.get(f"{bench.project}/notes") == []
    note, again = (bench.api.post(f"{proposal}/results/1/keep") for _ in range(2))
    assert (note["id"], note["kind"]) == (again["id"], "clipping")
    assert note["text"].endswith("called.\nhttps://www.ferries.example/night-ferries-of-the-1920s")
    assert "no such result" in bench.refusal(f"{proposal}/results/0/keep")
    assert [found["id"] for found in bench.api.get("/search", q="dusk")] == [note["id"]]
    assert "from the web" in bench.refusal(f"/notes/{note['id']}/harden")

    export = bench.client.get(f"/api{bench.project}/export", params={"format": "project"}).content
    other = bench.api.project("A copy")
    job = bench.client.post(f"/api{other}/imports", files={"file": ("a.zip", export)}).json()
    bench.api.ended(job)
    assert [note["kind"] for note in bench.api.get(f"{other}/notes")] == ["clipping"]


def test_the_shipped_searxng_gives_json_on_loopback_alone():
    settings = yaml.safe_load((DEPLOY / "settings.yml").read_text())
    [service] = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"].values()
    assert "json" in settings["search"]["formats"] and "secret_key" not in settings["server"]
    [published] = service["ports"]
    assert f"http://{published.rpartition(':')[0]}" in (DEPLOY / "start").read_text()
    assert published.startswith("127.0.0.1:")
