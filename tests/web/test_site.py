import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from app.web.site import create_site
from tests.harness import TOKEN


def routes(site):
    found = iter_route_contexts(site.routes)
    return sorted((route.path, *sorted(route.methods or ())) for route in found)


def test_a_site_in_a_hurry_gives_the_first_page_and_then_all_the_rest(mentat):
    site = create_site(mentat.services, mentat.access, in_a_hurry=True)
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with TestClient(site, "http://127.0.0.1", headers=headers) as client:
        first = [f"/sign-in?code={mentat.access.invite()}", "/api/health", "/static/icon.svg"]
        assert all(client.get(path).is_success for path in first)
        assert len(routes(site)) < len(routes(mentat.site)) / 10
        with ThreadPoolExecutor() as pool:
            replies = pool.map(client.get, ["/throw", "/voice", "/api/inbox", "/api/openapi.json"])
            assert [reply.status_code for reply in replies] == [200] * 4
    assert routes(site) == routes(mentat.site)
    assert site.openapi() == mentat.site.openapi()


@pytest.mark.parametrize(
    ("modules", "slow"),
    [
        ("app.cli.http_server, app.core.lock, app.web.startup", {"fastapi", "sqlalchemy", "httpx"}),
        ("app.web.site, app.web.pages.home", {"alembic", "numpy", "llama_cpp", "onnxruntime"}),
    ],
)
def test_starting_imports_no_library_before_it_is_needed(modules, slow):
    script = f"import sys, {modules}; print(*sys.modules)"
    assert slow.isdisjoint(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )
