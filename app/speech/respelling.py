"""Give a name the writer's spelling, where Whisper heard it and spelt it another way.

Ordinary words are at stake, so each rule asks for more than a likeness of sound.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from app.core.english import tag
from app.core.spoken import TimedText

_WORDS = re.compile(r"(\W*)([^\W\d_]+(?: [^\W\d_]+)*)(.*)", re.DOTALL)
_SAME_SOUND = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("ph", "f"),
        ("x", "ks"),
        ("c(?=[eiy])|z", "s"),
        ("qu", "kw"),
        ("c(?!h)|q", "k"),
        (r"(?<![cst])h|(?<=\w\w[^aeiouy])e\b", ""),
        ("(?<=[aeiou])w(?![aeiouy])|[aeiouy]", "a"),
        (" ", ""),
        (r"(.)\1+", r"\1"),
    )
]
_FEWEST_SOUNDS = 5
_MOST_PIECES = 3
_WORDS_AHEAD = 6


def sound(words: str) -> str:
    """The consonants as they are said, and where the vowels fall. Ysolde and Isold are alike."""
    key = re.sub(r"[^\w ]", "", unicodedata.normalize("NFKD", words.casefold()))
    for pattern, replacement in _SAME_SOUND:
        key = pattern.sub(replacement, key)
    return key


def respelt(
    words: Sequence[TimedText], names: Sequence[str], is_common: Callable[[str], bool]
) -> list[TimedText]:
    by_sound: dict[str, list[str]] = {}
    for name in names:
        by_sound.setdefault(sound(name), []).append(name)
    result: list[TimedText] = []
    at = 0
    while at < len(words):
        opens = not at or words[at - 1].text.endswith(tuple(".?!"))
        word, length = words[at], 1
        for count in range(1, min(_MOST_PIECES, len(words) - at) + 1):
            parts = _WORDS.fullmatch(_text(words[at : at + count]))
            if parts is None or len(parts[2].split()) != count or parts[2] in names:
                break
            before, heard, after = parts.groups()
            alike = by_sound.get(key := sound(heard), [])
            if len(alike) != 1 or len(key) < _FEWEST_SOUNDS:
                continue
            rest = after + _text(words[at + count :][:_WORDS_AHEAD])
            if _taken_for_a_name(heard, opens, is_common) or (
                opens and _lacks_a_subject(heard, alike[0], rest)
            ):
                word = TimedText(before + alike[0] + after, word.start, words[at + count - 1].end)
                length = count
                break
        result.append(word)
        at += length
    return result


def _text(words: Sequence[TimedText]) -> str:
    return "".join(word.text for word in words)


def _taken_for_a_name(heard: str, opens: bool, is_common: Callable[[str], bool]) -> bool:
    """Whisper gave it capitals of its own accord, and it is no name that everybody knows."""
    pieces = heard.split()
    if not all(piece[0].isupper() for piece in pieces):
        return False
    return len(pieces) > 1 or not (is_common(heard) or (opens and is_common(heard.lower())))


def _lacks_a_subject(heard: str, name: str, rest: str) -> bool:
    """A verb comes next, and the words as heard cannot be what does it, though the name can."""
    count = len(tag(heard))
    as_heard, as_named = tag(heard + rest), tag(name + rest)
    if count < 2 or len(as_heard) <= count or len(as_named) < 2:
        return False
    last, verb = as_heard[count - 1 : count + 1]
    can_lead_a_verb = last.is_noun or last.tag.startswith(("PN", "VB", "VD", "VH", "VM", "AV"))
    return verb.is_verb and as_named[1].is_finite and not can_lead_a_verb
