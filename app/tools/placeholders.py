"""Templates such as `--message={message}`. A value is put in once, and never read as a template."""

from collections.abc import Iterator, Mapping
from string import Formatter

from pydantic import JsonValue

from app.core.tool_signature import Value


def names(template: str) -> list[str]:
    """Raises `ValueError` for a stray brace, or anything but a plain name between two."""
    found = []
    for _, name, form, conversion in Formatter().parse(template):
        if name is None:
            continue
        if form or conversion or not name.isidentifier():
            raise ValueError(f"“{template}” needs a name in its braces, or {{{{ for a real brace")
        found.append(name)
    return found


def fixed_start(template: str) -> str:
    """The text before the first placeholder."""
    start = ""
    for text, name, _, _ in Formatter().parse(template):
        start += text
        if name:
            break
    return start


def within(tree: JsonValue) -> Iterator[str]:
    """Every template in a JSON body. Keys are not templates."""
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, list | dict):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from within(branch)


def filled(tree: JsonValue, values: Mapping[str, Value]) -> JsonValue:
    """A JSON body with its values in. A placeholder that stands alone keeps its type."""
    if isinstance(tree, dict):
        return {key: filled(branch, values) for key, branch in tree.items()}
    if isinstance(tree, list):
        return [filled(branch, values) for branch in tree]
    if not isinstance(tree, str):
        return tree
    alone = next((name for name in names(tree) if tree == f"{{{name}}}"), None)
    return values[alone] if alone else tree.format_map(values)
