"""Carrying out a call that has been approved."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import httpx

from app.core.errors import ToolError
from app.core.tool_signature import Value
from app.core.watch import Watch
from app.tools import commands, credentials, plans, requests, search
from app.tools.declaration import Tool
from app.tools.outcome import Outcome
from app.tools.output import Output, legible

_QUOTED_ON_FAILURE = 600


def run(
    tool: Tool, values: Mapping[str, Value], project: str, files: Mapping[str, bytes], watch: Watch
) -> Outcome:
    """`files` is the export that the tool asked for."""
    secrets = {name: credentials.read(secret) for name, secret in tool.secrets.items()}
    plan, output = plans.plan(tool, values, project, secrets), Output(tool.output_bytes)

    def said() -> str:
        text = legible(output.data.decode(errors="replace"))
        return credentials.struck(text, secrets, is_cut=output.is_cut).strip()

    try:
        if isinstance(plan, plans.Commands):
            with _folder(tool, files) as folder:
                commands.run(plan, folder, output, tool.seconds, watch)
        elif tool.name == search.SIGNATURE.name:
            return search.search(tool, plan, watch)
        elif not httpx.codes.is_success(status := requests.send(plan, output, tool.seconds, watch)):
            raise ToolError(requests.refusal(plan, status))
    except (ToolError, TimeoutError) as error:
        late = f"It was stopped at its limit of {tool.seconds:g} seconds."
        cause = credentials.struck(str(error), secrets) if isinstance(error, ToolError) else late
        raise ToolError(f"{cause}\n{said()[-_QUOTED_ON_FAILURE:]}".strip()) from None
    remark = f"The output is cut at {tool.output_bytes:,} bytes." if output.is_cut else ""
    return Outcome(output=said(), remark=remark)


@contextmanager
def _folder(tool: Tool, files: Mapping[str, bytes]) -> Iterator[Path]:
    if tool.folder:
        yield tool.folder.expanduser()
        return
    with tempfile.TemporaryDirectory(prefix="mentat-", ignore_cleanup_errors=True) as scratch:
        try:
            for name, data in files.items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(data)
        except OSError as error:
            raise ToolError(f"The export cannot be written: {error.strerror}.") from error
        yield Path(scratch)
