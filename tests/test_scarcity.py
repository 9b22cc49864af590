"""A lack of disk, memory or a working stderr never hurts the command."""

import os
import subprocess
from pathlib import Path

import pytest

from losses import notes, with_own_mounts, written
from support import KIB, MIB, PATIENCE, WEIR, Dump, build, run

LOG = "job.darshan"
RUN = [WEIR, "run", "-q", "-o", LOG]


@pytest.mark.parametrize("limit", [0, 1, 128])
def test_a_limit_on_file_size_with_stderr_in_a_file(limit):
    Path("errors").write_bytes(bytes(MIB))
    script = (
        f'ulimit -f {limit}; exec "$0" run --spool absent -- sh -c "echo ran; exit 3" 2>>errors'
    )
    assert run("sh", "-c", script, WEIR, status=3).stdout == "ran\n"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--", "sh", "-c", "exit 3"], 3),
        (["--spool", "absent", "--", "sh", "-c", "exit 3"], 3),
        (["--", "./no-such-program"], 127),
        (["--memory", "junk", "--", "true"], 125),
    ],
)
def test_stderr_in_a_closed_pipe(arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([WEIR, "run", *arguments], stderr=writer, timeout=PATIENCE, check=False)
    os.close(writer)
    assert done.returncode == status


@pytest.mark.parametrize("signals", ["--default-signal", "--ignore-signal"])
def test_the_command_keeps_its_own_answer_to_failed_writes(signals):
    setting, report = ["env", f"{signals}=PIPE,XFSZ"], ["grep", "^SigIgn", "/proc/self/status"]
    assert run(*setting, *RUN, "--", *report).stdout == run(*setting, *report).stdout


def on_small_disk(*command):
    script = 'mkdir disk; mount -t tmpfs -o size=2m none disk; "$@"'
    return with_own_mounts(script, "sh", *RUN, "--spool", "disk", "--", *command)


def test_a_spool_disk_that_fills_up_costs_only_detail():
    on_small_disk(build("many_files.c"), 10_000, 8)
    assert written(LOG) == (10_000, 30_000)
    assert notes(LOG, "folded")


def test_a_process_that_finds_the_spool_disk_full_is_named():
    script = 'cat /dev/zero > disk/filler 2> /dev/null; "$0"'
    on_small_disk("sh", "-c", script, build("hidden_io.c"))
    assert Path("hidden").stat().st_size == 8 * MIB
    assert any("hidden_io" in note and "no room" in note for note in notes(LOG, "unseen-io"))


def test_with_no_spool_disk_the_command_runs_unprofiled():
    # The build and the current folder may be under /tmp, so it is not covered but made read-only.
    script = """mkdir logs; mount -t tmpfs -o ro none /dev/shm; mount --rbind /tmp /tmp
        mount -o remount,bind,ro /tmp; mount -t tmpfs none "$PWD/logs"; unset TMPDIR
        "$@" -o "$PWD/logs" -- sh -c 'echo ran; exit 3'"""
    done = with_own_mounts(script, "sh", *RUN, status=3)
    assert done.stdout == "ran\n"
    assert "running without a profile" in done.stderr


@pytest.mark.parametrize("victim", ["spools", "spools/*/*"])
def test_spools_that_are_deleted_are_reported(victim):
    Path("spools").mkdir()
    script = f'"$0"; rm -r {victim}; for i in $(seq 2000); do echo > file$i; done; "$0"; exit 3'
    done = run(*RUN, "--spool", "spools", "--", "sh", "-c", script, build("hidden_io.c"), status=3)
    assert len(list(Path().glob("file*"))) == 2000
    assert "deleted while the job ran" in done.stderr
    assert any("deleted while the job ran" in note for note in notes(LOG, "unseen-io"))


def spool_sizes():
    return [each["WEIR_MEMORY"] for each in Dump(Path(LOG)).module("PROCESS")]


@pytest.mark.plain_build_only
def test_a_limit_on_address_space_leaves_most_of_it_to_the_program():
    run("sh", "-c", 'ulimit -v 32768; exec "$@"', "sh", *RUN, build("many_files.c"), 10_000, 8)
    assert written(LOG) == (10_000, 30_000)
    assert max(spool_sizes()) <= 2 * MIB


def in_mock_group(membership, files, *arguments):
    """Run weir on one processor, with stand-ins for the kernel's files on control groups."""
    Path("membership").write_text(membership)
    for name, text in files.items():
        Path("groups", name).parent.mkdir(parents=True, exist_ok=True)
        Path("groups", name).write_text(f"{text}\n")
    script = """mount --bind groups /sys/fs/cgroup; mount --bind membership /proc/$$/cgroup
        exec "$@" """
    pinned = ["taskset", "-c", min(os.sched_getaffinity(0))]
    return with_own_mounts(script, "sh", *pinned, *RUN, *arguments)


V1, V2 = "5:cpu:/other\n4:memory:/job/step\n0::/\n", "0::/job/step\n"
V1_FILE = "memory.limit_in_bytes"


@pytest.mark.parametrize(
    ("membership", "files", "budget"),
    [
        (V2, {"job/memory.max": 64 * MIB, "job/step/memory.max": "max"}, "4096K"),
        (V2, {"job/step/memory.max": 64 * MIB, "job/step/memory.high": 32 * MIB}, "2048K"),
        (V2, {"memory.max": 4 * MIB}, "1024K"),
        (V2, {"job/step/memory.max": "max"}, ""),
        (V2, {"job/step/memory.max": 2**36}, ""),
        (V1, {f"memory/job/step/{V1_FILE}": 64 * MIB, f"memory/other/{V1_FILE}": MIB}, "4096K"),
        (V1, {f"memory/{V1_FILE}": 2**63 - 4 * KIB}, ""),
    ],
)
def test_a_memory_limit_lowers_the_default_budget(membership, files, budget):
    done = in_mock_group(membership, files, "sh", "-c", 'printf %s "$WEIR_MEMORY"')
    assert done.stdout == budget


def test_a_budget_that_the_user_gave_is_kept():
    report = ["--memory", "256M", "printenv", "WEIR_MEMORY"]
    assert in_mock_group(V2, {"memory.max": 64 * MIB}, *report).stdout == "256M\n"


def test_all_processes_together_keep_to_a_share_of_the_limit():
    script = """"$0" 5000 8; "$0" 5000 8
        until [ -e "${WEIR_JOB##*:}/full" ]; do :; done
        for i in 1 2 3 4 5 6; do "$0" 5000 8; done"""
    in_mock_group(V2, {"memory.max": 32 * MIB}, "sh", "-c", script, build("many_files.c"))
    assert written(LOG) == (40_000, 120_000)
    assert sum(spool_sizes()) < 6 * MIB
    assert notes(LOG, "folded")
