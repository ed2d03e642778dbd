"""Templates, and the wording helpers that they use."""

from datetime import UTC, date, datetime, timedelta

import jinja2
from starlette.responses import HTMLResponse

from app.core.paths import asset, program
from app.core.spoken import gap
from app.core.text import counted, excerpt


def _when(moment: datetime) -> str:
    now = datetime.now(UTC)
    local, age = moment.astimezone(), now - moment
    if age < timedelta(minutes=1):
        return "just now"
    if age < timedelta(hours=1):
        return f"{age.seconds // 60} min ago"
    if local.date() == now.astimezone().date():
        return f"today at {local:%H:%M}"
    return f"{local.day} {local:%b}" + ("" if age < timedelta(days=300) else f" {local.year}")


def _day(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%B %Y}"


def _near_day(day: date) -> str:
    today = date.today()
    if near := {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days):
        return near
    return f"{day:%a} {day.day} {day:%b}" + ("" if day.year == today.year else f" {day.year}")


def _opening(text: str, most: int) -> str:
    """An excerpt in which a note's title, a short first paragraph, keeps its own line."""
    from app.web.note_markdown import unmarked  # Its library would slow every start.

    text = unmarked(text[: 2 * most])
    title, _, rest = text.partition("\n\n")
    is_titled = rest.strip() and len(title) < most // 4
    return f"{excerpt(title, most)}\n{excerpt(rest, most)}" if is_titled else excerpt(text, most)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(asset("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    when=_when,
    day=_day,
    near_day=_near_day,
    counted=counted,
    excerpt=excerpt,
    opening=_opening,
    gap=gap,
)
_TEMPLATES.tests["past"] = lambda day: day < date.today()


def render(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(template).render(values, program=program()), status)
