import stat
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import jwt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.errors import Invalid, NotFound, TooMuch
from app.remote import devices, pairing, setting_up, tokens
from app.remote.device_registry import DeviceRegistry

ADDRESS = "https://desk.example"


@pytest.fixture
def registry(tmp_path):
    registry = DeviceRegistry(tmp_path / "data")
    setting_up.on_private_network(registry, 8517, ADDRESS)
    return registry


def test_a_code_pairs_one_device_however_many_race_for_it(registry):
    code = pairing.invite(registry).code

    def race(_):
        with suppress(Invalid):
            return pairing.redeem(DeviceRegistry(registry.folder.parent), code, "Phone")

    with ThreadPoolExecutor(8) as pool:
        (token,) = filter(None, pool.map(race, range(8)))
    assert devices.recognise(registry, token).name == "Phone"
    assert len(registry.read().devices) == 1


def test_the_form_that_used_a_code_can_be_sent_again_until_the_device_is_revoked(registry):
    code = pairing.invite(registry).code
    assert len({pairing.redeem(registry, code, "Phone", "its secret") for _ in range(2)}) == 1
    for other in ("", "another form"):
        with pytest.raises(Invalid, match="wrong, used"):
            pairing.redeem(registry, code, "Phone", other)
    devices.revoke(registry, "Phone")
    with pytest.raises(Invalid, match="has been used"):
        pairing.redeem(registry, code, "Phone", "its secret")
    assert registry.read().devices == []


def test_a_code_expires(registry, monkeypatch):
    monkeypatch.setattr(pairing, "MINUTES", 0)
    with pytest.raises(Invalid, match="minutes old"):
        pairing.redeem(registry, pairing.invite(registry).code, "Phone")


@pytest.mark.parametrize("name", ["", " \n", "x" * 61, "\x1b[2J"])
def test_a_bad_name_leaves_the_code_to_be_typed_again_in_any_case(registry, name):
    code = pairing.invite(registry).code
    with pytest.raises((Invalid, TooMuch), match="name"):
        pairing.redeem(registry, code, name)
    assert pairing.redeem(registry, code.lower().replace("-", " "), "Phone")


def test_the_file_is_private_and_holds_no_token_or_code(registry):
    token = devices.add(registry, "Watch", throws_only=True)
    code, path = pairing.invite(registry).code, registry.folder / "ledger.json"
    assert token not in path.read_text()
    assert code not in path.read_text()
    modes = [stat.S_IMODE(one.stat().st_mode) for one in (path, path.parent, path.parent.parent)]
    assert modes == [0o600, 0o700, 0o700]


def test_only_a_token_signed_with_the_key_is_recognised(registry):
    token = devices.add(registry, "Phone", throws_only=False)
    device = devices.recognise(registry, token)
    unsigned = jwt.encode({"sub": device.id}, None, "none")
    for bad in (tokens.sign(device.id, "k" * 43), unsigned, token[:-5], "é.é.é", "..", "\udc80"):
        assert devices.recognise(registry, bad) is None
    setting_up.turn_off(registry)
    assert devices.recognise(registry, token) is None


@settings(max_examples=25)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["a", "A", "a 2", "b"])), max_size=10))
def test_a_token_works_until_its_own_device_is_revoked_and_never_again(actions):
    with tempfile.TemporaryDirectory() as data:
        registry, live, dead = DeviceRegistry(Path(data)), {}, []
        for adds, name in actions:
            if adds:
                token = devices.add(registry, name, throws_only=False)
                given_name = devices.recognise(registry, token).name.lower()
                assert given_name not in live
                live[given_name] = token
            elif name.lower() in live:
                devices.revoke(registry, name)
                dead.append(live.pop(name.lower()))
            else:
                with pytest.raises(NotFound):
                    devices.revoke(registry, name)
        assert [devices.recognise(registry, t).name.lower() for t in live.values()] == list(live)
        for token in dead:
            with pytest.raises(devices.Revoked):
                devices.recognise(registry, token)


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("https://Desk.example.ts.net/", "desk.example.ts.net"),
        ("https://desk.example:443", "desk.example"),
        ("https://desk.example:4430", "desk.example:4430"),
        ("https://[fd7a::1]:8443", "[fd7a::1]:8443"),
    ],
)
def test_a_private_address_is_kept_as_a_browser_would_send_it(registry, address, host):
    assert setting_up.on_private_network(registry, 8517, address).host == host


@pytest.mark.parametrize(
    "address", ["http://desk.example", "desk.example", "https://a/mentat", "https://me@a", ""]
)
def test_a_private_address_must_be_https_and_a_name(registry, address):
    with pytest.raises(Invalid, match="https://"):
        setting_up.on_private_network(registry, 8517, address)
    assert registry.route().address == ADDRESS
