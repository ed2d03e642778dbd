import pytest
import sqlalchemy as sa

from app.core.errors import Conflict, Invalid
from app.speech.names import Capitalised, capitalised_in
from app.store import bible, facts, mentions, projects, prose, search, trash
from app.store.outline import Outline

BOOT = "Sir Henry had lost one of his new brown boots at the hotel."


@pytest.fixture
def home(db):
    return projects.start(db, "The Hound").id


@pytest.fixture
def henry(db, home):
    return bible.start(db, home, "Sir Henry", aliases=["the baronet"])


@pytest.fixture
def scenes(db, home):
    texts = {"London": f"It rained. {BOOT}", "The train": "They left.", "The moor": "It howled."}
    return [prose.append(db, home, title, text) for title, text in texts.items()]


def cited(db, entry):
    [placed] = facts.of(db, entry)
    return placed.citation.scene.title, placed.citation.fate, placed.citation.quote


def test_a_citation_follows_its_sentence_until_that_is_gone(db, henry, scenes):
    london, train, moor = scenes
    facts.state(db, henry, "He has lost a boot.", london.id, BOOT)
    prose.edit(db, london, text="It rained.")
    wrapped = BOOT.replace("new ", "new\n")
    prose.edit(db, moor, text=f"It howled. {wrapped}")
    assert cited(db, henry) == ("The moor", "unchanged", wrapped)
    prose.edit(db, moor, text="It howled.")
    black = BOOT.replace("brown", "black")
    prose.edit(db, train, text=f"{black} They left.")
    assert cited(db, henry) == ("The train", "reworded", black)
    prose.edit(db, train, text="Sir Henry left.")
    assert cited(db, henry) == ("London", "gone", BOOT)


def test_facts_follow_the_manuscripts_order(db, henry, scenes):
    london, _, moor = scenes
    facts.state(db, henry, "On the moor.", moor.id, "It howled.")
    facts.state(db, henry, "Without a boot.", london.id, BOOT)
    facts.state(db, henry, "Wet.", london.id, "It rained.")
    facts.state(db, henry, "Canadian.")

    def order():
        return [one.fact.text for one in facts.of(db, henry)]

    assert order() == ["Canadian.", "Wet.", "Without a boot.", "On the moor."]
    prose.move(db, moor, None, london.id)
    assert order() == ["Canadian.", "On the moor.", "Wet.", "Without a boot."]


def test_a_fact_that_changes_holds_until_its_successor_does(db, home, henry, scenes):
    london, train, moor = scenes
    fact = facts.state(db, henry, "He has one boot.", train.id)
    with pytest.raises(Invalid, match="holds from “The train”"):
        facts.end(db, fact, london.id)
    facts.change(db, fact, moor.id, "He has both boots.")
    placed = facts.of(db, henry)
    holding = [[p.fact.text for p in placed if p.holds_in(node)] for node in Outline.of(db, home)]
    assert holding == [[], ["He has one boot."], ["He has both boots."]]


def test_a_fact_cannot_cite_another_projects_scene(db, henry):
    other = prose.append(db, projects.start(db, "Another").id, "Elsewhere")
    with pytest.raises(Invalid, match="another project"):
        facts.state(db, henry, "He is elsewhere.", other.id)


def test_two_entries_cannot_have_one_name(db, home, henry):
    with pytest.raises(Conflict, match="already has an entry"):
        bible.start(db, home, "sir  henry")


def whole(db, home):
    return {e.text: [one.fact.text for one in own] for e, own in facts.by_entry(db, home)}


def test_restoring_a_merged_entry_takes_its_names_and_facts_back(db, home, henry):
    charles = bible.start(db, home, "Sir Charles", aliases=["the uncle"])
    facts.state(db, charles, "He is dead.")
    facts.state(db, henry, "He is the heir.")
    before = whole(db, home)
    bible.merge(db, charles, henry)
    assert whole(db, home) == {
        "Sir Henry, the baronet, Sir Charles, the uncle": ["He is dead.", "He is the heir."]
    }
    trash.restore(db, charles.id)
    assert whole(db, home) == before


