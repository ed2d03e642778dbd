"""OpenDocument text, from LibreOffice and its kin."""

from collections import Counter
from collections.abc import Container, Iterable
from pathlib import PurePosixPath
from typing import TypeAlias
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from app.core.errors import Invalid
from app.exchange import placeholders, rich, xmltree
from app.exchange.blocks import Document, PortableComment
from app.exchange.bundle import Bundle, zipped
from app.exchange.xmltree import attribute, every, local, words

_MANIFEST = "META-INF/manifest.xml"
_PICTURES = ("}image", "}object", "}object-ole")
_PROLOG = 300

Looks: TypeAlias = dict[str, dict[str, str]]
"""What each style sets, with what its parent does."""


def read(data: bytes, bundle: Bundle) -> Document:
    parts = bundle.inner(data)
    if _MANIFEST in parts and b"encryption-data" in parts.read(_MANIFEST):
        raise Invalid(rich.LOCKED)
    trees = {"content.xml": (content := xmltree.parse(parts, "content.xml"))}
    if "styles.xml" in parts:
        trees["styles.xml"] = xmltree.parse(parts, "styles.xml")
    formulas = _formulas(parts)
    taken_out = _take_out_pictures(content, formulas) + _take_out_comments(content)
    looks = _looks(trees.values())
    taken_out += _take_out_unseen(content, looks)
    titles = [words(one) for one in every(content, "p") if "title" in _look_of(one, looks)]
    _put_in_stand_ins(content, looks)
    rest = {name: ElementTree.tostring(tree) for name, tree in trees.items()}
    document = rich.read(zipped(rest | formulas), "odt")
    rich.take_title(document, list(filter(None, titles)))
    document.left_out += taken_out + _lost_from(content, looks)
    margins = (words(one) for tree in trees.values() for one in every(tree, "header", "footer"))
    document.left_out += [f"A header or footer: “{text}”" for text in margins if text]
    return document


def _formulas(parts: Bundle) -> dict[str, bytes]:
    embedded = {name: parts.read(name) for name in parts.names() if name.endswith("/content.xml")}
    return {name: data for name, data in embedded.items() if b"<math" in data[:_PROLOG]}


def _take_out_pictures(content: Element, formulas: Container[str]) -> list[str]:
    """anydoc passes in silence over a chart, and over an image that is only linked."""
    found = Counter[str]()
    for frame in list(every(content, "frame")):
        first = next((one for one in frame if one.tag.endswith(_PICTURES)), None)
        if first is None or f"{PurePosixPath(attribute(first, 'href'))}/content.xml" in formulas:
            continue
        is_image = first.tag.endswith("}image")
        found[rich.image(frame.findtext("{*}title")) if is_image else rich.OBJECTS] += 1
        frame[:] = []
    return rich.tally(found)


def _take_out_comments(content: Element) -> list[str]:
    """anydoc would run a comment into the sentence that it is about."""
    comments = []
    for comment in list(every(content, "annotation")):
        comments.append(PortableComment(words(comment), comment.findtext("{*}creator", "")).listed)
        comment.text, comment[:] = None, []
    return comments


def _looks(trees: Iterable[Element]) -> Looks:
    own: Looks = {}
    for style in (one for tree in trees for one in every(tree, "style")):
        look = {
            key.rpartition("}")[2]: value for part in style.iter() for key, value in part.items()
        }
        own[look.get("name", "")] = look | ({"title": ""} if look.get("name") == "Title" else {})
    own.setdefault("Title", {"title": ""})
    return {
        name: own.get(look.get("parent-style-name", ""), {}) | look for name, look in own.items()
    }


def _look_of(element: Element, looks: Looks) -> dict[str, str]:
    return looks.get(attribute(element, "style-name"), {})


def _take_out_unseen(content: Element, looks: Looks) -> list[str]:
    """anydoc would run hidden text, and the reading above a character, into the sentence."""
    hidden, readings = [], []
    for one in list(every(content, "span", "hidden-text", "ruby-text")):
        if local(one) == "ruby-text":
            readings.append(words(one))
        elif local(one) == "hidden-text" or _look_of(one, looks).get("display") == "none":
            hidden.append(words(one))
        else:
            continue
        one.text, one[:] = None, []
    return [rich.hidden(text) for text in hidden if text] + rich.readings(readings)


def _put_in_stand_ins(content: Element, looks: Looks) -> None:
    for one in content.iter():
        one.text, one.tail = (
            text and placeholders.protected(text) for text in (one.text, one.tail)
        )
    for paragraph in every(content, "p", "h"):
        look = _look_of(paragraph, looks)
        is_ruled = look.get("border-bottom", "none") != "none" == look.get("border-left", "none")
        marks = {
            placeholders.PAGE: look.get("break-before") == "page",
            placeholders.RULE: is_ruled,
            placeholders.BLANK: not paragraph.text and not len(paragraph),
        }
        start = "".join(mark for mark, is_so in marks.items() if is_so)
        paragraph.text = start + (paragraph.text or "")
    for span in every(content, "span"):
        position = _look_of(span, looks).get("text-position", "0")
        if not position.startswith("0"):
            is_lowered = position.startswith(("sub", "-"))
            span.text = (placeholders.LOWERED if is_lowered else placeholders.RAISED) + (
                span.text or ""
            )
            span.tail = placeholders.LEVEL + (span.tail or "")


def _lost_from(content: Element, looks: Looks) -> list[str]:
    lost = rich.tally({rich.DELETIONS: len(list(every(content, "deletion")))})
    used = (_look_of(one, looks) for one in every(content, "p", "span"))
    is_underlined = any(look.get("text-underline-style", "none") != "none" for look in used)
    return lost + [rich.UNDERLINING] * is_underlined
