"""A folder with a file for each chapter or scene."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath

from app.exchange import documents, headings, longform, numbering, obsidian
from app.exchange.blocks import CHAPTER, PART, SCENE
from app.exchange.bundle import Bundle
from app.exchange.choices import Mending, ReadAs
from app.exchange.naming import blaming, stem
from app.exchange.portable_project import PortableProject, PortableProse, walk

_ORDINAL = re.compile(r"(?:ch(?:apter)?|scene)?[ _-]?\d{1,3}(?!\d)", re.IGNORECASE)


def look_like_a_book(bundle: Bundle, names: list[str]) -> bool:
    numbered = sum(
        bool(_ORDINAL.match(stem(name)) or headings.names_a_division(stem(name))) for name in names
    )
    return len(names) == 1 or numbered * 2 > len(names) or bool(longform.index_in(bundle, names))


def read(bundle: Bundle, names: list[str], read_as: ReadAs, mending: Mending) -> PortableProject:
    if index := longform.index_in(bundle, names):
        portable = obsidian.read(bundle, [name for name in names if name not in index.scenes])
        portable.title, names = index.title, index.scenes
    else:
        portable, names = PortableProject(), _in_reading_order(names)
    asked = {name: at for at, name in enumerate(mending.order)}
    names = sorted(names, key=lambda name: asked.get(name, len(mending.order)))
    by_name = {}
    for name in bundle.each(names):
        with blaming(name):
            one = documents.as_manuscript(bundle, name, read_as, mending)
        by_name[name] = one.pieces
        portable.add_remarks(name, one)
        portable.notes += one.notes
        portable.blocks |= one.blocks
        portable.has_marks |= one.has_marks
        portable.as_carried = portable.as_carried or one.as_carried
        if one.title and all(piece.title != one.title for piece in one.pieces):
            by_name[name] = [
                PortableProse(PART if one.pieces else SCENE, one.title, children=one.pieces)
            ]
        elif not one.pieces:
            portable.left_out.append(f"{name}: empty")
    portable.pieces = fitted(_by_folder(names, by_name, 0))
    return portable


def _in_reading_order(names: list[str]) -> list[str]:
    """A prologue, then by number however it is spelled, then an epilogue. Ties stay as they are."""
    paths = {name: (*PurePosixPath(name).parent.parts, stem(name)) for name in names}
    first: dict[tuple[str, ...], int] = {}
    keys: dict[tuple[str, ...], tuple[int, int, int, int]] = {}
    for at, path in enumerate(paths.values()):
        for depth, title in enumerate(path, 1):
            if path[:depth] not in keys:
                one = next(numbering.readings(title.replace("_", " ")), None)
                series = (*path[: depth - 1], "/", *one.form) if one else path[:depth]
                end = headings.unnumbered(title) or 0
                keys[path[:depth]] = end, first.setdefault(series, at), one.number if one else 0, at
    return sorted(
        names, key=lambda name: [keys[paths[name][: n + 1]] for n in range(len(paths[name]))]
    )


def _by_folder(
    names: list[str], by_name: dict[str, list[PortableProse]], depth: int
) -> list[PortableProse]:
    def folder_of(name: str) -> tuple[str, ...]:
        return PurePosixPath(name).parent.parts[depth : depth + 1]

    pieces = []
    for folder, inside in groupby(names, key=folder_of):
        if folder:
            children = _by_folder(list(inside), by_name, depth + 1)
            pieces.append(PortableProse(CHAPTER, folder[0], children=children))
        else:
            pieces += [piece for name in inside for piece in by_name[name]]
    return pieces


def fitted(pieces: list[PortableProse], depth: int = 0) -> list[PortableProse]:
    """Give a tree of any depth the three kinds. What lies deeper follows on as scenes."""
    if depth == 2:
        return [replace(one, kind=SCENE, children=[]) for one, _ in walk(pieces)]
    for piece in pieces:
        holds_chapters = any(child.children or child.kind is not SCENE for child in piece.children)
        if depth == 0 and holds_chapters:
            piece.kind, piece.children = PART, fitted(piece.children, 1)
        elif piece.children or piece.kind is not SCENE:
            piece.kind, piece.children = CHAPTER, fitted(piece.children, 2)
    return pieces
