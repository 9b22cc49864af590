"""What `weir run --trace` records, against programs/traced.c and programs/traced_mpi.c."""

import os
import signal
import sys
from collections import Counter, namedtuple
from pathlib import Path

import pytest

from losses import notes, with_own_mounts
from mpi_jobs import FLAGS
from support import BUILD, MIB, OPEN_MPI, REPO, WEIR, Dump, build, parse_value, run, tool, weir

# The sanitizer's library cannot be linked to a plain program.
pytestmark = pytest.mark.plain_build_only

LOG = "job.darshan"
RUN = [WEIR, "run", "-q", "-o", LOG]
Call = namedtuple(
    "Call",
    "rank process thread stop layer function enclosing object way offset size start end count",
)


def linked(source, library):
    flags = [f"-I{REPO}/include", "-Wl,--no-as-needed", BUILD / "lib" / library]
    return build(source, *flags, f"-Wl,-rpath,{BUILD / 'lib'}")


def calls(*options, on=None):
    lines = run(linked("list_trace.c", "libweirlog.so"), LOG, *options).stdout.splitlines()
    wanted = f"\t{Path(on).resolve()}\t" if on else ""
    return [Call(*map(parse_value, line.split("\t"))) for line in lines if wanted in line]


def runs():
    """The runs of reads of consecutive bytes."""
    return [call for call in calls("runs", on="data") if call.function == "pread"]


def brief(found):
    return [(call.function, call.way, call.offset, call.size) for call in found]


def trace(*arguments, flags=("--trace",), **options):
    return run(*RUN, *flags, "--", build("traced.c"), *arguments, **options)


def trace_ranks(mpi, case, *launch_options):
    program = build("traced_mpi.c", *FLAGS, mpi=mpi)
    run(*RUN, "--trace", "--", *mpi.launch(2), *launch_options, program, case)


def reads():
    return Dump(Path(LOG).resolve()).file("POSIX", "data")["READS"]


def plain(*functions):
    return [(function, "-", -1, -1) for function in functions]


def test_posix_calls_have_their_offsets_and_times():
    trace("posix")
    found = calls(on="data")
    assert brief(found) == [
        *plain("open"),
        ("write", "w", 0, 100),
        ("write", "w", 100, 50),
        ("pwrite", "w", 2**33, 7),
        *plain("lseek"),
        ("read", "r", 20, 30),
        *plain("pread", "ftruncate", "fsync", "close", "unlink"),
    ]
    times = [time for call in found for time in (call.start, call.end)]
    assert times == sorted(times)
    assert found[5].start - found[4].end >= 49_900_000
    record = Dump(Path(LOG).resolve()).file("POSIX", "data")
    assert found[5].start / 1e9 == pytest.approx(record["F_READ_START_TIMESTAMP"], abs=1e-6)
    assert found[5].end / 1e9 == pytest.approx(record["F_READ_END_TIMESTAMP"], abs=1e-6)


def test_stdio_calls_that_stay_in_the_buffer():
    trace("stdio")
    assert brief(calls(on="text")) == [
        *plain("fopen"),
        *[("fwrite", "w", offset, 10) for offset in (0, 10, 20)],
        ("fprintf", "w", 30, 4),
        ("fwrite", "w", 34, 10000),
        *plain("fflush", "fseek"),
        ("fgetc", "r", 30, 1),
        ("fgets", "r", 31, 3),
        *plain("fclose"),
    ]


def test_an_asynchronous_request():
    trace("background")
    assert brief(calls(on="data")) == [*plain("open"), ("aio_write", "w", 512, 64)]


def test_regions_enclose_by_time():
    run(*RUN, "--trace", "--", linked("regions.c", "libweirtimers.so"), "nest")
    regions = [call for call in calls() if call.layer == "REGION"]
    inner = ["assemble"] * 3 + ["sleep", "save"]
    assert [call.object for call in regions] == [*(f"solve/{name}" for name in inner), "solve"]
    saving = calls(on="data")
    assert regions[4].start <= saving[0].start
    assert saving[-1].end <= regions[4].end


def test_each_library_encloses_the_layer_beneath():
    Path("in.cdl").write_text(
        "netcdf x { dimensions: n = 2; variables: int v(n); data: v = 1, 2; }"
    )
    run(*RUN, "--trace", "--", tool("ncgen"), "-k", "nc4", "-o", "out.nc", "in.cdl")
    found = calls()
    layers = {call.function: call.layer for call in found}
    stack = {(call.layer, layers.get(call.enclosing)) for call in found if call.way == "w"}
    assert stack == {("netCDF", None), ("HDF5", "netCDF"), ("POSIX", "HDF5")}


def test_threads_and_children_have_streams_of_their_own():
    trace("family", 20_000)
    found = runs()
    assert [(call.offset, call.count) for call in found] == [(0, 20_000)] * 6
    assert len({call.thread for call in found}) == 6
    assert sorted(Counter(call.process for call in found).values()) == [1, 5]
    assert len([call for call in calls("runs") if call.function == "pwrite"]) == 1


def test_five_million_reads_in_bounded_memory():
    measure = "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2][2])"
    command = [*RUN, "--trace", "--", build("traced.c"), "preads", 5_000_000]
    assert int(run(sys.executable, "-Sc", measure, *command).stdout) * 1024 < 32 * MIB
    assert [(call.offset, call.count, call.stop) for call in runs()] == [(0, 5_000_000, -1)]
    assert Path(LOG).stat().st_size < 2 * 5_000_000
    (process,) = Dump(LOG).module("PROCESS")
    assert process["WEIR_MEMORY"] < MIB
    assert process["UNSEEN_BYTES_WRITTEN"] == 0


