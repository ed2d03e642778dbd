"""What is particular to each program that serves a model."""

import json
import math
import re
import shutil
import subprocess
import threading
from contextlib import closing

import httpx
import pytest

from app.context.project_state import ProjectState, SessionTurn
from app.core.errors import Cancelled, ModelError, TooMuch
from app.core.watch import Watch
from app.core.words import Role
from app.engine.abilities import Message, Models
from app.engine.choice import understand
from app.engine.library import Library
from app.engine.servers import ServedWriter, connection, llama_tokenizer, models_at, with_model
from app.engine.servers.line_forms import line_forms
from app.engine.servers.server import estimated_tokens
from app.engine.shapes import Text
from app.jobs.model_loader import Loader
from app.moves.interrogate import whole_prompt
from app.moves.propose.outline.planner import _PLAN as PLAN
from tests import llama_server, twin
from tests.engine.mock_server import MockServer, chunk, saying
from tests.engine.stand_ins import LlamaServer, LmStudio, MlxLm, Ollama
from tests.engine.watches import Recording
from tests.scripted import ScriptedJudge

PROMPT = [Message("user", "Mara burns the letters.")]
STEPS = ["move [3] before [2]", "rename [2] to Debts", "Done."]


def connected(server, model=None, window=None):
    return closing(ServedWriter(server.url, model, window=window))


def reply(writer, shape=None, prompt=PROMPT, **options):
    return "".join(writer.write(prompt, shape or (Text(40),), Watch(), **options))


def yes_or_no(writer, prompt=PROMPT):
    [row] = writer.choose(prompt, [""], ["Yes", "No"], Watch())
    return row


def leaning(chances):
    tops = [{"token": token, "logprob": math.log(chance)} for token, chance in chances.items()]
    return lambda _: [chunk("Yes", "stop", logprobs={"content": [{"top_logprobs": tops}]})]


@pytest.mark.parametrize(
    ("wanted", "window"), [(None, 32768), (8192, 8192), (50_000, 50_000), (10**6, Ollama.TRAINED)]
)
def test_ollamas_window_is_its_own_or_the_writers_and_every_request_names_it(wanted, window):
    with Ollama() as ollama, connected(ollama, "mine", wanted) as writer:
        assert (writer.model, writer.window) == ("mine:latest", window)
        assert reply(writer) == "Why?"
        ollama.answer = leaning({"Yes": 0.6, "No": 0.2})
        assert yes_or_no(writer) == pytest.approx([0.75, 0.25])
    assert [(one["options"]["num_ctx"], one["truncate"]) for one in ollama.requests] == [
        (window, False)
    ] * 2


def test_only_models_for_conversation_are_listed_and_listing_loads_none():
    with Ollama() as ollama, LmStudio() as studio:
        ollama.capabilities["big:cloud"] = []
        assert [(one.name, one.is_in_the_cloud) for one in models_at(ollama.url).models] == [
            ("qwen3.5:9b", False),
            ("mine:latest", False),
            ("big:cloud", True),
        ]
        assert [one.name for one in models_at(studio.url).models] == [LmStudio.CHAT]
        assert (ollama.loaded, studio.instances) == ({}, [])
        ollama.capabilities = {}
        with pytest.raises(ModelError, match=r"Ollama at .* has no model for conversation"):
            ServedWriter(ollama.url)


@pytest.mark.parametrize(
    ("loaded", "wanted", "window", "loads"),
    [
        (None, None, 8192, 1),
        (None, 32768, 32768, 1),
        (16384, None, 16384, 1),
        (16384, 6000, 6000, 1),
        (4096, 32768, 32768, 2),
        (65536, 10**6, 65536, 1),
    ],
)
def test_lm_studio_loads_a_model_only_if_no_load_of_it_will_do(loaded, wanted, window, loads):
    with LmStudio() as studio:
        if loaded:
            studio.load(loaded)
        with connected(studio, window=wanted) as writer:
            assert (writer.window, writer.slots, reply(writer)) == (window, 4, "Why?")
    assert len(studio.instances) == loads
    assert studio.requests[0]["model"] == studio.instances[-1]["id"]


