"""The features of a line (grammar, phrasing, position) that the spotter's weights score."""

from collections.abc import Sequence

from app.core.english import Word, keywords, tag
from app.moves.distill import cues
from app.moves.distill.transcript import Line, SessionLines
from app.moves.distill.trimming import trimmed
from app.moves.distill.weights import Signs

_PHRASES = {
    "hedges": cues.hedges,
    "supposes": cues.supposes,
    "would": cues.would,
    "defers": cues.defers,
    "reports": cues.reports,
    "names an adviser": cues.adviser,
    "describes the draft": cues.describes,
    "retracts": cues.retracts,
    "resolves": cues.resolves,
    "edits": cues.edits,
    "sets a rule": cues.rules,
    "chats": cues.chats,
    "runs an errand": cues.runs_an_errand,
    "refuses": cues.refuses,
    "holds back": cues.holds_back,
    "mocks": cues.mocks,
    "declines": cues.declines,
    "depends": cues.depends,
    "first person": cues.first_person,
}
_SUBJECTS = {
    "I": {"i"},
    "we": {"we"},
    "he or she": {"he", "she", "they"},
    "it": {"it"},
    "there": {"there"},
    "that": {"that", "this", "those", "which", "what", "because", "like"},
    "the": {"the"},
    "every": {"every", "each", "no", "only", "nobody", "all"},
}
_FAINT = 0.5
"""Parts of speech are many and each says little, so the fit is made to lean on them less."""
_RARE = 2
"""And more on what is seldom said but says much."""


def signs(line: Line, transcript: SessionLines) -> Signs:
    core = trimmed(line.text)
    found: Signs = {name: cue(core) for name, cue in _PHRASES.items()}
    found |= {
        "seals": _RARE * cues.seals(line.text),
        "concludes": cues.concludes(line.text) and line.number > 0,
    }
    every = found | _grammar(core) | _surroundings(line, transcript)
    # A fragment is how a decision is jotted down, but in talk it is only a step on the way.
    every["fragment in talk"] = every["no verb"] and every["in talk"]
    every["own resolve"] = every["resolves"] and every["edits"]
    return {name: float(value) for name, value in every.items()}


def _grammar(core: str) -> Signs:
    words = tag(core)
    opening = words[0].lower if words else ""
    verb = next((word for word in words if word.is_finite), None)
    size = len(keywords(core))
    return {
        **{f"subject is {name}": opening in forms for name, forms in _SUBJECTS.items()},
        **{f"has {word.tag}": _FAINT for word in words},
        **{f"opens with {word.tag}": _FAINT for word in words[:1]},
        "has a name": any(word.is_name for word in words),
        "has a number": any(word.tag in {"CRD", "ORD"} for word in words),
        "no verb": verb is None and not is_order(core),
        "past": verb is not None and verb.tag[2] == "D",
        "acts": verb is not None and verb.tag in {"VVZ", "VVB"},
        "passive": _is_passive(words),
        "imperative": is_order(core),
        "two parts": any(word.lower in {",", "and", "but", "because"} for word in words),
        "few words": size <= 2,
        "words": min(size, 6) / 6,
    }


def is_order(core: str) -> bool:
    """Whether it is an imperative. Left alone, the tagger takes "Merge" or "Ship" for a noun."""
    words = tag(f"You must {core[:1].lower()}{core[1:]}")[2:]
    if len(words) < 2 or words[0].tag not in {"VVI", "VDI"}:
        return False
    return words[1].is_name or words[1].tag[:2] in {"AT", "DP", "DT", "PR", "PN", "CR", "AV"}


def _is_passive(words: Sequence[Word]) -> bool:
    return any(
        word.tag in {"VBZ", "VBB"} and any(other.tag == "VVN" for other in words[at + 1 : at + 3])
        for at, word in enumerate(words)
    )


def _surroundings(line: Line, transcript: SessionLines) -> Signs:
    turn = transcript.turns[line.turn]
    before = [other.text for other in transcript.before(line, 3)]
    after = [other.text for other in transcript.after(line, 2)]
    around = transcript.around(line, 12)
    subject = keywords(line.text)
    opening = line.turn == transcript.writers[0].turn
    bare = len(turn) <= 3 and not any(cues.first_person(other.text) for other in turn)
    return {
        "in the opening turn": opening,
        "thrown bare": opening and bare,
        "thrown alone": opening and len(turn) == 1,
        "dictated": len(turn) > 1
        and not any(text[-1] in ".?!" for text in [line.text, *before, *after]),
        "closes the session": bool(before) and line is transcript.writers[-1],
        "on the subject": any(
            subject & keywords(other.text) for other in around if other.turn != line.turn
        ),
        "takes up the question": any(
            subject & keywords(other.text) for other in transcript.asked(line)[-3:]
        ),
        "sealed elsewhere": any(map(cues.seals, [*before, *after[1:]])),
        "doubted later": any(
            cues.hedges(other.text) or cues.defers(other.text)
            for other in transcript.after(line, 4)[1:]
        ),
        "after background": any(map(cues.describes, before)),
        "in talk": any(cues.first_person(other.text) for other in around),
        "whole turn": len(turn) == 1,
        "starts its turn": not before,
        "starts an answer": not before and not opening,
        "answers why": not before and any(cues.asks_why(q.text) for q in transcript.asked(line)),
        "ends its turn": not after,
        "late in its turn": len(before) / 3,
        "after a realisation": any(map(cues.realises, before[-2:])),
        "after a retraction": any(map(cues.retracts, before[-2:])),
        "after a hedge": any(map(cues.hedges, before[-1:])),
        "sealed next": any(
            cues.seals(text) and len(keywords(trimmed(text))) <= 2 for text in after[:1]
        ),
        "approved next": any(map(cues.approves, after[:1])),
        "doubted next": any(cues.hedges(text) or cues.defers(text) for text in after[:1]),
    }
