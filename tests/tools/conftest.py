import pytest

from tests.scripted import scripted
from tests.tools.searxng import Server
from tests.tools.tool_session import Recorder, ToolSession


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def recorder(tmp_path):
    return Recorder(tmp_path)


@pytest.fixture
def open_tool_session(open_mentat, recorder, server):
    def open_tool_session(models, *turns):
        mentat = open_mentat(models)
        tool_session = ToolSession(mentat, mentat.services.data, *turns)
        tool_session.declare(recorder.declaration)
        tool_session.search_at(server.url)
        return tool_session

    return open_tool_session


@pytest.fixture
def tool_session(open_tool_session):
    return open_tool_session(scripted())
