"""OpenSHMEM calls are counted by PE and by peer, and what runs beneath them is not."""

import pytest

from support import OPEN_MPI, OPEN_MPI_5, build, profile

# Open MPI 4.1's memory hooks crash an OpenSHMEM program at exit, profiled or not.
NO_HOOKS = ["--mca", "memory", "^patcher"]
# Calls, bytes sent and bytes received, on each PE.
REMOTE = {
    "long_put": (1000, 64000, 0),
    "putmem_nbi": (1, 5, 0),
    "put128": (1, 32, 0),
    "short_iput": (1, 8, 0),
    "ctx_int_put": (1, 12, 0),
    "ctx_iget32": (1, 0, 20),
    "get16_nbi": (1, 0, 14),
    "float_p": (1, 4, 0),
    "double_p": (1, 8, 0),
    "longdouble_p": (1, 16, 0),
    "long_p": (1, 8, 0),
    "float_g": (1, 0, 4),
    "longdouble_g": (1, 0, 16),
    "double_atomic_swap": (1, 8, 8),
    "long_atomic_inc": (1, 8, 0),
    "long_atomic_fetch_add": (1, 8, 8),
    "long_atomic_compare_swap": (1, 16, 8),
    "long_atomic_fetch": (1, 0, 8),
}
ONCE = "init malloc free ctx_create ctx_quiet ctx_destroy barrier_all fence long_wait_until"


def expected_calls(pe, finalizes):
    once = [*ONCE.split(), "set_lock", "clear_lock", *["finalize"] * finalizes]
    calls = REMOTE | dict.fromkeys(once, (1, 0, 0))
    calls |= {"quiet": (2, 0, 0), "long_sum_to_all": (1, 24, 24), "alltoall64": (1, 24, 24)}
    calls |= {"fcollect32": (1, 16, 48), "collect32": (1, 4 * (pe + 1), 0)}
    calls |= [{"broadcast64": (1, 0, 16)}, {}, {"broadcast64": (1, 16, 0)}][pe]
    return {f"shmem_{name}": counts for name, counts in calls.items()}


@pytest.mark.parametrize("finalizes", [True, False], ids=["finalize", "return"])
@pytest.mark.parametrize("library", [OPEN_MPI, OPEN_MPI_5], ids=lambda mpi: mpi.name)
def test_calls_and_peers(tmp_path, library, finalizes):
    program = build("shmem_calls.c", "-g", "-Wl,--no-as-needed", "-lm", mpi=library, shmem=True)
    job = profile(tmp_path, *library.launch(3), *NO_HOOKS, program, *["return"] * (not finalizes))
    assert job.header["nprocs"] == "3"
    assert job.module("MPI") == job.module("COMM") == []

    peers = {}
    for pe in range(3):
        counted = {
            record.name: record.pick("CALLS", "BYTES_SENT", "BYTES_RECEIVED")
            for record in job.module("SHMEM")
            if record.rank == pe
        }
        assert counted == expected_calls(pe, finalizes)
        for name, column in (f"{pe}->{(pe + 1) % 3}", 1), (f"{(pe + 1) % 3}->{pe}", 2):
            rows = [row for row in REMOTE.values() if row[column]]
            peers[pe, name] = sum(row[0] for row in rows), sum(row[column] for row in rows)
    found = {(peer.rank, peer.name): peer.pick("MESSAGES", "BYTES") for peer in job.module("PEER")}
    assert found == peers

    puts = [site for site in job.module("SITE") if site["FUNCTION"] == "shmem_long_put"]
    assert [site["CALLER"] for site in puts] == ["transfer"] * 3
