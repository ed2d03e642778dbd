import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core import folding
from app.store import index, intents, mentions, notes, projects, prose, revisions, search, sessions


@pytest.fixture
def project(db):
    return projects.start(db, "The Ferry House")


def ids(db, query, **options):
    return [hit.id for hit in search.find(db, query, **options)]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("用户", "验证用户身份"),
        ("户", "验证用户身份"),
        ("cafe", "Meet at the Café."),
        ("Café", "Meet at the Cafe\u0301."),
        ("МОСКВА", "Поезд в Москва"),
        ("किताब", "यह किताब है"),
        ("mara's boat", "Mara’s old boat"),
        ("ledg", "The burnt ledgers"),
        ('"old boat"', "Mara’s old boat"),
        ("ปลา", "แมวกินปลา"),
        ("كتب", "كَتَبَ الولد"),
        ("احمد", "جاء أحمـد"),
        ("שלום", "שָׁלוֹם לך"),
        ("🔥", "The barn🔥burns"),
        ("👍", "Yes 👍🏽"),
        ("ΟΔΟΣ", "Μια οδός"),
        ("еще", "Ещё раз"),
        ("strasse lodz soren", "Straße, Łódź, Søren"),
        ("finale", "The ﬁ\u00adnale"),
        ("ガラス", "窓のｶﾞﾗｽです"),
        ("서울", "서울에 간다"),
        ("NOT near", "She is not near."),
    ],
)
def test_a_note_is_found_and_shown_as_it_was_written(db, query, text):
    note = notes.throw(db, text)
    notes.throw(db, "Something else: 身用, a boat that is old")
    [hit] = search.find(db, query)
    assert (hit.id, hit.kind, hit.text) == (note.id, "note", text)
    assert any(matched for _, matched in hit.runs)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text()
    | st.lists(st.sampled_from(['"', "AND", "(", "*", " ", "title:", "^", "\u0301", "a"])).map(
        "".join
    )
)
def test_no_query_is_an_error(db, query):
    assert ids(db, query) == ids(db, '"AND (') == []


def test_everything_is_searched(db, project):
    session = sessions.start(db, project.id)
    sessions.say(db, session, "The ferry sinks.")
    sessions.say(db, session, "No, the ferry floats.")
    notes.throw(db, "A ferry")
    intents.commit(db, project.id, "The ferry never runs at night.")
    prose.append(db, project.id, "Ferry", "")
    kinds = sorted(hit.kind for hit in search.find(db, "ferry"))
    assert kinds == ["intent", "note", "project", "prose", "session"]


def test_the_index_follows_edits_and_the_trash(db, project):
    note = notes.throw(db, "A lamp", project.id)
    notes.edit(db, note, text="A candle")
    assert (ids(db, "lamp"), ids(db, "candle")) == ([], [note.id])
    for record in (note, project):
        revisions.revise(db, record, removed=True)
        assert ids(db, "candle") == []
        revisions.revise(db, record, removed=False)
        assert ids(db, "candle") == [note.id]


def test_a_long_scene_is_shown_around_its_match(db, project):
    prose.append(db, project.id, "Ash", "Rain fell. " * 2000 + "One hinge. " + "Rain fell. " * 2000)
    [hit] = search.find(db, "hinge")
    assert "One hinge." in hit.text
    assert len(hit.text) < 400


MOOR = (
    "A man came of the moor, and a dog. The prints of a boot were gigantic.\n\n" * 40
    + "He looked at us. Mr. Holmes, they were the footprints\nof a gigantic hound! I shuddered.\n\n"
    + "The hound of the hall slept by a fire. Footprints led to a wolf.\n\n" * 40
)
SENTENCE = "Mr. Holmes, they were the footprints\nof a gigantic hound!"


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("the footprints of a gigantic hound", SENTENCE),
        ("the footprints of a gigantic wolf", SENTENCE),
        ("the footprnts of a gigantic hound", SENTENCE),
        ("the footprints of an enormous gigantic hound they were", SENTENCE),
        ("holmes hound", SENTENCE),
        ("holmes zeppelin", SENTENCE),
        ("a gigantic hound i shuddered", f"{SENTENCE} I shuddered."),
    ],
)
def test_the_best_sentence_is_shown_though_a_word_is_wrong(db, project, query, shown):
    prose.append(db, project.id, "Other", MOOR.replace(SENTENCE, "Footprnts, he wrote."))
    scene = prose.append(db, project.id, "Moor", MOOR)
    first, *_ = search.find(db, query)
    assert (first.id, first.text) == (scene.id, shown)


def test_a_near_match_says_so_and_is_never_offered_for_a_quotation_or_a_common_word(db):
    notes.throw(db, "The burnt ledger is his.")
    notes.throw(db, "他验证了用户的身份")
    for query in ("the burnt letter", "验证了客户的身份"):
        assert [hit.near for hit in search.find(db, query)] == [True]
    assert ids(db, '"the burnt letter"') == ids(db, "the zeppelin") == []
    exact = notes.throw(db, "The letter is burnt, and so is the burnt edge.")
    assert exact.id in ids(db, "the burnt letter")


@pytest.mark.parametrize("query", ["ferry", "old ferry", "ferry old"])
def test_every_hit_is_on_exactly_one_page(db, query):
    made = [notes.throw(db, f"The old {'grey ' * (n % 3)}ferry, {n}.").id for n in range(70)]
    pages = [ids(db, query, skip=skip) for skip in (0, 30, 60)]
    assert sorted(one for page in pages for one in page) == sorted(made)


def test_a_long_query_without_spaces_is_cut_to_a_few_words(db, project):
    text = "".join(chr(0x4E00 + n % 50) for n in range(100_000))
    note = notes.throw(db, text, project.id)
    statements = []
    db.connection().connection.driver_connection.set_trace_callback(statements.append)
    tracemalloc.start()
    try:
        assert search.notes_with_any(db, project.id, [text], 5) == [note.id]
        [hit] = search.find(db, text)
        assert len(hit.text) < 3000
        assert tracemalloc.get_traced_memory()[1] < 50 * 2**20
    finally:
        tracemalloc.stop()
    assert max(map(len, statements)) < 3000


@given(st.text())
def test_every_folded_word_has_its_place(text):
    assert len(list(folding.places(text))) == len(folding.fold(text).split())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1).filter(str.strip))
def test_any_text_is_found_by_itself_and_shown_unchanged(db, text):
    with db.begin_nested() as trial:
        note = notes.throw(db, text)
        shown = [hit.text for hit in search.find(db, text)]
        assert shown == ([note.text] if folding.fold(text).strip() else [])
        trial.rollback()


def test_an_index_of_words_that_were_folded_another_way_is_made_anew(db):
    note = notes.throw(db, "แมวกินปลา")
    db.connection().exec_driver_sql("UPDATE search SET text = ?", (note.text,))
    assert ids(db, "ปลา") == []
    index.renew(db)
    assert ids(db, "ปลา") == [note.id]


def test_a_mention_names_a_record_of_this_project_only(db, project):
    long = notes.throw(db, "Mara [the elder] keeps the burnt ledger because it is his.", project.id)
    scene = prose.append(db, project.id, "The crossing", "She swam.")
    prose.append(db, projects.start(db, "Another").id, "Elsewhere", "No.")
    label = mentions.label(long)
    turn = f"Does @[{label}] fit @[the crossing], or @[Elsewhere]?"
    assert mentions.resolve(db, project.id, turn) == {label: long.id, "the crossing": scene.id}
