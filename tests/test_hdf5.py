"""HDF5's files and datasets, with several versions of the library."""

import sys
from pathlib import Path

import pytest

from support import CONDA_MPIS, PROGRAMS, WEIR, build, profile, require, run, tool, weir

LINK = "-Wl,--no-as-needed"
MODERN = ["1.14", "2"]
plain = pytest.mark.plain_build_only


def debian_flags(flavour):
    return [LINK, *run("pkg-config", "--cflags", "--libs", f"hdf5-{flavour}").stdout.split()]


def flags_of(version):
    if version == "debian":
        return debian_flags("serial")
    prefix = CONDA_MPIS / f"hdf5-{version}"
    require(prefix.exists(), f"HDF5 {version}")
    return [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", LINK, "-lhdf5"]


def calls_program(version):
    return build("hdf5_calls.c", *flags_of(version))


@pytest.fixture(params=["debian", *(pytest.param(each, marks=plain) for each in MODERN)])
def program(request):
    return calls_program(request.param)


def by_dataset(job, counter):
    return {
        record.name.removeprefix(f"{job.log.parent}/"): record[counter]
        for record in job.module("H5D")
    }


def dimensions(record, stem):
    return [record[f"{stem}_D{number}"] for number in range(1, 6)]


def test_selections_and_shapes(program, tmp_path):
    job = profile(tmp_path, program, "selections")
    file, grid = job.file("H5F", "a.h5"), job.file("H5D", "a.h5:/grid")
    assert file.pick("OPENS", "FLUSHES", "USE_MPIIO") == (1, 1, 0)
    assert grid.pick("OPENS", "READS", "WRITES", "RW_SWITCHES") == (2, 6, 2, 2)
    assert grid.pick("BYTES_READ", "BYTES_WRITTEN") == (4 * (3 * 30 + 31 + 2), 2048 + 4096)
    kinds = [f"{kind}_SELECTS" for kind in ("REGULAR_HYPERSLAB", "IRREGULAR_HYPERSLAB", "POINT")]
    assert grid.pick(*kinds) == (3, 1, 1)
    assert grid.pick("ACCESS1_ACCESS", "ACCESS1_COUNT", "ACCESS2_ACCESS") == (120, 3, 4096)
    assert dimensions(grid, "ACCESS1_LENGTH") == [0, 0, 0, 5, 6]
    assert dimensions(grid, "ACCESS1_STRIDE") == [0, 0, 0, 3, 4]
    assert dimensions(grid, "CHUNK_SIZE") == [8, 4, 0, 0, 0]
    assert grid.pick("DATASPACE_NDIMS", "DATASPACE_NPOINTS", "DATATYPE_SIZE") == (2, 1024, 4)
    assert grid["FILE_REC_ID"] % 2**64 == file.id

    deep = job.file("H5D", "a.h5:/deep")
    assert deep.pick("DATASPACE_NDIMS", "BYTES_READ") == (7, 4 * 480)
    assert dimensions(deep, "ACCESS1_LENGTH") == [5, 4, 2, 3, 1]
    shapes = job.file("HDF5", "a.h5:/deep").pick("SHAPE", "CHUNK_SHAPE")
    assert shapes == ("2x3x2x3x2x4x5", "1x3x1x3x2x2x5")

    # The chunks wait in the cache until the dataset is closed.
    beneath = job.file("UNDER_LIBRARY", "a.h5:/grid")["POSIX_BYTES_WRITTEN"]
    rest = job.file("UNDER_LIBRARY", "a.h5")["POSIX_BYTES_WRITTEN"]
    assert beneath >= 4096
    assert beneath + rest == job.file("POSIX", "a.h5")["BYTES_WRITTEN"]


def test_a_dataset_has_one_name_however_it_is_reached(program, tmp_path):
    job = profile(tmp_path, program, "names")
    assert by_dataset(job, "WRITES") == {
        "a.h5:/g/d": 4,
        "far.h5:/there": 1,
        "a.h5:(anonymous 1)": 1,
        "a.h5:/g/late": 2,
    }
    assert job.file("H5D", "a.h5:/g/d").pick("OPENS", "USE_DEPRECATED") == (4, 1)


def test_attributes_and_groups_count_for_their_file(program, tmp_path):
    file = profile(tmp_path, program, "attributes").file("HDF5", "a.h5")
    counts = [f"ATTRIBUTE_{each}" for each in ("CALLS", "OPENS", "READS", "WRITES")]
    assert file.pick(*counts, "GROUP_CALLS", "GROUP_OPENS") == (5, 1, 2, 1, 2, 1)
    assert file["F_ATTRIBUTE_TIME"] > 0


def test_failures_are_as_without_weir(program):
    alone, profiled = run(program, "failures"), weir("run", "-q", "--", program, "failures")
    assert "HDF5-DIAG" in alone.stderr
    assert profiled.stdout == alone.stdout
    assert len(profiled.stderr.splitlines()) == len(alone.stderr.splitlines())


def test_a_call_that_fails_is_traced():
    weir("run", "-q", "--trace", "-o", "job.darshan", "--", calls_program("debian"), "failures")
    events = weir("dump", "--dxt", "--format", "csv", "job.darshan").stdout
    assert [events.count(f'"{name}",') for name in ("H5Fopen", "H5Dwrite")] == [4, 4]


@plain
@pytest.mark.parametrize("case", ["names", "selections"])
def test_questions_cause_no_io(program, case):
    def accesses(*prefix):
        watch = ["-o", "calls", "-s0", "-e", "trace=pread64,pwrite64", "-P", Path("a.h5").resolve()]
        run(*prefix, tool("strace"), *watch, program, case)
        return [line.partition(",")[2] for line in Path("calls").read_text().splitlines()]

    alone = accesses()
    assert len(alone) > 3
    assert accesses(WEIR, "run", "-q", "--") == alone


def test_ids_after_a_fork_and_a_restart(program, tmp_path):
    job = profile(tmp_path, program, "strangers")
    assert by_dataset(job, "BYTES_WRITTEN") == {"a.h5:/d": 16, "b.h5:/e": 32}


@plain
def test_memory_does_not_grow_with_opens(tmp_path):
    memory = []
    for case, opens in [("few_opens", 1001), ("many_opens", 20001)]:
        (tmp_path / case).mkdir()
        job = profile(tmp_path / case, calls_program("debian"), case)
        assert job.file("H5D", "a.h5:/d")["OPENS"] == opens
        memory += [job.module("PROCESS")[0]["WEIR_MEMORY"]]
    assert memory[1] < memory[0] + 4096


@pytest.mark.parametrize("version", MODERN)
def test_multiple_asynchronous_and_direct_calls(version, tmp_path):
    job = profile(tmp_path, calls_program(version), "modern")
    counters = ("OPENS", "READS", "WRITES", "BYTES_READ", "BYTES_WRITTEN")
    assert job.file("H5D", "a.h5:/small").pick(*counters) == (2, 1, 2, 4096, 2 * 4096)
    assert job.file("H5D", "a.h5:/large").pick(*counters) == (1, 1, 2, 12288, 2 * 12288)
    beneath = sum(record["POSIX_BYTES_WRITTEN"] for record in job.module("UNDER_LIBRARY"))
    assert beneath == job.file("POSIX", "a.h5")["BYTES_WRITTEN"]


@plain
def test_version_1_8_is_only_forwarded(tmp_path):
    job = profile(tmp_path, calls_program("1.8"), "selections")
    assert job.file("POSIX", "a.h5")["BYTES_WRITTEN"] > 4096
    assert job.module("H5F") + job.module("H5D") == []


def test_parallel(mpi, tmp_path):
    program = build("hdf5_parallel.c", *debian_flags(mpi.name), mpi=mpi)
    job = profile(tmp_path, *mpi.launch(2), program)
    assert job.file("H5F", "a.h5").pick("OPENS", "USE_MPIIO") == (2, 1)
    grid = job.file("H5D", "a.h5:/grid")
    assert grid.rank == -1
    assert grid.pick("BYTES_WRITTEN", "BYTES_READ", "USE_MPIIO_COLLECTIVE") == (2048, 1024, 1)
    assert grid.pick("ACCESS1_COUNT", "ACCESS1_LENGTH_D5") == (3, 8)
    beneath = job.file("UNDER_LIBRARY", "a.h5:/grid")
    assert beneath.pick("MPIIO_BYTES_WRITTEN", "POSIX_BYTES_WRITTEN") == (2048, 2048)


@plain
def test_fortran(tmp_path):
    program = build("hdf5_fortran.F90", *debian_flags("serial"), "-lhdf5_fortran")
    assert by_dataset(profile(tmp_path, program), "BYTES_WRITTEN") == {"a.h5:/grid": 60}


@plain
def test_two_wheels_each_with_its_own_copy(tmp_path):
    job = profile(tmp_path, sys.executable, PROGRAMS / "hdf5_wheels.py")
    written = {name: size for name, size in by_dataset(job, "BYTES_WRITTEN").items() if size}
    assert written == {"a.h5:/g/series": 4000, "b.nc:/level": 2000}
    assert job.file("H5D", "a.h5:/g/series")["BYTES_READ"] == 80


@plain
def test_a_plug_in_in_the_place_of_another_reaches_its_own_copy(tmp_path):
    shared = ["-shared", "-fPIC", "-Wl,-Ttext-segment=0x20000000"]
    plug_ins = [build("hdf5_plug_in.c", *shared, *flags_of(each)) for each in MODERN]
    job = profile(tmp_path, build("hdf5_plug_in.c", "-DHOST"), *plug_ins * 2)
    assert job.file("H5F", "a.h5")["OPENS"] == 4


@plain
def test_h5repack(tmp_path):
    run(calls_program("debian"), "selections")
    repack = [tool("h5repack"), "-f", "GZIP=1", "-m", "1", "a.h5"]
    run(*repack, "alone.h5")
    job = profile(tmp_path, *repack, "b.h5")
    # The files themselves hold the time of day.
    alone, profiled = (run(tool("h5dump"), "-p", name).stdout for name in ("alone.h5", "b.h5"))
    assert profiled.replace("b.h5", "alone.h5") == alone
    assert job.file("H5D", "a.h5:/grid")["BYTES_READ"] == 4096
    assert by_dataset(job, "BYTES_WRITTEN")["b.h5:/grid"] == 4096
    beneath = [each for each in job.module("UNDER_LIBRARY") if "/b.h5" in each.name]
    written = sum(each["POSIX_BYTES_WRITTEN"] for each in beneath)
    assert written == job.file("POSIX", "b.h5")["BYTES_WRITTEN"] > 0
