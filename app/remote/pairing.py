"""A code that pairs one device, once, and soon. It is scanned, or else typed."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from app.core.errors import Invalid
from app.remote import devices
from app.remote.device_registry import DeviceRegistry

if TYPE_CHECKING:
    import segno

MINUTES = 10
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # No letter that looks like a digit.


@dataclass(frozen=True)
class Invitation:
    address: str
    code: str

    @property
    def link(self) -> str:
        return f"{self.address}/sign-in?pair={self.code}"

    def qr(self) -> "segno.QRCode":
        import segno

        return segno.make_qr(self.link)


def _digest(code: str) -> str:
    return hashlib.sha256(re.sub("[^A-Z0-9]", "", code.upper()).encode()).hexdigest()


def invite(registry: DeviceRegistry) -> Invitation:
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))
    invitation, now = Invitation(registry.route().address, code), datetime.now(UTC)
    with registry.change() as entries:
        entries.codes = {digest: end for digest, end in entries.codes.items() if now < end}
        entries.codes[_digest(code)] = now + timedelta(minutes=MINUTES)
    return invitation


def redeem(registry: DeviceRegistry, code: str, name: str, form: str = "") -> str:
    """The token of the newly paired device. A name that is refused leaves the code unused.

    The form that used a code, and no other, gets the same token if it is sent again.
    """
    form = form and f"{_digest(code)} {form}"
    with registry.change() as entries:
        if token := devices.added_by(entries, form):
            return token
        end = entries.codes.pop(_digest(code), None)
        if end is None or end <= datetime.now(UTC):
            raise Invalid(
                f"That code is wrong, used, or more than {MINUTES} minutes old. "
                "Make a new one on the home machine."
            )
        return devices.enrol(entries, name, form=form)
