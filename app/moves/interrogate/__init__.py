"""Interrogate: a question at an idea's weakest point, a plain verdict, or a brief answer."""

from app.moves.interrogate.argument import weakest_steps
from app.moves.interrogate.from_the_book import from_the_book, touched_by
from app.moves.interrogate.move import (
    interrogate,
    read_ahead_prompt,
    standing_prompts,
    whole_prompt,
)
from app.moves.interrogate.understanding import Expects, understand, understanding_prompt

__all__ = [
    "Expects",
    "from_the_book",
    "interrogate",
    "read_ahead_prompt",
    "standing_prompts",
    "touched_by",
    "understand",
    "understanding_prompt",
    "weakest_steps",
    "whole_prompt",
]