@pytest.mark.parametrize("microseconds", range(10_000, 30_000, 1_700))
def test_a_kill_loses_and_repeats_nothing(microseconds):
    trace("killed", microseconds, status=-signal.SIGKILL)
    found = runs()
    assert [call.offset for call in found] in ([0], [])
    assert reads() - sum(call.count for call in found) in (0, 1)


def test_recovery_has_the_trace_and_leaves_nothing():
    Path("spools").mkdir()
    script = ["sh", "-c", '"$0" preads 100000; kill -9 $PPID', build("traced.c")]
    run(*RUN, "--trace", "--spool", "spools", "--", *script, status=-signal.SIGKILL)
    assert list(Path("spools").glob("weir-trace-*/*"))
    # The shell may outlive `weir run` for a moment.
    while not Path(LOG).exists():
        weir("recover", "--spool", "spools")
    assert [call.count for call in runs()] == [100_000]
    assert not os.listdir("spools")


def test_handlers_that_interrupt_and_jump_out():
    trace("interrupted", 300_000)
    found = calls("runs", on="data")
    assert {call[1:] for call in brief(found) if call[0] == "pwrite"} == {("w", 5, 3)}
    # A jump repeats a read, and may cost the event that it fell in.
    seen = {at for call in runs() for at in range(call.offset, call.offset + call.count)}
    assert seen == set(range(MIB, MIB + 300_000))


def assert_stopped(cause):
    (found,) = runs()
    assert 10_000 < found.count < reads() == 1_000_000
    assert found.end == pytest.approx(found.stop, abs=100)
    (note,) = notes(LOG, "trace-stopped")
    assert cause in note


def test_a_full_disk_stops_only_the_trace():
    script = 'mkdir disk; mount -t tmpfs -o size=2m none disk; "$@"'
    command = [*RUN, "--trace", "--spool", "disk", "--", build("traced.c"), "preads", 1_000_000]
    with_own_mounts(script, "sh", *command)
    assert_stopped("No space left")


def test_a_limit_on_file_size_stops_only_the_trace():
    trace("limited", 1_000_000)
    assert_stopped("File too large")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], []),
        (["--trace-layers", "stdio, MPI-IO"], ["text"]),
        (["--trace-layers", "posix", "--trace=no"], []),
        (["--trace-paths", "{}/data:{}/tex"], ["data"]),
        (["--trace-paths", "{}/"], ["data", "text"]),
    ],
)
def test_limits(flags, expected):
    flags = [flag.replace("{}", str(Path.cwd())) for flag in flags]
    run(*RUN, *flags, "--", "sh", "-c", '"$0" posix; "$0" stdio', build("traced.c"))
    objects = {call.object for call in calls()} - {str(Path.cwd())}
    assert objects == {str(Path(name).resolve()) for name in expected}


def test_an_unknown_layer_is_refused():
    assert (
        "--trace-layers: 'posix,' is" in trace(flags=["--trace-layers=posix,"], status=125).stderr
    )


def test_mpi_calls_and_what_they_enclose(mpi):
    trace_ranks(mpi, "messages")
    moved = [call for call in calls() if call.layer == "MPI" and call.size >= 0]
    assert sorted((call.rank, call.function, call.way, call.size) for call in moved) == [
        (0, "MPI_Allreduce", "w", 12),
        (0, "MPI_Send", "w", 20),
        (1, "MPI_Allreduce", "w", 12),
        (1, "MPI_Wait", "r", 20),
    ]
    assert [call.object for call in moved if call.function == "MPI_Send"] == ["0->1"]
    found = [call for call in calls(on="data") if call.rank == 1]
    assert brief(call for call in found if call.layer == "MPI-IO") == [
        *plain("MPI_File_open"),
        ("MPI_File_write_at", "w", 0, 10),
        ("MPI_File_read_at", "r", 4, 6),
        *plain("MPI_File_set_view"),
        ("MPI_File_write_all", "w", -1, 0),
        *plain("MPI_File_close"),
    ]
    beneath = {(call.way, call.enclosing) for call in found if call.size > 0}
    assert beneath == {("w", ""), ("r", ""), ("w", "MPI_File_write_at"), ("r", "MPI_File_read_at")}


def assert_true_offsets():
    for name in ("plain", "vector", "subarray", "darray"):
        data = Path(name).read_bytes()
        found = [call for call in calls(on=name) if call.layer == "MPI-IO" and call.way == "w"]
        assert len(found) == 12
        truth = [data.index(call.size // 4) for call in found]
        assert [(call.function, call.offset) for call in found] == [
            (call.function, offset) for call, offset in zip(found, truth)
        ], name


@pytest.mark.parametrize("pointer", ["individual", "shared"])
def test_offsets_are_those_of_the_bytes_that_changed(any_mpi, pointer):
    trace_ranks(any_mpi, pointer)
    assert_true_offsets()


@pytest.mark.parametrize("pointer", ["individual", "shared"])
def test_offsets_under_open_mpis_romio(pointer):
    trace_ranks(OPEN_MPI, pointer, "--mca", "io", "^ompio")
    assert_true_offsets()
