"""The access token, and the two things derived from it: a browser's cookie and sign-in links."""

import hmac
import os
import secrets
import time
from pathlib import Path

from starlette.responses import RedirectResponse, Response

from app.core.errors import Invalid
from app.core.files import replacing

COOKIE_SECONDS = 400 * 24 * 3600
DEVICE_COOKIE = "__Host-mentat-device"
"""Holds a paired browser's token. The prefix keeps it to HTTPS, and from sibling host names."""

_LINK_NANOSECONDS = 24 * 3600 * 10**9


def admit(name: str, value: str, *, secure: bool = False) -> Response:
    """Give a browser its cookie, and send it to the first page."""
    response = RedirectResponse("/", 303)
    response.set_cookie(name, value, COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


class Access:
    def __init__(self, token: str) -> None:
        self._token = token
        self._used: set[str] = set()
        self._since = time.time_ns()
        """No older link is taken, since nothing says whether it was used."""
        # Cookies are shared by every port of a host, so this one must not give the token away.
        self.cookie_name = f"mentat-{self._sign('name')[:8]}"
        self.cookie = self._sign("browser")

    @classmethod
    def of(cls, data: Path) -> "Access":
        if token := os.environ.get("MENTAT_TOKEN", "").strip():
            return cls(token)
        path = data / "token"
        try:
            token = path.read_text(encoding="utf-8-sig").strip() if path.exists() else ""
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", "it is not UTF-8 text")
            raise Invalid(
                f"{path} cannot be read: {cause}. Delete it, and mentat makes a new token."
            ) from error
        if not token:
            with replacing(path) as scratch:
                scratch.write_text(token := secrets.token_urlsafe(32), encoding="utf-8")
        return cls(token)

    def is_token(self, given: str) -> bool:
        return _same(given.strip(), self._token)

    def is_cookie(self, given: str) -> bool:
        return _same(given, self.cookie)

    def invite(self) -> str:
        """A code that signs one browser in, once: addresses end up in histories and logs."""
        ticket = f"{time.time_ns()}-{secrets.token_hex(4)}"
        return f"{ticket}-{self._sign(ticket)[:32]}"

    def redeem(self, code: str) -> bool:
        ticket, _, signature = code.rpartition("-")
        if not _same(signature, self._sign(ticket)[:32]) or code in self._used:
            return False
        self._used.add(code)
        return max(self._since, time.time_ns() - _LINK_NANOSECONDS) <= int(ticket.partition("-")[0])

    def _sign(self, message: str) -> str:
        return hmac.digest(self._token.encode(), message.encode(errors="replace"), "sha256").hex()
