"""A scripted reply that stops part-way until the test lets it go on."""

import threading

from app.engine.abilities import Models
from tests.scripted import ScriptedJudge, ScriptedWriter, lead_in

IDEA = "Mara burns the letters before the funeral."
FIRST, SECOND = "Why does Mara burn the letters?", "Who comes to the funeral?"
_LATER = "What does the priest see?", "When is he told?"


class StallingWriter(ScriptedWriter):
    """Waits for `start` before its first token, and for `finish` after its first sentence.

    It takes each turn for a direct question, since only an answer can have two sentences.
    """

    def __init__(self):
        super().__init__(answers=("question",))
        self.start, self.finish = threading.Event(), threading.Event()

    def write(self, prompt, shape, watch, **sampling):
        self.prompts.append(list(prompt))
        first, second = _LATER if FIRST in str(prompt) else (FIRST, SECOND)
        pieces = f"{lead_in(shape)}{first} {second[:3]}", second[3:]
        for go_on, piece in zip((self.start, self.finish), pieces, strict=True):
            while not go_on.wait(0.01):
                watch.poll()
            watch.writing()
            yield piece


def stalling():
    return Models(StallingWriter(), ScriptedJudge())
