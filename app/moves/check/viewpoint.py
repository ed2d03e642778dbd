"""Whose mind the narration enters, and intents about whose it may."""

import re
from collections.abc import Iterator, Sequence

from app.context.grammar import SINGULAR_I, SUBJECTS, narrated_words, narration, subject
from app.context.sentences import Sentence
from app.core.english import Word, tag
from app.moves.check.rules import NEGATIVE, WordingRule

_ABOUT_VIEW = re.compile(
    r"""(?ix) \bpoint[- ]of[- ]view\b | \bPOV\b | \bviewpoint\b | \bhead-?hop | \binteriority\b
    | \b(?:close|limited)\ third\b | \bthird[- ]person\ limited\b
    | \b(?:told|seen|narrated|written|stays?)\b .* \b(?:perspective|eyes)\b
    | (?:\b(?:we|readers?|narrat\w+|scenes?|chapters?|story|book|novel)\b|^(?:never|stay|only|do))
      .* (?:(?:'s|\binner|\bhis|\bher)\ (?:thoughts|head|mind|feelings)\b|\bwhat\ \w+\ thinks\b)
    """
)
_KEEPS_OTHERS_OUT = re.compile(
    r"(?i)\b(?:only|other|another|else|but|except|leaves?|outside|stays?|hop\w*)\b"
)
_NOBODY = re.compile(r"(?i)characters?|people|person|story|novel|book|essay|pov")
_NARRATOR = frozenset(("i", "we", "narrator"))
_GENDER = {"he": "he", "his": "he", "himself": "he", "she": "she", "her": "she", "herself": "she"}
_INNER_VERBS = """
    think wonder feel know realise realize remember recall wish hope long yearn fear dread
    suspect believe decide resolve imagine regret envy resent hate loathe despise pity want worry
    suppose doubt reflect muse sense crave notice
"""
_INNER = frozenset(_INNER_VERBS.split())
_SEEN_FROM_OUTSIDE = re.compile(
    r"(?i)\b(?:seem\w*|appear\w*|perhaps|maybe|probably|evidently|apparently|clearly|obviously"
    r"|plainly|as if|as though|might|(?:must|could|may) have|whether"
    r"|said|says|told|tells|asked|asks)\b"
)


def viewpoint_rules(intent: str) -> Iterator[WordingRule]:
    """Either the owner's mind is the only one entered, or it is the one that never is."""
    names = owner(intent)
    if not names or not _ABOUT_VIEW.search(intent):
        return
    shut = bool(NEGATIVE.search(intent)) and not _KEEPS_OTHERS_OUT.search(intent)
    stated = next(iter(_genders(tag(intent))), None)

    def breaches(scene: Sequence[Sentence]) -> list[Sentence]:
        minds = _minds(scene, names, stated or _gender_of(names, scene))
        if shut:
            return [sentence for sentence, who in minds if who in names]
        return [sentence for sentence, who in minds if who not in {*names, *_NARRATOR, "they"}]

    yield WordingRule(breaches)


def owner(intent: str) -> frozenset[str]:
    """The words, in lower case, for whoever's telling or mind an intent is about."""
    words = tag(intent)
    for at, word in enumerate(words):
        owns = any(after.tag == "POS" for after in words[at + 1 : at + 2])
        tells = any(before.lower == "by" for before in words[max(0, at - 2) : at])
        if word.is_noun and (owns or tells or word.is_name) and not _NOBODY.fullmatch(word.text):
            names = {word.lower, *(each.lower for each in words[at : at + 2] if each.is_name)}
            return _NARRATOR if word.lower == "narrator" else frozenset(names)
    return frozenset()


def thinker(sentence: Sentence) -> str | None:
    """Whose mind it enters, in lower case: a name, a noun or a pronoun."""
    text = narration(sentence)
    words = narrated_words(sentence)
    verb = next((at for at in range(1, len(words)) if _is_inner(words[at], words[at - 1])), None)
    if verb is None or text.endswith("?") or SINGULAR_I.search(text):
        return None
    if _SEEN_FROM_OUTSIDE.search(text[: words[verb].start]):
        return None
    joints = (at for at in range(verb - 1) if words[at].tag in ("CJC", "PUN"))
    clause = max((at + 1 for at in joints if words[at + 1].lower in SUBJECTS), default=0)
    who = subject(words[clause:verb])
    # "The room felt cold" is nobody's feeling.
    person = who in SUBJECTS or any(word.is_name and word.lower == who for word in words)
    return who if who not in ("it", "you") and (person or words[verb].lemma != "feel") else None


def _is_inner(word: Word, before: Word) -> bool:
    if word.lower == "thought":
        return before.tag not in ("AT0", "DT0", "DPS", "POS", "AJ0", "PRP", "PRF")
    inner = word.tag.startswith("VV") and word.lemma in _INNER and before.tag != "TO0"
    return inner or word.lower in ("privately", "inwardly")


def _minds(
    scene: Sequence[Sentence], names: frozenset[str], gender: str | None
) -> Iterator[tuple[Sentence, str]]:
    """Each sentence that enters a mind, and whose, unless a pronoun leaves that in doubt."""
    last = None
    for sentence in scene:
        who = thinker(sentence)
        if who in _GENDER and names != _NARRATOR and gender in (who, None):
            who = last if last in names else None
        if who:
            yield sentence, who
        doer = subject(narrated_words(sentence))
        last = last if doer in (None, "he", "she", "it") else doer


def _genders(words: Sequence[Word]) -> list[str]:
    return [_GENDER[word.lower] for word in words if word.lower in _GENDER]


def _gender_of(names: frozenset[str], scene: Sequence[Sentence]) -> str | None:
    """Whether "he" or "she" more often follows where one of `names` is the subject."""
    votes = []
    following = False
    for sentence in scene:
        words = narrated_words(sentence)
        who = subject(words)
        genders = _genders(words)
        if who in names or (following and who in _GENDER):
            votes += genders[:1]
        following = who in names and not genders
    return max(("he", "she"), key=votes.count) if votes.count("he") != votes.count("she") else None
