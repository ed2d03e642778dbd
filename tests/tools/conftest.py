import pytest

from tests.scripted import scripted
from tests.tools.bench import Bench, Recorder
from tests.tools.searxng import Server


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def recorder(tmp_path):
    return Recorder(tmp_path)


@pytest.fixture
def open_bench(open_mentat, recorder, server):
    def open_bench(models, *turns):
        mentat = open_mentat(models)
        bench = Bench(mentat, mentat.desk.data, *turns)
        bench.declare(recorder.declaration)
        bench.search_at(server.url)
        return bench

    return open_bench


@pytest.fixture
def bench(open_bench):
    return open_bench(scripted())
