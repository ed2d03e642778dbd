"""A session with tools at hand."""

import json
import sys

from app.tools import declaration

RECORDER = """\
import json, os, sys, time
with open(sys.argv[1], "a") as log:
    print(json.dumps(sys.argv[2:]), file=log)
while os.path.exists(sys.argv[1] + ".hold"):
    time.sleep(0.02)
print("said", *sys.argv[2:], os.environ.get("KEY", ""))
sys.exit(os.path.exists(sys.argv[1] + ".fail"))
"""


def tool(source):
    """The one tool that some TOML declares."""
    tools, faults = declaration.parse(f'[it]\ntitle = "It"\nabout = "Does it."\n{source}')
    assert faults == []
    return tools[0]


class Recorder:
    """A tool that logs its arguments, and that a test can make wait or fail."""

    def __init__(self, folder):
        self.log, script = folder / "calls", folder / "record.py"
        self.hold, self.fail = folder / "calls.hold", folder / "calls.fail"
        self.log.touch()
        script.write_text(RECORDER)
        argv = [sys.executable, "-S", str(script), str(self.log), "{message}"]
        self.declaration = (
            '[record]\ntitle = "Record it"\nabout = "Writes a line in the log."\n'
            f"run = [{json.dumps(argv)}]\nfields.message = {{}}\n"
        )

    @property
    def calls(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


class ToolSession:
    def __init__(self, api, data, *turns):
        self.api, self.client, self.data = api, api.client, data
        self.project = api.project()
        self.session = api.session(self.project, *turns)

    def declare(self, source):
        (self.data / "tools.toml").write_text(source)
        return self.api.post("/tools/read")

    def search_at(self, address):
        reply = self.client.put("/api/tools/search/address", json={"address": address})
        assert reply.is_success, reply.text

    def ask(self, text):
        """The path of the one proposal that a request makes."""
        [proposal] = self.api.result(f"{self.session}/propose", text=text)["proposals"]
        assert proposal["kind"] == "tool"
        return f"/proposals/{proposal['id']}"

    def trouble_with(self, text):
        return self.api.ended(self.api.post(f"{self.session}/propose", text=text))["error"]

    def call(self, proposal):
        return self.api.get(f"{proposal}/call")

    def run(self, proposal, **terms):
        """Approve it, and wait for its job."""
        return self.api.ended(self.api.post(f"{proposal}/run", **terms))

    def refusal(self, path, **body):
        reply = self.client.post(f"/api{path}", json=body)
        assert reply.is_client_error, reply.text
        return reply.json()["detail"]
