"""What `tests/faults/test_markup.py` shows of the server's pages holds once scripts have run."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import sheet
from tests.faults import routes
from tests.faults.furnished import furnished
from tests.faults.test_markup import MARKUP

pytestmark = pytest.mark.real

LIVE = "x-live, [x-live], [onclick], [href^='javascript:']"


def test_markup_stays_text_in_the_browser(visit, tmp_path):
    with furnished(tmp_path, MARKUP) as home:
        page = visit(home.mentat)
        for method, path, _ in routes.operations():
            if method == "GET" and not path.startswith("/api/"):
                page.goto(path.format(id=[*home.ids_for(path, "id"), ""][0]))
                assert page.locator(LIVE).count() == 0, path

        page.goto(f"/prose/{home.ids['prose'][0]}")
        expect(sheet(page)).to_contain_text("<x-live")
        assert page.locator(LIVE).count() == 0
