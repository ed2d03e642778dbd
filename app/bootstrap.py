"""Set a checkout up for ./run and ./test. Runs before any dependency is installed.

Every step leaves a stamp of its inputs, so a finished step costs nothing and an interrupted one
is taken up again.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
VENV = CHECKOUT / ".venv"
PINS = CHECKOUT / "constraints.txt"
ENGINE = "llama-cpp-python"

BACKEND_FLAGS = {
    "cpu": [],
    "metal": ["-DGGML_METAL=ON"],
    "cuda": ["-DGGML_CUDA=ON"],
    "rocm": ["-DGGML_HIP=ON"],
    "vulkan": ["-DGGML_VULKAN=ON"],
}
LIBRARY_ONLY = "CMAKE_PROJECT_llama.cpp_INCLUDE"
"""Names a file that overrules the binding, which would also compile what llama.cpp's own programs
share. That is half of the work, and mentat loads none of it."""
GPU_COMPILERS = {"cuda": "nvcc", "rocm": "hipcc", "vulkan": "glslc"}


class SetupError(Exception):
    """Something that the writer has to put right before set-up can go on."""


def devices() -> list[str]:
    """The llama.cpp backends for which this machine has a GPU, best first."""
    present = {
        "metal": sys.platform == "darwin" and platform.machine() == "arm64",
        "cuda": any(map(os.path.exists, ("/dev/nvidia0", "/dev/dxg"))),
        "rocm": Path("/dev/kfd").exists(),
        "vulkan": any(Path("/dev/dri").glob("renderD*")),
    }
    return [name for name, is_present in present.items() if is_present]


def backend() -> str:
    """The best llama.cpp backend for which this machine has both a device and a compiler."""
    if chosen := os.environ.get("MENTAT_BACKEND"):
        if chosen not in BACKEND_FLAGS:
            raise SetupError(f"MENTAT_BACKEND must be one of {', '.join(BACKEND_FLAGS)}.")
        return chosen
    usable = (one for one in devices() if one == "metal" or shutil.which(GPU_COMPILERS[one]))
    return next(usable, "cpu")


def engine_version() -> str:
    pin = next(line for line in PINS.read_text().splitlines() if line.startswith(f"{ENGINE}=="))
    return pin.partition("==")[2]


def build_folder(target: str = "") -> Path:
    """Where llama.cpp is compiled: in the user's cache, so that every checkout shares it."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    name = f"{engine_version()}-{platform.machine()}-{target or backend()}"
    return cache / "mentat" / "build" / name


def prebuilt_folder() -> Path:
    """Where a ready-made llama.cpp is kept. Once it is there, this checkout compiles none."""
    return VENV / f"prebuilt-{engine_version()}"


def engine_source() -> Path:
    return build_folder() / f"llama_cpp_python-{engine_version()}"


def call(*argv: str | Path, **variables: str) -> None:
    """Run a program with the environment's own first on the path. Its output goes to stderr."""
    path = os.pathsep.join([str(VENV / "bin"), os.environ.get("PATH", "")])
    environment = {**os.environ, "PATH": path, **variables}
    if subprocess.run(argv, env=environment, stdout=sys.stderr, check=False).returncode:
        raise SetupError(
            f"{Path(argv[0]).name} failed, for the reason shown above. "
            "Run the same command again to resume."
        )


def pip(*argv: str | Path, **variables: str) -> None:
    call(VENV / "bin" / "python", "-m", "pip", "--disable-pip-version-check", *argv, **variables)


def step(title: str, stamp: Path, action: Callable[[], None], inputs: str = "") -> None:
    """Run `action` unless it has already finished with the same inputs."""
    digest = hashlib.sha256(inputs.encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"==> {title}", file=sys.stderr, flush=True)
    stamp.parent.mkdir(parents=True, exist_ok=True)
    action()
    stamp.write_text(digest)


def make_environment() -> None:
    call(os.path.realpath(sys.executable), "-m", "venv", "--clear", VENV)
    pip("install", "--quiet", "-c", PINS, "cmake", "ninja", "scikit-build-core")


def fetch_engine() -> None:
    source_only = ["--no-deps", "--no-build-isolation", "--no-binary", ENGINE]
    pip("download", *source_only, "-c", PINS, "-d", build_folder(), ENGINE)
    with tarfile.open(f"{engine_source()}.tar.gz") as archive:
        # Debian 12's Python, 3.11.2, has no filters.
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(build_folder())


def compile_engine() -> None:
    if not any(map(shutil.which, (os.environ.get("CXX", "c++"), "g++", "clang++"))):
        raise SetupError(
            "There is no C++ compiler. Install one and run this again: "
            "`sudo apt install build-essential`, or `xcode-select --install` on a Mac. "
            "docs/install.md says how to do without."
        )
    (library_only := build_folder() / "library.cmake").write_text("set(LLAMA_BUILD_COMMON OFF)\n")
    flags = ["-DLLAVA_BUILD=OFF", *BACKEND_FLAGS[backend()], os.environ.get("CMAKE_ARGS", "")]
    pip(
        *("wheel", "--verbose", "--no-deps", "--no-build-isolation", "-w", build_folder()),
        *("--config-settings", f"build-dir={build_folder() / 'objects'}"),
        *("--config-settings", "cmake.verbose=false"),
        *("--config-settings", f"cmake.args=-D{LIBRARY_ONLY}={library_only}"),
        engine_source(),
        CMAKE_ARGS=" ".join(flags),
        CMAKE_BUILD_PARALLEL_LEVEL=str(os.cpu_count()),
    )


def fetch_prebuilt_engine(source: str) -> None:
    """`source` is the address of an index of wheels, or a folder that holds one."""
    where = ["--index-url", source] if "://" in source else ["--no-index", "--find-links", source]
    shutil.rmtree(prebuilt_folder())
    (VENV / "installed-engine").unlink(missing_ok=True)
    wheel_only = ["--no-deps", "--only-binary", ENGINE]
    pip("download", *wheel_only, *where, "-c", PINS, "-d", prebuilt_folder(), ENGINE)


def obtain_engine() -> Path:
    """Gives the folder that holds its wheel."""
    if source := os.environ.get("MENTAT_WHEELS"):
        stamp = prebuilt_folder() / "fetched"
        step("Fetching a prebuilt llama.cpp", stamp, lambda: fetch_prebuilt_engine(source), source)
    if (prebuilt_folder() / "fetched").exists():
        return prebuilt_folder()
    build = build_folder()
    step("Fetching llama.cpp", build / "fetched", fetch_engine)
    step(f"Compiling llama.cpp for {backend()} (minutes, once)", build / "compiled", compile_engine)
    return build


def install_engine(folder: Path) -> None:
    pip("install", "--quiet", "--no-deps", "--force-reinstall", *folder.glob("*.whl"))


def install_libraries() -> None:
    """All but the engine, so that they can be installed while it compiles."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    libraries = (one for one in project["dependencies"] if not one.startswith(ENGINE))
    pip("install", "--quiet", "-c", PINS, *libraries)


def install(extra: str = "") -> None:
    """Install mentat and its pinned dependencies, with one of its extras if named."""
    wanted = PINS.read_text() + (CHECKOUT / "pyproject.toml").read_text()
    target = f"{CHECKOUT}[{extra}]" if extra else CHECKOUT
    step(
        f"Installing mentat's {extra or 'runtime'} dependencies",
        VENV / f"installed-{extra or 'runtime'}",
        lambda: pip("install", "-c", PINS, "-e", target),
        wanted,
    )


def compile_sources() -> None:
    """As pip does for a wheel. Under PYTHONDONTWRITEBYTECODE every start would do it again."""
    sources = CHECKOUT / "app"
    step(
        "Compiling mentat",
        VENV / "compiled",
        lambda: call(VENV / "bin" / "python", "-m", "compileall", "-q", sources),
        str(sorted(path.stat().st_mtime_ns for path in sources.rglob("*.py"))),
    )


def set_up() -> None:
    step("Making a Python environment", VENV / "made", make_environment, str(VENV))
    with ThreadPoolExecutor(1) as meanwhile:
        stamp = VENV / "installed-libraries"
        libraries = meanwhile.submit(step, "Installing libraries", stamp, install_libraries)
        engine, stamp = obtain_engine(), VENV / "installed-engine"
        libraries.result()
    step("Installing llama.cpp", stamp, lambda: install_engine(engine), str(engine))
    install()
    compile_sources()


def main(work: Callable[[], None]) -> None:
    try:
        work()
    except SetupError as error:
        sys.exit(f"mentat: {error}")
    except KeyboardInterrupt:
        sys.exit("\nmentat: set-up was interrupted. Run the same command again to resume.")


if __name__ == "__main__":
    main(set_up)
