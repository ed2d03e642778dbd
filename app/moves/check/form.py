"""Hold a scene to the parts of an intent that are about its form."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from app.context.grammar import narration
from app.context.sentences import Sentence
from app.core.english import keywords, tag
from app.core.text import sentences
from app.moves.check.lengths import length_limit, mentions_a_length
from app.moves.check.narration import telling_rules
from app.moves.check.rules import NEGATIVE, WordingRule, speaker_in, unquoted, wording_rules

_ABOUT_FORM = re.compile(
    r"""(?ix) \b(?:
      (?:past|present|future)[-\ ]tense | (?:first|second|third)[-\ ]person | point[-\ ]of[-\ ]view
    | POV | viewpoint | narration | narrated | prose | tone | style | diction | pacing | jargon
    | clich[eé]s? | metaphors? | similes? | adverbs? | adjectives? | contractions | punctuation
    | dialogue | rhetorical | cliffhangers? | footnotes? | sentences | paragraphs? | spelling
    | (?:passive|active|narrative)\ voice | plain\ (?:english|language)
    )\b"""
)
_WHOLE_WORK = """
    book novel novella story tale essay piece article plan document manuscript memoir draft text
    prose narration narrative narrator reader author chapter scene section paragraph sentence word
    phrase term dialogue speech line character one nobody everything whole entire main point view
    pov viewpoint tense person first second third past present exclamation mark contraction
    semicolon dash adverb simile profanity voice
"""
_CONDITION = re.compile(
    r"(?i)\b(?:unless|except|if|when(?:ever)?|where(?:ver)?|while|until|once|before|after|save"
    r"|apart)\b"
)
_JOINT = re.compile(r"(?i), and |; (?:and )?")
_LEANS_ON_THE_CLAUSE_BEFORE = ("PNP", "DPS", "VB", "VH")
_ANYWHERE = frozenset(_WHOLE_WORK.split())


@dataclass(frozen=True)
class Directive:
    """One sentence of an intent, or one clause of a sentence that holds a rule."""

    text: str
    rules: tuple[WordingRule, ...]

    @property
    def about_form(self) -> bool:
        by_rule = bool(self.rules) and not speaker_in(self.text)
        return by_rule or mentions_a_length(self.text) or bool(_ABOUT_FORM.search(self.text))

    @property
    def exact(self) -> bool:
        """Whether counting or a literal search settles it, so that no model need read it."""
        if length_limit(self.text):
            return True
        return bool(self.rules) and all(rule.exact for rule in self.rules) and not self._subject()

    @property
    def has_a_condition(self) -> bool:
        """A clause or phrase of its own may excuse a slip, which takes a reader to tell."""
        return bool(_CONDITION.search(unquoted(self.text)))

    def breaches(self, scene: Sequence[Sentence]) -> tuple[list[Sentence], bool]:
        """The sentences that break its rules, and whether it is in doubt that it binds here."""
        found: list[Sentence] = []
        doubtful = False
        for rule in self.rules:
            slips = rule.breaches(scene)
            if slips and not self._binds(rule, scene):
                doubtful = True
            else:
                found += slips
        return found, doubtful

    def _subject(self) -> frozenset[str]:
        """What it is confined to: "flashbacks", "the captain's log". Empty for the whole work."""
        words = tag(unquoted(self.text))
        verb = next((at for at, word in enumerate(words) if word.is_finite), 0)
        if speaker_in(self.text) or words[0].lower in (
            "no",
            "never",
            "avoid",
            "use",
            "keep",
            "write",
        ):
            return frozenset()
        return keywords(" ".join(word.text for word in words[:verb] if word.is_noun)) - _ANYWHERE

    def _binds(self, rule: WordingRule, scene: Sequence[Sentence]) -> bool:
        """It binds a scene that opens on its subject, or is largely written to the rule."""
        subject = self._subject()
        narrated = [sentence for sentence in scene if narration(sentence).strip("“” ")]
        if not subject or 3 * sum(map(rule.keeps, narrated)) >= max(1, len(narrated)):
            return True
        names = keywords(" ".join(word.text for word in tag(self.text) if word.is_name))
        if subject <= names:
            return any(subject & keywords(narration(sentence)) for sentence in scene)
        opening = keywords(scene[0].text)
        label = scene[0].heading or not any(word.is_finite for word in tag(scene[0].text))
        return subject <= opening or (label and bool((subject - names) & opening))


@lru_cache(maxsize=1024)
def directives(intent: str) -> tuple[Directive, ...]:
    texts = (" ".join(span.text.replace("’", "'").split()) for span in sentences(intent))
    return tuple(directive for text in texts for directive in _clauses(text))


def _clauses(text: str) -> Iterator[Directive]:
    """A rule spares its directive the judge, so whatever else the sentence says is set apart."""
    whole = _directive(text)
    if (whole.rules or mentions_a_length(text)) and not speaker_in(text):
        for joint in _JOINT.finditer(unquoted(text)):
            first, rest = text[: joint.start()], text[joint.end() :]
            if ", " not in first and _stands_alone(rest):
                yield _directive(f"{first}.")
                yield from _clauses(rest)
                return
    yield whole


def _directive(text: str) -> Directive:
    return Directive(text, (*wording_rules(text), *telling_rules(text)))


def _stands_alone(clause: str) -> bool:
    words = tag(unquoted(clause))
    if not words or words[0].tag.startswith(_LEANS_ON_THE_CLAUSE_BEFORE):
        return False
    return bool(NEGATIVE.match(clause)) or any(word.is_verb for word in words)
