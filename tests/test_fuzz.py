"""Runs each libFuzzer harness briefly, or for FUZZ_SECONDS on a corpus that is kept."""

import os
import re
import subprocess

import pytest

import fuzz_seeds
from support import BUILD, REPO, tool

# The harnesses have a sanitizer build of their own.
pytestmark = pytest.mark.plain_build_only

FUZZ = BUILD / "fuzz"
HARNESSES = {"darshan3": "log", "darshan2": "log", "trailer": "trailer", "spool": "spool"}
SECONDS = os.environ.get("FUZZ_SECONDS")
RUNS = 2000
LEAST_EDGES = {"darshan3": 800, "darshan2": 600, "trailer": 800, "spool": 1300}


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    options = [f"-DCMAKE_C_COMPILER={tool('clang')}", "-DWEIR_SANITIZE=ON", "-DWEIR_FUZZ=ON"]
    subprocess.run(["cmake", "-S", REPO, "-B", FUZZ, *options], check=True)
    subprocess.run(["cmake", "--build", FUZZ, "--parallel", "2", "--target", "fuzzers"], check=True)
    return fuzz_seeds.make(tmp_path_factory.mktemp("job"))


@pytest.mark.parametrize("name", HARNESSES)
def test_fuzzer_finds_nothing(name, seeds, tmp_path):
    for index, seed in enumerate(seeds[name]):
        (tmp_path / str(index)).write_bytes(seed)
    corpus = FUZZ / "corpus" / name if SECONDS else tmp_path / "found"
    corpus.mkdir(parents=True, exist_ok=True)
    length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", f"-runs={RUNS}"]
    limits = ["-timeout=120", "-malloc_limit_mb=256", f"-artifact_prefix={FUZZ}/{name}-"]
    command = [FUZZ / "bin" / f"fuzz_{HARNESSES[name]}", *length, *limits, corpus, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stderr[-8000:]
    print(name, re.findall(r".*\bDONE\b.*", done.stderr)[0])
    # Seeds that are refused at the door would reach far fewer edges.
    assert int(re.findall(r"DONE +cov: (\d+)", done.stderr)[0]) > LEAST_EDGES[name]
