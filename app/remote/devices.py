"""Adding, recognising and revoking devices."""

import itertools
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from app.core import limits
from app.core.errors import Invalid, MentatError, NotFound
from app.core.paths import command_for
from app.core.text import digest
from app.remote import tokens
from app.remote.device_registry import Device, DeviceRegistry, Entries

LONGEST_NAME = 60
_RESENT_WITHIN = timedelta(minutes=10)
_SEEN_TO_WITHIN = timedelta(minutes=10)


class Revoked(MentatError):
    """The token was signed here, for a device that is no longer listed."""


def enrol(entries: Entries, name: str, *, throws_only: bool = False, form: str = "") -> str:
    """The token of a new device. It is not stored. A name that is taken gets a number.

    `form` is a secret of the form that asks, by which `added_by` knows it again.
    """
    name = " ".join(limits.checked(name, "A device's name", LONGEST_NAME).split())
    if not name.isprintable():
        raise Invalid("A device's name cannot hold invisible characters.")
    taken = {device.name.casefold() for device in entries.devices}
    names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    device = Device(name=next(n for n in names if n.casefold() not in taken))
    device.throws_only = throws_only
    entries.devices.append(device)
    if form:
        entries.forms[digest(form)] = device.id
    return tokens.sign(device.id, entries.key)


def added_by(entries: Entries, form: str) -> str | None:
    """The token that this form was given before, if it was only just sent."""
    if (device_id := entries.forms.get(digest(form))) is None:
        return None
    device = next((one for one in entries.devices if one.id == device_id), None)
    if device is None or datetime.now(UTC) - device.added > _RESENT_WITHIN:
        raise Invalid("That form has been used, and nothing new was made. Start again at Devices.")
    return tokens.sign(device.id, entries.key)


def add(registry: DeviceRegistry, name: str, *, throws_only: bool, form: str = "") -> str:
    with registry.change() as entries:
        return added_by(entries, form) or enrol(entries, name, throws_only=throws_only, form=form)


def revoke(registry: DeviceRegistry, name_or_id: str) -> Device:
    with registry.change() as entries:
        for device in entries.devices:
            if name_or_id.casefold() in (device.id, device.name.casefold()):
                entries.devices.remove(device)
                return device
    raise NotFound(f"There is no such device. {command_for('remote devices')} lists them.")


def recognise(registry: DeviceRegistry, token: str) -> Device | None:
    """Whose token this is, asked of the file afresh so that revoking takes effect at once."""
    entries = registry.read()
    if not (device_id := tokens.subject(token, entries.key)):
        return None
    device = _find(entries, device_id)
    now = datetime.now(UTC)
    if not device.seen or now - device.seen > _SEEN_TO_WITHIN:
        # A full disk must not lock the writer out.
        with suppress(OSError), registry.change() as entries:
            _find(entries, device_id).seen = now
    return device


def _find(entries: Entries, device_id: str) -> Device:
    for device in entries.devices:
        if device.id == device_id:
            return device
    raise Revoked("This device was revoked. Pair it again from the home machine.")
