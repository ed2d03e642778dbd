"""Every failure becomes a status and one sentence that names its cause."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.core import errors, limits
from app.web.addresses import PAGES, address
from app.web.guard import is_program
from app.web.rendering import render

_STATUS = {
    errors.Invalid: 422,
    errors.TooMuch: 413,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.ToolError: 502,
    errors.ModelError: 503,
    errors.StoreError: 507,
}


def _offer(error: Exception) -> dict[str, str] | None:
    """A button's label, with the `path` to post to before trying again, or a `page` to open."""
    match error.remedy if isinstance(error, errors.MentatError) else None:
        case ("restore", _, record_id):
            return {"label": "Bring it back, and go on", "path": f"/trash/{record_id}/restore"}
        case ("undo", _, record_id):
            return {"label": "Undo both", "path": f"/proposals/{record_id}/undo"}
        case ("open", str(noun), ""):
            return {"label": f"Open {noun.capitalize()}s", "page": PAGES[noun]}
        case ("open", str(noun), record_id):
            return {"label": "Open it", "page": address(noun, record_id)}
    return None


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        faults = (
            f"{'.'.join(map(str, fault['loc'][1:])) or fault['loc'][0]}: {fault['msg']}"
            for fault in error.errors()[:5]
        )
        return 422, "; ".join(faults).encode(errors="replace").decode()
    # FastAPI answers whatever goes wrong in reading a body with a 400 that names no cause.
    cause = error.__cause__ if isinstance(error, HTTPException) else error
    known = cause and errors.foreseen(cause)
    for kind, status in _STATUS.items():
        if isinstance(known, kind):
            return status, str(known).encode(errors="replace").decode()
    if isinstance(error, HTTPException):
        missing = error.status_code == 404
        return error.status_code, "There is nothing at this address." if missing else error.detail
    return 500, "mentat hit a fault of its own, and its terminal has the details."


def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code == 413:
        most = request.scope.get(MAX_BODY_SIZE_SCOPE_KEY, limits.REQUEST_BYTES) // 2**20
        error = errors.TooMuch(f"That is too large: it may be at most {most:,} MB.")
    status, detail = _explain(error)
    remedy = _offer(error)
    if is_program(request):
        body = {"detail": detail} | ({"remedy": remedy} if remedy else {})
        return JSONResponse(body, status, getattr(error, "headers", None))
    return render("error.html", status, detail=detail, remedy=remedy)


def _answer_if_foreseen(request: Request, error: Exception) -> Response:
    """Any other goes on up, to be logged as the bug that it is."""
    if not errors.foreseen(error):
        raise error
    return _answer(request, error)


def install(app: FastAPI) -> None:
    for kind in (errors.MentatError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _answer)
    for kind in (OSError, MemoryError):
        app.add_exception_handler(kind, _answer_if_foreseen)


def explaining_size(app: ASGIApp) -> ASGIApp:
    """Starlette refuses a body that is too large in plain text, without naming the limit."""

    async def explained(scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def send_explained(message: Message) -> None:
            nonlocal replaced
            kind = Headers(raw=message.get("headers", [])).get("content-type", "")
            if message.get("status") == 413 and kind.startswith("text/plain"):
                replaced = True
                await _answer(Request(scope), HTTPException(413))(scope, receive, send)
            elif not replaced:
                await send(message)

        await app(scope, receive, send_explained)

    return explained
