"""An entry's mentions are counted once, and a page of them reads only its own scenes."""

import pytest

from app.core.words import ProseKind
from app.store import appearances, bible, projects, prose
from app.store.appearances import Appearances
from app.store.outline import Outline

SCENES = 12


@pytest.fixture
def project(db):
    return projects.start(db, "The Hound").id


@pytest.fixture
def scenes(db, project):
    """Two to a chapter. Each has as many mentions as its number."""
    made = []
    for number in range(SCENES):
        if number % 2 == 0:
            chapter = prose.append(db, project, f"Chapter {number}", kind=ProseKind.CHAPTER)
        text = f"Scene {number}. " + "Mrs. Hudson wept. " * number
        made.append(prose.append(db, project, f"Scene {number}", text, parent_id=chapter.id))
    return made


@pytest.fixture
def hudson(db, project):
    return lambda: Appearances(db, Outline.of(db, project), project, ["Hudson"])


@pytest.fixture
def read(monkeypatch):
    """The texts that have been searched for names."""
    texts, search = [], appearances._stretches
    monkeypatch.setattr(
        appearances, "_stretches", lambda text, *rest: texts.append(text) or search(text, *rest)
    )
    return texts


def test_every_page_is_its_stretch_of_all_the_mentions(scenes, hudson):
    every = hudson().listed(0, 100)
    assert len(every) == hudson().count() == sum(range(SCENES))
    for skip in range(len(every) + 2):
        assert hudson().listed(skip, 7) == every[skip : skip + 7]
    chapter, count = hudson().by_chapter()[2]
    assert count == hudson().count(chapter) == 4 + 5
    assert hudson().listed(3, 100, chapter) == every[6 + 3 : 6 + 9]


def test_a_page_reads_only_the_scenes_that_it_shows_and_those_that_have_changed(
    db, scenes, hudson, read
):
    total = hudson().count()
    prose.edit(db, scenes[0], text="Hudson came in.")
    read.clear()
    shown = hudson().listed(total, 20)
    assert [one.scene.id for one in shown] == [scenes[-1].id]
    assert read == [scenes[0].text, scenes[-1].text]


def test_a_new_entry_with_a_longer_name_takes_its_mentions(db, project, scenes, hudson):
    assert hudson().count() > 0
    bible.start(db, project, "Mrs. Hudson")
    assert hudson().count() == 0


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_counting_uses_nothing_that_is_deprecated(scenes, hudson):
    assert hudson().count() == sum(range(SCENES))
