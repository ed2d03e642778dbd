import json
import sys

import pytest

from app.core.errors import Cancelled, ToolError
from app.core.watch import Watch
from app.tools import running
from tests.harness import has_ended, until
from tests.tools.searxng import stay_silent
from tests.tools.tool_session import tool

KEY = "s3cret/key+9"
SECRET = 'secrets.key.variable = "TEST_KEY"\n'


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)


@pytest.fixture
def script(tmp_path):
    def script(*bodies, more=""):
        steps = []
        for number, body in enumerate(bodies):
            path = tmp_path / f"{number}.py"
            path.write_text(f"import os, subprocess, sys, time\n{body}")
            steps.append([sys.executable, "-S", str(path)])
        return tool(f"run = {json.dumps(steps)}\n{more}")

    return script


def run(tool, watch=None, **values):
    return running.run(tool, values, "Book", {}, watch or Watch())


class StopsWhen(Watch):
    def __init__(self, condition):
        self.condition = condition

    def poll(self):
        if self.condition():
            raise Cancelled


def test_steps_stop_at_the_first_failure_which_is_quoted(script):
    with pytest.raises(ToolError, match=r"failed with status 3\.\nfirst\nsecond$"):
        run(script("print('first')", "print('second', file=sys.stderr); sys.exit(3)", "print(3)"))


def test_a_missing_program_or_folder_is_named(tmp_path):
    with pytest.raises(ToolError, match="no-such-program cannot be started"):
        run(tool('run = [["no-such-program"]]'))
    with pytest.raises(ToolError, match=r"There is no folder .*gone"):
        run(tool(f'run = [["true"]]\nfolder = "{tmp_path}/gone"'))


def test_a_program_inherits_no_credential_and_cannot_wait_for_input(script, monkeypatch):
    monkeypatch.setenv("MENTAT_TOKEN", "the-token")
    output = run(script("print(*os.environ, repr(sys.stdin.read()))")).output
    assert "PATH" in output and output.endswith("''")
    assert "MENTAT_TOKEN" not in output and "TEST_KEY" not in output


def test_the_time_limit_ends_a_program_that_has_closed_its_output(script):
    with pytest.raises(ToolError, match=r"stopped at its limit of 0\.3 seconds"):
        run(script("os.close(1); os.close(2); time.sleep(600)", more="seconds = 0.3"))


CHILD = "child = subprocess.Popen(['sleep', '600'])\n"


def test_stopping_a_call_ends_the_children_of_its_program(script, tmp_path):
    pid = tmp_path / "pid"
    body = f"{CHILD}os.symlink(str(child.pid), '{pid}'); time.sleep(600)"
    with pytest.raises(Cancelled):
        run(script(body), StopsWhen(pid.is_symlink))
    until(lambda: has_ended(int(pid.readlink().name)))


def test_a_child_left_behind_neither_holds_the_call_up_nor_outlives_it(script):
    pid = int(run(script(f"{CHILD}print(child.pid)")).output)
    until(lambda: has_ended(pid))


def test_output_is_cut_and_made_legible_while_the_program_finishes(script, tmp_path):
    body = f"os.write(1, b'\\x1b[31m\\0\\xff'); print('x' * 10**6); open('{tmp_path}/end', 'w')"
    outcome = run(script(body, more="output_bytes = 100"))
    assert outcome.output == "\ufffd" + "x" * 93
    assert outcome.remark == "The output is cut at 100 bytes."
    assert (tmp_path / "end").exists()


@pytest.mark.parametrize("padding", [0, 94])
def test_a_secret_reaches_the_program_and_no_part_of_it_comes_back(script, padding):
    body = f"assert os.environ['KEY'] == '{KEY}'; print('.' * {padding} + os.environ['KEY'])"
    output = run(script(body, more=f'{SECRET}env.KEY = "{{key}}"\noutput_bytes = 100')).output
    assert output and "s3" not in output


def test_a_missing_secret_is_named_and_a_file_can_hold_one(script, tmp_path):
    more = f'secrets.key.file = "{tmp_path}/key"\nenv.KEY = "{{key}}"'
    printing = script("print(len(os.environ['KEY']))", more=more)
    with pytest.raises(ToolError, match=r"key cannot be read"):
        run(printing)
    (tmp_path / "key").write_text("12345\n")
    assert run(printing).output == "5"
    with pytest.raises(ToolError, match="in the variable UNSET_KEY"):
        run(script("", more='secrets.key.variable = "UNSET_KEY"'))


def posting(server, more=""):
    return tool(
        f"""{SECRET}fields.text.default = "a"
        request.url = "{server.url}/hook"
        request.headers.Authorization = "Bearer {{key}}"
        request.body.text = "{{text}}"
        {more}"""
    )


def test_a_request_carries_its_fields_and_its_secret(server):
    server.answer = (200, "Thanks")
    assert run(posting(server), text='say "hi"').output == "Thanks"
    [request] = server.received
    assert (request.path, json.loads(request.body)) == ("/hook", {"text": 'say "hi"'})
    assert request.headers["Authorization"] == f"Bearer {KEY}"


def test_a_refusal_is_quoted_without_the_secret_that_it_echoes(server):
    server.answer = (401, f"Bad key {KEY} or s3cret%2Fkey%2B9")
    with pytest.raises(ToolError, match=r"401 Unauthorized\.\nBad key ‹secret› or ‹secret›$"):
        run(posting(server))


def test_a_redirect_is_not_followed(server):
    server.answer = lambda handler: handler.reply(307, "", Location=f"{server.url}/elsewhere")
    with pytest.raises(ToolError, match="follows no redirect"):
        run(posting(server))
    assert len(server.received) == 1


def test_an_endless_reply_is_cut(server):
    def endless(handler):
        handler.reply(200, "")
        while True:
            handler.wfile.write(b"x" * 1000)

    server.answer = endless
    assert run(posting(server)).remark == "The output is cut at 20,000 bytes."


def test_a_silent_server_meets_the_time_limit_or_the_stop_button(server):
    server.answer = stay_silent
    with pytest.raises(Cancelled):
        run(posting(server), StopsWhen(lambda: server.received))
    with pytest.raises(ToolError, match="stopped at its limit"):
        run(posting(server, "seconds = 0.2"))
