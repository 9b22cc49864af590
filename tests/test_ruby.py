"""The Ruby gem: built, installed far from its sources, and put through bindings/ruby/test."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from darshan_builder import EDITIONS, FILE_ID, PACKERS, Log, every_module, plain, trace, words
from support import BUILD, REPO, WEIR, run, shared, tool, weir
from trace_builder import STACK, traced_log
from trailer_builder import ANNOUNCING

RUBY = REPO / "bindings" / "ruby"
MANUAL = (REPO / "docs" / "ruby.md").read_text(encoding="utf-8")


def installed(folder):
    """Build the gem from a clean copy, remove that, and install it where Python does not work."""
    ignored = shutil.ignore_patterns(".*", "__*__", "build", "build-*", "tests", "node_modules")
    source = shutil.copytree(REPO, folder / "source", ignore=ignored)
    run(tool("gem"), "build", "weir.gemspec", "-o", folder / "weir.gem", cwd=source)
    shutil.rmtree(source)
    (folder / "python3").symlink_to(tool("false"))
    environment = {"GEM_HOME": str(folder / "gems")}
    without_python = os.environ | environment | {"PATH": f"{folder}:{os.environ['PATH']}"}
    run("gem", "install", "--local", "--no-document", "weir.gem", cwd=folder, env=without_python)
    return environment


def sanitized(folder):
    """Link the extension to this build's libweirlog, with its sanitizers."""
    script = "puts RbConfig::CONFIG.values_at('rubyhdrdir', 'rubyarchhdrdir')"
    flags = [f"-isystem{path}" for path in run(tool("ruby"), "-e", script).stdout.splitlines()]
    flags += [f"-I{path}" for path in (RUBY / "ext", REPO / "src", REPO / "include")]
    flags += (
        f"-I{BUILD}/generated",
        "-D_GNU_SOURCE",
        "-g",
        "-shared",
        "-fPIC",
        "-fvisibility=hidden",
    )
    flags += "-Wall", "-Wextra", "-Wshadow", "-Werror", "-ffunction-sections", "-Wl,--gc-sections"
    flags += "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    inputs = [*RUBY.glob("ext/*.c"), *BUILD.glob("CMakeFiles/weirlog_objects.dir/**/*.o")]
    inputs += [REPO / f"src/json/{name}.c" for name in ("values", "summary", "table")]
    libraries = ["-ldeflate", "-lisal", "-lzstd", "-lbz2", "-lsodium", "-lm"]
    (folder / "weir").mkdir()
    run("gcc", *flags, *inputs, *libraries, "-o", folder / "weir/native.so")
    return {
        "RUBYLIB": f"{folder}:{RUBY / 'lib'}",
        "LD_PRELOAD": run("gcc", "-print-file-name=libasan.so").stdout.strip(),
        # Ruby frees little at exit, scans the stack for objects, and has its own signal stack.
        "ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=0:use_sigaltstack=0",
    }


@pytest.fixture(scope="session")
def ruby(tmp_path_factory):
    is_sanitized = "WEIR_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    environment = (sanitized if is_sanitized else installed)(tmp_path_factory.mktemp("gem"))
    environment = os.environ | environment | {"TEST_WEIR": str(WEIR)}
    return lambda *arguments: run("ruby", "-w", *arguments, env=environment)


@pytest.fixture
def made_logs():
    logs = {name: Log(name, every_module(name)).build() for name in EDITIONS}
    logs["3.41"] = Log(modules=every_module("3.41"), partial=("STDIO",)).build()
    posix = every_module("3.41")["POSIX"]
    logs["newer"] = Log(modules={"POSIX": posix, "STDIO": (9, [[0] * 9])}).build()

    extreme = plain(69, 17)
    extreme[2:5] = 2**63 - 1, 2**53 + 1, -1
    extreme[2 + 12] = -3  # RENAMED_FROM
    modules = {"POSIX": (4, [extreme, [7, *plain(69, 17)[1:]]])}
    modules["DXT_POSIX"] = (1, [trace([[0, 10, 0.5, 1.0]], [])])
    names = words("<", [FILE_ID, b"/data/caf\xe9\0", 7, "/data/café\0".encode()])
    logs["odd"] = Log(modules=modules, partial=("DXT_POSIX",)).build(names=PACKERS["zlib"](names))
    counters = Log(release=ANNOUNCING, modules={"POSIX": posix}).build()
    logs["stopped"] = traced_log(STACK, stop=5, darshan=counters)
    for name, log in logs.items():
        Path(f"{name}.darshan").write_bytes(log)
    return [f"{name}.darshan" for name in logs if name != "newer"]


def check_suite(ruby, name):
    result = ruby(RUBY / "test" / f"{name}.rb", "--seed=1")
    assert re.search(r"^[1-9]\d* runs, .* 0 failures, 0 errors, 0 skips", result.stdout, re.M)
    assert result.stderr == ""


def check_agreement(ruby, logs):
    Path("logs").write_text("".join(f"{log}\n" for log in logs))
    check_suite(ruby, "agreement")


@pytest.mark.parametrize("name", ["interface", "former", "memory"])
def test_suite(ruby, made_logs, name):
    check_suite(ruby, name)


def test_it_agrees_with_the_command(ruby, made_logs):
    check_agreement(ruby, [*made_logs, *REPO.glob("tests/fixtures/*.darshan")])


@pytest.mark.plain_build_only
def test_it_agrees_on_every_shared_log(ruby):
    check_agreement(ruby, shared("darshan-logs").glob("logs/*"))


def test_the_manuals_example_reads_a_new_log(ruby):
    copy = ["dd", "if=/dev/zero", "of=copy", "bs=1000", "count=3", "status=none"]
    weir("run", "-q", "--trace", "-o", "job.darshan", "--", *copy)
    Path("example.rb").write_text(re.search(r"```ruby\n(.*?)```", MANUAL, re.DOTALL)[1])
    lines = ruby("example.rb", "job.darshan").stdout.splitlines()
    assert lines[0] == json.loads(weir("summary", "--json", "job.darshan").stdout)["verdict"]
    assert lines[-2:] == [f"{Path.cwd()}/copy: 3000 bytes", "3 traced writes"]


@pytest.mark.plain_build_only
def test_the_gem_has_the_commands_version(ruby):
    version = ruby("-rweir", "-e", "print Weir::VERSION").stdout
    assert version in weir("dump", "--version").stdout.split()


@pytest.mark.plain_build_only
def test_the_installed_signatures_match_the_classes(ruby):
    check_suite(ruby, "signatures")
