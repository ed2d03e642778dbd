"""Ollama, LM Studio and mlx-lm, as their source or manuals describe them."""

import json

from tests.engine.mock_server import MockServer, whole


class Ollama(MockServer):
    """It fits a window to its memory unless a request names one, and loads the model to suit."""

    TRAINED = 65536

    def __init__(self, answer=None, window=32768):
        super().__init__(answer)
        self.fitted, self.loaded = window, {}
        self.capabilities = {
            "qwen3.5:9b": ["completion", "thinking"],
            "mine:latest": ["completion"],
            "nomic-embed-text:latest": ["embedding"],
        }

    def get(self, path):
        if path == "/v1/models":
            return 200, {
                "data": [{"id": n, "owned_by": "library"} for n in self.capabilities] or None
            }
        if path == "/api/tags":
            return 200, {"models": list(map(self._tag, self.capabilities))}
        if path == "/api/ps":
            loaded = [{"name": name, "context_length": n} for name, n in self.loaded.items()]
            return 200, {"models": loaded}
        return 404, "404 page not found"

    def _tag(self, name):
        cloud = {"remote_host": "https://cloud.invalid"} if name.endswith("cloud") else {}
        return {"name": name, "digest": f"of {name}", "details": {"family": "qwen35"}} | cloud

    def post(self, path, request):
        name = request["model"]
        if path == "/api/show":
            return 200, {"capabilities": self.capabilities[name]}
        assert path == "/api/chat"
        self.loaded[name] = min(request["options"].get("num_ctx", self.fitted), self.TRAINED)
        if not request["messages"]:
            return 200, {"message": {"content": ""}, "done": True, "done_reason": "load"}
        self.requests.append(request)
        return "".join(f"{json.dumps(_native(event))}\n" for event in self.answer(request))


def _native(event):
    [choice] = event["choices"]
    delta = choice["delta"]
    return {
        "message": {"content": delta.get("content", ""), "thinking": delta.get("reasoning", "")},
        "logprobs": choice.get("logprobs", {}).get("content"),
        "done": bool(choice.get("finish_reason")),
        "done_reason": choice.get("finish_reason"),
    }


class LmStudio(MockServer):
    """It always lists an embedder, and answers a path that it lacks with an error and a 200."""

    CHAT, EMBEDDER = "qwen/qwen3.5-9b", "text-embedding-nomic-embed-text-v1.5"

    def __init__(self, answer=None):
        super().__init__(answer)
        self.instances = []

    def load(self, window=8192):
        name = f"{self.CHAT}:{len(self.instances) + 1}" if self.instances else self.CHAT
        self.instances.append({"id": name, "config": {"context_length": window, "parallel": 4}})
        return {"type": "llm", "instance_id": name, "status": "loaded"}

    def get(self, path):
        if path == "/v1/models":
            names = (self.CHAT, self.EMBEDDER)
            return 200, {"data": [{"id": n, "owned_by": "organization_owner"} for n in names]}
        if path == "/api/v1/models":
            chat = {"type": "llm", "key": self.CHAT, "loaded_instances": self.instances}
            embedder = {"type": "embedding", "key": self.EMBEDDER, "loaded_instances": []}
            return 200, {"models": [chat | {"max_context_length": 65536}, embedder]}
        return 200, {"error": f"Unexpected endpoint or method. (GET {path})"}

    def post(self, path, request):
        if path == "/api/v1/models/load":
            return 200, self.load(request.get("context_length", 8192))
        return super().post(path, request)


class MlxLm(MockServer):
    """It hangs up on more than 11 `top_logprobs`, and gives none in a stream."""

    def __init__(self, model):
        super().__init__()
        self.models = [{"id": model}]

    def post(self, path, request):
        if request.get("top_logprobs", 0) > 11:
            raise ValueError("top_logprobs must be at most 11")
        events = self.answer(request)
        if not request.get("stream"):
            return 200, whole(events)
        return [{"choices": [event["choices"][0] | {"logprobs": None}]} for event in events]


class LlamaServer(MockServer):
    """Only enough of it to read ahead, with a token for each character."""

    def __init__(self):
        super().__init__()
        self.models = [{"id": "mock", "owned_by": "llamacpp"}]

    def get(self, path):
        if path.startswith("/props"):
            return 200, {"default_generation_settings": {"n_ctx": 32768}}
        return super().get(path)

    def post(self, path, request):
        self.requests.append(request)
        if path == "/tokenize":
            return 200, {"tokens": list(map(ord, "".join(request["content"])))}
        if path == "/apply-template":
            turns = (f"<{one['role']}>{one['content']}</>" for one in request["messages"])
            return 200, {"prompt": "".join(turns) + "<assistant>"}
        return [{"content": "", "stop": True}]
