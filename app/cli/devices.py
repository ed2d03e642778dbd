"""The actions of `mentat remote` that concern devices. They work while mentat is running."""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from app.core.paths import command_for

if TYPE_CHECKING:
    from app.remote.device_registry import DeviceRegistry


def pair(options: Namespace, registry: "DeviceRegistry") -> None:
    """Show a QR code that pairs one phone."""
    from app.remote import pairing

    invitation = pairing.invite(registry)
    # White on black whatever the terminal's own colours, since the blocks are the light squares.
    print("\033[97;40m" if sys.stdout.isatty() else "", end="")
    invitation.qr().terminal(compact=True)
    print("\033[0m" if sys.stdout.isatty() else "")
    print(f"Scan this with your phone, or open {invitation.link}")
    print(f"The code {invitation.code} works once, for {pairing.MINUTES} minutes.", flush=True)


def token(options: Namespace, registry: "DeviceRegistry") -> None:
    """Print a token for a shortcut or a script. It can only throw ideas, unless --full."""
    from app.remote import devices

    print(devices.add(registry, options.name, throws_only=not options.full))


def show(options: Namespace, registry: "DeviceRegistry") -> None:
    """List paired devices and tokens."""
    devices = registry.read().devices
    for device in devices:
        may = "throws only" if device.throws_only else "full access"
        seen = f"last used {device.seen.astimezone():%Y-%m-%d %H:%M}" if device.seen else "unused"
        print(f"{device.name:<24}  {may}  {seen}")
    if not devices:
        print(f"There are none. {command_for('remote pair')} pairs a phone.")


def revoke(options: Namespace, registry: "DeviceRegistry") -> None:
    """Shut one device out, at once."""
    from app.remote import devices

    print(f"Revoked {devices.revoke(registry, options.name).name}.")
