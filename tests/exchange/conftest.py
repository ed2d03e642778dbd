import pytest

from app.core.watch import Watch
from app.exchange import reading
from app.exchange.choices import Mending
from tests.exchange.importer import Importer


@pytest.fixture
def read(tmp_path):
    def read(name, content, read_as="auto", **mending):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reading.read(path, name, Watch(), read_as, Mending(**mending))

    return read


@pytest.fixture
def importer(open_mentat):
    """A project in a mentat that has no model."""
    return Importer(open_mentat())
