"""Propose, where the request is for a tool: which one, and a value for each of its fields.

The model is shown signatures, the request and at most one turn. It never sees the project here.
"""

from app.moves.propose.tool.asking import Asked, guessed, named
from app.moves.propose.tool.filling import Filled, fill

__all__ = ["Asked", "Filled", "fill", "guessed", "named"]
