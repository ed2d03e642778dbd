"""Voice-card rules that code applies to distill's results, whatever the model does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.context.project_state import ProjectState
from app.core.words import Move, ProposalKind
from app.moves.results import Suggestion
from app.voice_card.wording import folded, same_words

SECTION = "Rules for distill"
KINDS = {ProposalKind.QUESTION: "open questions", ProposalKind.DECISION: "decisions"}
NO_KIND = "Do not propose {}."
NO_OPENING = "Do not propose anything that starts with “{}”."
LEAVE_OUT = "Leave out “{}”."
REWORD = "Write “{}” in place of “{}”."


def filter_by_card(
    suggestions: Sequence[Suggestion], project_state: ProjectState
) -> list[Suggestion]:
    rules = [rule.text for rule in project_state.voice.rules if rule.move in (None, Move.DISTILL)]
    unwanted = {kind.casefold() for (kind,) in _filled(NO_KIND, rules)}
    openings = [folded(words) for (words,) in _filled(NO_OPENING, rules)]
    rewordings = [*_filled(REWORD, rules), *(("", old) for (old,) in _filled(LEAVE_OUT, rules))]
    kept = []
    for suggestion in suggestions:
        text = suggestion.text
        for new, old in rewordings:
            text = reworded(text, old, new)
        opens_so = any(words and folded(text)[: len(words)] == words for words in openings)
        if not (
            opens_so
            or KINDS.get(suggestion.kind) in unwanted
            or same_words(text, project_state.rejected)
        ):
            kept.append(replace(suggestion, text=text))
    return kept


def reworded(text: str, old: str, new: str) -> str:
    """Words that go take their comma with them. A text is never left empty."""
    whole = rf"(?<![\w'’]){re.escape(old)}(?![\w'’])"
    pattern = whole if new else rf"^{whole},?\s*|,\s*{whole}(?:,|(?=[.?!]))|\s*{whole}"
    changed = re.sub(pattern, lambda _: new, text, flags=re.IGNORECASE)
    if changed == text or not folded(changed):
        return text
    return changed[0].upper() + changed[1:]


def _filled(form: str, rules: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """What stands in the form's blanks, in each rule that has that form."""
    pattern = "(.+?)".join(map(re.escape, form.removesuffix(".").split("{}")))
    pattern = re.sub("[“”]", '[“”"]', pattern) + r"\.?"
    matches = (re.fullmatch(pattern, rule, re.IGNORECASE) for rule in rules)
    return (found.groups() for found in matches if found)
