"""Parts of speech and lemmas, from the Hanover Tagger.

Tags are those of the British National Corpus (CLAWS5). The ones that mentat leans on:

| Tag | Is |
|---|---|
| NN0, NN1, NN2; NP0 | a common noun (neutral, singular, plural); a name |
| PNP, PNX, DPS, POS | she; herself; her (own); 's |
| AT0, DT0, AJ0, AV0, CRD, XX0 | the; this; an adjective; an adverb; a number; not |
| PRP, PRF, TO0; CJC, CJS, CJT | a preposition; of; to (go); and; because; that |
| VV?, VB?, VD?, VH?; VM0 | a full verb, be, do, have; a modal |
| V?B, V?Z, V?D; V?I, V?G, V?N | go, goes, went; (to) go, going, gone |
"""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_TOKEN = re.compile(
    r"""(?ix)
    \b(?:mrs?|ms|dr|st|prof)\. | \bcan(?=not\b) | [^\W_]+?(?=n't\b) | n't\b
    | (?<=\w)'(?:s|m|d|re|ve|ll)\b | \d+(?:[.,:]\d+)+ | [^\W_]+(?:-[^\W_]+)* | \S
    """
)
_CLOSED_CLASS = """
    a an the this that these those some any no not none all both each every either neither such
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves who whom whose
    which what when where why how there here am is are was were be been being do does did have has
    had having will would shall should can could may might must ca wo n't 's 'm 'd 're 've 'll
    and or but nor so yet if then than because as while until though although of in on at to for
    from by with without into onto about over under after before up down out off upon through
    very too also just only ever never always
"""
TITLES = ("mr", "mrs", "ms", "miss", "dr", "sir", "lady", "lord")
FUNCTION_WORDS = frozenset(_CLOSED_CLASS.split())

_MOST_WORDS = 100
_MOST_LETTERS = 30


@dataclass(frozen=True)
class Word:
    """A word, a clitic (n't, 's) or a mark, at `sentence[start:end]`. Apostrophes are straight."""

    text: str
    lemma: str
    tag: str
    start: int
    end: int

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_name(self) -> bool:
        return self.tag == "NP0"

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("N")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("V")

    @property
    def is_finite(self) -> bool:
        """A verb that can head a clause: goes, went, is, can."""
        return self.is_verb and self.tag[2] in "BZD0"


@cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger  # type: ignore[import-untyped]

    # Given a bare name, it would unpickle a file of that name from the working directory.
    return HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))


def _tokens(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(text.replace("’", "'")))


@lru_cache(maxsize=4096)
def tag(sentence: str) -> tuple[Word, ...]:
    """The words of one sentence. About a millisecond, after half a second to load."""
    tokens = _tokens(sentence)
    words = []
    # The tagger's odds underflow on a very long sentence, and its time soars on a very long word.
    for at in range(0, len(tokens), _MOST_WORDS):
        run = tokens[at : at + _MOST_WORDS]
        tagged = _tagger().tag_sent([token[0][:_MOST_LETTERS] for token in run])
        for token, (_, lemma, label) in zip(run, tagged, strict=True):
            words.append(Word(token[0], lemma, label, *token.span()))
    return tuple(_with_a_verb(words))


def _with_a_verb(words: list[Word]) -> list[Word]:
    """In "Holmes smokes tobacco" the tagger sees three nouns. Find the one that can be a verb."""
    if any(word.is_finite for word in words):
        return words
    for at in range(1, len(words) - 1):
        word, before = words[at], words[at - 1]
        wanted = {"NN2": "VVZ", "NN1": "VVB" if before.tag == "NN2" else ""}.get(word.tag)
        after_subject = before.is_noun or before.tag in ("PNP", "AV0", "AJ0")
        if wanted and after_subject and wanted in dict(_tagger().tag_word(word.lower, cutoff=8)):
            stem = _tagger().analyze(word.lower, pos=wanted)[0]
            return [*words[:at], replace(word, lemma=stem, tag=wanted), *words[at + 1 :]]
    return words


@lru_cache(maxsize=65536)
def lemma(word: str) -> str:
    """The likeliest dictionary form of a word met alone, in lower case."""
    if len(word) > _MOST_LETTERS or not word.isascii():
        return word.lower()
    return str(_tagger().analyze(word.lower())[0]).lower()


def is_ordinary(word: str) -> bool:
    """Whether it is in everyday use as something other than a name."""
    known = _tagger().cache
    return word.lower() in known and _tagger().analyze(word.lower())[1] != "NP0"


def keywords(text: str) -> frozenset[str]:
    """The lemmas of the words that carry a text's subject."""
    words = (token[0].lower() for token in _tokens(text))
    return frozenset(
        lemma(word) for word in words if word not in FUNCTION_WORDS and word[0].isalnum()
    )


def place_of(keyword: str, text: str) -> tuple[int, int]:
    """The start and the end of the first word that gives one of a text's keywords."""
    return next(token.span() for token in _tokens(text) if lemma(token[0].lower()) == keyword)
