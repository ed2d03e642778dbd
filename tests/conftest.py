from contextlib import ExitStack, closing

import pytest
from hypothesis import settings

from app.core.paths import models_folder
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.abilities import Models
from app.engine.choice import understand
from app.engine.library import Library
from app.exam import starters_report
from app.jobs.model_loader import Loader
from app.store import cards
from app.store.database import Store
from app.store.migrate import migrate
from tests import harness, small_model
from tests.recorded import RecordedWriter
from tests.scripted import scripted

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("full", settings.get_profile("seeded"), max_examples=1000)


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run fault drills and fuzzing at length")
    parser.addoption("--record", action="store_true", help="record the starter's replies anew")


def pytest_configure(config):
    settings.load_profile("full" if config.getoption("full") else "seeded")


@pytest.fixture(scope="session")
def library():
    """The user's own library, with the starter and the judge fetched into it."""
    library = Library(models_folder())
    for part in (catalogue.SMOLLM3, *catalogue.JUDGE):
        library.fetch(part, Watch(), print)
    return library


@pytest.fixture(scope="session")
def small_gguf():
    return small_model.fetch()


@pytest.fixture(scope="session")
def judge(library, tmp_path_factory):
    """The real one."""
    with closing(
        Loader(library, tmp_path_factory.mktemp("judge")).entailment_judge(Watch())
    ) as real:
        yield real


@pytest.fixture(scope="session")
def recording(request):
    writer = RecordedWriter(
        request.getfixturevalue("starter").writer if request.config.getoption("record") else None
    )
    yield writer
    writer.save()


@pytest.fixture
def recorded(recording, judge):
    """The starter's recorded replies, the real judge, and the trust that the starter ships with."""
    return Models(recording, judge, starters_report().trust)


@pytest.fixture(scope="session")
def starter(library, tmp_path_factory):
    loader = Loader(library, tmp_path_factory.mktemp("starter"))
    loaded = loader.load(understand(catalogue.STARTER, library), Watch(), print)
    yield loaded.models
    loaded.close()


@pytest.fixture
def store(tmp_path):
    migrate(tmp_path / "mentat.sqlite3", back_up=None)
    store = Store(tmp_path / "mentat.sqlite3")
    with store.write() as db:
        cards.copy_templates(db)
    yield store
    store.close()


@pytest.fixture
def db(store):
    with store.write() as db:
        yield db


@pytest.fixture
def open_mentat(tmp_path):
    """Call it with `Models`, or with nothing for a mentat that has none."""
    with ExitStack() as stack:
        yield lambda models=None: stack.enter_context(harness.opened(tmp_path / "data", models))


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(scripted())
