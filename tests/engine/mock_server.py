"""A small OpenAI-compatible server that says what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler
from itertools import cycle

from tests.loopback import Loopback
from tests.scripted import concluding


def chunk(text, finish=None, **fields):
    return {"choices": [{"delta": {"content": text}, "finish_reason": finish, **fields}]}


def saying(*pieces):
    return lambda request: [*map(chunk, pieces), chunk("", "stop")]


def whole(events):
    """The reply to a request that does not stream."""
    choices = [event["choices"][0] for event in events]
    fields = {field for choice in choices for field in choice["delta"]}
    message = {one: "".join(choice["delta"].get(one, "") for choice in choices) for one in fields}
    return {"choices": [{"message": message, "logprobs": choices[0].get("logprobs")}]}


def as_an_editor(intent):
    """An `answer` that takes each turn for an idea, each request for a rule, and words `intent`."""
    questions = cycle(["What does that cost her?", "Who else would notice?", "Why now?"])

    def answer(request):
        asked = request["messages"][-1]["content"]
        if "logprobs" in request:
            shown = [one["content"] for one in request["messages"] if one["role"] == "assistant"]
            text = next((label for label in ("statement", "rule") if label in shown), shown[0])
        elif "Weak point: " in asked:
            text = f"Weak point: the reason\nQuestion in English: {next(questions)}"
        else:
            text = concluding(intent, [one["content"] for one in request["messages"]])
        return saying(text)(request)

    return answer


class MockServer(Loopback):
    """`answer(request)` gives a list of events, a (status, body) pair, or None to stay silent."""

    def __init__(self, answer=None):
        super().__init__(_Handler)
        self.models = [{"id": "mock", "max_model_len": 16384}]
        self.key = None
        self.answer = answer or saying("Why?")
        self.requests = []
        self.hung_up = threading.Event()

    def get(self, path):
        return (200, {"data": self.models}) if path == "/v1/models" else (404, "Not here")

    def post(self, path, request):
        self.requests.append(request)
        answer = self.answer(request)
        return (
            (200, whole(answer))
            if isinstance(answer, list) and not request.get("stream")
            else answer
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.key and self.headers["Authorization"] != f"Bearer {self.server.key}":
            self._send(401, "{}")
        else:
            self._reply(self.server.get(self.path))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._reply(self.server.post(self.path, request))

    def _reply(self, answer):
        if answer is None:
            self.rfile.read(1)
            self.server.hung_up.set()
        elif isinstance(answer, tuple):
            self._send(answer[0], json.dumps(answer[1]))
        elif isinstance(answer, str):
            self._send(200, answer)
        else:
            events = (json.dumps(event, ensure_ascii=False) for event in answer)
            self._send(200, "".join(f"data: {event}\n\n" for event in events))

    def _send(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
