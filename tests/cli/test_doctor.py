import re
import shutil
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest

from app import bootstrap
from app.cli.doctor import acceleration
from app.core.settings import Settings
from app.engine import catalogue
from app.remote import setting_up
from app.remote.device_registry import DeviceRegistry
from app.store.folder import DATABASE
from tests import harness
from tests.engine.mock_server import MockServer
from tests.store.test_folder import overwrite_the_notes


def under(topic, said):
    """What was said on one topic, with its remedy."""
    return "".join(re.findall(rf"^\w+ +{topic}  .*\n(?: .*\n)?", said, re.MULTILINE))


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    monkeypatch.setenv("MENTAT_MODELS", str(tmp_path / "models"))


def test_a_new_machine_has_nothing_to_fix_and_is_left_as_it_was(run, no_models, tmp_path):
    said = run("doctor")
    assert "None is chosen yet" in under("Models", said)
    assert "Not downloaded yet" in under("Speech", said)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.real
def test_a_running_mentat_is_found_well(run, library, mentat):
    mentat.post("/inbox", text="An idea")
    said = run("doctor")
    assert all(under(topic, said).startswith("ok") for topic in ("Models", "Remote access"))
    assert "is whole: 0 projects, 1 note" in under("Database", said)


def test_each_fault_comes_with_its_fix(run, no_models, tmp_path, monkeypatch):
    data = tmp_path / "data"
    with harness.opened(data) as mentat:
        mentat.post("/inbox", text="An idea")
    overwrite_the_notes(data / DATABASE)
    Settings(data).change(model="qwen3.6-35b-a3b", backup_folder=tmp_path / "unplugged")
    monkeypatch.setattr(catalogue, "machine_memory", lambda: 8)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        setting_up.on_private_network(
            DeviceRegistry(data), silent.getsockname()[1], "https://desk.test"
        )
        said = run("doctor", status=1)
    for topic, fix in {
        "Memory": "Choose Qwen3.5-4B",
        "Models": "`mentat models add qwen3.6-35b-a3b`",
        "Database": "`mentat restore --data",
        "Backups": "Plug the disk in",
        "Remote access": "Run `mentat remote`",
    }.items():
        assert under(topic, said).startswith("FIX")
        assert fix in under(topic, said)


def test_a_mount_point_without_its_disk_is_named(run, no_models, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    with harness.opened(tmp_path / "data") as mentat:
        mentat.services.backups.also_to(disk)
    assert under("Backups", run("doctor")).startswith("ok")
    shutil.rmtree(disk)
    disk.mkdir()
    assert "Plug the disk in" in under("Backups", run("doctor", status=1))


def test_a_full_disk_and_unreadable_settings_are_named(run, no_models, tmp_path, monkeypatch):
    with harness.opened(tmp_path / "data"):
        pass
    (tmp_path / "data" / "settings.json").write_text("{")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5e6))
    said = run("doctor", status=1)
    assert "only 5 MB free" in said
    assert "settings.json cannot be read" in said


@pytest.mark.real
def test_a_model_file_that_is_cut_short_or_gone_is_named(run, small_gguf):
    with small_gguf.open("rb") as whole:
        Path("half.gguf").write_bytes(whole.read(10_000_000))
    assert "half.gguf is" in under("Models", run("doctor", "--model", "half.gguf", status=1))
    assert "No such file" in under("Models", run("doctor", "--model", "gone.gguf", status=1))


def test_a_model_server_is_asked(run, no_models):
    with MockServer() as server:
        assert "answers, with mock" in run("doctor", "--model-url", server.url)
        server.key = "secret"
        assert "MENTAT_MODEL_KEY" in run("doctor", "--model-url", server.url, status=1)


def test_an_engine_that_cannot_start_is_reported_with_how_to_rebuild_it(
    run, no_models, tmp_path, monkeypatch
):
    monkeypatch.setenv("LLAMA_CPP_LIB_PATH", str(tmp_path))
    said = under("Acceleration", run("doctor", status=1))
    assert "llama.cpp crashed" in said
    assert "./run`" in said


@pytest.mark.parametrize(
    ("devices", "gpus", "instructions", "is_checkout", "expected"),
    [
        (["cuda"], [2**33], ["AVX2"], True, "a GPU, with 8 GB free"),
        (["cuda", "vulkan"], [], ["AVX2"], True, "MENTAT_BACKEND=cuda ./run"),
        (["rocm"], [], ["AVX2"], False, "CMAKE_ARGS=-DGGML_HIP=ON .* llama-cpp-python=="),
        ([], [], ["SSE3"], True, "without AVX2"),
        ([], [], ["AVX2"], True, "processor, with AVX2"),
    ],
)
def test_the_build_is_held_against_the_machine(
    monkeypatch, tmp_path, devices, gpus, instructions, is_checkout, expected
):
    answers = {"gpus": gpus, "instructions": instructions}
    monkeypatch.setattr(bootstrap, "devices", lambda: devices)
    monkeypatch.setattr(acceleration, "_has_avx2", lambda: True)
    if not is_checkout:
        monkeypatch.setattr(bootstrap, "PINS", tmp_path / "constraints.txt")
    [remark] = acceleration.check(SimpleNamespace(call=lambda method, watch: answers[method]))
    assert re.search(expected, f"{remark.state} {remark.remedy}")
