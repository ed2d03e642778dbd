"""A model's chat template, reduced to the markup that joins one message to the next.

Templates are shown only placeholders. So no text can be mistaken for markup, and an earlier reply
keeps the markup under which it was written, which Qwen's template would strip: prompts only grow.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from app.core.errors import Invalid, ModelError, TooMuch
from app.engine.abilities import Message, Prompt

Render: TypeAlias = Callable[[list[dict[str, str]]], str]
"""Applies a template with thinking off, ready for a reply. Raises `ModelError` if it refuses."""

_PLACEHOLDER = "MENTATPLACEHOLDER"


@dataclass(frozen=True)
class Joints:
    before_system: str
    after_system: str
    before_user: str
    """Opens a prompt that has no system message."""
    before_reply: str
    after_reply: str

    @classmethod
    def of(cls, render: Render) -> "Joints":
        before_user, before_reply = _around(render, "user")
        if before_reply.rstrip().endswith("<think>"):
            before_reply += "\n</think>\n\n"
        after_reply = _around(render, "user", "assistant", "user")[2]
        try:
            before_system, after_system, _ = _around(render, "system", "user")
        except ModelError:  # No system role: its text opens the first user message.
            before_system, after_system = before_user, "\n\n"
        return cls(before_system, after_system, before_user, before_reply, after_reply)

    def frame(self, prompt: Prompt) -> list[tuple[str, Message]]:
        """Each message, with the markup that goes before it. `before_reply` follows the last."""
        messages = alternating(prompt)
        after = {
            "system": self.after_system,
            "user": self.before_reply,
            "assistant": self.after_reply,
        }
        opening = self.before_system if messages[0].role == "system" else self.before_user
        joints = [opening, *(after[message.role] for message in messages[:-1])]
        return list(zip(joints, messages, strict=True))


def alternating(prompt: Prompt) -> list[Message]:
    """The form that every template takes: the user speaks first, last and every other time."""
    messages: list[Message] = []
    for message in prompt:
        last = messages[-1].role if messages else None
        role = "user" if message.role == "system" and last not in (None, "system") else message.role
        if role == last:
            messages[-1] = Message(role, f"{messages[-1].text}\n\n{message.text}")
            continue
        if role == "assistant" and last != "user":
            messages.append(Message("user", ""))
        messages.append(Message(role, message.text))
    if not messages or messages[-1].role != "user":
        messages.append(Message("user", ""))
    return messages


def with_tail(prompt: Prompt, tail: str) -> list[Message]:
    *earlier, last = alternating(prompt)
    return [*earlier, Message("user", last.text + tail)]


def first_tokens(labels: Sequence[str], tokenize: Callable[[str], Sequence[int]]) -> list[int]:
    firsts = [token for label in labels for token in tokenize(label)[:1]]
    if not labels or len(set(firsts)) < len(labels):
        raise Invalid(f"The labels {list(labels)} do not differ in their first token.")
    return firsts


def require_room(tokens: int, window: int) -> None:
    if tokens > window:
        raise TooMuch(f"This needs {tokens:,} tokens or more; the model's window holds {window:,}.")


def _around(render: Render, *roles: str) -> Sequence[str]:
    text = render([{"role": role, "content": _PLACEHOLDER} for role in roles])
    parts = text.split(_PLACEHOLDER)
    if len(parts) != len(roles) + 1:
        raise ModelError("The model's chat template drops or repeats messages.")
    return parts
