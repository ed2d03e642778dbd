import re

import pytest

from app.core import note_syntax
from app.web.note_markdown import rendered, unmarked


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("#Plot and (#act/two), #plot again", ["plot", "act/two"]),
        ("# A heading, the #1 rule, C#, a.invalid/#top and `#code`", []),
        ("Odile\n\ntags:\n  - people\n  - to-read\nborn: 1901", ["people", "to-read"]),
        ("tags: [people, café]", ["people", "café"]),
    ],
)
def test_tags_are_read_as_a_vault_writes_them(text, tags):
    assert note_syntax.tags(text) == tags


def test_a_list_shows_a_notes_words_without_their_marks():
    assert unmarked("# Plan\n\n- *Ask* [[Odile|her]],\n  `now`") == "Plan\n\nAsk her, now"


def test_plain_paragraphs_need_no_rendering():
    assert rendered("She rows.\nAlone.\n\n    At night, 2 < 3.", {}) is None


@pytest.mark.parametrize(
    "text",
    [
        "<script>go()</script> <img src=x onerror=go()>",
        "[a](javascript:go()) [b](data:text/html,x) [c](/trash) <javascript:go()>",
        "![a](x.png)",
        '[[<img src=x>|"><script>]]',
        "| a |\n| --: |\n| b |",
    ],
)
def test_nothing_of_a_notes_own_becomes_a_tag_or_a_style(text):
    html = rendered(f"*So.*\n\n{text}", {})
    assert "<em>So.</em>" in html
    assert not re.search(r"<(script|img|a)\b|style=", html)


def test_links_lead_to_notes_entries_and_scenes_and_back(open_mentat):
    mentat = open_mentat()
    project = mentat.project()
    odile = mentat.post(f"{project}/notes", text="# Odile Marsh\n\nShe keeps bees. #people")["id"]
    mill = mentat.post(f"{project}/bible", name="The mill")["id"]
    flood = mentat.post(f"{project}/prose", title="The flood", text="It rose.")["id"]
    text = "[[People/odile marsh#Youth|She]] is at [[The mill]] in [[The flood]], with [[Nobody]]."
    plan = mentat.post(f"{project}/notes", text=text)["id"]

    page = mentat.client.get(f"/notes/{plan}").text
    assert f'<a href="/notes/{odile}">She</a> is at <a href="/entries/{mill}">The mill</a>' in page
    assert f'<a href="/prose/{flood}">The flood</a>, with <span class="unlinked"' in page
    assert f'href="/notes/{plan}"' in mentat.client.get(f"/notes/{odile}").text
    tagged = mentat.client.get(f"{project}/notes?tag=people").text
    assert (odile in tagged, plan in tagged) == (True, False)
    assert [one["id"] for one in mentat.get(f"{project}/notes", tag="People")] == [odile]


@pytest.mark.parametrize("link", ["[[Either/or|it]]", "[[Themes/either/or.md#Why|it]]"])
def test_a_slash_is_part_of_a_title_before_it_is_a_folder(open_mentat, link):
    mentat = open_mentat()
    project = mentat.project()
    whole, last, plan = (
        mentat.post(f"{project}/notes", text=text)["id"] for text in ("Either/or", "Or", link)
    )
    assert f'<a href="/notes/{whole}">it</a>' in mentat.client.get(f"/notes/{plan}").text
    assert f'href="/notes/{plan}"' in mentat.client.get(f"/notes/{whole}").text
    assert f'href="/notes/{plan}"' not in mentat.client.get(f"/notes/{last}").text
