"""A note's title, `#tags` and `[[links]]`, written as an Obsidian vault writes them."""

import re
from collections.abc import Container
from dataclasses import dataclass

LINK = re.compile(r"!?\[\[(?P<target>[^\[\]|\n]{1,300})(?:\|(?P<label>[^\[\]\n]{1,300}))?\]\]")
_TAG = re.compile(r"#(?<![^\s(]#)([\w/-]{1,100})")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]{1,2000}`", re.DOTALL)
_TAGS_PROPERTY = re.compile(r"^tags:(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
"""An import puts a file's front matter at the end of its note."""


@dataclass(frozen=True)
class Link:
    keys: tuple[str, ...]
    """The `title_key` of each title that it may name, the longest first."""
    label: str

    @classmethod
    def of(cls, match: re.Match[str]) -> "Link":
        """`[[People/Odile#Youth|her]]` names "People/Odile", or else "Odile"."""
        parts = match["target"].partition("#")[0].removesuffix(".md").split("/")
        keys = (title_key("/".join(parts[at:])) for at in range(len(parts)))
        return cls(tuple(filter(None, keys)), (match["label"] or match["target"]).strip())

    def key_among(self, titles: Container[str]) -> str | None:
        """Which of these keys it names."""
        return next((key for key in self.keys if key in titles), None)


def title_key(text: str) -> str:
    """A note's title is its first line."""
    first_line = text.lstrip().partition("\n")[0]
    return " ".join(first_line.lstrip("#").rstrip(" .").casefold().split())


def links(text: str) -> list[Link]:
    return [Link.of(match) for match in LINK.finditer(_CODE.sub("", text))]


def tags(text: str) -> list[str]:
    """A number alone, as in "#1", is no tag."""
    text = _CODE.sub("", text)
    listed = re.findall(r"\w[\w/-]{0,99}", " ".join(_TAGS_PROPERTY.findall(text)))
    every = (tag.casefold() for tag in (*_TAG.findall(text), *listed))
    return list(dict.fromkeys(tag for tag in every if any(map(str.isalpha, tag))))
