"""The writer's `tools.toml`. No route writes their text to it: a tool is code that runs here."""

import os
import threading
from pathlib import Path

from app.core.errors import Conflict
from app.core.files import replacing
from app.store import tools
from app.store.database import Store
from app.tools import declaration
from app.tools.declaration import Tool
from app.tools.tool_registry import SEARCH

EXAMPLE = Path(__file__).with_name("example.toml")


class Toolbox:
    def __init__(self, data: Path, store: Store) -> None:
        self.path = data / "tools.toml"
        self.faults: list[str] = []
        """What was wrong with the file when it was last read."""
        self._store = store
        self._lock = threading.Lock()

    def read(self) -> None:
        """Bring the database into line with the file."""
        with self._lock:
            found, self.faults = self._declared()
            wanted = {tool.name: tool.model_dump(mode="json") for tool in found}
            with self._store.read() as db:
                known = {s.name: s.declaration for s in tools.declared(db) if s.name != SEARCH}
            if wanted != known:
                with self._store.write() as db:
                    for name in wanted | known:
                        tools.declare(db, name, wanted.get(name))

    def start_from_the_example(self) -> None:
        if os.path.lexists(self.path):
            raise Conflict(f"{self.path} was not written: it exists already.")
        with replacing(self.path) as scratch:
            scratch.write_bytes(EXAMPLE.read_bytes())
        self.read()

    def _declared(self) -> tuple[list[Tool], list[str]]:
        try:
            found, faults = declaration.parse(self.path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            return [], []
        except OSError as error:
            return [], [f"It cannot be read: {error.strerror}."]
        except UnicodeError:
            return [], ["It is not UTF-8. Save it as UTF-8."]
        if any(tool.name == SEARCH for tool in found):
            faults.append(f"{SEARCH}: that is the name of web search. Choose another.")
        return [tool for tool in found if tool.name != SEARCH], faults
