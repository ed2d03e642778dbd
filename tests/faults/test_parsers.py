"""Whatever a parser is given, it gives a result or an error that is written for the writer."""

import random
import time
from contextlib import suppress

import gguf
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core.errors import MentatError
from app.core.watch import Watch
from app.engine.local import header
from app.engine.local.memory_fit import fit_window
from app.exchange import save_import
from app.exchange.portable_project import PortableProject
from tests.exchange import files
from tests.faults.parsers import PARSERS, imported

MOST_SECONDS = 10
"""Of the processor's time, which a busy machine does not stretch."""

fuzzing = settings(suppress_health_check=list(HealthCheck), report_multiple_bugs=True)


def try_to_store(portable, store):
    """What an import reads, it goes on to store. Nothing is kept."""
    with store.write() as db:
        save_import.land(db, None, "upload", portable, Watch()).model_dump_json()
        db.flush()
        db.rollback()


def damaged(whole):
    """Some bytes overwritten, and perhaps the end cut off."""

    def spoil(changes, length):
        spoilt = bytearray(whole)
        for at, byte in changes:
            spoilt[at] = byte
        return bytes(spoilt[:length])

    places = st.integers(0, len(whole) - 1)
    values = st.sampled_from([0, 1, 0x7F, 0xFF]) | st.integers(0, 255)
    changes = st.lists(st.tuples(places, values), min_size=1, max_size=4)
    return st.builds(spoil, changes, st.none() | st.none() | places)


@pytest.mark.parametrize("name", PARSERS)
@fuzzing
@given(data=st.data())
def test_any_text_is_read_or_refused(store, name, data):
    parser, any_character = PARSERS[name], st.characters(codec="utf-8")
    scrap = st.one_of(*[st.sampled_from(parser.scraps)] * 2, any_character)
    with suppress(MentatError):
        read = parser.parse(data.draw(st.lists(scrap, max_size=30).map("".join)))
        if isinstance(read, PortableProject):
            try_to_store(read, store)


@pytest.mark.parametrize("name", PARSERS)
def test_one_scrap_repeated_at_length_neither_stalls_nor_overflows(name, size):
    """A pattern that backtracks takes minutes over these, and one that recurses runs out."""
    parser, chance, troubles = PARSERS[name], random.Random(name), {}
    for scrap in chance.sample(parser.scraps, size(2, len(parser.scraps))):
        start = chance.choice(parser.scraps)
        text = start + scrap * ((parser.longest - len(start) - 2) // len(scrap)) + "x\n"
        began = time.process_time()
        try:
            with suppress(MentatError):
                parser.parse(text)
        except Exception as error:
            troubles[start, scrap] = repr(error)[:100]
        if (spent := time.process_time() - began) > MOST_SECONDS:
            troubles[start, scrap] = spent
    assert troubles == {}


ARCHIVES = {
    "a.zip": files.zipped({"1 Ash.md": "# Ash\n\nIt burned.", "b/é.txt": "It rained."}),
    "a.docx": files.docx(files.paragraph("It burned.")),
    "a.odt": files.odt("<text:p>It burned.</text:p>"),
    "a.txt": "Chapitre 1\n\nL’été brûlait.".encode("utf-16"),
}


@pytest.mark.parametrize("name", ARCHIVES)
@fuzzing
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(store, name, data):
    with suppress(MentatError):
        try_to_store(imported(name, data.draw(damaged(ARCHIVES[name]))), store)


@pytest.fixture(scope="module")
def small_gguf(tmp_path_factory):
    path = tmp_path_factory.mktemp("gguf") / "model.gguf"
    out = gguf.GGUFWriter(path, "llama")
    out.add_context_length(4096)
    out.add_embedding_length(8)
    out.add_head_count(2)
    out.add_array("tokenizer.ggml.tokens", ["a", "b"])
    for name in ("blk.0.attn_q.weight", "blk.1.ssm_a", "output.weight"):
        out.add_tensor(name, np.zeros((2, 4), np.float32))
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    assert header.inspect(path)[1].longest == 4096
    return path.read_bytes()


@fuzzing
@given(data=st.data())
def test_a_damaged_gguf_header_is_read_or_refused(small_gguf, tmp_path, data):
    (path := tmp_path / "model.gguf").write_bytes(data.draw(damaged(small_gguf)))
    with suppress(MentatError):
        assert fit_window(header.inspect(path)[1], 8 * 2**30) > 0
