"""The MPI-IO counters, against programs/mpiio_calls.c and programs/mpiio_families.*."""

import pytest

from counters import assert_integers, assert_timeline, assert_timers, common
from support import MPICH, MPIS, build, profile

# MPI_MODE_CREATE | MPI_MODE_RDWR, in both MPIs.
CREATE_MODE = 9

FAMILIES = {
    "INDEP": ["write", "write_at", "write_shared"],
    "COLL": ["write_all", "write_at_all", "write_ordered"],
    "SPLIT": ["write_all_begin", "write_at_all_begin", "write_ordered_begin"],
    "NB": ["iwrite", "iwrite_at", "iwrite_shared", "iwrite_all", "iwrite_at_all"],
}
BINDINGS = {
    "c": ["mpiio_families.c"],
    "mpif.h": ["mpiio_families.F90"],
    "use-mpi": ["mpiio_families.F90", "-DUSE_MPI"],
    "use-mpi_f08": ["mpiio_families.F90", "-DUSE_MPI_F08"],
}
BUILDS = [
    *(
        pytest.param((mpi, how), id=f"{mpi.name}-{binding}")
        for mpi in MPIS
        for binding, how in BINDINGS.items()
    ),
    # Debian's Open MPI has no large-count calls, and its MPICH has those of MPI-IO only in C.
    pytest.param((MPICH, ["mpiio_families.c", "-DLARGE_COUNT"]), id="mpich-large-count"),
]


@pytest.fixture(scope="module", params=BUILDS)
def families_job(request, tmp_path_factory):
    mpi, how = request.param
    return profile(tmp_path_factory.mktemp("families"), *mpi.launch(2), build(*how, mpi=mpi))


@pytest.fixture(scope="module")
def job(mpi, tmp_path_factory):
    program = build("mpiio_calls.c", mpi=mpi)
    return profile(tmp_path_factory.mktemp("mpiio"), *mpi.launch(1), program)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_call_is_counted_once_in_its_family(families_job, family):
    for call in FAMILIES[family]:
        print("checking", call)
        assert_integers(
            families_job.file("MPI-IO", call),
            **{f"{family}_READS": 2, f"{family}_WRITES": 2},
            COLL_OPENS=2,
            SYNCS=2,
            VIEWS=2,
            MODE=CREATE_MODE,
            BYTES_READ=160,
            BYTES_WRITTEN=400,
            RW_SWITCHES=2,
            MAX_READ_TIME_SIZE=80,
            MAX_WRITE_TIME_SIZE=200,
            SIZE_READ_AGG_0_100=2,
            SIZE_WRITE_AGG_100_1K=2,
            **common("ACCESS", (200, 2), (80, 2)),
            FASTEST_RANK={0, 1},
            FASTEST_RANK_BYTES=280,
            SLOWEST_RANK={0, 1},
            SLOWEST_RANK_BYTES=280,
        )


def test_every_integer_counter_of_a_mixed_sequence(job):
    assert_integers(
        job.file("MPI-IO", "mixed"),
        INDEP_OPENS=1,
        INDEP_READS=1,
        INDEP_WRITES=2,
        COLL_WRITES=1,
        SYNCS=1,
        HINTS=2,
        VIEWS=3,
        MODE=CREATE_MODE,
        BYTES_READ=80,
        BYTES_WRITTEN=5300,
        RW_SWITCHES=2,
        MAX_READ_TIME_SIZE=80,
        MAX_WRITE_TIME_SIZE={2400, 500},
        SIZE_READ_AGG_0_100=1,
        SIZE_WRITE_AGG_100_1K=1,
        SIZE_WRITE_AGG_1K_10K=2,
        **common("ACCESS", (2400, 2), (500, 1), (80, 1)),
        FASTEST_RANK_BYTES=5380,
        SLOWEST_RANK_BYTES=5380,
    )


def test_times_follow_the_calls(job):
    record = job.file("MPI-IO", "mixed")
    events = "OPEN_START OPEN_END WRITE_START READ_START READ_END WRITE_END CLOSE_START CLOSE_END"
    assert_timeline(job, record, *events.split())
    assert_timers(record)


def test_posix_sees_what_the_mpi_library_wrote(job):
    assert job.file("POSIX", "mixed")["BYTES_WRITTEN"] == 5300


def test_a_short_read_counts_what_moved(job):
    assert job.file("MPI-IO", "short_read").pick("INDEP_READS", "BYTES_READ") == (1, 20)


def test_a_failed_call_is_not_counted(job):
    assert job.file("MPI-IO", "refused").pick("INDEP_OPENS", "INDEP_READS") == (1, 0)
