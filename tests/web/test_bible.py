import re

import pytest

from app.core.words import BibleKind
from app.moves.changes import BibleDraft, CitedFact
from app.proposals import bible as offers
from app.store.database import add
from app.store.tables import Job

TALL = "Barrymore was tall."
TEXT = f"{TALL} Mrs.\nBarrymore wept. The Barrymores left.\n\nThe butler bowed. BARRYMORE!"


@pytest.fixture
def mentat(open_mentat):
    return open_mentat()


@pytest.fixture
def project(mentat):
    return mentat.project()


@pytest.fixture
def scene(mentat, project):
    return mentat.post(f"{project}/prose", title="The hall", text=TEXT)


def offer(mentat, scene, name, *found, job=None):
    cited = tuple(CitedFact(text, scene["id"], TALL) for text in found)
    with mentat.services.store.write() as db:
        done = Job(kind="bible", project_id=scene["project_id"], state="done")
        by = db.get(Job, job) if job else add(db, done)
        return offers.offer(db, by, BibleDraft(name, BibleKind.PERSON, (), cited)).id


def test_asking_queues_one_reading_of_the_manuscript(mentat, project):
    job = mentat.post(f"{project}/distill")
    assert (job["kind"], job["subject_id"]) == ("bible", None)
    assert mentat.post(f"{project}/distill")["id"] == job["id"]


def test_an_approved_entry_is_listed_with_its_cited_facts(mentat, project, scene):
    proposal = offer(mentat, scene, "Barrymore", "He is tall.", "He is short.")
    [waiting] = mentat.get(f"{project}/proposals")
    assert (waiting["kind"], waiting["text"], waiting["evidence"]) == ("bible", "Barrymore", [TALL])
    mentat.post(f"/proposals/{proposal}/approve", text="John", left_out=["He is short."])
    [entry] = mentat.get(f"{project}/bible")
    assert (entry["name"], entry["kind"], entry["aliases"]) == ("John", "person", ["Barrymore"])
    assert [(one["text"], one["prose_id"], one["quote"]) for one in entry["facts"]] == [
        ("He is tall.", scene["id"], TALL)
    ]


def test_mentions_are_whole_words_and_the_longest_name_wins(mentat, project, scene):
    his = mentat.post(f"{project}/bible", name="Barrymore", aliases=["the butler"])
    hers = mentat.post(f"{project}/bible", name="Mrs. Barrymore")

    def mentions(entry):
        found = mentat.get(f"/entries/{entry['id']}/mentions")
        assert all(TEXT.startswith(one["quote"], one["start"]) for one in found)
        return [one["quote"] for one in found]

    assert mentions(his) == [TALL, "The butler bowed.", "BARRYMORE!"]
    assert mentions(hers) == ["Mrs.\nBarrymore wept."]
    mentat.post(f"/entries/{hers['id']}/merge", into_id=his["id"])
    assert len(mentions(his)) == 4
    assert "4 mentions" in mentat.client.get(f"/entries/{hers['id']}").text


def test_a_stale_edit_of_an_entry_or_a_fact_is_refused(mentat, project):
    entry = f"/entries/{mentat.post(f'{project}/bible', name='Selden')['id']}"
    fact = f"/facts/{mentat.post(f'{entry}/facts', text='He is alive.')['id']}"
    for path, field in ((entry, "name"), (fact, "text")):
        mentat.patch(path, revision=1, **{field: "First"})
        reply = mentat.client.patch(f"/api{path}", json={"revision": 1, field: "Second"})
        assert (reply.status_code, "First" in str(mentat.get(entry))) == (409, True)


def test_forty_entries_are_one_line_to_review_and_one_press_to_approve(mentat, project, scene):
    for number in range(40):
        offer(mentat, scene, f"Guest {number}")
    review = mentat.client.get("/review").text
    assert "40 entries for the story bible" in review
    assert '<span class="count">1</span>' in review
    assert "Guest" not in review

    page = mentat.client.get(f"{project}/bible").text
    form = page[page.index('id="approve-all"') :].partition("</form>")[0]
    offered = re.findall(r'name="offered" value="([^"]+)"', form)
    offer(mentat, scene, "Guest 0", "He is tall.")
    offer(mentat, scene, "A latecomer")
    mentat.client.post(f"{project}/bible/approve", data={"offered": offered}).raise_for_status()
    assert [entry["facts"] for entry in mentat.get(f"{project}/bible")] == [[]] * 40
    assert [one["text"] for one in mentat.get(f"{project}/proposals")] == ["A latecomer", "Guest 0"]
