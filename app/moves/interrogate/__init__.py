"""Interrogate: a question at an idea's weakest point, a plain verdict, or a brief answer."""

from app.moves.interrogate.move import interrogate, read_ahead_prompt, standing_prompts
from app.moves.interrogate.understanding import Expects, understand

__all__ = ["Expects", "interrogate", "read_ahead_prompt", "standing_prompts", "understand"]
