"""Find the headings that were typed and not styled, by their repeated form and their sequence."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from app.core.words import ProseKind
from app.exchange import markup, numbering
from app.exchange.blocks import CHAPTER, LONGEST_HEADING, PART, Block, ends_a_sentence, is_break
from app.exchange.numbering import Numbered, folded

_RANKS = {
    folded(word): kind
    for kind, words in (
        (PART, "part book volume act partie parte teil livre libro часть 部 卷"),
        (CHAPTER, "chapter chap stave chapitre kapitel capitulo capitolo hoofdstuk глава 章 回"),
    )
    for word in words.split()
}
"""A series needs none of these. They tell a part from a chapter, and vouch for a lone heading."""
_OPENS, _CLOSES = "prolog|пролог|preface|foreword", "epilog|эпилог|afterword"
_UNNUMBERED = re.compile(f"(?:({_OPENS})|({_CLOSES})|interlude)(?:ue|o)?")
_SEPARATOR = re.compile(r"\s*[.:)|：、．–—-]")
_FRAMED = re.compile(r"([~=*–—-]+) ?(.+?) ?\1|[\[(【](.+)[\])】]")


@dataclass(frozen=True)
class _Member:
    at: int
    numbered: Numbered
    is_sentence: bool


Series = list[_Member]


def title_of(block: Block) -> str:
    """What it would be called as a heading, if it is short enough for one."""
    if block.level or len(block.text) > LONGEST_HEADING or "\n" in block.text:
        return block.title
    return "" if is_break(block.text) else " ".join(markup.plain(block.text).split())


def rank(title: str) -> ProseKind | None:
    """What a title calls itself, if it is "Part Two" or the like."""
    return next(filter(None, (_rank(one.form) for one in _readings(title))), None)


def unnumbered(title: str) -> int | None:
    """-1 for a prologue, 1 for an epilogue and 0 for an interlude."""
    word, *name = _SEPARATOR.split(title, maxsplit=1)
    found = _UNNUMBERED.fullmatch(folded(word))
    if not found or ("".join(name) and ends_a_sentence(title)):
        return None
    return -1 if found[1] else 1 if found[2] else 0


def names_a_division(title: str) -> bool:
    return rank(title) is not None or unnumbered(title) is not None


def typed(blocks: list[Block]) -> dict[int, ProseKind | float]:
    """By index: a part, a chapter, or the level of the styled headings whose form it has."""
    titles = [title_of(block) for block in blocks]
    forms: dict[tuple[str, str], Series] = defaultdict(list)
    for at, title in enumerate(titles):
        for one in _readings(title) if title else ():
            if any(one.form) or not blocks[at].continues:
                is_sentence = ends_a_sentence(title) and (len(one.rest) > 1 or _is_bare_word(one))
                forms[one.form].append(
                    _Member(at, one, is_sentence and not _stands_out(blocks[at]))
                )
    ends = {at for at, title in enumerate(titles) if title and unnumbered(title) is not None}
    contents = _contents(blocks, titles, forms, ends)
    series = [
        kept
        for members in forms.values()
        if (kept := _headings_among([one for one in members if one.at not in contents], blocks))
    ]
    found = _ranked(series, blocks)
    for at in (ends - contents) | _by_look(blocks, titles, found):
        found.setdefault(at, CHAPTER)
    return {at: what for at, what in found.items() if not blocks[at].level}


def _rank(form: tuple[str, str]) -> ProseKind | None:
    return _RANKS.get(form[1] or form[0])


def _readings(title: str) -> list[Numbered]:
    """After the number comes nothing, a mark or a capital: "Chapter 3 was hard" is a sentence."""
    if framed := _FRAMED.fullmatch(title):
        title = framed[2] or framed[3]
    if not title[:1].isalnum():
        return []

    def is_named(rest: str) -> bool:
        mark = _SEPARATOR.match(rest)
        name = rest[mark.end() if mark else 0 :].strip()
        if name[:1].islower():
            return bool(mark) and not ends_a_sentence(name)
        return not rest or bool(mark) or rest[0].isspace()

    return [one for one in numbering.readings(title) if is_named(one.rest)]


def _is_bare_word(one: Numbered) -> bool:
    return one.is_spelled and not any(one.form)


def _stands_out(block: Block) -> bool:
    is_bold = block.text.startswith("**") and block.text.find("**", 2) >= len(block.text) - 3
    return bool(block.level) or block.opens_page or is_bold


def _contents(
    blocks: list[Block], titles: list[str], forms: dict[tuple[str, str], Series], ends: set[int]
) -> set[int]:
    """A list of contents looks like empty chapters that all come again. It stays as text."""
    keys: dict[int, object] = {at: folded(titles[at]) for at in ends}
    for members in sorted(forms.values(), key=len):
        keys |= {one.at: (one.numbered.form, one.numbered.number) for one in members}
    to_come, listed = Counter(keys.values()), set[int]()
    for _, group in groupby(enumerate(sorted(keys)), key=lambda pair: pair[1] - pair[0]):
        run = [at for _, at in group]
        entries = [at for at in run if not blocks[at].level and rank(titles[at]) is not PART]
        # The book may begin right below its contents.
        first = max(len(run) - 1 - (len(run) > 1 and rank(titles[run[-2]]) is PART), 0)
        earlier = {keys[at] for at in run[:first]}
        for index, at in enumerate(run):
            to_come[keys[at]] -= 1
            begins = index >= first and keys[at] in earlier
            if len(entries) > 1 and to_come[keys[at]] and not (begins or blocks[at].level):
                listed.add(at)
    return listed


def _headings_among(members: Series, blocks: list[Block]) -> Series:
    """Those of one form that count upward, with text between them."""
    if not members:
        return []
    form = members[0].numbered.form
    if _rank(form) is None:
        places = {one.at for one in members}
        members = [one for one in members if places.isdisjoint((one.at - 1, one.at + 1))]
    counting = {
        one
        for pair in pairwise(members)
        if pair[1].numbered.number == pair[0].numbered.number + 1
        for one in pair
    }
    if kind := _rank(form):
        is_alone = kind is CHAPTER and len(members) == 1
        return [one for one in members if not one.is_sentence or one in counting or is_alone]
    plain = [one for one in members if not one.is_sentence]
    if len(plain) == 1 and form[0] and plain[0].at == 0 and not plain[0].numbered.rest:
        return plain if plain[0].numbered.number == 1 else []
    is_sure = any(form) or any(_stands_out(blocks[one.at]) or one.at == 0 for one in counting)
    if len(counting) < (2 if is_sure else 3) or 2 * min(len(counting), len(plain)) <= len(members):
        return []
    return [one for one in members if one in counting or (any(form) and not one.is_sentence)]


def _ranked(series: list[Series], blocks: list[Block]) -> dict[int, ProseKind | float]:
    """One series is the chapters. Another is the parts, if each of it stands on a chapter."""
    found: dict[int, ProseKind | float] = {}

    def kind_of(members: Series) -> ProseKind | None:
        return _rank(members[0].numbered.form)

    unstyled = []
    for members in series:
        if levels := Counter(blocks[one.at].level for one in members if blocks[one.at].level):
            found |= dict.fromkeys((one.at for one in members), levels.most_common(1)[0][0])
        else:
            unstyled.append(members)
    is_styled = sum(bool(block.level) for block in blocks) > 1
    chapters = max(
        (one for one in unstyled if kind_of(one) is CHAPTER or not (is_styled or kind_of(one))),
        key=lambda members: (kind_of(members) is CHAPTER, len(members)),
        default=[],
    )
    starts = {one.at for one in chapters}
    for members in unstyled:
        stand_on = all(
            one.at not in starts and {one.at + 1, one.at + 2} & starts for one in members
        )
        if members is chapters or kind_of(members) is CHAPTER:
            found |= dict.fromkeys((one.at for one in members), CHAPTER)
        elif kind_of(members) is PART or stand_on:
            found = dict.fromkeys((one.at for one in members), PART) | found
    return found


def _by_look(
    blocks: list[Block], titles: list[str], found: dict[int, ProseKind | float]
) -> set[int]:
    """Headings with no number: a few words that stand alone, with prose below them."""
    known = {*found, *(at for at, block in enumerate(blocks) if block.level)}
    alone = [
        at
        for at, title in enumerate(titles[:-1])
        if title[:1].isalnum()
        and title[-1].isalnum()
        and not title[0].islower()
        and not blocks[at].continues
        and known.isdisjoint((at - 1, at, at + 1))
        and ends_a_sentence(blocks[at + 1].text)
    ]
    new_pages = {at for at in alone if blocks[at].opens_page}
    if len(known) <= 1:
        standing_out = {at for at in alone if _stands_out(blocks[at])}
        opening = {0} & standing_out
        if len(new_pages | opening) > 1:
            return new_pages | opening
        return standing_out if len(standing_out) > 2 - len(opening) else _by_wording(alone, titles)
    # Before the first of a series and after its last, one word is a prologue or an epilogue.
    looks = {_look(blocks[at], titles[at]) for at in found if not blocks[at].level}
    return new_pages | {
        at
        for at in alone
        if not min(known) < at < max(known)
        and titles[at].isalpha()
        and (titles[at][0].isupper() or len(titles[at]) <= 3)
        and _look(blocks[at], titles[at]) in looks
        and (at == 0 or ends_a_sentence(blocks[at - 1].text))
    }


def _by_wording(alone: list[int], titles: list[str]) -> set[int]:
    """The same word again and again with a new one beside it: perhaps a number unknown here."""
    forms: dict[tuple[int, str], dict[str, int]] = defaultdict(dict)
    for at in alone:
        if len(words := titles[at].casefold().split()) == 2 and all(map(str.isalpha, words)):
            for side in 0, 1:
                forms[side, words[side]][words[1 - side]] = at
    series = max(forms.values(), key=len, default={})
    return set(series.values()) if len(series) > 2 else set()


def _look(block: Block, title: str) -> tuple[bool, bool]:
    return _stands_out(block), title[:4].isupper()
