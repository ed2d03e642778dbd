"""A tool as the writer declares it, and the places in it where no field may go."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Annotated, Literal, Self

import httpx
from pydantic import Field, JsonValue, StringConstraints, ValidationError, model_validator

from app.core.errors import Invalid
from app.core.tool_signature import Declared, Name, Signature
from app.core.words import ExportFormat
from app.tools import placeholders

PROJECT = "project"
"""The one placeholder that mentat fills: the project's title, as a safe file name."""

_SHELLS = {"sh", "ash", "bash", "csh", "dash", "fish", "ksh", "tcsh", "zsh", "pwsh", "ssh"}
_BEFORE_CODE = {"-c", "-e", "--command", "--eval"}

Argument = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]
Argv = Annotated[tuple[Argument, ...], Field(min_length=1)]
Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Header = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")]


class Secret(Declared, frozen=True):
    """Where a credential is kept. Its value is read only while the tool runs."""

    variable: Variable | None = None
    file: Path | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.variable is None) == (self.file is None):
            raise ValueError("give either `variable` or `file`")
        return self


class HttpTemplate(Declared, frozen=True):
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    url: str
    headers: Mapping[Header, str] = {}
    form: dict[str, str] | None = None
    body: dict[str, JsonValue] | None = None
    """Sent as JSON."""

    @model_validator(mode="after")
    def _has_a_fixed_host(self) -> Self:
        if self.form is not None and self.body is not None:
            raise ValueError("give `form` or `body`, not both")
        fixed = placeholders.fixed_start(self.url)
        if not is_address(fixed) or (placeholders.names(self.url) and fixed.count("/") < 3):
            raise ValueError("`url` starts with a fixed http:// or https:// host, and then a /")
        return self


class Tool(Signature, frozen=True):
    run: tuple[Argv, ...] = ()
    folder: Path | None = None
    export: ExportFormat | None = None
    env: Mapping[Variable, Argument] = {}
    request: HttpTemplate | None = None
    secrets: Mapping[Name, Secret] = {}
    seconds: Annotated[float, Field(gt=0, le=600)] = 30
    output_bytes: Annotated[int, Field(ge=100, le=2_000_000)] = 20_000

    @property
    def signature(self) -> Signature:
        return Signature(**{name: getattr(self, name) for name in Signature.model_fields})

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if bool(self.run) == bool(self.request):
            raise ValueError("give either `run` or `request`")
        if self.request and (self.folder or self.export or self.env):
            raise ValueError("`folder`, `export` and `env` go with `run`")
        if self.folder and self.export:
            raise ValueError("with `export` it runs where the export is, so leave out `folder`")
        if self.folder and not str(self.folder).startswith(("/", "~/")):
            raise ValueError("`folder` starts with / or ~/")
        every = [PROJECT, *self.fields, *self.secrets]
        if twice := next((name for name in every if every.count(name) > 1), None):
            raise ValueError(f"the name “{twice}” is taken")
        return self

    @model_validator(mode="after")
    def _keeps_values_in_their_place(self) -> Self:
        public = {PROJECT, *self.fields}
        _only(self.secrets, self.env.values(), "`env`")
        for argv in self.run:
            _only((), argv[:1], "a program's name")
            _only(public, argv, "`run`")
            _require_plain_arguments(argv)
        if request := self.request:
            _only(self.secrets, request.headers.values(), "`headers`")
            sent = [request.url, *(request.form or {}).values(), *placeholders.within(request.body)]
            _only({*public, *self.secrets}, sent, "`request`")
        return self


def is_address(text: str) -> bool:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    named = re.fullmatch(rb"[\w.:-]+", url.raw_host) and not url.userinfo
    return url.scheme in ("http", "https") and bool(named) and 0 <= (url.port or 0) < 65536


def parse(source: str) -> tuple[list[Tool], list[str]]:
    """The tools that are sound, and what is wrong with each of the others."""
    try:
        tables = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        return [], [f"It is not TOML: {error}."]
    tools, faults = [], []
    for name, table in tables.items():
        try:
            tools.append(_tool(name, table))
        except Invalid as error:
            faults.append(str(error))
    return tools, faults


def _tool(name: str, table: object) -> Tool:
    if not isinstance(table, dict):
        raise Invalid(f"{name}: this belongs under a heading that names a tool, such as [commit].")
    try:
        return Tool.model_validate(table | {"name": name})
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ").replace("tuple", "list").rstrip(".")
        reason = "there is no such key" if fault["type"] == "extra_forbidden" else reason
        raise Invalid(f"{'.'.join(map(str, (name, *fault['loc'])))}: {reason}.") from error


def _only(allowed: Collection[str], templates: Iterable[str], place: str) -> None:
    for template in templates:
        for name in placeholders.names(template):
            if name not in allowed:
                may = ", ".join(f"{{{one}}}" for one in sorted(allowed)) or "no placeholder"
                raise ValueError(f"{{{name}}} cannot go in {place}, which takes {may}")


def _require_plain_arguments(argv: Sequence[str]) -> None:
    for at, argument in enumerate(argv):
        if not placeholders.names(argument):
            continue
        start = placeholders.fixed_start(argument)
        if start.startswith("-") and "=" not in start:
            raise ValueError(f"in “{argument}” a value could name an option; put it after an =")
        option = start.partition("=")[0] if start.startswith("-") else argv[at - 1]
        if option in _BEFORE_CODE or any(PurePath(one).name in _SHELLS for one in argv[:at]):
            raise ValueError(
                f"“{argument}” could be read as code; put the command in a script, and run that"
            )
