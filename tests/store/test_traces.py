from hypothesis import given
from hypothesis import strategies as st

from app.store.erasing.traces import DELETED, Traces

SECRET = "Aunt Zenobia buried the ledger under the quince tree. Nobody knew. It was."


def test_a_sentence_that_quotes_six_words_is_struck_and_its_neighbours_stay():
    reply = "Good.  You wrote “zenobia buried the LEDGER, under the”: why? And then?"
    assert Traces([SECRET]).struck_from(reply) == f"Good.  {DELETED} And then?"


def test_stock_phrases_and_chance_overlaps_are_left():
    traces = Traces([SECRET, "And then it was all that he had."])
    for innocent in ("It was.", "And then it was all that he had.", "Who buried the ledger?"):
        assert not traces.are_in(innocent)


def test_words_that_the_writer_keeps_elsewhere_are_no_trace():
    traces = Traces([SECRET, "Mara nodded. The ferry sank in a flat calm."])
    traces.spare(["Later: the ferry sank in a flat calm. Mara nodded."])
    assert not traces.are_in(["The ferry sank in a flat calm.", "Mara nodded."])
    assert traces.are_in({"quote": SECRET})


def test_text_without_spaces_is_recognised():
    assert Traces(["姑妈把账本埋在榅桲树下。"]).are_in("你写道：把账本埋在榅桲，为什么？")


@given(st.text(), st.text())
def test_no_trace_survives_whatever_is_around_it(before, after):
    traces = Traces([SECRET])
    struck = traces.struck_from(f"{before}\n\n{SECRET}\n\n{after}")
    assert "Zenobia" not in struck
    assert not traces.are_in(struck)
    assert struck.startswith(before)
    assert struck.endswith(after)


def test_a_few_words_are_a_trace_in_quotation_marks_or_cut_short_unless_they_are_kept():
    traces = Traces([SECRET])
    traces.spare(["A quince tree grew there."])
    assert traces.are_in("Why “buried the ledger”?")
    assert traces.are_in("Aunt Zenobia buried…")
    assert not traces.are_in("Why “the quince”, or “quince tree”?")
