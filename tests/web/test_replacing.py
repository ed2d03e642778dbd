"""Find and replace in a whole manuscript."""

import pytest

ASH, FORD = "Ann met _Ann_, Anna and ann.", "Joann paid $1.50 (twice)."


@pytest.fixture
def project(mentat):
    project = mentat.project()
    ford = mentat.post(f"{project}/prose", title="Ford", text=FORD)
    mentat.post(f"{project}/prose", title="Ash", text=ASH, before_id=ford["id"])
    return project


def texts(mentat, project):
    return [one["text"] for one in mentat.get(f"{project}/prose")]


def undo(mentat, made):
    return mentat.client.post(made["undo"])


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({}, ["Eve met _Eve_, Evea and Eve.", "JoEve paid $1.50 (twice)."]),
        ({"whole_words": True}, ["Eve met _Eve_, Anna and Eve.", FORD]),
        ({"whole_words": True, "match_case": True}, ["Eve met _Eve_, Anna and ann.", FORD]),
        ({"find": "$1.50 (", "replace": r"\1 ("}, [ASH, r"Joann paid \1 (twice)."]),
        ({"find": "ann", "replace": ""}, [" met __, a and .", "Jo paid $1.50 (twice)."]),
    ],
)
def test_one_step_replaces_literal_text_and_one_undoes_it(mentat, project, asked, expected):
    made = mentat.post(f"{project}/replace", **{"find": "Ann", "replace": "Eve"} | asked)
    assert texts(mentat, project) == expected
    assert undo(mentat, made).json()["left"] == 0
    assert texts(mentat, project) == [ASH, FORD]
    assert undo(mentat, made).status_code == 409


def test_a_preview_counts_in_reading_order_and_changes_nothing(mentat, project):
    found = mentat.post(f"{project}/replace", find="ann", replace="Eve", preview=True)
    assert (found["count"], [one["count"] for one in found["scenes"]]) == (5, [4, 1])
    assert texts(mentat, project) == [ASH, FORD]


def test_undoing_keeps_what_was_written_since(mentat, project):
    made = mentat.post(f"{project}/replace", find="Ann", replace="Eve", whole_words=True)
    ash = mentat.get(f"{project}/prose")[0]
    later = "At dawn, said Eve Lee, Eve met _Eve_, Anna and Ilan."
    mentat.patch(f"/prose/{ash['id']}", revision=ash["revision"], text=later)
    assert undo(mentat, made).json()["left"] == 1
    assert texts(mentat, project)[0] == "At dawn, said Eve Lee, Ann met _Ann_, Anna and Ilan."


def test_the_page_replaces_only_what_it_previewed(mentat, project):
    asked = {"find": "Joann", "replace": "Jo"}
    assert (
        "<del>Joann</del><ins>Jo</ins>" in mentat.client.get(f"{project}/find", params=asked).text
    )
    mentat.post(f"{project}/prose", text="Joann left.")
    assert mentat.client.post(f"{project}/replace", data=asked | {"count": 1}).status_code == 409
    assert texts(mentat, project)[1] == FORD


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"find": ""}, "Say what to find"),
        ({"find": "a" * 1001}, "at most 1,000"),
        ({"replace": "\0"}, "NUL"),
        ({"find": "x", "replace": "y" * 1000}, "at most 3,000,000"),
    ],
)
def test_bad_input_is_refused_and_changes_no_scene(mentat, project, asked, cause):
    mentat.post(f"{project}/prose", text="x")
    mentat.post(f"{project}/prose", text="x " * 3001)
    before = texts(mentat, project)
    reply = mentat.client.post(f"/api{project}/replace", json={"find": "a", "replace": ""} | asked)
    assert cause in reply.json()["detail"]
    assert texts(mentat, project) == before
