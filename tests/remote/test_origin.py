"""What mentat itself lets in, with no Worker before it."""

import pytest
from fastapi.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from app.remote import devices, pairing, setting_up
from app.remote.device_registry import DeviceRegistry
from tests.harness import TOKEN
from tests.remote.routes import every_route, is_turned_away

HOST = "desk.example"
OWN = {"Sec-Fetch-Site": "same-origin"}
THROWING = {
    ("POST", "/api/inbox"),
    ("POST", "/api/projects/x/notes"),
    ("POST", "/api/dictations"),
    ("PUT", "/api/dictations/x/audio"),
    ("POST", "/api/dictations/x/finish"),
}


@pytest.fixture
def registry(mentat):
    registry = DeviceRegistry(mentat.services.data)
    setting_up.on_private_network(registry, 8517, f"https://{HOST}")
    return registry


@pytest.fixture
def visitor(mentat, registry):
    with TestClient(mentat.site, f"https://{HOST}", follow_redirects=False) as client:
        yield client


@pytest.fixture
def phone(visitor, registry):
    form = {"pair": pairing.invite(registry).code, "name": "Phone"}
    assert visitor.post("/sign-in", data=form, headers=OWN).status_code == 303
    return visitor


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.parametrize("host", [HOST, "127.0.0.1:8517"])
def test_every_route_refuses_no_token_and_a_revoked_one(mentat, registry, visitor, host):
    revoked = devices.add(registry, "Lost", throws_only=False)
    devices.revoke(registry, "Lost")
    looks_local = OWN | {"Host": host, "X-Forwarded-For": "127.0.0.1"}
    for headers in ({}, bearing(revoked), {"Cookie": f"__Host-mentat-device={revoked}"}):
        for method, path in every_route(mentat.site):
            reply = visitor.request(method, path, headers=looks_local | headers)
            assert is_turned_away(reply), (method, path)


def test_a_shortcuts_token_opens_only_the_routes_that_throw(mentat, registry, visitor):
    headers = bearing(devices.add(registry, "Watch", throws_only=True))
    opened = {
        route
        for route in every_route(mentat.site)
        if visitor.request(*route, headers=headers).status_code != 403
    }
    assert opened == THROWING
    assert visitor.post("/api/inbox", json={"text": "On the run"}, headers=headers).is_success
    assert [note["text"] for note in mentat.get("/inbox")] == ["On the run"]


def test_a_shortcuts_token_cannot_read_what_became_of_its_note(mentat, registry, visitor):
    headers = bearing(devices.add(registry, "Watch", throws_only=True)) | {"Idempotency-Key": "k"}
    note = visitor.post("/api/inbox", json={"text": "On the run"}, headers=headers).json()
    mentat.patch(f"/notes/{note['id']}", text="A private afterthought", revision=1)
    assert visitor.post("/api/inbox", json={"text": "On the run"}, headers=headers).json() == note


def test_the_writers_own_token_is_of_no_use_at_the_public_address(mentat, visitor):
    access = mentat.access
    for headers in (bearing(TOKEN), {"Cookie": f"{access.cookie_name}={access.cookie}"}):
        assert visitor.get("/api/inbox", headers=headers).status_code == 401
    assert visitor.post("/sign-in", data={"token": TOKEN}, headers=OWN).status_code == 401
    assert visitor.get("/sign-in", params={"code": access.invite()}).status_code == 401
    assert not visitor.cookies


def test_opening_a_pairing_link_does_not_use_it_up(visitor, registry):
    invitation = pairing.invite(registry)
    assert invitation.code in visitor.get(invitation.link).text
    reply = visitor.post("/sign-in", data={"pair": invitation.code, "name": "Mine"}, headers=OWN)
    attributes = set(reply.headers["set-cookie"].lower().split("; "))
    assert {"secure", "httponly", "samesite=lax", "path=/"} <= attributes
    assert visitor.get("/").is_success


@pytest.mark.parametrize(
    ("headers", "written"),
    [
        (OWN, True),
        ({"Origin": f"https://{HOST}"}, True),
        ({"Origin": f"http://{HOST}"}, False),
        ({"Origin": "http://127.0.0.1:8517"}, False),
        ({"Sec-Fetch-Site": "same-site", "Origin": f"https://other.{HOST}"}, False),
        ({}, False),
    ],
)
def test_only_mentats_own_page_can_write_with_a_phones_cookie(mentat, phone, headers, written):
    phone.post("/throw", data={"text": "Planted"}, headers=headers)
    assert len(mentat.get("/inbox")) == written


def test_no_other_name_is_answered(phone):
    for host in (f"{HOST}:8443", f"other.{HOST}", f"{HOST}.example"):
        assert phone.get("/", headers={"Host": host}).status_code == 400


def test_a_device_can_revoke_but_not_add(mentat, registry, phone):
    devices.add(registry, "<b>Lost</b>", throws_only=False)
    assert "&lt;b&gt;Lost" in phone.get("/devices").text
    for path in ("/devices/pair", "/devices/token"):
        assert phone.post(path, data={"name": "Spare"}, headers=OWN).status_code == 403
    lost = phone.get("/api/devices").json()[1]
    assert phone.delete(f"/api/devices/{lost['id']}", headers=OWN).is_success
    (left,) = mentat.get("/devices")
    assert (left["name"], bool(left["seen"])) == ("Phone", True)


def test_a_damaged_ledger_shuts_devices_out_and_leaves_the_writer_in(mentat, registry, phone):
    (registry.folder / "ledger.json").write_text("{")
    reply = phone.get("/api/inbox")
    assert (reply.status_code, "ledger.json" in reply.text) == (503, True)
    assert mentat.client.get("/").is_success


def test_a_websocket_is_refused(mentat):
    @mentat.site.websocket("/socket")
    async def accept(socket: WebSocket):
        await socket.accept()

    with pytest.raises(WebSocketDisconnect), mentat.client.websocket_connect("/socket"):
        pass
