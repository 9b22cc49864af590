"""pip's installs of the Python package are whole: each profiles a program and reads the log."""

import os
import re
import shutil
import signal
import sys
import zipfile
from pathlib import Path

import pytest

from support import REPO, run, started, tool

pytestmark = pytest.mark.plain_build_only

PROGRAM = """
import weir
with weir.region("save"), open("data", "wb") as data:
    data.write(bytes(3000))
"""
READER = """
import weir
log = weir.open("job.darshan")
[written] = [row for row in log.records("POSIX").rows() if row["name"].endswith("/data")]
print(written["POSIX_BYTES_WRITTEN"], log.show("regions")["rows"][0]["name"], weir.__file__)
"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """A folder with a repository of the sources as they are now."""
    folder = tmp_path_factory.mktemp("wheel")
    unwanted = shutil.ignore_patterns(".git", "build", "build-*", "tests", "node_modules")
    shutil.copytree(REPO, folder / "source", ignore=unwanted)
    for command in ("init", "add .", "-c user.name=test -c user.email=test commit -m test"):
        run(tool("git"), *command.split(), cwd=folder / "source")
    return folder


def pip(work, *arguments, **variables):
    """Both builds lie in `work`, so that ccache serves the second from the first."""
    environment = {
        "CCACHE_DIR": str(work / "ccache"),
        **os.environ,
        "CMAKE_C_COMPILER_LAUNCHER": tool("ccache"),
        "CCACHE_BASEDIR": str(work),
        "CCACHE_NOHASHDIR": "1",
        "TMPDIR": str(work),
        "PIP_NO_INDEX": "1",
        "PIP_NO_CACHE_DIR": "1",
        **variables,
    }
    run(sys.executable, "-m", "pip", *arguments, env=environment, patience=800)


@pytest.fixture(scope="module")
def wheel(work):
    pip(work, "wheel", "--no-build-isolation", "--wheel-dir", work, work / "source")
    shutil.rmtree(work / "source" / "build")
    [path] = work.glob("*.whl")
    return path


def new_python(folder, *options):
    run(sys.executable, "-m", "venv", "--without-pip", *options, folder)
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def venv(work, wheel):
    pip(work, "--python", new_python(work / "venv"), "install", wheel)
    return work / "venv"


def check_install(prefix, python, **variables):
    environment = {**os.environ, **variables}
    command = [prefix / "bin" / "weir", "run", "-q", "-o", "job.darshan", "--"]
    run(*command, python, "-c", PROGRAM, env=environment)
    written, region, module = run(python, "-c", READER, env=environment).stdout.split()
    assert (written, region) == ("3000", "save")
    assert Path(module).is_relative_to(prefix)


def test_the_wheel_is_typed_and_on_the_stable_abi(wheel):
    assert "-cp311-abi3-" in wheel.name
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {"weir/py.typed", "weir/_native.pyi", "weir/_native.abi3.so"} <= names


def test_in_a_venv(venv):
    check_install(venv, venv / "bin" / "python")


def test_it_needs_only_the_c_library_from_the_machine(venv):
    def loaded(binary):
        return dict(re.findall(r"(\S+) => (\S+)", run("ldd", binary).stdout))

    [package] = venv.glob("lib/*/site-packages/weir/_native.abi3.so")
    for binary in (venv / "bin" / "weir", package):
        libraries = loaded(binary)
        carried = {name for name, path in libraries.items() if Path(path).is_relative_to(venv)}
        assert libraries.keys() - carried == {"libc.so.6", "libm.so.6"}
        # Under its usual name, a copy would stand in for the library of the profiled program.
        assert all(name.startswith(("weir-", "libweir")) for name in carried)
    [runtime] = venv.rglob("libweir.so")
    assert loaded(runtime).keys() == {"libc.so.6"}
    assert (runtime.parent / ".." / "bin" / "weir").exists()


def test_for_a_user(work, wheel, tmp_path):
    python = new_python(tmp_path / "python", "--system-site-packages")
    home = {"PYTHONUSERBASE": str(tmp_path / "home")}
    pip(work, "--python", python, "install", "--user", wheel, **home)
    check_install(tmp_path / "home", python, **home)


@pytest.mark.usefixtures("wheel")
def test_from_git_into_a_target_that_then_moves(work, tmp_path):
    address = f"git+file://{work}/source"
    pip(work, "install", "--no-build-isolation", "--target", tmp_path / "first", address)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    check_install(moved, new_python(tmp_path / "python"), PYTHONPATH=str(moved))


def test_nothing_stands_between_the_caller_and_the_job(venv):
    command = [venv / "bin" / "weir", "run", "-q", "--"]
    assert command[0].read_bytes().startswith(b"\x7fELF")
    script = 'exec "$@" bash -c "echo passed >&7; exit 9" 7>seven'
    run("bash", "-c", script, "-", *command, status=9)
    assert Path("seven").read_text() == "passed\n"
    ignored = ["grep", "SigIgn", "/proc/self/status"]
    assert run(*command, *ignored).stdout == run(*ignored).stdout
    with started(*command, "sh", "-c", "echo ready; exec sleep 1000") as process:
        assert process.stdout.readline() == "ready\n"
        process.terminate()
        assert process.wait() == -signal.SIGTERM
