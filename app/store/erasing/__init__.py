"""Deleting for good: a record, all that hangs on it, and every copy of its words."""

from app.store.erasing.carrying_out import Erasure, erase
from app.store.erasing.planning import Erasable, ErasurePlan, erasable, plan
from app.store.erasing.traces import DELETED

__all__ = ["DELETED", "Erasable", "Erasure", "ErasurePlan", "erasable", "erase", "plan"]
