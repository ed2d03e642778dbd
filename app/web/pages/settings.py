"""The way to all that is set up once, or needed seldom."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.web.page import Page

router = APIRouter()


@router.get("/settings")
def show_settings(page: Page) -> Response:
    return page.show("settings.html")
