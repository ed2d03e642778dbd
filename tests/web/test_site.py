import subprocess
import sys

import pytest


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
