"""The product's fixed vocabularies."""

from enum import StrEnum
from typing import Literal, TypeAlias

ExportFormat: TypeAlias = Literal["md", "docx", "epub", "project"]


class Move(StrEnum):
    INTERROGATE = "interrogate"
    DISTILL = "distill"
    CHECK = "check"
    PROPOSE = "propose"


class BookPass(StrEnum):
    """A job that reads the manuscript."""

    BIBLE = "bible"
    CONTINUITY = "continuity"
    CONSEQUENCES = "consequences"
    ARGUMENT = "argument"


class Role(StrEnum):
    WRITER = "writer"
    READER = "reader"


class Stance(StrEnum):
    """What a reply does with the writer's turn."""

    QUESTION = "question"
    HOLDS = "holds"
    NOT_YET = "not yet"
    ANSWER = "answer"
    PROPOSED = "proposed"


class Request(StrEnum):
    """What the writer asks to have proposed."""

    CRYSTALLIZE = "crystallize"
    REPLACE = "replace"
    KEEP_BOTH = "keep both"
    KEEP_OPEN = "keep open"
    SPAR = "spar"
    FILE = "file"
    SORT = "sort"
    MERGE = "merge"
    OUTLINE = "outline"
    SECTIONS = "sections"
    """An outline made from notes."""
    PLACE = "place"
    """An empty scene for one note."""
    AMEND = "amend"
    TOOL = "tool"


class NoteState(StrEnum):
    RAW = "raw"
    HARDENING = "hardening"
    HARDENED = "hardened"
    NOT_YET = "not yet"


class EntryKind(StrEnum):
    """What a piece of a project's memory is. All but intents are stored as notes."""

    IDEA = "idea"
    DECISION = "decision"
    QUESTION = "question"
    INTENT = "intent"
    CLIPPING = "clipping"
    """Kept from the web. It is not the writer's words, so no move sees it."""


class BibleKind(StrEnum):
    PERSON = "person"
    PLACE = "place"
    THING = "thing"


class ProposalKind(StrEnum):
    INTENT = "intent"
    DECISION = "decision"
    QUESTION = "question"
    FILING = "filing"
    SPARRING = "sparring"
    OUTLINE = "outline"
    MERGE = "merge"
    SORTING = "sorting"
    AMENDMENT = "amendment"
    TOOL = "tool"
    DICTATION = "dictation"
    BIBLE = "bible"
    SCOPE = "scope"
    TASK = "task"
    SECTIONS = "sections"


CONCLUSIONS = (ProposalKind.INTENT, ProposalKind.DECISION, ProposalKind.QUESTION, ProposalKind.TASK)
HAVE_CONSEQUENCES = (ProposalKind.INTENT, ProposalKind.DECISION, ProposalKind.OUTLINE)


class ProposalState(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"


class ProseKind(StrEnum):
    PART = "part"
    CHAPTER = "chapter"
    SCENE = "scene"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Phase(StrEnum):
    READING = "reading"
    WRITING = "writing"
