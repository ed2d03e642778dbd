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
from app.remote.ledger import Ledger

ADDRESS = "https://desk.example"


@pytest.fixture
def ledger(tmp_path):
    ledger = Ledger(tmp_path / "data")
    setting_up.on_private_network(ledger, 8517, ADDRESS)
    return ledger


def test_a_code_pairs_one_device_however_many_race_for_it(ledger):
    code = pairing.invite(ledger).code

    def race(_):
        with suppress(Invalid):
            return pairing.redeem(Ledger(ledger.folder.parent), code, "Phone")

    with ThreadPoolExecutor(8) as pool:
        (token,) = filter(None, pool.map(race, range(8)))
    assert devices.recognise(ledger, token).name == "Phone"
    assert len(ledger.read().devices) == 1


def test_the_form_that_used_a_code_can_be_sent_again_until_the_device_is_revoked(ledger):
    code = pairing.invite(ledger).code
    assert len({pairing.redeem(ledger, code, "Phone", "its secret") for _ in range(2)}) == 1
    for other in ("", "another form"):
        with pytest.raises(Invalid, match="wrong, used"):
            pairing.redeem(ledger, code, "Phone", other)
    devices.revoke(ledger, "Phone")
    with pytest.raises(Invalid, match="has been used"):
        pairing.redeem(ledger, code, "Phone", "its secret")
    assert ledger.read().devices == []


def test_a_code_expires(ledger, monkeypatch):
    monkeypatch.setattr(pairing, "MINUTES", 0)
    with pytest.raises(Invalid, match="minutes old"):
        pairing.redeem(ledger, pairing.invite(ledger).code, "Phone")


@pytest.mark.parametrize("name", ["", " \n", "x" * 61, "\x1b[2J"])
def test_a_bad_name_leaves_the_code_to_be_typed_again_in_any_case(ledger, name):
    code = pairing.invite(ledger).code
    with pytest.raises((Invalid, TooMuch), match="name"):
        pairing.redeem(ledger, code, name)
    assert pairing.redeem(ledger, code.lower().replace("-", " "), "Phone")


def test_the_file_is_private_and_holds_no_token_or_code(ledger):
    token = devices.add(ledger, "Watch", throws_only=True)
    code, path = pairing.invite(ledger).code, ledger.folder / "ledger.json"
    assert token not in path.read_text()
    assert code not in path.read_text()
    modes = [stat.S_IMODE(one.stat().st_mode) for one in (path, path.parent, path.parent.parent)]
    assert modes == [0o600, 0o700, 0o700]


def test_only_a_token_signed_with_the_key_is_recognised(ledger):
    token = devices.add(ledger, "Phone", throws_only=False)
    device = devices.recognise(ledger, token)
    unsigned = jwt.encode({"sub": device.id}, None, "none")
    for bad in (tokens.sign(device.id, "k" * 43), unsigned, token[:-5], "é.é.é", "..", "\udc80"):
        assert devices.recognise(ledger, bad) is None
    setting_up.turn_off(ledger)
    assert devices.recognise(ledger, token) is None


@settings(max_examples=25)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["a", "A", "a 2", "b"])), max_size=10))
def test_a_token_works_until_its_own_device_is_revoked_and_never_again(actions):
    with tempfile.TemporaryDirectory() as data:
        ledger, live, dead = Ledger(Path(data)), {}, []
        for adds, name in actions:
            if adds:
                token = devices.add(ledger, name, throws_only=False)
                given_name = devices.recognise(ledger, token).name.lower()
                assert given_name not in live
                live[given_name] = token
            elif name.lower() in live:
                devices.revoke(ledger, name)
                dead.append(live.pop(name.lower()))
            else:
                with pytest.raises(NotFound):
                    devices.revoke(ledger, name)
        assert [devices.recognise(ledger, t).name.lower() for t in live.values()] == list(live)
        for token in dead:
            with pytest.raises(devices.Revoked):
                devices.recognise(ledger, token)


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("https://Desk.example.ts.net/", "desk.example.ts.net"),
        ("https://desk.example:443", "desk.example"),
        ("https://desk.example:4430", "desk.example:4430"),
        ("https://[fd7a::1]:8443", "[fd7a::1]:8443"),
    ],
)
def test_a_private_address_is_kept_as_a_browser_would_send_it(ledger, address, host):
    assert setting_up.on_private_network(ledger, 8517, address).host == host


@pytest.mark.parametrize(
    "address", ["http://desk.example", "desk.example", "https://a/mentat", "https://me@a", ""]
)
def test_a_private_address_must_be_https_and_a_name(ledger, address):
    with pytest.raises(Invalid, match="https://"):
        setting_up.on_private_network(ledger, 8517, address)
    assert ledger.route().address == ADDRESS
