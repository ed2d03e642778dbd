"""A session, held one turn at a time."""

from app.context.snapshot import Snapshot, Turn
from app.core.watch import Watch
from app.core.words import Role
from app.moves.interrogate import interrogate, understand
from app.stance.card import Card
from app.store import cards


class Talk:
    def __init__(self, models, *entries, card=None):
        self.models, self.turns, self.shown = models, [], []
        voice = Card.parse(card or cards.template("default"))
        self.snapshot = Snapshot("The Ferry House", entries, voice=voice)

    def say(self, text):
        self.turns.append(Turn(Role.WRITER, text))
        self.shown.clear()
        expects = understand(text, self.models, Watch())
        reply = interrogate(
            self.snapshot, self.turns, self.models, Watch(), self.shown.append, expects=expects
        )
        assert "".join(self.shown) == reply.text
        self.turns.append(Turn(Role.READER, reply.text, reply.stance))
        return reply
