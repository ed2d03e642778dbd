"""Links within the manual, and mentions of it in the product, lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def outside_code(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", outside_code(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as a file and an anchor."""
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", outside_code(page)):
        yield (page.parent / path if path else page), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_their_anchors_resolve(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked_to():
    linked = {target for page in PAGES for target, _ in links(page)}
    assert {*(ROOT / "docs").glob("*.md"), *(ROOT / "docs").glob("*.png")} <= linked


def test_the_pages_that_the_product_names_exist():
    named = {
        name
        for pattern in ("app/**/*.py", "app/**/*.toml", "static/js/**/*.js", "templates/**/*.html")
        for source in ROOT.glob(pattern)
        for name in re.findall(r"\bdocs/[\w-]+\.md", source.read_text())
    }
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
