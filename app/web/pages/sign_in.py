"""Signing a browser in: on this machine by a link or the token, and elsewhere by pairing."""

from secrets import token_hex

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from app.core.errors import Invalid, TooMuch
from app.remote import pairing
from app.web.access import DEVICE_COOKIE, Access, admit
from app.web.depends import TheRegistry
from app.web.page import Field
from app.web.rendering import render

router = APIRouter()


def _offer_pairing(request: Request, code: str) -> Response:
    """Opening the link uses nothing up: a scanner or a chat app may open it before the writer."""
    if request.state.device:
        return RedirectResponse("/", 303)
    was_paired = DEVICE_COOKIE in request.cookies
    trouble = "This device was revoked." if was_paired else None
    response = render(
        "pair.html", 401, code=code, name="Phone", form=token_hex(16), trouble=trouble
    )
    if was_paired:
        response.delete_cookie(DEVICE_COOKIE, secure=True)
    return response


@router.get("/sign-in")
async def by_link(request: Request, code: str = "", pair: str = "") -> Response:
    if pair or request.state.is_public:
        return _offer_pairing(request, pair)
    access: Access = request.app.state.access
    if access.redeem(code) or access.is_cookie(request.cookies.get(access.cookie_name, "")):
        return admit(access.cookie_name, access.cookie)
    trouble = "That link has been used, or is too old." if code else None
    return render("sign_in.html", 401, trouble=trouble)


@router.post("/sign-in")
def by_form(
    request: Request,
    registry: TheRegistry,
    token: Field = "",
    pair: Field = "",
    name: Field = "",
    form: Field = "",
) -> Response:
    if pair or request.state.is_public:
        try:
            return admit(DEVICE_COOKIE, pairing.redeem(registry, pair, name, form), secure=True)
        except (Invalid, TooMuch) as error:
            return render(
                "pair.html", 401, code=pair, name=name, form=token_hex(16), trouble=str(error)
            )
    access: Access = request.app.state.access
    if access.is_token(token):
        return admit(access.cookie_name, access.cookie)
    return render("sign_in.html", 401, trouble="That is not the token.")