def test_mlx_lm_has_the_models_own_window_and_gives_probabilities(tmp_path, monkeypatch):
    cached = tmp_path / "models--someone--model"
    (folder := cached / "snapshots" / "abc").mkdir(parents=True)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("abc")
    (folder / "config.json").write_text('{"text_config": {"max_position_embeddings": 40960}}')
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    for model, wanted, window in [
        (str(folder), None, 40960),
        ("someone/model", None, 40960),
        ("someone/model", 32768, 32768),
        ("someone/other", None, 4096),
        ("not a / name", 32768, 32768),
    ]:
        with MlxLm(model) as mlx, connected(mlx, window=wanted) as writer:
            mlx.answer = leaning({"Yes": 0.3, "ĠYes": 0.3, "▁No": 0.2})
            assert writer.window == window
            assert yes_or_no(writer) == pytest.approx([0.75, 0.25])


def test_the_loader_passes_on_the_window_and_the_model_that_the_address_names(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Loader, "entailment_judge", lambda *_: ScriptedJudge())
    loader = Loader(Library(tmp_path / "models"), tmp_path, window=20_000)
    with Ollama() as ollama:
        choice = understand(with_model(ollama.url, "qwen3.5:9b"), loader.library)
        with closing(loader.load(choice, Watch(), print)) as loaded:
            assert loaded.name == "qwen3.5:9b"
            assert loaded.device == f"the server at 127.0.0.1:{ollama.server_port}"
            assert loaded.models.writer.window == 20_000
    assert ollama.loaded == {"qwen3.5:9b": 20_000}


def test_each_server_is_sent_the_models_own_sampling():
    advised = {"top_k": 20, "top_p": 0.8, "min_p": 0, "presence_penalty": 1.5}.items()
    with Ollama() as ollama, LmStudio() as studio, MockServer() as other:
        for server, model in ((ollama, "mine"), (studio, None), (other, None)):
            with connected(server, model) as writer:
                reply(writer, temperature=0.7)
    assert ollama.requests[0]["options"].items() >= advised
    assert studio.requests[0].items() >= advised
    assert other.requests[0]["presence_penalty"] == 0


def test_ollamas_thinking_is_off_and_a_reply_with_nothing_else_is_an_error():
    thinking = [{"choices": [{"delta": {"reasoning": "Well"}, "finish_reason": "length"}]}]
    with (
        Ollama(lambda _: thinking) as ollama,
        connected(ollama, "mine") as writer,
        pytest.raises(ModelError, match="whole reply on thinking"),
    ):
        reply(writer)
    assert ollama.requests[0]["think"] is False


def test_a_long_shape_is_sent_as_a_few_lines_and_a_schema():
    in_json = saying(*json.dumps({"lines": STEPS}))
    with Ollama(in_json) as ollama, LmStudio(in_json) as studio:
        for server, model in ((ollama, "mine"), (studio, None)):
            with connected(server, model) as writer:
                assert reply(writer, PLAN).splitlines() == STEPS
            assert len(server.requests[0]["messages"][0]["content"]) < 700
    schema = ollama.requests[0]["format"]
    assert studio.requests[0]["response_format"]["json_schema"]["schema"] == schema
    patterns = [one["pattern"] for one in schema["properties"]["lines"]["items"]["anyOf"]]
    for line, fits in {
        **dict.fromkeys([*STEPS, "Cannot: it is unclear.", "move [4b] to the end of [0]"], True),
        **dict.fromkeys(["Done!", "delete [3]", "move [3]", "swap 1 with 2"], False),
    }.items():
        assert any(re.match(pattern, line) for pattern in patterns) is fits


def test_a_server_that_refuses_a_schema_is_asked_without_it_and_the_order_still_holds():
    plain, refusal = saying("\n".join([*STEPS, "reverse [0]"])), (400, {"error": "Bad request"})
    with MockServer() as server, connected(server) as writer:
        server.answer = lambda request: refusal if "response_format" in request else plain(request)
        assert reply(writer, PLAN).splitlines() == STEPS
    assert len(server.requests) == 2
    assert "chat_template_kwargs" in server.requests[1]


