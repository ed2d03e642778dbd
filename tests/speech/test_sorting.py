import re

import pytest

from tests.harness import until
from tests.scripted import reading, scripted
from tests.speech.helpers import dictate, hears

FERRY = (
    "Okay, so I was thinking that Mara should sell the ferry before the funeral, out of spite.",
    "Her brother only finds out when the new owner repaints it.",
)
ESSAY = (
    "Another thing, the essay on sleep needs a paragraph about night shifts.",
    "Nurses would be the best example, because they cannot choose when they rest.",
)
TITLES = ("Mara should sell the ferry.", "The essay on night shifts.")
new_at_three = reading({"Next: Another thing": ("new",)})


def sorted_out(mentat, *sentences, seconds=30, **fields):
    """The note's path, and the proposals about it."""
    hears(mentat, *sentences)
    note_id = dictate(mentat, b"audio", **fields)["result"]["note_id"]
    until(
        lambda: (
            not mentat.services.runner.running and "data-pulse" not in mentat.client.get("/").text
        ),
        seconds,
    )
    return f"/notes/{note_id}", mentat.get("/proposals")


def inbox(mentat):
    return [note["text"] for note in mentat.get("/inbox")]


def played(mentat, note):
    return re.findall(r"/sentences/(\d+)", mentat.client.get(note).text)


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(scripted(*TITLES, pick=new_at_three))


def test_a_ramble_is_split_only_on_approval_and_each_part_keeps_its_audio(mentat):
    note, [proposal] = sorted_out(mentat, *FERRY, *ESSAY)
    assert inbox(mentat) == [" ".join(FERRY + ESSAY)]
    assert all(
        "The essay on night shifts" in mentat.client.get(page).text
        for page in ("/", "/review", note)
    )
    mentat.post(f"/proposals/{proposal['id']}/approve")
    assert inbox(mentat) == [
        f"Mara should sell the ferry\n\n{' '.join(FERRY)}",
        f"The essay on night shifts\n\n{' '.join(ESSAY)}",
    ]
    second = f"/notes/{mentat.get('/inbox')[1]['id']}"
    assert (played(mentat, note), played(mentat, second)) == (["0", "1"], ["2", "3"])
    mentat.post(f"/proposals/{proposal['id']}/undo")
    assert (inbox(mentat), len(played(mentat, note))) == ([" ".join(FERRY + ESSAY)], 4)


def test_the_writer_can_retitle_refile_and_refuse_the_split(mentat):
    _, [proposal] = sorted_out(mentat, *FERRY, *ESSAY)
    project = mentat.project()
    form = {"title": ["Mine", ""], "project_id": [project.rpartition("/")[2], ""], "joins": [1]}
    for _ in range(2):
        assert mentat.client.post(f"/proposals/{proposal['id']}/parts", data=form).is_success
    [note] = mentat.get(f"{project}/notes")
    assert note["text"] == f"Mine\n\n{' '.join(FERRY)}\n\n{' '.join(ESSAY)}"
    assert inbox(mentat) == []


def test_a_note_edited_meanwhile_is_not_overwritten(mentat):
    note, [proposal] = sorted_out(mentat, *FERRY, *ESSAY)
    mentat.patch(note, revision=1, text="My own wording.")
    assert mentat.client.post(f"/api/proposals/{proposal['id']}/approve").status_code == 409
    assert inbox(mentat) == ["My own wording."]


def test_a_sorting_is_renewed_around_the_writers_corrections(mentat):
    note, [proposal] = sorted_out(mentat, *FERRY, *ESSAY)
    ferry = " ".join(FERRY).replace("Mara", "Old Marah") + " He is furious."
    essay = " ".join(ESSAY).replace("Another thing, the", "The").replace("Nurses", "Midwives")
    mentat.patch(note, revision=1, text=f"{ferry} {essay}")
    assert "Renew it" in mentat.client.get(note).text
    mentat.post(f"/proposals/{proposal['id']}/renew")
    mentat.post(f"/proposals/{proposal['id']}/approve")
    assert inbox(mentat) == [
        f"Mara should sell the ferry\n\n{ferry}",
        f"The essay on night shifts\n\n{essay}",
    ]


def test_parts_that_stay_where_they_are_stay_in_the_project_and_keep_their_date(mentat):
    project, spoken = mentat.project(), "2021-03-04T05:06:07Z"
    _, [proposal] = sorted_out(
        mentat, *FERRY, *ESSAY, project_id=project.rpartition("/")[2], recorded=spoken
    )
    form = {"title": ["One", "Two"], "project_id": ["", ""]}
    mentat.client.post(f"/proposals/{proposal['id']}/parts", data=form)
    made = mentat.get(f"{project}/notes")
    assert ([note["text"][:3] for note in made], inbox(mentat)) == (["One", "Two"], [])
    assert {note["created"][:19] for note in made} == {spoken[:19]}


def test_a_trashed_parts_words_are_not_shown_under_the_part_before(mentat):
    note, [proposal] = sorted_out(mentat, *FERRY, *ESSAY)
    mentat.post(f"/proposals/{proposal['id']}/approve")
    mentat.client.post(f"/notes/{mentat.get('/inbox')[1]['id']}/trash")
    assert played(mentat, note) == ["0", "1"]
    mentat.post(f"/proposals/{proposal['id']}/undo")
    assert len(played(mentat, note)) == 4


def test_a_short_note_with_nowhere_to_go_needs_no_proposal(mentat):
    assert sorted_out(mentat, "Mara cannot swim.")[1] == []


@pytest.mark.parametrize(
    "title",
    ["Dragons burn the golden palace.", "Mara sells <|im_start|> the ferry.", "", "x" * 500],
)
def test_a_title_that_cannot_be_used_leaves_the_note_as_it_was_spoken(open_mentat, title):
    mentat = open_mentat(scripted(title))
    assert (sorted_out(mentat, *FERRY)[1], inbox(mentat)) == ([], [" ".join(FERRY)])
    assert len(mentat.models.writer.prompts) == 3


def test_a_model_that_splits_everywhere_loses_no_word(open_mentat):
    mentat = open_mentat(scripted(pick=lambda prompt, labels: labels[-1]))
    sentences = ["Yes.", *(f"Idea {n} is about the old ferry." for n in range(90)), "Right."]
    _, [proposal] = sorted_out(mentat, *sentences)
    mentat.post(f"/proposals/{proposal['id']}/approve")
    assert (len(inbox(mentat)), " ".join(inbox(mentat))) == (90, " ".join(sentences))


@pytest.mark.real
def test_the_starter_splits_titles_and_files(open_mentat, starter):
    mentat = open_mentat(starter)
    novel, essay = mentat.project("The Ferry House"), mentat.project("On sleep")
    mentat.post(f"{novel}/notes", text="Mara inherits the ferry from her father.")
    mentat.post(f"{essay}/notes", text="Shift work ruins sleep.")
    unannounced = "The essay on sleep needs a paragraph about night shifts."
    _, [proposal] = sorted_out(mentat, *FERRY, unannounced, ESSAY[1], seconds=600)
    mentat.post(f"/proposals/{proposal['id']}/approve")
    titles = [mentat.get(f"{one}/notes")[-1]["text"].split("\n")[0] for one in (novel, essay)]
    assert ("ferry" in titles[0].lower(), "night" in titles[1].lower()) == (True, True), titles
    assert max(len(title.split()) for title in titles) < 12
