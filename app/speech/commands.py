"""The few things that a writer can tell a hands-free session to do."""

import re
from enum import StrEnum

from app.speech.respelling import sound


class Command(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    SKIP = "skip"
    UNDO = "undo"
    REPEAT = "repeat"
    DISTILL = "distill"
    STOP = "stop listening"


HINTED = ("Wrap up", "Skip", "Undo", "Repeat", "Stop listening")
"""Dictation is told to expect these. A hint can make a word of a noise, so none decides."""

_ALSO = {
    Command.APPROVE: "approved, I approve",
    Command.REJECT: "rejected, I reject",
    Command.SKIP: "next, later",
    Command.UNDO: "undue, take that back",
    Command.REPEAT: "say that again, again",
    Command.DISTILL: "distill the session, wrap up, wrap it up, let's wrap up",
    Command.STOP: "stop, goodbye",
}
_PHRASES = {
    phrase.lower(): command
    for command in Command
    for phrase in (command.value, *_ALSO[command].split(", "))
}
_LONGEST = 200
_TRIMMINGS = re.compile(r"^(?:(?:ok|okay|please|yes) )*|(?: (?:it|that|this|please))*$")
_SPELLINGS = {"a prove": "approve", "a proof": "approve", "approof": "approve"}
"""How Whisper writes the one word when it has no sentence to go by."""


def command_in(utterance: str) -> Command | None:
    """Only if the whole utterance is the command: "I don't approve" and "approve?" are none."""
    if len(utterance) > _LONGEST:
        return None
    words = " ".join(re.findall(r"[\w']+", utterance.lower().replace("’", "'")))
    for phrase in (words, _TRIMMINGS.sub("", words)):
        if command := _PHRASES.get(_SPELLINGS.get(phrase, phrase)):
            return None if command is Command.APPROVE and "?" in utterance else command
    return Command.DISTILL if sound(_TRIMMINGS.sub("", words)) == sound("distill") else None
