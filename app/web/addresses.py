"""Where each kind of record has its page."""

PAGES = {
    "note": "/notes",
    "intent": "/intents",
    "prose": "/prose",
    "entry": "/entries",
    "fact": "/facts",
    "task": "/tasks",
    "voice card": "/voice",
    "tool": "/tools",
}
"""By noun."""


def address(noun: str, record_id: str) -> str:
    return f"{PAGES[noun]}/{record_id}"
