"""Whatever a reader misses is found by counting the source another way."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core.errors import Invalid
from app.exchange import docx_preparing, splitting
from tests.exchange.files import docx, item, odt, paragraph, rtf, run, scrivener
from tests.exchange.importer import texts

LINES = [
    "The tide came in over the flats.",
    "Odile counted the sacks twice.",
    "By morning the road was gone.",
    "Nobody rang the bell at the mill.",
]
FILES = {
    "a.txt": "\n\n".join(LINES),
    "a.md": "\n\n".join(LINES),
    "a.docx": docx(*map(paragraph, LINES)),
    "a.odt": odt("".join(f"<text:p>{line}</text:p>" for line in LINES)),
    "a.rtf": rtf(r"\par ".join(LINES)),
}


def with_a_reader_that(monkeypatch, spoils):
    def split(*arguments, real=splitting.split):
        portable = real(*arguments)
        portable.pieces[0].text = spoils(portable.pieces[0].text)
        return portable

    monkeypatch.setattr(splitting, "split", split)


@pytest.mark.parametrize("name", FILES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(number=st.integers(1, len(LINES)), data=st.data())
def test_any_word_that_a_reader_drops_is_listed_with_its_place(read, name, number, data):
    words = (line := LINES[number - 1]).split()
    lost = words.pop(data.draw(st.integers(0, len(words) - 1))).rstrip(".")
    with pytest.MonkeyPatch.context() as monkeypatch:
        with_a_reader_that(monkeypatch, lambda text: text.replace(line, " ".join(words)))
        assert read(name, FILES[name]).left_out == [
            f"Not read: 1 word of {name}, paragraph {number} (“{line}”): {lost}"
        ]


@pytest.mark.parametrize("name", FILES)
def test_a_book_that_would_arrive_mostly_empty_is_refused(read, monkeypatch, name):
    with_a_reader_that(monkeypatch, lambda text: LINES[0])
    with pytest.raises(Invalid, match="could read only 7 of its 25 words"):
        read(name, FILES[name])


def test_two_words_that_were_run_together_are_noticed(read, monkeypatch):
    monkeypatch.setattr(docx_preparing, "_CHARACTERS", {})
    file = docx(paragraph("At last she re", "<w:r><w:noBreakHyphen/></w:r>", run("signed it.")))
    [line] = read("a.docx", file).left_out
    assert line.startswith("Not read: 2 words") and line.endswith(": re signed")


def project(*, named):
    """A document for each line, of which the binder names only some."""
    draft = item("M", "Draft", *(item(n, f"T{n}") for n in range(named)), kind="DraftFolder")
    return scrivener(draft, files={f"{n}/content.rtf": rtf(one) for n, one in enumerate(LINES)})


def test_a_scrivener_document_that_the_binder_does_not_lead_to_is_listed(read):
    portable = read("a.zip", project(named=3))
    assert texts(portable) == LINES[:3]
    [line] = portable.left_out
    assert line.startswith("Not read: 7 words of Files/Data/3/content.rtf, paragraph 1")


def test_a_refused_project_stores_nothing_and_can_come_in_as_notes(importer):
    assert "Reading it as notes" in importer.job("a.zip", project(named=1))["error"]
    assert importer.prose() == []
    importer.bring("a.zip", project(named=1), read_as="notes")
    assert sorted(note["text"].split("\n")[-1] for note in importer.get("notes")) == sorted(LINES)
