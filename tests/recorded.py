"""The starter's real replies, recorded once and replayed through the real shapes.

After a change to a prompt, `./test --record` asks the model whatever has not been recorded.
Delete `recorded.json` first to be rid of the replies that no test uses.
"""

import json
import re
from pathlib import Path

from app.core.text import digest, excerpt
from app.core.watch import Watch
from app.engine.chat import with_tail
from app.engine.servers.forms import held
from tests.scripted import ScriptedWriter

_FILE = Path(__file__).with_name("recorded.json")


class RecordedWriter(ScriptedWriter):
    key = "recorded-writer"

    def __init__(self, real=None):
        super().__init__()
        self._real = real
        self._replies = json.loads(_FILE.read_bytes()) if _FILE.exists() else {}

    def write(self, prompt, shape, watch, **sampling):
        def ask():
            return "".join(self._real.write(prompt, shape, Watch(), **sampling))

        self.prompts.append(list(prompt))
        reply = self._reply(prompt, (shape, sampling), ask)
        watch.writing()
        yield from held(re.findall(r"\s*\S+|\s+", reply), shape)

    def choose(self, prompt, tails, labels, watch):
        for asked in (with_tail(prompt, tail) for tail in tails):

            def ask(asked=asked):
                [row] = self._real.choose(asked, [""], labels, Watch())
                return dict(zip(labels, (round(chance, 4) for chance in row), strict=True))

            yield list(self._reply(asked, labels, ask).values())

    def _reply(self, prompt, terms, ask):
        ending = excerpt(prompt[-1].text[-90:], 90)
        key = f"{digest(repr([list(prompt), terms]))[:12]} {ending}"
        if key not in self._replies:
            assert self._real, f"No reply to “{ending}” is recorded. Run ./test --record."
            self._replies[key] = ask()
        return self._replies[key]

    def save(self):
        if self._real:
            text = json.dumps(self._replies, ensure_ascii=False, indent=1)
            _FILE.write_text(f"{text}\n", encoding="utf-8")
