"""The everyday English of making up one's mind, by what each kind of phrase does."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Cue:
    pattern: re.Pattern[str]

    def __call__(self, text: str) -> bool:
        return bool(self.pattern.search(plain(text)))


def plain(text: str) -> str:
    """`text` on one line, with straight apostrophes."""
    return " ".join(text.replace("’", "'").split())


def compiled(pattern: str) -> re.Pattern[str]:
    """Line breaks and their indentation are layout. Every other space counts."""
    return re.compile(re.sub(r"\n\s*", "", pattern), re.IGNORECASE)


def _cue(pattern: str) -> Cue:
    return Cue(compiled(pattern))


FILLER = r"""(?:okay|ok|right|all right|alright|so|well|um+|uh+|erm?|hm+|oh+|ooh|ah|ha|huh|ugh|fine
    |yes|yeah|yep|no|nope|nah|anyway|actually|honestly|basically|look|good|god|wait|and|but|then
    |also|now|obviously|i mean|you know)"""

SEAL = r"""(?:(?:that|this|it)(?: one| part| much)?(?:'s| is) (?:now )?(?:all )?
        (?:decided|settled|final|fixed|definite|canon|locked(?: in)?|happening|non-?negotiable|that
        |it|the lot|how it (?:stays|is|goes|ends)|not (?:changing|negotiable|up for \w+)
        |(?:a|the|my|our) (?:\w+ )?(?:rule|decision|promise|plan|ending|answer|call|thesis|policy
        |law|principle))(?: now)?
    |(?:lock|pin|write|put|note|get) (?:that|it|this)(?: one)? (?:in|down)
    |full stop|end of(?: story)?|simple as that|that stays
    |(?:i|we)(?:'ve| have) (?:decided|made up (?:my|our) minds?)|decision made|done deal|for sure
    |(?:i'm|i am|we're) (?:quite |really )?(?:sure|certain|set|settled|happy|firm|committ\w+)
        (?: (?:about|of|on|with|to) (?:that|it|this)(?: one)?)?
    |(?:i'm |we're |let's )?(?:going|go|sticking|stick|keeping) (?:with |to )?(?:that|it)
    |(?:i'm|we're) not (?:budging(?: on (?:it|that))?
        |(?:moving|changing|touching|reopening|revisiting) (?:it|that|her|him))
    |non-?negotiable|no (?:question|argument|debate|exception)s?|once and for all
    |decided|settled|done|final|sold|definitely|period)"""

seals = _cue(
    rf"(?:^|[,;:.] |\band )(?:{FILLER},? ){{0,4}}{SEAL}(?:[,.!:;]|$)|\bdecided (?:that|to|on)\b"
)
approves = _cue(
    r"""^(?:\w+,? ){0,2}(?:yes|yep|good|perfect|there we go|much better|i (?:love|like) (?:it|that)
    |that(?:'s| is| feels| works)\b)"""
)
concludes = _cue(r"^(?:(?:okay|ok|right|all right|alright|fine|yes|yeah)\b[,. ]|so\b|then\b)")
realises = _cue(
    r"^(?:oh|ooh|ah|huh|okay|ok|right|all right|fine|yes|yeah|hang on|well|of course)\b"
)

hedges = _cue(
    r"""\b(?:maybe|perhaps|possibl[ye]|probably|presumably|arguably|might
    |may(?= \w)(?<!in may)|could
    |i (?:guess|suppose|expect|imagine|wonder|did wonder)|wondering|tempt(?:ed|ing)|toying|leaning
    |(?:sort|kind) of|part of me|half (?:think|want|a mind)|not sure|unsure|dunno|no idea|who knows
    |i (?:\w+ )?(?:don't|do not|can't|cannot) (?:know|tell|decide)|on the fence|torn|or something
    |(?:keep|been|was|am|'m) (?:thinking|considering|playing with)|a version|an? (?:option|thought)
    |we'll see|i'll see|(?:quite|rather) (?:like|fancy))\b"""
)
supposes = _cue(r"(?:^|, )(?:\w+,? )?(?:if|unless|suppos(?:e|ing)|say|imagine|were i|or)\b|what if")
would = _cue(r"\bwould(?:n't)?\b|'d\b")
defers = _cue(
    r"""\b(?:not yet|some ?day|one day|another (?:day|time|year)|at some (?:point|stage)|eventually
    |for (?:now|later|the moment)|undecided|tbd|tbc|revisit|park(?:ed|ing)? (?:it|that|this)|on hold
    |(?:can|could|will have to) (?:wait|sit)|sleep on|sit with|come back to|think about (?:it|that)
    |not (?:ready|today|now|tonight|deciding)|ask me
    |leave (?:\w+ ){1,3}(?:open|loose|until|till|for)
    |(?:until|till|once|when|after|before) (?:i|we)(?:'ve|'m|'re| have| get
    | know| hear| see| decide)
    |(?:i|we) (?:\w+ )?(?:haven't|have not)|reserv\w+ judge?ment|nearer the time
    |tomorrow|next (?:week|year)
    |(?:leave|park|shelve|postpone|hold) (?:\w+ ){1,3}(?:until|till)
    |(?:decide|choose|settle|solve) (?:\w+ )?(?:later|after|today))\b|\b(?:yet|later)\W*$"""
)
reports = _cue(
    r"""\b(?:according to|apparently|(?<!\bi )(?<!\bwe )(?:says|said
    |thinks?|reckons?|suggest(?:s|ed)
    |wants?|insists?|claims|maintains|argues|feels|recommends?|advised|told me|is convinced|prefers?
    |(?:pushing|asking) for|keeps (?:saying|telling|going on|asking)))\b"""
)
adviser = _cue(
    r"""\b(?:(?:my|our) (?:\w+ )?(?:editor|agent|publisher|friend|wife
    |husband|partner|mum|mom|mother
    |dad|father|sister|brother|boss|tutor|supervisor|teacher|readers?|group|colleague|co-\w+)
    |the (?:editor|publisher|producer|board|committee|council|workshop|reviewers?))\b"""
)
describes = _cue(
    r"""\b(?:currently|at the moment|right now|so far|as it stands|originally|used to|at present
    |(?:the|my) (?:\w+ )?(?:outline|draft|version)|(?:original|old) (?:idea|plan)
    |(?:i|we)(?:'ve| have) (?:got|been|had|\w+ed|written)|i keep|i have|i had
    |the (?:thing|problem|trouble))\b"""
)
mocks = _cue(
    r"""^(?:or |oh,? |yeah,? )?(?:sure|great|brilliant|obviously|wonderful
    |perfect|fantastic|of course
    |i know)\b.*\b(?:i'll|we'll|let's|i will)"""
)
resolves = _cue(
    r"""\b(?:(?:i|we)(?:'ll| will| shall| won't)|let's|(?:i'm|we're|i am|we are) (?:\w+ )?\w+ing
    |going to|will|won't|there'll|from now on|has to|have to|must)\b"""
)
edits = _cue(
    r"""\b(?:cut(?:s|ting)?|drop(?:s|ped|ping)?|keep(?:s|ing)?|stay(?:s|ing)?|mov(?:e|es|ed|ing)
    |merg(?:e|es|ed|ing)|split(?:s|ting)?|becomes?|go(?:es)?|gone|gets?|open(?:s|ing)?|ends?|starts?
    |remov(?:e|ed|ing)|renam(?:e|ed|ing)|replac(?:e|es|ed|ing)|instead|is out
    |comes? out|los(?:e|ing))\b"""
)
rules = _cue(
    r"""\b(?:never|only|always|every\w*|each|all|whole|entire\w*|throughout|nobody|no one|nothing
    |no \w+|not|at most|maximum|exactly)\b|n't\b"""
)
chats = _cue(
    r"""\b(?:just|really|basically|honestly|a bit|quite|too|very|like|thing|things|anyway|mostly
    |you|your|sorry|stuff|lot|though|even|about)\b"""
)
first_person = _cue(r"\b(?:i|me|my|myself)\b")

retracts = _cue(
    r"""\b(?:(?:scrap|scratch|strike|forget|bin|ignore|undo|cancel|change|ditch) (?!it\b.)\w+|undo
    |take (?:that|it) back|never mind|forget it|on second thoughts?
    |on reflection|chang(?:ed|ing) my mind
    |i (?:was wrong|withdraw|retract|got carried)|what (?:was|am) i (?:thinking|saying)|too hasty
    |(?:can't|cannot|won't|doesn't|wouldn't|does not) (?:work|be\b|do\b)|that's (?:off|wrong|out)
    |not (?:doing|going to do) that|let's not|after all|no,? wait|wait,? no
    |actually,? no|no,? actually
    |(?:okay|ok|so|right|yeah|oh|fine),? (?:so )?not?\b|oops|is dead|a (?:mistake|fantasy))"""
)
falters = _cue(
    r"""^(?:\w+,? )?(?:oh|ah|hm+|um+|ugh|no|wait|hang on|actually|although|except|but|damn|god|ha)\b
    |\b(?:you're right|(?:good|fair) point|instead)\b"""
)
_GO_AHEAD = r"(?:(?:let's|i'll|we'll) (?:do|go with|take|use)|do) (?:that|it)"
assents = _cue(
    rf"""^(?:{FILLER}\W+){{0,4}}
    (?:yes|yeah|yep|agreed|exactly|(?:good|great) idea|perfect|{_GO_AHEAD}|that's (?:it|the one))
    (?:\W+(?:{FILLER}|please|exactly|{_GO_AHEAD}|{SEAL})){{0,5}}\W*$"""
)
keeps_open = _cue(
    r"""\b(?:(?:keep|note|record|log|save|write|put|add|list|mark|file
    |flag) .{0,40}as an? (?:open )?question
    |open question ?[:,]|(?:keep|note|record|log|save|write down) (?:this|that|the) question)"""
)
forbids = _cue(
    r"\b(?:don't|do not) (?:record|save|keep|note|write down|hold me to) (?:anything|any of)\b"
)
asks = _cue(r"""\?[!"”')]*$""")
asks_why = _cue(r"^why (?!not)|\bfor\?$|\b(?:gain|cost|assume|matter)s?\b")
depends = _cue(r"""^(?:which\b
    |(?:because|since|whereas|so that|to|the one (?:where|with))\b(?!.*, (?:[^ ,]+ ){3}))""")
refuses = _cue(r"^(?:\w+,? )?(?:no|not|nah|nope|never)\b")
declines = _cue(r"^(?:(?:absolutely|definitely|certainly|of course) not|no,? (?:no|thanks|way))\b")
holds_back = _cue(
    r"""\b(?:maybe|perhaps|not sure|i don't know|not yet|some ?day|undecided|tbd|sleep on it
    |(?:let's|i'll|we'll) (?:leave|park|shelve|decide) (?:\w+ ){0,3}(?:
    until|till|later|open|for now))\b"""
)
runs_an_errand = _cue(
    r"""\b(?:(?:i'll|i will|i'm going to|i'm off to|i need to|i'd better) (?:go\b|ask|ring|call|text
    |email|check|look|have a|see|talk|think|try|get back)|thanks|thank you|sorry|hang on|hello)\b"""
)
only_seals = _cue(rf"^(?:{FILLER}\W+){{0,4}}{SEAL}(?:\W+{SEAL}){{0,3}}\W*$")