def test_parting_two_entries_leaves_each_what_it_had_before_that_merge(db, home, henry):
    charles = bible.start(db, home, "Sir Charles", aliases=["the baronet"])
    facts.state(db, charles, "He is dead.")
    facts.state(db, henry, "He is the heir.")
    before = whole(db, home)
    for entry, into in ((charles, henry), (henry, charles), (charles, henry)):
        bible.merge(db, entry, into)
        trash.restore(db, entry.id)
        assert whole(db, home) == before


def test_entries_that_were_merged_in_turn_can_be_parted_in_any_order(db, home, henry):
    others = [bible.start(db, home, name) for name in ("Harry", "Baskerville")]
    for entry in (henry, *others):
        facts.state(db, entry, f"He is {entry.name}.")
    before = whole(db, home)
    for order in (others, others[::-1]):
        bible.merge(db, *others)
        bible.merge(db, others[1], henry)
        for entry in order:
            trash.restore(db, entry.id)
        assert whole(db, home) == before


def test_entries_and_facts_are_in_search_until_the_entry_is_removed(db, henry):
    facts.state(db, henry, "He farmed in Canada.")

    def found():
        return [(hit.kind, hit.id) for q in ("baronet", "canada") for hit in search.find(db, q)]

    assert found() == [("entry", henry.id), ("fact", henry.id)]
    bible.trash(db, henry)
    assert found() == []


def test_an_entry_can_be_pulled_into_a_turn(db, home, henry):
    assert mentions.resolve(db, home, "Is @[Sir Henry] brave?") == {"Sir Henry": henry.id}
    assert mentions.recall(db, henry.id) is henry


def test_approved_names_lead_the_hints_for_dictation(db, home):
    bible.start(db, home, "Hope", aliases=["The Ferrywoman"])
    hints = capitalised_in(["I hope so, said Mara. I hope Mara does."], bible.names(db, home))
    assert set(hints[:2]) == {Capitalised("Hope", True), Capitalised("Ferrywoman", True)}
    assert hints[2:] == [Capitalised("Mara", True)]


def test_a_short_sentence_is_not_taken_for_its_like_far_away(db, home, henry, scenes):
    london, _, moor = scenes
    facts.state(db, henry, "He is wet.", london.id, "It rained.")
    prose.edit(db, london, text=BOOT)
    prose.edit(db, moor, text="It rained.")
    assert cited(db, henry) == ("London", "gone", "It rained.")


def test_a_sentence_that_is_gone_is_not_sought_in_every_scene(db, home, henry, scenes):
    far = [prose.append(db, home, "Far", f"Mile {n}.").id for n in range(5)]
    facts.state(db, henry, "He has lost a boot.", scenes[0].id, BOOT)
    prose.edit(db, scenes[0], text="It rained.")
    asked = []
    sa.event.listen(db.connection(), "before_cursor_execute", lambda *call: asked.extend(call[3]))
    assert cited(db, henry)[1] == "gone"
    assert set(far).isdisjoint(asked)


def test_an_entry_cannot_come_back_to_a_name_that_is_taken(db, home, henry):
    bible.trash(db, henry)
    bible.start(db, home, "Sir Henry")
    with pytest.raises(Conflict, match="already has an entry"):
        trash.restore(db, henry.id)


def test_a_fact_that_changes_twice_has_one_wording_in_each_scene(db, home, henry, scenes):
    london, train, moor = scenes
    fact = facts.state(db, henry, "Two boots.", london.id)
    facts.change(db, fact, moor.id, "No boots.")
    facts.change(db, fact, train.id, "One boot.")
    with pytest.raises(Invalid, match="already ends"):
        facts.change(db, fact, moor.id, "Three boots.")
    placed = facts.of(db, henry)
    holding = [[p.fact.text for p in placed if p.holds_in(node)] for node in Outline.of(db, home)]
    assert holding == [["Two boots."], ["One boot."], ["No boots."]]
