from datetime import date

import pytest

from app.core.errors import Invalid
from app.core.watch import Watch
from app.core.words import BibleKind
from app.exchange import load_export, save_import, writing
from app.store import bible, facts, projects, prose, tasks
from tests.exchange.files import unzipped, zipped

BOOT = "Sir Henry lost a boot:\n“the brown one”."


@pytest.fixture
def exported(db):
    project = projects.start(db, "The Hound")
    london, moor = (prose.append(db, project.id, *one) for one in (("London", BOOT), ("Moor", "")))
    henry = bible.start(db, project.id, "Sir Henry", aliases=["1889", "the baronet"])
    bible.start(db, project.id, "Henry/Hall", BibleKind.PLACE, ["Sir Henry"])
    facts.change(db, facts.state(db, henry, "One boot.", london.id, BOOT), moor.id, "Two boots.")
    facts.trash(db, facts.state(db, henry, "Wrong."))
    tasks.start(db, project.id, "Rewrite the moor.", due=date(2030, 5, 3), prose_id=moor.id)
    tasks.start(db, project.id, "Read it aloud.", done=True)
    return project, writing.write(load_export.pack(db, project), "project").data


def test_the_bible_and_tasks_come_back_unchanged_and_only_once(db, read, exported):
    project, data = exported
    copy = projects.start(db, project.title)
    report = save_import.land(db, copy.id, "hound.zip", read("hound.zip", data), Watch())
    assert report.added_by_kind == {"scene": 2, "entry": 2, "fact": 2, "task": 2}
    again = writing.write(load_export.pack(db, copy), "project").data
    assert unzipped(again) == unzipped(data)
    assert save_import.land(db, copy.id, "hound.zip", read("hound.zip", data), Watch()).added == 0
    assert len(tasks.of(db, copy.id)) == 2


def test_a_date_that_is_none_is_refused_with_its_file(read, exported):
    files = {
        name: text.replace("2030-05-03", "Friday") for name, text in unzipped(exported[1]).items()
    }
    with pytest.raises(Invalid, match=r"Rewrite the moor.*“due” is wrong"):
        read("hound.zip", zipped(files))


def test_two_entries_of_one_name_come_in_as_one(db, read, exported):
    files = {
        name: text.replace("\nHenry/Hall", "\nSir Henry")
        for name, text in unzipped(exported[1]).items()
    }
    copy = projects.start(db, "A copy")
    save_import.land(db, copy.id, "hound.zip", read("hound.zip", zipped(files)), Watch())
    assert [(one.name, len(own)) for one, own in facts.by_entry(db, copy.id)] == [("Sir Henry", 2)]


def test_a_fact_of_a_last_scene_in_the_trash_does_not_come_back_true_from_the_start(db, read):
    project, copy = (projects.start(db, title) for title in ("The Hound", "A copy"))
    *_, end = (prose.append(db, project.id, title, "Rain.") for title in ("London", "Moor", "End"))
    facts.state(db, bible.start(db, project.id, "Selden"), "He is dead.", end.id)
    prose.trash(db, end)
    data = writing.write(load_export.pack(db, project), "project").data
    save_import.land(db, copy.id, "hound.zip", read("hound.zip", data), Watch())
    [(_, [placed])] = facts.by_entry(db, copy.id)
    assert placed.citation.scene.title == "Moor"
