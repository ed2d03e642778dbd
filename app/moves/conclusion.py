"""What the writer settled, worded so that it stands alone. Distill and propose share this."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from app.context.project_state import SessionTurn
from app.core.languages import language_of
from app.core.text import count_words, excerpt
from app.core.watch import Silent, Watch
from app.core.words import Move, ProposalKind, Role
from app.engine.abilities import Judge, Models
from app.engine.shapes import Text, either
from app.moves.asking import Ask, answer
from app.voice_card import quotes
from app.voice_card.card import Card
from app.voice_card.forms import is_question, require_language
from app.voice_card.gate import Gate, Refused
from app.voice_card.wording import same_words

_ASK = Ask("moves", "conclusion")
_KINDS = (ProposalKind.INTENT, ProposalKind.DECISION, ProposalKind.QUESTION)
_SPEAKERS = {Role.WRITER: "Writer", Role.READER: "Editor"}
_MOST_CHARACTERS = 600
_WORDS = "Words: "
_NAMES_ADD = 12
"""At most so many words, beyond twice those that are restated."""
_BORNE_OUT, _ON_THE_SUBJECT = 0.4, 0.25
_NEAR = 0.5
_FOLLOWS = 0.8


@dataclass(frozen=True)
class Conclusion:
    kind: ProposalKind
    text: str
    words: str
    """The words of the talk that it restates: the writer's last, if the model miscopies them."""


def worded(
    kept: str,
    before: Sequence[SessionTurn],
    voice: Card,
    move: Move,
    models: Models,
    watch: Watch,
    *,
    kinds: Sequence[ProposalKind] = _KINDS,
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

    talk = [*(text for _, text in lines), kept]

    def read(reply: str) -> Conclusion:
        copied, _, line = reply.partition("\n")
        label = next(filter(line.startswith, labels), None)
        if label is None or "\n" in line or len(line) >= _MOST_CHARACTERS:
            raise Refused("it was not the words and then one labelled sentence")
        words = quotes.find(copied.removeprefix(_WORDS), talk[::-1]) or own[-1]
        kind, text = labels[label], gate.vet(line.removeprefix(label))
        if is_question(text) != (kind is ProposalKind.QUESTION):
            raise Refused("it was a question" if is_question(text) else "it was not a question")
        require_language(text, language)
        if count_words(text) > 2 * count_words(words) + _NAMES_ADD or not (
            kind is ProposalKind.QUESTION or _is_borne_out(text, words, talk, models.judge, watch)
        ):
            raise Refused("it said more than the writer did")
        return Conclusion(kind, text, words)

    kind_of = either(*((label,) for label in labels))
    shape = (_WORDS, Text(_MOST_CHARACTERS), kind_of, Text(_MOST_CHARACTERS))
    asked = _ASK(before=lines, kept=kept, old=old)
    return answer(asked, shape, read, "wording", models.writer, watch)


def _is_borne_out(text: str, words: str, talk: Sequence[str], judge: Judge, watch: Watch) -> bool:
    """The words are put as a fact, since the writer has adopted them. The talk says who "she" is,
    but may also hold what was taken back. Nonsense can seem entailed, but is near to nothing."""
    if max(judge.nearness([text], [words, *talk], Silent(watch))[0]) < _ON_THE_SUBJECT:
        return False
    passages = (" ".join([*before, words.rstrip(".") + "."]) for before in ([], talk[-2:], talk))
    verdicts = (judge.weigh([(one, text)], Silent(watch))[0] for one in passages)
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
