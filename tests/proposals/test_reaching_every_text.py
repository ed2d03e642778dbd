"""The seeded sequences again, with tabs and snapshots. Whatever was saved is on some page."""

import re
from dataclasses import dataclass, field
from html import unescape
from urllib.parse import urljoin

from sqlmodel import select

from app.store import autosave, merged, prose, snapshots, versions
from app.store.autosave import Save
from app.store.tables import Prose
from tests.proposals.project import Project
from tests.proposals.test_any_order import OFTEN, Writing

LEADS_TO_PROSE = re.compile(r"/(trash|prose/\w+(/history)?|snapshots/\w+)(\?.*)?")
WORD = re.compile(r"\bw\d+\b")


@dataclass
class Tab:
    scene: Prose
    name: str
    revision: int
    paragraphs: list[str]
    sequence: int = 0
    held_up: list[Save] = field(default_factory=list)


class WithTabs(Writing):
    def __init__(self, project, seed):
        super().__init__(project, seed)
        self.tabs, self.snapshots, self.acknowledged = [], [], set(self.words())
        self.a_tab_opens()

    def a_tab_opens(self):
        scene = self.any_prose()
        name = f"tab{next(self.numbers)}"
        self.tabs.append(Tab(scene, name, scene.revision, scene.text.split("\n\n")))

    def edit_in(self, tab):
        if len(tab.paragraphs) > 1 and self.random.random() < 0.4:
            tab.paragraphs.pop()
        else:
            tab.paragraphs.append(self.paragraph())
        tab.sequence += 1
        return Save(tab.name, tab.sequence, tab.revision, "\n\n".join(tab.paragraphs))

    def send(self, tab, save):
        if save.text.strip():
            sitting = self.project.on(tab.scene, autosave.save, save)
            tab.revision = max(tab.revision, sitting.revision)
            self.acknowledged.update(WORD.findall(save.text))

    def a_tab_saves(self):
        tab = self.random.choice(self.tabs)
        self.send(tab, self.edit_in(tab))

    def a_tab_is_offline(self):
        tab = self.random.choice(self.tabs)
        tab.held_up.append(self.edit_in(tab))

    def a_save_arrives_late(self):
        for tab in self.tabs:
            if tab.held_up:
                self.send(tab, tab.held_up.pop())

    def the_writer_chooses(self):
        keep = self.random.choice(["saved", "rival", "both"])

        def choose(db):
            if offers := autosave.offers(db):
                autosave.choose(db, self.random.choice(offers).sitting, keep)

        self.project.do(choose)

    def the_writer_takes_a_snapshot(self):
        scene = self.any_prose()
        if self.random.random() < 0.5:
            self.snapshots.append(self.project.on(scene, snapshots.take, "Scene"))
        else:
            self.snapshots.append(self.project.snapshot())

    def the_writer_goes_back(self):
        def go_back(db, snapshot):
            scene = db.get(Prose, snapshot.prose_id) if snapshot.prose_id else None
            if not (scene and scene.removed) or merged.of(db, scene):
                self.snapshots.append(snapshots.restore(db, snapshot))

        if self.snapshots:
            self.project.do(go_back, self.random.choice(self.snapshots))

    def the_writer_brings_back_what_was_merged(self):
        def bring_back(db):
            if gone := merged.every(db):
                one = self.random.choice(gone)
                versions.restore(db, one.prose, one.last.number)

        self.project.do(bring_back)


ALSO = {
    WithTabs.a_tab_opens: 2,
    WithTabs.a_tab_saves: 8,
    WithTabs.a_tab_is_offline: 2,
    WithTabs.a_save_arrives_late: 2,
    WithTabs.the_writer_chooses: 1,
    WithTabs.the_writer_takes_a_snapshot: 1,
    WithTabs.the_writer_goes_back: 1,
    WithTabs.the_writer_brings_back_what_was_merged: 0.5,
}


def words_on_pages(client, project_id):
    """By following links from the outline and the trash."""
    found, seen, waiting = set(), set(), [f"/projects/{project_id}/outline", "/trash"]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            reply = client.get(path)
            assert reply.is_success, path
            found.update(WORD.findall(reply.text))
            links = re.findall(r'<a [^>]*?href="([^"#]+)', reply.text)
            targets = (urljoin(reply.url.path, unescape(link)) for link in links)
            waiting += filter(LEADS_TO_PROSE.fullmatch, targets)
    return found


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(100 if metafunc.config.getoption("full") else 4))


def test_every_text_that_was_acknowledged_can_be_reached(open_mentat, seed):
    mentat = open_mentat()
    project = Project(mentat.services.store)
    writing, acts = WithTabs(project, seed), OFTEN | ALSO
    writing.the_model_proposes()
    for act in writing.random.choices(list(acts), acts.values(), k=120):
        before = writing.words()
        act(writing)
        if act in (Writing.the_writer_undoes, Writing.the_writer_approves):
            assert set(before) <= set(writing.words()), act.__name__
        writing.acknowledged.update(writing.words())
    writing.check_the_log()
    assert writing.acknowledged - words_on_pages(mentat.client, project.id) == set()
    with project.store.read() as db:
        live = db.exec(select(Prose.id).where(~Prose.removed)).all()
        assert set(live) == {one.id for one in prose.of(db, project.id)}
