"""The findings page, the editor's verdict and the drift map."""

import re
import threading

import pytest

from app.core.anchor import Anchor
from app.core.errors import ModelError
from app.moves.propose.outline.steps import Split
from app.store import intent_statuses, reports
from tests.harness import until
from tests.proposals.project import Project
from tests.scripted import UNRELATED, ScriptedJudge, objecting_to, scripted
from tests.store.test_findings import Passes

INTENT = "Mara cannot swim."
DRIFT = "Mara swam across the river."
CLEAR = "Nothing found against"

swimming = objecting_to("swam")


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(scripted(judge=ScriptedJudge(swimming)))


@pytest.fixture
def project(mentat):
    return mentat.project()


@pytest.fixture
def intent(mentat, project):
    return mentat.post(f"{project}/intents", text=INTENT)


def add(mentat, project, text, **fields):
    return f"/prose/{mentat.post(f'{project}/prose', text=text, **fields)['id']}"


def standings(mentat, project, **params):
    [intent] = mentat.get(f"{project}/intents")
    page = mentat.client.get(f"/intents/{intent['id']}/drift", params=params)
    assert page.status_code == 200
    return re.findall(r'data-standing="(\w+)"', page.text)


def statuses(mentat, project, **params):
    return re.findall(
        r'class="status-(\w+)"', mentat.client.get(f"{project}/drift", params=params).text
    )


def looks_clear(mentat, scene):
    findings, editor = (CLEAR in mentat.client.get(path).text for path in (f"{scene}/drift", scene))
    assert findings == editor
    return findings


def edit(mentat, path, **fields):
    mentat.patch(path, revision=mentat.get(path)["revision"], **fields)


def test_a_dream_and_a_scene_outside_the_scope_are_exempt(mentat, project):
    dream = mentat.post(f"{project}/prose", kind="chapter", tags=["Dream"])
    scenes = [add(mentat, project, DRIFT, parent_id=dream["id"]), add(mentat, project, DRIFT)]
    add(mentat, project, DRIFT)
    mentat.post(f"{project}/intents", text=INTENT, until_id=mentat.get(scenes[1])["id"])
    mentat.result(f"{project}/check")
    assert standings(mentat, project) == ["exempt", "drifts", "exempt"]
    assert "tagged “dream”" in mentat.client.get(scenes[0]).text
    assert not looks_clear(mentat, scenes[0])


@pytest.mark.parametrize("changed", ["elsewhere", "sentence", "intent"])
def test_deliberate_lapses_only_with_its_sentence_or_intent(mentat, project, intent, changed):
    scene = add(mentat, project, DRIFT)
    mentat.result(f"{scene}/check")
    mark = {"intent_id": intent["id"], "quote": DRIFT, "meant": "true"}
    mentat.client.post(f"{scene}/deliberate", data=mark)
    assert standings(mentat, project) == ["clear"]

    if changed == "intent":
        edit(mentat, f"/intents/{intent['id']}", text="Mara cannot swim at all.")
    else:
        edit(
            mentat, scene, text=f"Rain fell.\n\n{DRIFT}" if changed == "elsewhere" else "Mara swam."
        )
    assert standings(mentat, project) == ["unchecked"]
    assert not looks_clear(mentat, scene)
    mentat.result(f"{scene}/check")
    assert standings(mentat, project) == ["clear" if changed == "elsewhere" else "drifts"]


def test_deliberate_follows_its_sentence_through_a_split_and_silences_no_twin(mentat):
    book = Project(mentat.services.store)
    project, intent = f"/projects/{book.id}", book.intent(INTENT)
    scene = book.scene("Ash", f"Rain fell.\n\n{DRIFT}")
    twin = book.scene("Ford", DRIFT)
    mark = {"intent_id": intent.id, "quote": DRIFT, "meant": "true"}
    mentat.client.post(f"/prose/{scene.id}/deliberate", data=mark)
    book.approve(book.restructure(Split(scene.id, scene.id, scene.text.index(DRIFT))))
    found = mentat.result(f"{project}/check")["findings"]
    assert [one["prose_id"] for one in found] == [twin.id]

    mentat.client.post(f"/prose/{book.prose()[1].id}/deliberate", data=mark | {"meant": "false"})
    assert standings(mentat, project) == ["clear", "drifts", "drifts"]


def test_a_scope_keeps_its_end_while_that_is_in_the_trash(mentat, project):
    scenes = [add(mentat, project, DRIFT, title=title) for title in "ABCDE"]
    first, last = (scenes[at].rpartition("/")[2] for at in (1, 3))
    mentat.post(f"{project}/intents", text=INTENT, from_id=first, until_id=last)
    for end in (first, last):
        mentat.client.delete(f"/api/prose/{end}")
    found = mentat.result(f"{project}/check")["findings"]
    assert [f"/prose/{one['prose_id']}" for one in found] == [scenes[2]]
    assert "until “D”" in mentat.client.get(f"{project}/intents").text


