"""Prompts are files that a person can read, kept in a `prompts` folder beside their code."""

import re
from functools import cache
from importlib.resources import files

import jinja2

_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_HEADING = re.compile(r"\n*^## (?:Asked|Answered)\n", re.MULTILINE)


def prompt(layer: str, name: str, /, **values: object) -> str:
    """Fill in `app/<layer>/prompts/<name>.md`. Values are text, never template syntax."""
    [text] = sections(layer, name, **values)
    return text


def sections(layer: str, name: str, /, **values: object) -> list[str]:
    """A prompt with examples: its instruction, then what is asked and answered, in turn.

    The file is divided before it is filled in, so no value can start a section.
    """
    return [template.render(values) for template in _templates(layer, name)]


def examples(layer: str, name: str) -> list[str]:
    """All but the last of its sections, which alone may have values."""
    return [template.render() for template in _templates(layer, name)[:-1]]


@cache
def _templates(layer: str, name: str) -> list[jinja2.Template]:
    source = (files("app") / layer / "prompts" / f"{name}.md").read_text(encoding="utf-8")
    return [_JINJA.from_string(section) for section in _HEADING.split(source)]
