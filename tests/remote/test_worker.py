"""The Worker that wrangler uploaded, under workerd, in front of the real server."""

import hashlib
import itertools
import random
import threading

import jwt
import pytest
from fastapi import Request
from fastapi.responses import StreamingResponse

from app.core.paths import asset
from app.remote import devices, pairing, tokens
from app.web.guard import HEADERS
from tests.harness import TOKEN
from tests.remote.routes import every_route, is_turned_away

pytestmark = pytest.mark.real

OWN = {"Sec-Fetch-Site": "same-origin"}
ALLOWANCE = 20
_places = itertools.count(1)


@pytest.fixture
def registry(deployed, mentat):
    return deployed.adopt(mentat)


@pytest.fixture
def online(deployed, mentat, registry):
    with deployed.online(mentat):
        yield


@pytest.fixture
def visitor(network, deployed):
    """From an address of its own, so that one test's failed attempts are not another's."""
    place = {"CF-Connecting-IP": f"192.0.2.{next(_places)}"}
    with network.client(deployed.address, headers=place) as client:
        yield client


@pytest.fixture
def token(registry):
    return devices.add(registry, "Phone", throws_only=False)


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def test_the_worker_itself_refuses_every_route_without_a_token(mentat, online, visitor, token):
    for method, path in every_route(mentat.site):
        reply = visitor.request(method, path, headers=OWN)
        assert is_turned_away(reply), (method, path)
        assert reply.headers["mentat-edge"] == "unpaired"
    assert "Pair this device" in visitor.get("/sign-in").text
    assert visitor.get("/api/inbox", headers=bearing(token)).json() == []


def test_only_a_rightly_signed_token_is_passed_home(registry, online, visitor, token):
    device, key = devices.recognise(registry, token).id, registry.read().key
    unsigned, nameless = jwt.encode({"sub": device}, None, "none"), jwt.encode({}, key)
    for bad in (TOKEN, token[:-5], tokens.sign(device, "k" * 43), unsigned, nameless, "%"):
        for headers in (bearing(bad), {"Cookie": f"__Host-mentat-device={bad}"}):
            assert visitor.get("/api/inbox", headers=headers).headers["mentat-edge"] == "unpaired"


@pytest.mark.parametrize("failure", ["forged", "revoked", "code"])
def test_failed_attempts_are_limited_and_a_good_token_is_not(
    registry, online, visitor, token, failure
):
    lost = devices.add(registry, "Lost", throws_only=False)
    devices.revoke(registry, "Lost")

    def fail():
        if failure == "code":
            return visitor.post("/sign-in", data={"pair": "WRONG"}, headers=OWN)
        return visitor.get("/api/inbox", headers=bearing(lost if failure == "revoked" else "x"))

    # The count starts again on the minute, which may fall among these.
    statuses = [fail().status_code for _ in range(2 * ALLOWANCE + 3)]
    assert set(statuses[:ALLOWANCE]) == {401}
    assert 429 in statuses
    assert visitor.get("/api/inbox", headers=bearing(token)).is_success


def test_cookies_redirects_and_cross_site_checks_go_by_the_public_name(
    deployed, mentat, registry, online, visitor
):
    own = {"Origin": deployed.address}
    form = {"pair": pairing.invite(registry).code, "name": "Phone"}
    assert visitor.post("/sign-in", data=form, headers=own).headers["location"] == "/"
    assert visitor.get("/api/inbox/").headers["location"] == f"{deployed.address}/api/inbox"
    sibling = {"Origin": "https://other.writer.workers.dev", "Sec-Fetch-Site": "same-site"}
    assert visitor.post("/throw", data={"text": "Planted"}, headers=sibling).status_code == 403
    assert visitor.post("/throw", data={"text": "Mine"}, headers=own).status_code == 303
    assert [note["text"] for note in mentat.get("/inbox")] == ["Mine"]


