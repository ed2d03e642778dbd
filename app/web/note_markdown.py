"""A note's Markdown as HTML. No tag, picture or script of the note's own gets through."""

import re
from collections.abc import Mapping

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from app.core.note_syntax import LINK, Link
from app.web.addresses import address

_PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak", "hardbreak"}
_MARK = re.compile(r"[*_`\[|~]|^(?:#+ |> |- )", re.MULTILINE)
_OUTSIDE = ("http://", "https://", "mailto:")


def rendered(text: str, targets: Mapping[str, tuple[str, str]]) -> Markup | None:
    """None for plain paragraphs. `targets` is what `note_links.targets` gives."""
    env = {"targets": targets}
    blocks = _PARSER.parse(text, env)
    if all(token.type in _PLAIN for block in blocks for token in (block, *(block.children or ()))):
        return None
    return Markup(_PARSER.renderer.render(blocks, _PARSER.options, env))


def unmarked(text: str) -> str:
    """Its words alone, for a list of notes."""
    if not _MARK.search(text):
        return text
    paragraphs = (block.children for block in _PARSER.parse(text, {"targets": {}}))
    words = (
        "".join(" " if token.type.endswith("break") else token.content for token in paragraph)
        for paragraph in filter(None, paragraphs)
    )
    return "\n\n".join(words) or text


def _link(state: StateInline, silent: bool) -> bool:
    if not (match := LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        link, targets = Link.of(match), state.env["targets"]
        target = targets.get(link.key_among(targets))
        tag = "a" if target else "span"
        unlinked = {"class": "unlinked", "title": "Nothing has this title yet"}
        state.push("wikilink_open", tag, 1).attrs.update(
            {"href": address(*target)} if target else unlinked
        )
        state.push("text", "", 0).content = link.label
        state.push("wikilink_close", tag, -1)
    state.pos = match.end()
    return True


def _fit_to_the_page(state: StateCore) -> None:
    """The page has its own first heading, and its content policy allows no inline style."""
    for token in state.tokens:
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        elif token.type == "table_open":
            token.attrs["tabindex"] = 0


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False, "breaks": True})
        # An indent is not code here, and a reference's definition would vanish from the page.
        self.enable(["table", "strikethrough"]).disable(["image", "code", "reference"])
        self.inline.ruler.before("link", "wikilink", _link)
        self.core.ruler.push("fit_to_the_page", _fit_to_the_page)

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(_OUTSIDE)


_PARSER = _Parser()
