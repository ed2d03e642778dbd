"""Phones and shortcuts: pairing, listing and revoking."""

from secrets import token_hex

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import Response

from app.remote import devices, pairing
from app.web.depends import TheRegistry
from app.web.page import Field, Page
from app.web.rendering import render

router = APIRouter()


async def _at_home(request: Request) -> None:
    """Otherwise whoever took a phone could add a device that outlasts revoking it."""
    if request.state.device:
        raise HTTPException(403, "Devices can be added only on the home machine.")


@router.get("/devices")
def show_devices(page: Page, registry: TheRegistry) -> Response:
    entries, this = registry.read(), page.request.state.device
    return page.show(
        "devices.html", route=entries.route, devices=entries.devices, this=this, form=token_hex(16)
    )


# A code or a token is shown once, on a page that never asks for itself again.
@router.post("/devices/pair", dependencies=[Depends(_at_home)])
def invite(registry: TheRegistry) -> Response:
    return render("invitation.html", invitation=pairing.invite(registry), minutes=pairing.MINUTES)


@router.post("/devices/token", dependencies=[Depends(_at_home)])
def make_token(registry: TheRegistry, name: Field = "", form: Field = "") -> Response:
    address = registry.route().address
    token = devices.add(registry, name, throws_only=True, form=form and f"{name} {form}")
    return render("token.html", address=address, token=token)


@router.post("/devices/{id}/revoke")
def revoke(id: str, page: Page, registry: TheRegistry) -> Response:
    revoked, this = devices.revoke(registry, id), page.request.state.device
    return page.go("/sign-in") if this and this.id == revoked.id else page.stay()