def test_nothing_private_is_cached_or_logged(deployed, mentat, online, visitor, token):
    for text in ("First secret", "Second secret"):
        visitor.post("/api/inbox", json={"text": text}, headers=bearing(token))
        reply = visitor.get("/", headers=bearing(token))
        assert text in reply.text
        assert reply.headers["cache-control"] == "no-store"
    assert is_turned_away(visitor.get("/"))
    cloudflare = deployed.cloudflare
    assert cloudflare.log.strip().isdigit(), "workerd has said more than its port"
    assert cloudflare.metadata["observability"] == {"enabled": False}
    assert cloudflare.metadata["logpush"] is False
    assert cloudflare.exposure == {"enabled": True, "previews_enabled": False}


def test_a_reply_is_passed_on_before_it_ends(mentat, online, visitor, token):
    heard = threading.Event()

    def pieces():
        yield "data: first\n\n"
        yield f"data: {heard.wait(30)}\n\n"

    mentat.site.get("/api/stream")(
        lambda: StreamingResponse(pieces(), 200, None, "text/event-stream")
    )
    with visitor.stream("GET", "/api/stream", headers=bearing(token)) as reply:
        lines = filter(None, reply.iter_lines())
        assert next(lines) == "data: first"
        heard.set()
        assert list(lines) == ["data: True"]


def test_an_upload_is_passed_on_whole_and_before_it_ends(mentat, online, visitor, token):
    piece, arrived = random.Random(0).randbytes(2**20), threading.Event()

    @mentat.site.put("/api/digest")
    async def digest(request: Request):
        seen = hashlib.sha256()
        async for chunk in request.stream():
            arrived.set()
            seen.update(chunk)
        return seen.hexdigest()

    def pieces():
        yield piece
        assert arrived.wait(30)
        yield from [piece] * 19

    reply = visitor.put("/api/digest", content=pieces(), headers=bearing(token))
    assert reply.json() == hashlib.sha256(piece * 20).hexdigest()


def test_with_the_home_machine_off_it_says_so_and_still_serves_static_files(visitor, token):
    reply = visitor.post("/api/inbox", json={"text": "Later"}, headers=bearing(token))
    assert (reply.status_code, "home machine is off" in reply.json()["detail"]) == (503, True)
    for path in filter(lambda path: path.is_file(), asset("static").rglob("*")):
        reply = visitor.get(f"/static/{path.relative_to(asset('static'))}")
        assert reply.content == path.read_bytes()
        assert HEADERS.items() <= {name: reply.headers[name] for name in HEADERS}.items()
    unchanged = {"If-None-Match": reply.headers["etag"]}
    assert visitor.get(reply.url, headers=unchanged).status_code == 304
    assert visitor.get("/static/..%2Fapi/inbox").status_code in (307, 404)


def test_after_an_upgrade_a_phone_gets_static_files_from_home(
    deployed, mentat, registry, visitor, token, monkeypatch
):
    def is_from_home(headers):
        reply = visitor.get("/static/icon.svg", headers=headers)
        assert reply.is_success
        return "last-modified" in reply.headers

    monkeypatch.setattr("app.remote.worker.edition", lambda headers: "newer")
    with deployed.online(mentat):
        assert not is_from_home(bearing(token))
        visitor.get("/", headers=bearing(token))
        assert is_from_home(bearing(token))
        assert not is_from_home({})
    assert not is_from_home(bearing(token))


def test_the_same_version_never_sends_home_for_static_files(online, visitor, token):
    visitor.get("/", headers=bearing(token))
    assert "__Host-mentat-edition" in visitor.cookies
    assert "last-modified" not in visitor.get("/static/icon.svg", headers=bearing(token)).headers


def test_without_its_secret_or_its_limiter_it_is_closed(deployed, online, visitor, token):
    try:
        for lack in ({"SIGNING_KEY": None}, {"SIGNING_KEY": ""}, {"STRANGERS": None}):
            deployed.cloudflare.publish(**lack)
            for path in ("/", "/api/inbox", "/sign-in", "/static/icon.svg"):
                reply = visitor.get(path, headers=bearing(token))
                assert (reply.status_code, reply.headers["mentat-edge"]) == (503, "closed")
    finally:
        deployed.cloudflare.publish()
