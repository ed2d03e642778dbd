"""What the writer settled, worded so that it stands alone. Distill and propose share this."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from app.context.snapshot import Turn
from app.core.languages import language_of
from app.core.text import excerpt
from app.core.watch import Silent, Watch
from app.core.words import CONCLUSIONS, Move, ProposalKind, Role
from app.engine.abilities import Judge, Models
from app.engine.shapes import Text, either
from app.moves.asking import Ask, answer
from app.stance.card import Card
from app.stance.forms import is_question, require_language
from app.stance.gate import Gate, Refused
from app.stance.wording import same_words

_ASK = Ask("moves", "conclusion")
_SPEAKERS = {Role.WRITER: "Writer", Role.READER: "Editor"}
_MOST_CHARACTERS = 600
_BORNE_OUT = 0.3
_NEAR = 0.5
_FOLLOWS = 0.8


@dataclass(frozen=True)
class Conclusion:
    kind: ProposalKind
    text: str


def worded(
    kept: str,
    before: Sequence[Turn],
    voice: Card,
    move: Move,
    models: Models,
    watch: Watch,
    *,
    kinds: Sequence[ProposalKind] = CONCLUSIONS,
    old: str = "",
) -> Conclusion:
    """`kept` is the writer's words that settle it, if any do, and `old` the intent to replace."""
    kept = excerpt(kept, _MOST_CHARACTERS)
    lines = [(_SPEAKERS[turn.role], excerpt(turn.text, _MOST_CHARACTERS)) for turn in before]
    own = [text for speaker, text in lines if speaker == _SPEAKERS[Role.WRITER]]
    own += [kept] * bool(kept)
    labels = {f"{kind.capitalize()}: ": kind for kind in kinds}
    gate = Gate(voice, move, [*own, old])
    language = language_of(" ".join(own))

    def read(reply: str) -> Conclusion:
        label = next(filter(reply.startswith, labels), None)
        if label is None or "\n" in reply or len(reply) >= _MOST_CHARACTERS:
            raise Refused("it was not one labelled sentence")
        kind, text = labels[label], gate.vet(reply.removeprefix(label))
        if is_question(text) != (kind is ProposalKind.QUESTION):
            raise Refused(
                "it was a question" if is_question(text) else "it was not put as a question"
            )
        require_language(text, language)
        passages = [" ".join([*(text for _, text in lines), kept]), *own]
        if kind is not ProposalKind.QUESTION and not _is_borne_out(text, passages, models, watch):
            raise Refused("it said more than the writer did")
        return Conclusion(kind, text)

    shape = (either(*((label,) for label in labels)), Text(_MOST_CHARACTERS))
    asked = _ASK(before=lines, kept=kept, old=old)
    return answer(asked, shape, read, "wording", models.writer, watch)


def _is_borne_out(text: str, passages: Sequence[str], models: Models, watch: Watch) -> bool:
    """The whole talk says who "she" is, and a single turn is free of what was taken back.

    What the writer adopts was often put as a maybe, from which only a maybe follows.
    """
    pairs = ((one, claim) for claim in (text, f"Perhaps: {text}") for one in passages)
    verdicts = (models.judge.weigh([pair], Silent(watch))[0] for pair in pairs)
    return any(verdict.supports >= _BORNE_OUT for verdict in verdicts)


def says_it_already(text: str, others: Sequence[str], judge: Judge, watch: Watch) -> int | None:
    """Which of the others says all that `text` does. One changed word can be a change of mind."""
    if not others:
        return None
    [row] = judge.nearness([text], others, Silent(watch))
    near = [at for at in nlargest(3, range(len(others)), key=row.__getitem__) if row[at] >= _NEAR]
    for at in near:
        if same_words(text, [others[at]]):
            return at
    verdicts = judge.weigh([(others[at], text) for at in near], Silent(watch))
    return next(
        (at for at, one in zip(near, verdicts, strict=True) if one.supports >= _FOLLOWS), None
    )