def test_a_server_that_is_still_starting_is_waited_for_until_the_writer_stops(monkeypatch):
    monkeypatch.setattr(connection, "_LOADING_PAUSE", 0)
    with MockServer() as server:
        ready, loading = server.get, (503, {"error": {"message": "Loading model"}})
        refusals = [loading] * 3
        server.get = lambda path: refusals.pop() if refusals else ready(path)
        with connected(server) as writer:
            assert (writer.model, refusals) == ("mock", [])
        asked = threading.Event()
        server.get = lambda path: asked.set() or loading
        with pytest.raises(Cancelled):
            ServedWriter(server.url, watch=Recording(lambda _: asked.is_set()))


@pytest.mark.real
def test_a_router_is_given_time_to_load_and_is_sent_qwens_sampling(tmp_path, monkeypatch):
    for name in ("qwen", "other"):
        (tmp_path / f"{name}.gguf").symlink_to(twin.tiny())
    sent, lines = [], connection.Connection._lines

    def noting(self, path, body, timeout, watch):
        sent.append((path, body, timeout.read))
        return lines(self, path, body, timeout, watch)

    monkeypatch.setattr(connection.Connection, "_lines", noting)
    monkeypatch.setenv("LLAMA_CACHE", str(tmp_path / "cache"))
    port = llama_server.free_port()
    url = f"http://127.0.0.1:{port}"
    command = [llama_server.build(), "--models-dir", tmp_path, "--host", "127.0.0.1"]
    command += ["--port", port, "-c", 4096, "--parallel", 2, "--threads", 1]
    with llama_server.running(command, lambda: httpx.get(f"{url}/health", trust_env=False)):
        assert {"qwen", "other"} <= {one.name for one in models_at(url).models}
        with closing(ServedWriter(url, "qwen", window=1500)) as writer:
            assert (writer.window, writer.slots) == (1500, 2)
            assert reply(writer, ("Why", Text(5))).startswith("Why")
    assert {path for path, _, seconds in sent if seconds < 600} == {"/v1/models"}
    assert sent[-1][1]["presence_penalty"] == 1.5


@pytest.mark.real
@pytest.mark.skipif(not shutil.which("ollama"), reason="Ollama is not installed")
def test_the_real_ollama(small_gguf, tmp_path, monkeypatch):
    host = f"127.0.0.1:{llama_server.free_port()}"
    url, question = f"http://{host}", [Message("user", "What is the capital of France?")]
    for name, value in {
        "HOME": tmp_path,
        "OLLAMA_MODELS": tmp_path / "models",
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": 1,
        "OLLAMA_CONTEXT_LENGTH": 3072,
    }.items():
        monkeypatch.setenv(name, str(value))
    (tmp_path / "Modelfile").write_text(f"FROM {small_gguf}\nPARAMETER num_thread 1\n")
    with llama_server.running(["ollama", "serve"], lambda: httpx.get(url, trust_env=False)):
        subprocess.run(["ollama", "create", "small"], cwd=tmp_path, check=True, capture_output=True)
        for wanted, window in ((None, 3072), (10**6, 8192), (2560, 2560)):
            with closing(ServedWriter(url, window=wanted)) as writer:
                assert writer.window == window
        with closing(ServedWriter(url, window=2560)) as writer:
            assert reply(writer, prompt=question, temperature=0)
            assert 0 < yes_or_no(writer, [Message("user", "Is Paris in France? Yes or No?")])[0] < 1
            first = reply(writer, PLAN, temperature=0).splitlines()[0]
            forms = line_forms(PLAN).schema["properties"]["lines"]["items"]["anyOf"]
            assert any(re.match(form["pattern"], first) for form in forms)
            with pytest.raises(TooMuch):
                reply(writer, prompt=[Message("user", "word " * 5000)])


def test_a_model_in_the_cloud_is_used_only_by_name_even_if_it_is_the_only_one():
    with Ollama() as ollama:
        ollama.capabilities = {"big:cloud": []}
        with pytest.raises(ModelError, match="needs to be told which model"):
            ServedWriter(ollama.url)
        with connected(ollama, "big:cloud") as writer:
            assert writer.model == "big:cloud"


def test_the_odds_of_a_token_that_opens_a_thought_are_not_those_of_the_answer():
    [opening] = leaning({"<think>": 0.999, "Yes": 0.0009, "No": 0.0001})(None)
    opening["choices"][0] |= {"delta": {"content": "<think>"}, "finish_reason": None}
    with MockServer() as server, connected(server) as writer:
        server.answer = lambda _: [opening, chunk("\n\n</think>\n\nNo", "stop")]
        assert yes_or_no(writer) == [0, 1]


