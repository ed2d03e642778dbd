"""HTTP to a model server, which can be cancelled even while the server is silent."""

import asyncio
import contextlib
import ipaddress
import json
import queue
import threading
from collections.abc import Generator, Iterator
from typing import Any

import httpx

from app.core.errors import Invalid, ModelError, TooMuch
from app.core.watch import Watch
from app.engine.process import TICK

Json = dict[str, Any]

_QUICK = httpx.Timeout(15)
_PATIENT = httpx.Timeout(15, read=900)
"""A server says nothing while it loads a model or reads a prompt, and either can take minutes."""
_LOADING = "Loading model"
"""llama-server answers everything so, with a 503, until it has started."""
_LOADING_PAUSE = 0.25
_TOO_LONG = ("context size", "context length", "context window")


class ServerRefused(ModelError):
    """The server understood that it was asked something, and would not do it."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Connection:
    """Requests run on an event loop of their own: a blocking read could not be interrupted."""

    def __init__(self, url: str, api_key: str | None) -> None:
        address = _address(url)
        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise Invalid("The server's key holds a character that no key has.")
        self.host = address.netloc.decode()
        self.name = f"The server at {self.host}"
        self.loopback = _is_loopback(address.host)
        root = address.path.rstrip("/").removesuffix("/v1")
        self._client = httpx.AsyncClient(
            base_url=address.copy_with(path=root, fragment=None),
            headers={"Authorization": f"Bearer {api_key.strip()}"} if api_key else {},
            trust_env=not self.loopback,
        )
        self._loop = asyncio.new_event_loop()
        self._closed = False
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def ask(self, path: str, watch: Watch, body: Json | None = None) -> Json:
        """A request that does not wait for the model. It is a GET unless it has a body."""
        return self._parse("\n".join(self._lines(path, body, _QUICK, watch)))

    def complete(self, path: str, body: Json | None, watch: Watch) -> Json:
        """As `ask`, for a request that may wait for the model."""
        return self._parse("\n".join(self._lines(path, body, _PATIENT, watch)))

    def events(self, path: str, body: Json, watch: Watch) -> Generator[Json, None, None]:
        """Server-sent events, or lines of JSON. Closing the generator hangs up, which stops it."""
        with contextlib.closing(
            self._lines(path, body | {"stream": True}, _PATIENT, watch)
        ) as lines:
            for line in lines:
                data = line.removeprefix("data:").strip()
                if line.startswith(("data:", "{")) and data != "[DONE]":
                    yield self._parse(data)

    def broke_off(self) -> ModelError:
        return ModelError(f"{self.name} broke off partway through.")

    @contextlib.contextmanager
    def understanding(self) -> Iterator[None]:
        """Around code that takes a reply apart, trusting it to have the usual form."""
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise ModelError(f"{self.name} gave a reply of an unknown form ({error!r}).") from error

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _hang_up(self) -> None:
        requests = asyncio.all_tasks() - {asyncio.current_task()}
        for request in requests:
            request.cancel()
        await asyncio.gather(*requests, return_exceptions=True)
        await self._client.aclose()
        await self._loop.shutdown_asyncgens()

    def _lines(
        self, path: str, body: Json | None, timeout: httpx.Timeout, watch: Watch
    ) -> Generator[str, None, None]:
        self._poll(watch)
        lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        fetch = self._fetch(path, body, timeout, lines)
        request = asyncio.run_coroutine_threadsafe(fetch, self._loop)
        request.add_done_callback(lambda _: lines.put(None))
        try:
            while (line := self._next(lines, watch)) is not None:
                yield line
            self._poll(watch)
            request.result()
        except httpx.TimeoutException as error:
            raise ModelError(f"{self.name} did not answer in time.") from error
        except (httpx.ConnectError, httpx.ProxyError) as error:
            raise ModelError(f"{self.name} cannot be reached: {error}.") from error
        except httpx.HTTPError as error:
            raise ModelError(f"{self.name} broke off: {error!r}.") from error
        finally:
            request.cancel()

    def _next(self, lines: queue.SimpleQueue[str | None], watch: Watch) -> str | None:
        while True:
            self._poll(watch)
            with contextlib.suppress(queue.Empty):
                return lines.get(timeout=TICK)

    def _poll(self, watch: Watch) -> None:
        watch.poll()
        if self._closed:
            raise ModelError(f"{self.name} is no longer in use.")

    async def _fetch(
        self,
        path: str,
        body: Json | None,
        timeout: httpx.Timeout,
        lines: queue.SimpleQueue[str | None],
    ) -> None:
        method = "GET" if body is None else "POST"
        content = body and json.dumps(body, ensure_ascii=False).encode(errors="replace")
        headers = {"Content-Type": "application/json"}
        while True:
            async with self._client.stream(
                method, path, content=content or None, headers=headers, timeout=timeout
            ) as reply:
                if reply.is_success:
                    return await _pass_on(reply, lines)
                await reply.aread()
            if reply.status_code != httpx.codes.SERVICE_UNAVAILABLE or _LOADING not in reply.text:
                raise self._refusal(reply.status_code, reply.text)
            await asyncio.sleep(_LOADING_PAUSE)

    def _parse(self, text: str) -> Json:
        try:
            reply = dict(json.loads(text))
        except (TypeError, ValueError) as error:
            raise ModelError(f"{self.name} does not answer as a model server does.") from error
        if reply.get("error"):
            raise self._refusal(httpx.codes.INTERNAL_SERVER_ERROR, text)
        return reply

    def _refusal(self, status: int, text: str) -> Exception:
        reason = httpx.codes.get_reason_phrase(status)
        with contextlib.suppress(AttributeError, LookupError, TypeError, ValueError):
            error = json.loads(text)
            error = error.get("error", error)
            reason = str(error if isinstance(error, str) else error["message"])[:300]
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            return ServerRefused(f"{self.name} wants a valid API key.", status)
        if any(phrase in reason.lower() for phrase in _TOO_LONG):
            return TooMuch(f"This is more than the model's window holds: {reason}")
        return ServerRefused(f"{self.name} answered {status}: {reason}", status)


async def _pass_on(reply: httpx.Response, lines: queue.SimpleQueue[str | None]) -> None:
    # Not `aiter_lines`, which also splits at characters that JSON may hold unescaped.
    rest = ""
    async for text in reply.aiter_text():
        *whole, rest = (rest + text).split("\n")
        for line in whole:
            lines.put(line)
    lines.put(rest)


def _address(url: str) -> httpx.URL:
    with contextlib.suppress(httpx.InvalidURL, UnicodeError):
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and address.host and (address.port or 0) < 65536:
            return address
    raise Invalid("A server's address looks like http://127.0.0.1:8080.")


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
