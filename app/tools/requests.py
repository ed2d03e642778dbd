"""One HTTP request, with a deadline for the whole of it. A redirect is never followed."""

import asyncio

import httpx

from app.core.errors import ToolError
from app.core.watch import Watch
from app.tools.output import TICK, Output
from app.tools.plans import HttpRequest


class Unreachable(ToolError):
    """Nothing took the request."""


def send(message: HttpRequest, output: Output, seconds: float, watch: Watch) -> int:
    """The reply's status. Its body goes to `output`."""

    async def watched() -> int:
        # On an event loop, because a blocking read could not be stopped.
        exchange = asyncio.create_task(asyncio.wait_for(_exchange(message, output), seconds))
        while not exchange.done():
            watch.poll()
            await asyncio.wait([exchange], timeout=TICK)
        return exchange.result()

    try:
        return asyncio.run(watched())
    except httpx.ConnectError as error:
        raise Unreachable(f"{_host(message)} cannot be reached: {error}.") from error
    except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError) as error:
        raise ToolError("Its address or a header holds a character that HTTP forbids.") from error
    except httpx.HTTPError as error:
        raise ToolError(f"{_host(message)} broke off its answer.") from error


def refusal(message: HttpRequest, status: int) -> str:
    phrase = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    redirect = ", and mentat follows no redirect" if httpx.codes.is_redirect(status) else ""
    return f"{_host(message)} answered {phrase}{redirect}."


def _host(message: HttpRequest) -> str:
    return httpx.URL(message.url).netloc.decode()


async def _exchange(message: HttpRequest, output: Output) -> int:
    # The environment could add a proxy or a password that the writer was not shown,
    # and a compressed reply could unpack to any size.
    plain = {"User-Agent": "mentat", "Accept-Encoding": "identity"}
    async with (
        httpx.AsyncClient(headers=plain, trust_env=False, timeout=None) as client,
        client.stream(
            message.method,
            message.url,
            headers=message.headers,
            data=message.form,
            json=message.body,
        ) as reply,
    ):
        async for more in reply.aiter_raw():
            output.add(more)
            if output.is_cut:
                break
        return reply.status_code
