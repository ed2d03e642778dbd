import pytest

from app.core.errors import ModelError
from app.store import revisions
from tests.scripted import ScriptedJudge, objecting_to, scripted

INTENT, DRIFT = "Mara cannot swim.", "Mara swam across the river."
SCENE = f"The cable was down. {DRIFT} The skiff was cold."


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(scripted("Rewrite it like this.", judge=ScriptedJudge(objecting_to("swam"))))


def test_a_finding_quotes_its_sentence_and_changes_nothing(mentat):
    project = mentat.project()
    intent = mentat.post(f"{project}/intents", text=INTENT)
    scene = mentat.post(f"{project}/prose", title="One", text=SCENE)
    with mentat.services.store.read() as db:
        before = revisions.clock(db)
    [finding] = mentat.result(f"/prose/{scene['id']}/check")["findings"]
    assert (finding["intent_id"], finding["quote"]) == (intent["id"], DRIFT)
    assert mentat.get(f"{project}/proposals") == []
    with mentat.services.store.read() as db:
        assert revisions.clock(db) == before


def test_a_check_that_fails_never_looks_like_no_drift(mentat):
    def broken(passage, claim):
        raise ModelError("The judge gave nothing.")

    mentat.models.judge.rule = broken
    project = mentat.project()
    mentat.post(f"{project}/intents", text=INTENT)
    scene = mentat.post(f"{project}/prose", title="One", text=SCENE)
    job = mentat.ended(mentat.post(f"/prose/{scene['id']}/check"))
    assert (job["state"], job["result"]) == ("failed", None)
    page = mentat.client.get(f"/prose/{scene['id']}/drift").text
    assert "The judge gave nothing." in page
    assert "No drift" not in page


def test_each_intent_is_held_only_to_the_scenes_in_its_scope(mentat):
    project = mentat.project()

    def scene(title, **fields):
        return mentat.post(f"{project}/prose", title=title, text=SCENE, **fields)["id"]

    early = scene("Early")
    frame = mentat.post(f"{project}/prose", title="Frame", kind="chapter", tags=["Letter"])["id"]
    inner, dream, late = (
        scene("Inner", parent_id=frame),
        scene("Dream", tags=["dream"]),
        scene("Late"),
    )
    scopes = [
        ({}, {early, inner, late}),
        ({"until_id": frame}, {early, inner}),
        ({"from_id": frame}, {inner, late}),
        ({"tag": "letter"}, {inner}),
        ({"tag": "dream"}, {dream}),
    ]
    wanted = set()
    for scope, scenes in scopes:
        intent = mentat.post(f"{project}/intents", text=INTENT, **scope)
        wanted |= {(intent["id"], prose_id) for prose_id in scenes}
    result = mentat.result(f"{project}/check")
    assert {(one["intent_id"], one["prose_id"]) for one in result["findings"]} == wanted
    assert len(result["unchecked"]) == 4 * len(scopes) - len(wanted)
    assert {one["prose_id"] for one in mentat.result(f"/prose/{frame}/check")["findings"]} == {
        inner
    }


def test_a_retired_intent_is_not_checked(mentat):
    project = mentat.project()
    intent = mentat.post(f"{project}/intents", text=INTENT)
    mentat.patch(f"/intents/{intent['id']}", retired=True, revision=1)
    mentat.post(f"{project}/prose", title="One", text=SCENE)
    assert mentat.result(f"{project}/check")["findings"] == []


def test_a_chapters_length_is_counted_across_its_scenes_and_no_further(mentat):
    project = mentat.project()
    mentat.post(f"{project}/intents", text="No chapter is longer than 60 words.")

    def chapter(*lengths):
        parent = mentat.post(f"{project}/prose", kind="chapter")["id"]
        texts = (f"It rained {'and rained ' * (length // 2 - 2)}all day." for length in lengths)
        return [mentat.post(f"{project}/prose", parent_id=parent, text=t)["id"] for t in texts]

    long, _ = chapter(46, 44), chapter(30, 30)
    assert [one["prose_id"] for one in mentat.result(f"{project}/check")["findings"]] == long
    assert len(mentat.result(f"/prose/{long[1]}/check")["findings"]) == 1
