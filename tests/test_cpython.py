"""CPython's tests of files, processes, threads and signals end the same under weir as without."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import PATIENCE, WEIR, Dump, require, started

pytestmark = pytest.mark.plain_build_only

SUITES = ["test_os", "test_io", "test_subprocess", "test_posix", "test_threading", "test_signal"]
# Together these sleep for a minute, and the last two depend on the machine's load.
LEFT_OUT = [
    "test_check_output_timeout",
    "test_communicate_repeated_call_after_stdout_close",
    "test_daemon_threads_shutdown_std*_deadlock",
    "test_interrupted_write_retry_*",
    "SiginterruptTest",
    "test_itimer_virtual",
    "test_stress_*",
]


def outcomes(suite, options, report, *prefix):
    """Run a suite, and map each case to how it fell short: failure, error, skipped or nothing."""
    command = [*prefix, "/usr/bin/python3", "-m", "test", "-v", "--junit-xml", report, *options]
    with started(*command, suite) as process:
        output = process.communicate("", timeout=PATIENCE)
    assert report.exists(), output
    print(*output)
    return {
        case.get("name"): {part.tag for part in case} & {"failure", "error", "skipped"}
        for case in ElementTree.parse(report).iter("testcase")
    }


@pytest.mark.parametrize("suite", SUITES)
def test_results_are_the_same(tmp_path, suite):
    require(list(Path("/usr/lib").glob(f"python3*/test/{suite}.py")), "libpython3.11-testsuite")
    log = tmp_path / "job.darshan"
    options = [f"--ignore={pattern}" for pattern in LEFT_OUT]
    profiled = outcomes(suite, options, tmp_path / "with.xml", WEIR, "run", "-q", "-o", log, "--")
    short = {case: outcome for case, outcome in profiled.items() if outcome}
    assert len(short) < len(profiled) / 2
    assert Dump(log).module("POSIX")
    if short:
        options = [f"--match={case}" for case in short]
        assert outcomes(suite, options, tmp_path / "without.xml") == short
