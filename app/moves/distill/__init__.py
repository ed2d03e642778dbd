"""Distill: what a session settled, each conclusion with the writer's own words as evidence."""

from app.moves.distill.move import distill

__all__ = ["distill"]
