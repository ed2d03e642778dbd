"""Values onto a declaration. What the writer is shown and what runs are made by the same code."""

import json
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pydantic import JsonValue

from app.core.errors import Invalid
from app.core.tool_signature import Value, spoken
from app.tools import placeholders
from app.tools.declaration import PROJECT, HttpTemplate, Tool

_OPTION_MARKS = ("-", "+", "@")
"""Many programs read more arguments from the file that follows an @."""


@dataclass(frozen=True)
class Commands:
    steps: list[list[str]]
    env: dict[str, str]


@dataclass(frozen=True)
class HttpRequest:
    method: str
    url: str
    headers: dict[str, str]
    form: dict[str, str] | None = None
    body: JsonValue = None


def plan(
    tool: Tool, values: Mapping[str, Value], project: str, secrets: Mapping[str, str]
) -> Commands | HttpRequest:
    public = tool.read(values) | {PROJECT: project}
    if tool.request:
        return _message(tool.request, public, secrets)
    steps = [[_argument(template, public) for template in argv] for argv in tool.run]
    return Commands(steps, _each(tool.env, secrets))


def shown(tool: Tool, values: Mapping[str, Value], project: str) -> tuple[tuple[str, str], ...]:
    """All that a call does, in labelled lines. A secret is named by where it is kept."""
    masks = {name: f"‹secret {one.variable or one.file}›" for name, one in tool.secrets.items()}
    planned = plan(tool, values, project, masks)
    lines = (
        _of_message(planned) if isinstance(planned, HttpRequest) else _of_commands(planned, tool)
    )
    return (*lines, ("Limits", f"{tool.seconds:g} seconds, {tool.output_bytes:,} bytes of output"))


def _argument(template: str, values: Mapping[str, Value]) -> str:
    argument = template.format_map(values)
    if not placeholders.fixed_start(template) and argument.startswith(_OPTION_MARKS):
        raise Invalid(
            f"The {spoken(placeholders.names(template)[0])} cannot start with “{argument[0]}”, "
            "which the program could take for an option."
        )
    return f"{Path.home()}{argument[1:]}" if template.startswith("~/") else argument


def _message(
    request: HttpTemplate, values: Mapping[str, Value], secrets: Mapping[str, str]
) -> HttpRequest:
    quoted = {name: quote(str(value), safe="") for name, value in values.items()}
    for name in placeholders.names(request.url.partition("?")[0]):
        if name in quoted and not quoted[name].strip("."):
            raise Invalid(f"The {spoken(name)} cannot be only dots, which would change the path.")
    every = {**values, **secrets}
    return HttpRequest(
        request.method,
        request.url.format_map({**quoted, **secrets}),
        _each(request.headers, secrets),
        request.form and _each(request.form, every),
        placeholders.filled(request.body, every),
    )


def _each(templates: Mapping[str, str], values: Mapping[str, Value]) -> dict[str, str]:
    return {key: template.format_map(values) for key, template in templates.items()}


def _of_commands(commands: Commands, tool: Tool) -> Iterator[tuple[str, str]]:
    yield "Runs", "\n".join(map(shlex.join, commands.steps))
    if tool.export:
        held = "project as Markdown" if tool.export == "project" else f"manuscript as {tool.export}"
        yield "In", f"a temporary folder that holds the {held}"
    else:
        yield "In", str(tool.folder or "an empty temporary folder")
    if commands.env:
        yield "With", "\n".join(f"{name}={value}" for name, value in commands.env.items())


def _of_message(message: HttpRequest) -> Iterator[tuple[str, str]]:
    yield "Sends", f"{message.method} {message.url}"
    if message.headers:
        yield "Headers", "\n".join(f"{name}: {value}" for name, value in message.headers.items())
    if message.form:
        yield "With", "\n".join(f"{name}={value}" for name, value in message.form.items())
    if message.body is not None:
        yield "With", json.dumps(message.body, ensure_ascii=False)