@pytest.mark.parametrize("is_here", [True, False])
def test_what_is_typed_and_not_sent_is_read_only_by_a_server_on_this_machine(is_here, monkeypatch):
    monkeypatch.setattr(connection, "_is_loopback", lambda host: is_here)
    monkeypatch.setenv("no_proxy", "*")
    typed = SessionTurn(Role.WRITER, "My sister never forgave")
    with LlamaServer() as server, connected(server) as writer:
        prompt = whole_prompt(ProjectState(), [typed], Models(writer, ScriptedJudge()))
        assert writer.read_ahead(prompt, Watch())
    assert (typed.text in str(server.requests)) is is_here


def test_an_address_that_was_pasted_with_a_space_still_names_its_model():
    assert with_model("http://127.0.0.1:1234 ", "mine") == "http://127.0.0.1:1234#mine"


@pytest.mark.parametrize(("program", "model"), [(MockServer, None), (Ollama, "mine")])
def test_a_reply_that_is_cut_off_ran_out_of_room_unless_its_shape_was_complete(program, model):
    def cut_off(text):
        return lambda _: [chunk(text), chunk("", "length")]

    with program() as server, connected(server, model) as writer:
        for text, shape in [("Why does", None), (STEPS[0], PLAN), ('{"lines": ["move [3]', PLAN)]:
            server.answer = cut_off(text)
            with pytest.raises(TooMuch, match="ran out of room"):
                reply(writer, shape)
        server.answer = cut_off("Why?\nAnd another")
        assert reply(writer) == "Why?\n"
        server.answer = cut_off("\n".join([*STEPS, "I hope that"]))
        assert reply(writer, PLAN).splitlines() == STEPS


def test_a_verdict_needs_only_the_start_of_a_reply():
    with Ollama(lambda _: [chunk("No, as", "length")]) as ollama, connected(ollama, "mine") as one:
        assert yes_or_no(one) == [0, 1]


def silence(server, path):
    """Gives the requests to `path`, which the server no longer answers."""
    unanswered, post = [], server.post
    server.post = lambda to, request: (
        unanswered.append(request) if to == path else post(to, request)
    )
    return unanswered


@pytest.fixture
def brief_timeout(monkeypatch):
    """A wait that nothing else ends fails the test soon."""
    monkeypatch.setattr(connection, "_PATIENT", httpx.Timeout(15))


@pytest.mark.parametrize(
    "call",
    [
        lambda writer, watch: next(writer.write(PROMPT, (Text(),), watch)),
        lambda writer, watch: next(writer.choose(PROMPT, [""], ["Yes", "No"], watch)),
        lambda writer, watch: writer.read_ahead(PROMPT, watch),
    ],
    ids=["write", "choose", "read_ahead"],
)
def test_cancelling_hangs_up_on_a_silent_tokenizer(call, brief_timeout):
    with LlamaServer() as server, connected(server) as writer:
        unanswered = silence(server, "/tokenize")
        with pytest.raises(Cancelled):
            call(writer, Recording(lambda _: unanswered))
        assert server.hung_up.wait(30)


def test_connecting_can_be_cancelled_while_the_template_is_awaited(brief_timeout):
    with LlamaServer() as server:
        unanswered = silence(server, "/apply-template")
        with pytest.raises(Cancelled):
            ServedWriter(server.url, watch=Recording(lambda _: unanswered))


def test_counts_are_estimated_until_a_silent_tokenizer_answers_again(brief_timeout, monkeypatch):
    monkeypatch.setattr(llama_tokenizer, "_RESPITE", 600)
    known, *others = ("The mill burns.", "Mara rows home.", "The ferry sinks.")
    with LlamaServer() as server, connected(server) as writer:
        assert writer.count(known) == len(known)
        answering, unanswered = server.post, silence(server, "/tokenize")
        assert list(map(writer.count, others)) == list(map(estimated_tokens, others))
        assert server.hung_up.wait(30)
        assert (len(unanswered), writer.count(known)) == (1, len(known))
        server.post = answering
        assert writer.read_ahead(PROMPT, Watch())
        assert writer.count(others[0]) == len(others[0])
