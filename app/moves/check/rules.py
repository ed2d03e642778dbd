"""Intents about wording that a rule decides: a banned word or mark."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from app.context.grammar import narration
from app.context.sentences import Sentence
from app.core.english import FUNCTION_WORDS, tag

Test: TypeAlias = Callable[[Sequence[Sentence]], list[Sentence]]


@dataclass(frozen=True)
class WordingRule:
    breaches: Test
    exact: bool = False
    """No model could do better. The other rules stand in for a judge that cannot see form."""
    keeps: Callable[[Sentence], bool] = lambda sentence: False
    """Whether a sentence is plainly written to the rule."""


NEGATIVE = re.compile(
    r"(?i)\b(?:never|no|not|nobody|none|avoid\w*|without|ban\w*|forbid\w*)\b|n't\b"
)

_SWEARING = (
    r"\b(?:(?:mother)?fuck\w*|(?:bull)?shit(?:s|e|ty|ting)?|(?:god)?damn(?:ed|it)?|bastards?"
    r"|bitch(?:es)?|cunts?|a(?:ss|rse)holes?|bollocks|piss(?:ed)?)\b"
    r"|\b(?:swore|swears|cursed)(?=[.,;]| (?:at|under|and|back|\w+ly)\b)"
)
_CONTRACTION = r"\w(?:n't|'(?:m|re|ve|ll|d))\b|\b(?:it|he|she|that|there|here|what|who|let)'s\b"
_ADVERB = (
    r"\b(?!(?:early|family|silly|lovely|lonely|friendly|elderly|belly|jelly|reply|supply|apply"
    r"|assembly|italy|emily|sally|molly|kelly|billy|daily|likely)\b)\w{3,}ly\b"
)
_FEATURES = [
    # How an intent names it, how it shows in prose, and whether that is all there is to it.
    (r"exclamation", r"!", True),
    (r"semi-?colons?", r";", True),
    (r"em[- ]?dash(?:es)?|(?:no|or|uses?|avoids?) dashes", r"—|--", True),
    (r"ellips[ie]s", r"…|\.\s?\.\s?\.", True),
    (r"parenthes[ie]s|brackets", r"\(", True),
    (r"contractions", _CONTRACTION, True),
    (r"(?:quotation|quote|speech) marks", r'[“”"«»]', True),
    (r"(?<=no )dialogue(?! tag)|(?:direct|quoted) (?:speech|dialogue)", r'[“"«]', False),
    (r"rhetorical questions?", r"\?", False),
    (r"swear(?:s|ing)?(?! (?:an?|to|that|by|on)\b)|profanity|curse words", _SWEARING, False),
    (r"similes?", r"(?<!would )(?<!'d )\blike an? |\bas \w+ as an? ", False),
    (r"passive voice", r"\b(?:is|are|was|were|been|be) (?:\w+ly )?\w+(?:ed|en) by\b", False),
    (r"adverbs?", _ADVERB, False),
]
_QUOTED = re.compile(r"""["“]([^"“”]{1,60})["”]|(?<!\w)['‘]([^'‘]{1,60})'(?!\w)""")
_OF_WORDS = re.compile(
    r"(?i)\b(?:words?|phrases?|terms?|use[sd]?|says?|write|appears?|calls?|avoid\w*)\b"
)
_ALLOWED = re.compile(r"(?i);|\b(?:instead|but|always|only|except|other than|prefer)\b")
_ENDS_A_CLAUSE = re.compile(r"(?i)(?:[,;]|\b(?:and|but)) $")
_SPEAKER = re.compile(
    r"^(?:\w+\.? )?([A-Z]\w+)"
    r"(?:'s (?:dialogue|speech|lines)| (?:\w+ ){0,2}(?:says?|speaks?|uses?|swears?|calls?)\b)"
)
_OF_NARRATION = re.compile(
    r"(?i)\bnarrat|\brhetorical|\b(?:outside|except)\b.*\b(?:dialogue|speech|quot)"
)
_OF_SPEECH = re.compile(r"(?i)\bin (?:\w+ )?dialogue|^(?:the )?dialogue")


def wording_rules(intent: str) -> Iterator[WordingRule]:
    negative = NEGATIVE.search(unquoted(intent))
    if not negative:
        return
    named = (_bans(part, intent) for part in _negated(intent, negative.start()))
    for shows, exact in next(filter(None, named), []):
        yield _ban(re.compile(shows, re.IGNORECASE), intent, exact)


def _negated(intent: str, negative: int) -> Iterator[str]:
    """Where to look for what is banned: after the negative, and failing that in its subject."""
    allowed = _ALLOWED.search(unquoted(intent), negative)
    yield intent[negative : allowed.start() if allowed else None]
    if not _ENDS_A_CLAUSE.search(intent[:negative]):
        yield intent[:negative]


def _bans(part: str, intent: str) -> list[tuple[str, bool]]:
    features = [
        (shows, exact)
        for name, shows, exact in _FEATURES
        if re.search(rf"(?i)\b(?:{name})\b", part)
    ]
    terms = _terms(part) if _OF_WORDS.search(intent) else []
    return features + [(_inflected(term), True) for term in terms]


def _ban(shows: re.Pattern[str], intent: str, exact: bool) -> WordingRule:
    """`shows` must not occur in whatever the intent binds: narration, speech, or one speaker's."""
    speaker = speaker_in(intent)

    def bound(sentence: Sentence) -> str:
        if _OF_NARRATION.search(intent):
            return narration(sentence).replace("“”", "")
        return sentence.speech if speaker or _OF_SPEECH.search(intent) else sentence.text

    def breaches(scene: Sequence[Sentence]) -> list[Sentence]:
        spoken = _spoken_by(speaker, scene) if speaker else scene
        return [sentence for sentence in spoken if shows.search(bound(sentence).replace("’", "'"))]

    return WordingRule(breaches, exact and not speaker)


def speaker_in(intent: str) -> str | None:
    """The character whose speech an intent is about."""
    found = _SPEAKER.match(intent)
    named = found and any(word.is_name and word.text == found[1] for word in tag(intent))
    return found[1] if found and named else None


def _spoken_by(name: str, scene: Sequence[Sentence]) -> Iterator[Sentence]:
    """A speech goes to whoever its paragraph has named last, or else names next."""
    for _, group in groupby(scene, key=lambda sentence: sentence.paragraph):
        paragraph = list(group)
        named = [_first_name(sentence) for sentence in paragraph]
        speaker = next(filter(None, named), [])
        for sentence, names in zip(paragraph, named, strict=True):
            speaker = names or speaker
            if name in speaker:
                yield sentence


def _first_name(sentence: Sentence) -> list[str]:
    # The tagger takes a name that it does not know for some other word.
    runs = groupby(
        sentence.words,
        key=lambda word: (
            word.is_name
            or (word.start > 0 and word.text.istitle() and word.lower not in FUNCTION_WORDS)
        ),
    )
    return next(([word.text for word in run] for is_name, run in runs if is_name), [])


def unquoted(intent: str) -> str:
    """With spaces in place of whatever it quotes."""
    return _QUOTED.sub(lambda term: " " * len(term[0]), intent)


def _terms(part: str) -> list[str]:
    if quoted := [(one or other).strip(".,; ") for one, other in _QUOTED.findall(part)]:
        return list(filter(None, quoted))
    return re.findall(r"(?i)\bthe word (?!of\b|count\b|for\b)(\w+)", part)


def _inflected(term: str) -> str:
    return rf"(?<!\w){re.escape(term)}{'(?:e?s|e?d|ing)?' if len(term) > 3 else 's?'}(?!\w)"
