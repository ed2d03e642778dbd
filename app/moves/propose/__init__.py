"""Propose: on an explicit request, one kind of change. Each kind has a module or folder here."""

from app.moves.propose.conclusion import (
    RequestContext,
    crystallize,
    keep_both,
    keep_open,
    replace_intent,
)
from app.moves.propose.filing import file_note
from app.moves.propose.request import names_a_sparring_draft, requested
from app.moves.propose.sparring import spar

__all__ = [
    "RequestContext",
    "crystallize",
    "file_note",
    "keep_both",
    "keep_open",
    "names_a_sparring_draft",
    "replace_intent",
    "requested",
    "spar",
]
