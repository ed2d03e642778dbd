"""The manual's page of routes names exactly those that the OpenAPI description has."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/api.md"
ROUTE = re.compile(r"`((?:(?:GET|POST|PUT|PATCH|DELETE),? )+)(/[^`]*)`")


def test_every_route_is_documented_and_every_documented_route_exists(mentat):
    documented = {
        f"{method} /api{path}"
        for methods, path in ROUTE.findall(PAGE.read_text())
        for method in re.findall("[A-Z]+", methods)
    }
    served = {
        f"{method.upper()} {path}"
        for path, methods in mentat.get("/openapi.json")["paths"].items()
        for method in methods
    }
    assert served
    assert documented == served
