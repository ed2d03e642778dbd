"""Web search, through the writer's SearXNG."""

from collections.abc import Iterator
from itertools import islice

import httpx
from pydantic import BaseModel, ValidationError

from app.core.errors import Invalid, ToolError
from app.core.text import excerpt
from app.core.tool_signature import Field, Signature
from app.core.watch import Watch
from app.tools import plans, requests
from app.tools.declaration import HttpTemplate, Tool, is_address
from app.tools.outcome import Outcome, Result
from app.tools.output import Output, legible

SIGNATURE = Signature(
    name="search",
    title="Search the web",
    about="Finds facts about the real world, by passing a query to outside search engines.",
    phrases=(
        *("search the internet", "search online", "search for", "search * online"),
        *("search * on the web", "web search", "do a web search", "do a search", "google"),
        *("look up", "look * up", "look online", "look on the web", "check online"),
        *("find out", "find * online", "find * on the web"),
    ),
    fields={"query": Field(about="A few words for a search engine, with no story details")},
)
NOT_CONFIGURED = (
    "Web search is not set up. Start SearXNG with deploy/searxng/start, "
    "and give its address on the Tools page."
)
_PATH = "/search"
_OPERATORS = "!:<"
"""A word that starts with one of these picks SearXNG's engines, or makes it redirect."""
_MOST_RESULTS = 6
_LONGEST_URL = 2000
_REFUSALS = {
    403: "SearXNG answered 403, as it does while JSON is off. "
    "Add json to search.formats in its settings.yml, and restart it.",
    429: "SearXNG answered 429, as its limiter does to programs. "
    "Set server.limiter to false in its settings.yml, and restart it.",
}


class _Hit(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Infobox(BaseModel):
    infobox: str | None = None
    content: str | None = None
    urls: list[_Hit] | None = None


class _Reply(BaseModel):
    results: list[_Hit]
    infoboxes: list[_Infobox] = []
    unresponsive_engines: list[tuple[str, str]] = []


def tool(address: str) -> Tool:
    address = address.strip().rstrip("/").removesuffix(_PATH)
    if not is_address(address) or not set(address).isdisjoint("?#{} "):
        raise Invalid("SearXNG's address looks like http://127.0.0.1:8888.")
    request = HttpTemplate(url=address + _PATH, form={"q": "{query}", "format": "json"})
    return Tool(**dict(SIGNATURE), request=request, seconds=20, output_bytes=2_000_000)


def address_of(tool: Tool) -> str:
    return tool.request.url.removesuffix(_PATH) if tool.request else ""


def without_operators(query: str) -> str:
    return " ".join(filter(None, (word.lstrip(_OPERATORS) for word in query.split())))


def search(tool: Tool, message: plans.HttpRequest, watch: Watch) -> Outcome:
    status, output = _ask(tool, message, watch)
    if status != httpx.codes.OK:
        raise ToolError(f"The search failed: {requests.refusal(message, status)}")
    try:
        reply = _Reply.model_validate_json(output.data)
    except ValidationError as error:
        raise _stranger(tool) from error
    results = tuple(islice(_results(reply), _MOST_RESULTS))
    down = ", ".join(
        f"{_line(name)} ({_line(why)})" for name, why in reply.unresponsive_engines[:9]
    )
    if results:
        return Outcome(results=results, remark=down and f"No answer came from {down}.")
    if down:
        raise ToolError(
            f"SearXNG is running, but its search engines are down or refusing it: {down}. "
            "Check this machine's connection, or try again later."
        )
    return Outcome(remark="The search found nothing. Try fewer or plainer words.")


def probe(tool: Tool) -> None:
    """Raises unless SearXNG is there and gives JSON. With no query, it asks no engine."""
    message = plans.HttpRequest("POST", address_of(tool) + _PATH, {}, {"format": "json"})
    status, output = _ask(tool, message, Watch())
    if status != httpx.codes.BAD_REQUEST or b"No query" not in output.data:
        raise _stranger(tool)


def _ask(tool: Tool, message: plans.HttpRequest, watch: Watch) -> tuple[int, Output]:
    output = Output(tool.output_bytes)
    try:
        status = requests.send(message, output, tool.seconds, watch)
    except requests.Unreachable as error:
        raise ToolError(
            f"Nothing answers at {address_of(tool)}. Start SearXNG with deploy/searxng/start."
        ) from error
    except TimeoutError as error:
        raise ToolError(f"SearXNG did not answer within {tool.seconds:g} seconds.") from error
    if status in _REFUSALS:
        raise ToolError(_REFUSALS[status])
    if output.is_cut:
        raise ToolError(f"SearXNG's answer ran past {tool.output_bytes:,} bytes.")
    return status, output


def _stranger(tool: Tool) -> ToolError:
    return ToolError(f"What answers at {address_of(tool)} is not SearXNG. Check the address.")


def _results(reply: _Reply) -> Iterator[Result]:
    """Wikipedia answers in an infobox. Whatever has no web address to cite is left out."""
    boxes = (
        _Hit(url=box.urls[0].url, title=box.infobox, content=box.content)
        for box in reply.infoboxes
        if box.urls
    )
    seen = set()
    for hit in (*boxes, *reply.results):
        if hit.url and hit.url not in seen and len(hit.url) <= _LONGEST_URL and is_address(hit.url):
            seen.add(hit.url)
            url = httpx.URL(hit.url)
            site = url.raw_host.decode().removeprefix("www.")
            title, text = _line(hit.title, 150) or site, _line(hit.content, 500)
            yield Result(title=title, url=str(url), site=site, text=text)


def _line(text: str | None, most: int = 60) -> str:
    return excerpt(legible((text or "")[: most * 4]), most)
