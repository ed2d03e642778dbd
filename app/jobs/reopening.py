"""A page's request that the server close its data folder and open it again."""

import threading
from pathlib import Path


class Reopening:
    def __init__(self) -> None:
        self.asked = threading.Event()
        self.backup: Path | None = None
        """To be restored in between."""
        self.trouble: str | None = None
        """Why the restore before this opening failed, if it did."""

    def ask(self, backup: Path | None) -> None:
        self.backup = backup
        self.asked.set()
