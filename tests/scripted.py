"""Models that say what a test tells them to, and record what they saw."""

import re
from itertools import chain

from app.core.english import keywords
from app.engine.abilities import Answer, Models, Verdict
from app.engine.chat import with_tail
from app.engine.cursor import Cursor
from app.engine.servers.forms import held
from app.engine.shapes import Either, Text

SUPPORTS = Verdict(0.98, 0.01, 0.01)
UNRELATED = Verdict(0.01, 0.98, 0.01)
CONTRADICTS = Verdict(0.001, 0.001, 0.998)
_BEYOND_DOUBT = Verdict(0.00001, 0.00001, 0.99998)


def literal(passage, claim):
    """A judge for which a claim follows if the passage has all of its words."""
    return SUPPORTS if keywords(claim) <= keywords(passage) else UNRELATED


def credulous(passage, claim):
    """A judge for which anything follows, except that a reply is a piece of the book, or that
    it declines to answer."""
    return UNRELATED if claim.startswith(("This ", "It is not specified")) else SUPPORTS


def objecting_to(word):
    """A judge that is sure of a contradiction wherever a word occurs, on either side."""
    return lambda passage, claim: _BEYOND_DOUBT if word in f"{passage} {claim}" else UNRELATED


def reading(meanings):
    """A `pick` with the `answers` for each phrase that the text in question may hold."""

    def pick(prompt, labels):
        told = [one for words in meanings if words in prompt[-1].text for one in meanings[words]]
        return next((label for label in labels if label in told), labels[0])

    return pick


def concluding(intent, texts):
    """How a model words an intent: it first copies the line of the talk that is most like it."""
    talk = next(text for text in reversed(texts) if "Keep this: " in text)
    said = re.findall(r"^(?:Writer|Keep this): (.*)", talk, re.MULTILINE)
    words = max(said, key=lambda line: len(keywords(line) & keywords(intent)))
    return f"Words: {words}\nIntent: {intent}"


def lead_in(shape):
    """What a model writes ahead of the line that closes a shape: its labels, and hidden lines."""

    def spelled(part):
        if isinstance(part, Either):
            return "".join(map(spelled, part.branches[0]))
        return f"Hidden{part.ends[0]}" if isinstance(part, Text) else part

    if isinstance(shape[-1], Either) and shape[-1].branches[0][:1] == ("Value: ",):
        return "Value: "
    return "".join(map(spelled, shape[:-1])) if isinstance(shape[-1], Text) else ""


class ScriptedWriter:
    """Each reply is a string, an iterable of pieces, or an exception. The last one repeats.

    A reply may leave out the lead-in of its shape. It is cut where it leaves the shape, as a real
    model's is, unless the writer is `hostile`. Asked to choose, it takes the first label that is
    among its `answers`, or else the first label: so a turn is a statement, unless it is told.
    `lines` has a standing reply for each shape that has a label, such as "Intent".
    """

    key = "scripted-writer"
    slots = 1
    ahead = None
    pace = 0

    def __init__(self, *replies, lines=None, window=32768, answers=(), pick=None, hostile=False):
        self.replies = list(replies) or [""]
        self.lines = lines or {}
        self.window = window
        self.answers = answers
        self.pick = pick or self._answer
        self.hostile = hostile
        self.prompts = []
        self.seeds = []
        self.choices = []
        self.read = []
        self.forgotten = []

    def _answer(self, prompt, labels):
        return next((label for label in labels if label in self.answers), labels[0])

    def _reply_in(self, prompt, shape):
        if "Intent" in self.lines and lead_in(shape).endswith("Intent: "):
            return concluding(self.lines["Intent"], [message.text for message in prompt])
        if label := next(filter(lead_in(shape).__contains__, self.lines), None):
            return self.lines[label]
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]

    def count(self, text):
        return len(text) // 4 + 1

    def write(self, prompt, shape, watch, *, seed=0, temperature=0.7):
        self.prompts.append(list(prompt))
        self.seeds.append(seed)
        reply = self._reply_in(prompt, shape)
        if isinstance(reply, Exception):
            raise reply
        is_text = isinstance(reply, str)
        pieces = re.findall(r"\s*\S+", reply) if is_text else reply
        if not (is_text and reply and Cursor.start(shape).allows(reply[:12])):
            pieces = chain([lead_in(shape)], pieces)
        for piece in pieces if self.hostile else held(pieces, shape):
            watch.writing()
            yield piece

    def choose(self, prompt, tails, labels, watch):
        for tail in tails:
            watch.poll()
            self.choices.append(asked := with_tail(prompt, tail))
            picked = self.pick(asked, labels)
            yield [float(label == picked) for label in labels]

    def read_ahead(self, prompt, watch, *, keep=False):
        self.read.append(list(prompt))
        return True

    def seconds_to_read(self, prompt, watch):
        """Whatever follows a system message that was read ahead counts as cached."""
        is_cached = any(prompt[:1] == one[:1] for one in self.read)
        return 0 if is_cached else self.pace * sum(self.count(one.text) for one in prompt)

    def forget(self, text):
        self.forgotten.append(text)

    def close(self):
        pass


class ScriptedJudge:
    """`rule(passage, claim)` gives each verdict."""

    key = "scripted-judge"

    def __init__(
        self, rule=lambda passage, claim: UNRELATED, *, languages=("English",), finds=None
    ):
        self.rule = rule
        self.languages = languages
        self.finds = finds or {}
        self.pairs = []

    def reads(self, language):
        return language in self.languages

    def weigh(self, pairs, watch):
        watch.poll()
        self.pairs += pairs
        return [self.rule(passage, claim) for passage, claim in pairs]

    def skim(self, pairs, watch):
        return self.weigh(pairs, watch)

    def nearness(self, texts, others, watch):
        def overlap(one, other):
            a, b = (set(re.findall(r"\w+", text.lower())) for text in (one, other))
            return len(a & b) / max(1, len(a | b))

        return [[overlap(text, other) for other in others] for text in texts]

    def relevance(self, query, passages, watch):
        """Above zero for a passage that has most of the query's words."""
        wanted = keywords(query)
        return [20 * len(wanted & keywords(one)) / max(1, len(wanted)) - 10 for one in passages]

    def answers(self, question, passages, watch):
        """It has no view, unless a passage holds words that are among `self.finds`."""

        def within(passage):
            words = next((words for words in self.finds if words in passage), "")
            start = passage.index(words)
            return Answer(start, start + len(words), self.finds.get(words, 0))

        return [*map(within, passages)]

    def close(self):
        pass


def scripted(*replies, judge=None, trust=None, **options):
    return Models(ScriptedWriter(*replies, **options), judge or ScriptedJudge(), trust or {})
