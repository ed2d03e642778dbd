"""Public novels as the moves read them, whole or in stretches, with sentences planted."""

import re

from app.context.book import Book, Scene
from app.context.project_state import Heading
from app.core.words import ProseKind

_CHAPTER = re.compile(r"(?m)^ *(Chapter \d+)\b.*$")


def locate(words, text):
    return next(re.finditer(r"\s+".join(map(re.escape, words.split())), text))


def planted_in(novel, recipe, plants=()):
    """The recipe's stretch of the novel, with each plant after the words that it names."""
    text = novel[locate(recipe["first"], novel).start() :]
    text = text[: locate(recipe["last"], text).end()]
    places = [(locate(each["after"], text).end(), each["planted"]) for each in plants]
    for at, sentence in sorted(places, reverse=True):
        text = f"{text[:at]} {sentence}{text[at:]}"
    return text


def as_book(text):
    """A scene for each chapter, whose id is its title."""
    opening, *rest = _CHAPTER.split(text)
    first = f"Chapter {int(rest[0].split()[1]) - 1}" if rest else "Chapter 1"
    chapters = dict([(first, opening), *zip(rest[::2], rest[1::2], strict=True)])
    return Book(
        [Scene(title, text) for title, text in chapters.items()],
        [Heading(title, title, ProseKind.CHAPTER, 0) for title in chapters],
    )


def sentences_with(words, book):
    """The sentences that the first occurrence of some words touches."""
    for scene in book.scenes:
        if found := re.search(r"\s+".join(map(re.escape, words.split())), scene.text):
            spans = ((at, book.sentences[at].span) for at in book.extents[scene.id])
            return {
                at for at, span in spans if span.start < found.end() and found.start() < span.end
            }
    raise LookupError(words)
