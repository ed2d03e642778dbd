"""What a sentence's narration shows of its tense, its person and its subject."""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

from app.context.sentences import Sentence
from app.core.english import Word

Tense: TypeAlias = Literal["past", "present"]

SINGULAR_I = re.compile(r"\bI\b(?!\.)|\b(?i:me|my|myself)\b")
PLURAL_WE = re.compile(r"\b(?:[Ww]e|us|[Oo]urs?|ourselves)\b")
YOU = re.compile(r"(?i)\b(?:you|yours?|yourself|yourselves)\b")
SUBJECTS = ("i", "we", "he", "she", "they")

_REMEMBERED = 3
_NOUN_PHRASES = ("PNP", "PNI", "NP0", "NN2", "AT0", "DT0", "DPS", "EX0")
_ASIDES = ("think", "know", "suppose", "remember", "recall", "believe", "hope", "doubt", "imagine")
_LOOKS_BACK = re.compile(
    r"(?i)\b(?:ago|once|yesterday|earlier|used to|back then|as a (?:child|boy|girl)"
    r"|last (?:night|week|month|year|time|spring|summer|autumn|winter)|in \d{4})\b"
)
_THOUGHT = re.compile(r"(?i),\s+\w+ (?:thought|thinks|wondered|wonders|wrote|writes|read|reads)\b")


def narration(sentence: Sentence) -> str:
    """Nothing for a heading, or for a thought given word for word: neither is the narrator's."""
    italic = re.match(r"([*_])[^*_]+\1", sentence.span.text)
    borrowed = sentence.heading or italic or _THOUGHT.search(sentence.narration)
    return "" if borrowed else sentence.narration


def narrated_words(sentence: Sentence) -> tuple[Word, ...]:
    return sentence.words if narration(sentence) else ()


def tense(sentence: Sentence) -> Tense | None:
    """The tense in which it tells of an event. A state or a memory in passing settles nothing."""
    words = narrated_words(sentence)
    verbs = [at for at, word in enumerate(words) if _is_tensed(word) and _has_subject(words, at)]
    if not verbs:
        return None
    first = words[verbs[0]]
    agreeing = [at for at in verbs if (words[at].tag[2] == "D") == (first.tag[2] == "D")]
    if first.tag[2] == "D":
        return "past" if agreeing == verbs and not _LOOKS_BACK.search(sentence.narration) else None
    acts = any(_is_event(words, at) for at in agreeing)
    return "present" if acts and 2 * len(agreeing) > len(verbs) else None


def _is_tensed(word: Word) -> bool:
    return word.is_finite and word.tag != "VM0"


def _has_subject(words: Sequence[Word], verb: int) -> bool:
    """Rules out commands, and the participles and infinitives that the tagger takes for tenses."""
    before = [word for word in words[max(0, verb - 40) : verb] if word.tag not in ("AV0", "XX0")]
    if not any(word.tag in _NOUN_PHRASES for word in before):
        return False
    if words[verb].tag == "VVB":
        return before[-1].tag == "NN2" or before[-1].lower in ("i", "we", "you", "they")
    return before[-1].tag not in ("AT0", "DPS", "POS", "PRP", "PRF") and not before[-1].is_verb


def _is_event(words: Sequence[Word], verb: int) -> bool:
    word = words[verb]
    if word.tag[1] == "B":
        return any(after.tag == "VVG" for after in words[verb + 1 : verb + 3])
    return word.tag[1] == "V" and (word.tag[2] == "Z" or word.lemma not in _ASIDES)


def subject(words: Sequence[Word]) -> str | None:
    """The last word of the first noun phrase that a verb, or the end of `words`, follows."""
    head = None
    governed = False
    for word in words:
        if word.is_verb and head:
            break
        if word.tag in ("PRP", "PRF"):
            governed = True
        elif word.lower in SUBJECTS or word.text == ",":
            head, governed = (head if word.text == "," else word.lower), False
        elif (word.is_noun or word.tag == "PNP") and not governed:
            head = word.lower
    return head


def with_names(texts: Sequence[str], scene: Sequence[Sentence]) -> list[str]:
    """`texts` with each opening "he" or "she" replaced by whom it most likely stands for."""
    named = []
    recent: list[tuple[int, str]] = []
    pronouns: dict[str, str] = {}
    for at, (text, sentence) in enumerate(zip(texts, scene, strict=True)):
        words = sentence.words
        who = subject(words)
        word = next((word for word in words if word.lower == who), None)
        if word and word.is_name:
            recent = [(at, word.text), *recent[:_REMEMBERED]]
        elif word and who in ("he", "she"):
            fitting = (
                name
                for since, name in recent
                if at - since <= _REMEMBERED and pronouns.get(name, who) == who
            )
            if name := next(fitting, None):
                pronouns[name] = who
                recent = [(at, name), *recent[:_REMEMBERED]]
                text = re.sub(rf"\b{word.text}\b", name, text, count=1)
        named.append(text)
    return named
