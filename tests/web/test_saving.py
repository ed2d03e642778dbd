"""Autosave, through the API."""

import pytest


class Tab:
    def __init__(self, mentat, path, name):
        self.mentat, self.path, self.name = mentat, path, name
        self.revision, self.sequence = mentat.get(path)["revision"], 0

    def put(self, text, sequence=None):
        """It never learns a newer revision, as if each reply were lost."""
        self.sequence += 1
        body = {"sitting": self.name, "revision": self.revision, "text": text}
        body["sequence"] = sequence or self.sequence
        return self.mentat.client.put(f"/api{self.path}/text", json=body)


@pytest.fixture
def scene(mentat):
    return f"/prose/{mentat.post(mentat.project() + '/prose', title='Ash', text='Start.')['id']}"


@pytest.fixture
def tabs(mentat, scene):
    return Tab(mentat, scene, "one"), Tab(mentat, scene, "two")


def every_text(mentat, scene):
    numbers = range(1, mentat.get(scene)["revision"] + 1)
    return [mentat.get(f"{scene}/revisions/{number}")["state"]["text"] for number in numbers]


def test_a_tab_never_conflicts_with_itself(mentat, scene, tabs):
    for text, sequence in [("A", 1), ("A", 1), ("ABC", 3), ("AB", 2)]:
        assert tabs[0].put(text, sequence).json()["aside"] is False
    assert every_text(mentat, scene) == ["Start.", "A", "ABC"]


@pytest.mark.parametrize(
    ("keep", "text"), [("saved", "One."), ("rival", "Two!"), ("both", "One.\n\n* * *\n\nTwo!")]
)
def test_both_of_two_texts_outlive_the_choice(mentat, scene, tabs, keep, text):
    tabs[0].put("One.")
    assert tabs[1].put("Two.").json()["aside"] is True
    tabs[1].put("Two!")
    [rival] = mentat.get(f"{scene}/rivals")
    assert (mentat.get(scene)["text"], rival["rival"]) == ("One.", "Two!")

    assert mentat.post(f"/rivals/{rival['id']}/choose", keep=keep)["text"] == text
    assert {"One.", "Two!"} <= set(every_text(mentat, scene))
    assert mentat.get(f"{scene}/rivals") == []
    again = mentat.client.post(f"/api/rivals/{rival['id']}/choose", json={"keep": keep})
    assert again.status_code == 409


def test_a_tab_whose_text_was_not_chosen_cannot_overwrite_the_one_that_was(mentat, scene, tabs):
    tabs[0].put("One.")
    tabs[1].put("Two.")
    mentat.post(f"/rivals/{mentat.get(f'{scene}/rivals')[0]['id']}/choose", keep="saved")
    assert tabs[1].put("Two, and more.").json()["aside"] is True
    assert mentat.get(scene)["text"] == "One."


def test_a_rename_elsewhere_is_no_conflict(mentat, scene, tabs):
    mentat.patch(scene, revision=1, title="Cinders")
    tabs[0].put("More.")
    assert mentat.get(scene).items() >= {"title": "Cinders", "text": "More."}.items()


@pytest.mark.parametrize("change", [{"text": "Newer."}, {"title": "Cinders"}])
@pytest.mark.parametrize("blank", ["", " \n"])
def test_an_empty_text_on_an_old_revision_is_refused(mentat, scene, tabs, change, blank):
    before = mentat.patch(scene, revision=1, **change)
    assert tabs[0].put(blank).status_code == 409
    assert (mentat.get(scene), mentat.get(f"{scene}/rivals")) == (before, [])


def test_the_writer_may_empty_a_scene(mentat, scene, tabs):
    tabs[0].put("")
    assert every_text(mentat, scene) == ["Start.", ""]


def test_a_tab_from_after_a_restored_backup_is_kept_aside(mentat, scene, tabs):
    tabs[0].revision = 99
    assert tabs[0].put("From the future.").json()["aside"] is True


def test_words_typed_into_a_trashed_scene_wait_for_its_return(mentat, scene, tabs):
    trashed = mentat.client.delete(f"/api{scene}").json()
    assert tabs[0].put("Late.").json()["aside"] is True
    mentat.post(f"/trash/{trashed['id']}/restore")
    assert [rival["rival"] for rival in mentat.get(f"{scene}/rivals")] == ["Late."]


def test_what_is_cut_from_a_text_that_was_kept_aside_is_in_the_history(mentat, scene, tabs):
    tabs[0].put("One.")
    for text in ("Two.", "Two. Soon cut.", "Two."):
        assert tabs[1].put(text).json()["aside"] is True
    assert every_text(mentat, scene) == ["Start.", "One.", "Two. Soon cut.", "One."]
    assert tabs[0].put("One, and more.").json()["aside"] is False


def test_saving_into_a_trashed_chapter_does_not_part_it_from_its_scenes(mentat):
    project = mentat.project()
    chapter = mentat.post(f"{project}/prose", title="One", kind="chapter")
    earlier, _ = (mentat.post(f"{project}/prose", title=t, parent_id=chapter["id"]) for t in "AB")
    stale = [Tab(mentat, f"/prose/{one['id']}", "tab") for one in (earlier, chapter)]
    for tab in stale:
        mentat.client.delete(f"/api{tab.path}")
    for tab in reversed(stale):
        tab.put("Typed late.")
        tab.put("Cut.")
    assert [one["text"] for one in mentat.get("/trash")] == ["One", "A"]
    mentat.post(f"/trash/{chapter['id']}/restore")
    assert [one["title"] for one in mentat.get(f"{project}/prose")] == ["One", "B"]
