"""A session, held one turn at a time."""

from app.context.project_state import ProjectState, SessionTurn
from app.core.watch import Watch
from app.core.words import Role
from app.moves.interrogate import interrogate, understand
from app.store import cards
from app.voice_card.card import Card


class Talk:
    def __init__(self, models, *entries, card=None):
        self.models, self.turns, self.shown = models, [], []
        voice = Card.parse(card or cards.template("default"))
        self.project_state = ProjectState("The Ferry House", entries, voice=voice)

    def say(self, text):
        self.turns.append(SessionTurn(Role.WRITER, text))
        self.shown.clear()
        expects = understand(text, self.models, Watch())
        reply = interrogate(
            self.project_state, self.turns, self.models, Watch(), self.shown.append, expects=expects
        )
        assert "".join(self.shown) == reply.text
        self.turns.append(SessionTurn(Role.READER, reply.text, reply.stance))
        return reply
