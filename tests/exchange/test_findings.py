"""Findings and resolved comments, out in the project's export and back."""

import pytest

from app.core.anchor import Anchor
from app.core.errors import Invalid
from app.core.watch import Watch
from app.core.words import BookPass, Move
from app.exchange import load_export, save_import, writing
from app.jobs import passes
from app.store import bible, comments, facts, findings, intents, notes, projects, prose, reports
from app.store.database import add
from app.store.findings import Against
from app.store.outline import Outline
from app.store.tables import AgainstKind, Job
from tests.exchange.files import unzipped, zipped

GREY, GREEN, SWIMS = "Mara had grey eyes.", "Her green eyes narrowed.", "Mara swam out."


@pytest.fixture
def project(db):
    project = projects.start(db, "The Ferry")
    ash = prose.append(db, project.id, "Ash", f"{GREY} {SWIMS}")
    ford = prose.append(db, project.id, "Ford", f"{SWIMS} {GREEN}")
    intent = intents.commit(db, project.id, "Mara cannot swim.")
    note = notes.throw(db, "Her eyes are brown.", project.id)
    fact = facts.state(db, bible.start(db, project.id, "Mara"), "Mara has blue eyes.")

    def job(kind, subject_id=None):
        return add(db, Job(kind=kind, project_id=project.id, subject_id=subject_id, state="done"))

    eyes, continuity = Anchor(ford.id, GREEN), job(BookPass.CONTINUITY)
    for odds, (record, quote) in enumerate([(note, note.text), (fact, fact.text), (ash, GREY)]):
        against = Against(record.id, AgainstKind(record.noun), quote)
        findings.add(db, continuity, eyes, against, odds=odds / 3)
    findings.of(db, Outline.of(db, project.id), project.id, BookPass.CONTINUITY)[0].settled = True
    findings.add(db, job(BookPass.ARGUMENT), eyes, question="Why: green?")
    weighing = job(BookPass.CONSEQUENCES, intent.id)
    findings.add(db, weighing, Anchor(ash.id, SWIMS))
    findings.add(db, weighing, None, Against(fact.id, AgainstKind.FACT, fact.text))
    for scene in (ash, ford):
        reports.add_drift(db, job(Move.CHECK), Anchor(scene.id, SWIMS), intent.id, intent.text)
    reports.set_deliberate(db, ash, intent, SWIMS, deliberate=True)
    comments.make(db, ash, "Which grey?", "grey")
    comments.trash(db, comments.make(db, ford, "Too soon.", "green"))
    return project


def export(db, project, format="project"):
    return writing.write(load_export.pack(db, project), format, comments=True).data


def bring(db, read, project, data):
    return save_import.land(db, project.id, "ferry.zip", read("ferry.zip", data), Watch())


def test_they_come_back_as_they_were_and_only_once(db, read, project):
    data, copy = export(db, project), projects.start(db, project.title)
    added = bring(db, read, copy, data).added_by_kind
    assert (added["finding"], added["comment"]) == (8, 2)
    assert unzipped(export(db, copy)) == unzipped(data)
    assert bring(db, read, copy, data).added == bring(db, read, project, data).added == 0

    outline = Outline.of(db, copy.id)
    listed = findings.of(db, outline, copy.id, BookPass.CONTINUITY)
    assert [(one.against_kind, one.settled) for one in listed] == [
        ("prose", True),
        ("fact", False),
        ("note", False),
    ]
    assert [outline[one].title for one in reports.flagged(db, copy.id)] == ["Ford"]
    assert [one.text for one in comments.of(db, copy.id, outline)] == ["Which grey?"]


def test_a_manuscript_that_came_in_with_findings_does_not_look_checked(db, read, project):
    copy = projects.start(db, "A copy")
    bring(db, read, copy, export(db, project))
    assert not passes.is_current(db, passes.latest(db, BookPass.ARGUMENT, copy.id))
    standings = reports.Standings(db, copy.id)
    assert all(cell.reason for scene in standings.scenes for cell in standings.row(scene))


def test_a_resolved_comment_does_not_go_to_an_editor(db, project):
    margin = unzipped(export(db, project, "docx"))["word/comments.xml"]
    assert ("Which grey?" in margin, "Too soon." in margin) == (True, False)


def test_a_finding_of_no_known_kind_is_refused_with_its_file(db, read, project):
    files = unzipped(export(db, project))
    changed = {name: text.replace("kind: argument", "kind: tool") for name, text in files.items()}
    with pytest.raises(Invalid, match=r"findings/.*“kind” is wrong"):
        read("ferry.zip", zipped(changed))
