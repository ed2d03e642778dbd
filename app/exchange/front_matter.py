"""The YAML block with which a Markdown file may begin."""

import math
import re
from typing import Any

import yaml

from app.core.errors import Invalid
from app.exchange.blocks import Document

_BLOCK = re.compile(
    r"---[ \t]*\n((?:#.*\n|\n)*[\w\"'][^\n:]*:(?:.*\n){1,500}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_KEY = re.compile(r"^(?=[^\s-])", re.MULTILINE)
_LONGEST = 100_000


class _Loader(yaml.BaseLoader):
    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        # An escape can spell half of a character, which nothing could store or show.
        return super().construct_scalar(node).encode(errors="replace").decode()


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only double quotes bring every control character back unchanged.
        style = None if data.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def divide(text: str, longest: int = _LONGEST) -> tuple[str, str]:
    """The block's source, which may be empty, and the rest."""
    match = _BLOCK.match(text[:longest])
    return (match[1], text[match.end() :]) if match else ("", text)


def load(source: str) -> dict[str, Any]:
    """Every value stays text, so that a book can be called 1984 or No."""
    try:
        fields = yaml.load(source, _Loader)
    except (yaml.YAMLError, RecursionError, OverflowError, ValueError) as error:
        problem = getattr(error, "problem", None) or "it is not YAML"
        raise Invalid(f"Its front matter cannot be read: {problem}.") from error
    return fields if isinstance(fields, dict) else {}


def dump(fields: dict[str, Any]) -> str:
    source = yaml.dump(fields, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=math.inf)
    return f"---\n{source}---\n"


def of_manuscript(text: str) -> tuple[Document, str]:
    """A document with the title and what else its front matter says, and the rest of the text.

    What is not YAML is prose that happens to stand between two rules.
    """
    source, rest = divide(text)
    try:
        fields = load(source)
    except Invalid:
        fields = {}
    if not fields or any(len(key.split()) > 3 for key in fields):
        return Document([]), text
    title = next(
        (fields[key] for key in ("title", "Title") if isinstance(fields.get(key), str)), ""
    )
    others = [
        " ".join(entry.split())
        for entry in _KEY.split(source)
        if entry.strip() and not (title and entry.lower().startswith("title:"))
    ]
    left_out = [f"Front matter: “{entry}”" for entry in others]
    return Document([], title.strip(), left_out, [source]), rest