def test_a_finding_follows_its_sentence(mentat, project, intent):
    scene = add(mentat, project, DRIFT)
    mentat.result(f"{scene}/check")
    edit(mentat, scene, text=f"Rain fell. {DRIFT}")
    assert f"Rain fell. <mark>{DRIFT}</mark>" in mentat.client.get(f"{scene}/drift").text


def test_a_failed_check_never_looks_clear(mentat, project, intent):
    scene = add(mentat, project, "Mara walked by the river.")
    mentat.result(f"{scene}/check")
    assert looks_clear(mentat, scene)

    def crash(passage, claim):
        raise ModelError("The model crashed.")

    mentat.models.judge.rule = crash
    edit(mentat, scene, text="Mara waded into the river.")
    assert mentat.ended(mentat.post(f"{project}/check"))["state"] == "failed"
    assert not looks_clear(mentat, scene)
    assert "The model crashed." in mentat.client.get(scene).text
    assert standings(mentat, project) == ["unchecked"]


def test_a_check_that_is_running_or_was_stopped_never_looks_clear(mentat, project, intent):
    scene, reached, go_on = add(mentat, project, DRIFT), threading.Event(), threading.Event()

    def wait(passage, claim):
        reached.set()
        go_on.wait(30)
        return UNRELATED

    mentat.models.judge.rule = wait
    job = mentat.post(f"{scene}/check")
    assert reached.wait(30)
    assert not looks_clear(mentat, scene)
    mentat.post(f"/jobs/{job['id']}/cancel")
    go_on.set()
    until(lambda: not mentat.services.runner.running)
    assert not looks_clear(mentat, scene)
    assert standings(mentat, project) == ["unchecked"]


def test_a_long_map_is_paged_and_can_be_narrowed(mentat, project, intent):
    for _ in range(41):
        add(mentat, project, "Rain fell.")
    chapter = mentat.post(f"{project}/prose", kind="chapter")
    add(mentat, project, DRIFT, parent_id=chapter["id"])
    mentat.result(f"/prose/{chapter['id']}/check")
    assert standings(mentat, project) == ["unchecked"] * 40
    assert standings(mentat, project, skip=40) == ["unchecked", "drifts"]
    assert standings(mentat, project, flagged=1) == ["drifts"]
    assert statuses(mentat, project, under=chapter["id"]) == ["drifts"]


def test_only_a_sentence_that_is_still_there_earns_an_intent_a_tick(mentat, project):
    told = "Ilan told her of the fire."
    scene = add(mentat, project, f"Rain fell. {told}")
    kept, absent, rule = (
        mentat.post(f"{project}/intents", text=text)
        for text in ("Ilan confesses.", "The mill is rebuilt.", "Nobody flies.")
    )
    assert statuses(mentat, project) == ["unchecked"] * 3
    mentat.result(f"{project}/check")
    with mentat.services.store.write() as db:
        at = Anchor(mentat.get(scene)["id"], told)
        for one, sentence in ((kept, at), (absent, None), (rule, None)):
            reports.record_keeping(db, one["id"], one["text"], sentence, is_promise=one is not rule)
        found = intent_statuses.described(db, kept["project_id"])
    assert [(one["status"], one["quote"]) for one in found] == [
        ("kept", told),
        ("not_found", None),
        ("clear", None),
    ]
    page = mentat.client.get(f"{project}/drift").text
    assert page.count("✓") == 1
    assert told in page
    elsewhere = mentat.get(add(mentat, project, ""))["id"]
    assert statuses(mentat, project, under=elsewhere) == ["clear"] * 3

    edit(mentat, scene, text=f"Snow fell all night. {told}")
    assert statuses(mentat, project) == ["unchecked", "unchecked", "kept"]
    edit(mentat, scene, text="Snow fell all night.")
    assert statuses(mentat, project) == ["unchecked"] * 3


def test_a_drift_that_is_there_twice_is_stored_twice_and_follows_a_split(mentat):
    book = Project(mentat.services.store)
    intent, scene = book.intent(INTENT), book.scene("Ash", f"{DRIFT}\n\n{DRIFT}")
    job, starts = Passes(book).job("check"), (0, scene.text.rindex(DRIFT))
    with book.store.write() as db:
        for start in starts:
            reports.add_drift(db, job, Anchor(scene.id, DRIFT, start), intent.id, INTENT)
    book.approve(book.restructure(Split(scene.id, scene.id, starts[1])))
    assert standings(mentat, f"/projects/{book.id}") == ["drifts", "drifts"]
