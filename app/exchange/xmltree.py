"""XML from a stranger's file."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from app.core.errors import Invalid, TooMuch
from app.exchange import limits
from app.exchange.bundle import Bundle
from app.exchange.naming import blaming


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, name: str, public: str, system: str) -> None:
        raise Invalid("It declares a document type or XML entities, as no writing program does.")


def parse(bundle: Bundle, name: str) -> Element:
    with blaming(name):
        if name not in bundle:
            raise Invalid("This part of the document is missing.")
        data = bundle.read(name)
        if data.count(b"<") > limits.XML_TAGS:
            raise TooMuch(f"It holds more than {limits.XML_TAGS:,} XML tags.")
        try:
            root = ElementTree.fromstring(data, ElementTree.XMLParser(target=_Builder()))
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise Invalid(f"Its XML is damaged ({error}).") from error
        return _shallow(root)


def _shallow(root: Element) -> Element:
    level = [root]
    for _ in range(limits.DOCUMENT_NESTING):
        if not (level := [child for element in level for child in element]):
            return root
    raise TooMuch(f"Its XML is nested more than {limits.DOCUMENT_NESTING} deep.")


def every(root: Element, *names: str) -> Iterator[Element]:
    """In any namespace: Word has two for the same thing."""
    for name in names:
        yield from root.iterfind(f".//{{*}}{name}")


def local(element: Element) -> str:
    """Its name, without the namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def words(element: Element) -> str:
    """Its paragraphs' text, on one line."""
    paragraphs = list(every(element, "p")) or [element]
    return " ".join(" ".join("".join(one.itertext()) for one in paragraphs).split())
