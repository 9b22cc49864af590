"""Jobs on three hosts, with two ranks on each, however they are launched and however they end."""

import contextlib
import json
import os
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from hosts import cluster_in, until
from support import (
    BUILD,
    MPICH,
    OPEN_MPI,
    OPEN_MPI_5,
    PATIENCE,
    WEIR,
    Dump,
    build,
    require,
    started,
    weir,
)

pytestmark = pytest.mark.plain_build_only

RANKS, BLOCK = range(6), 100
LOG = "the job.darshan"
RUN = [WEIR, "run", "-q", "-o", LOG, "--"]
RANK = "${PMI_RANK:-$OMPI_COMM_WORLD_RANK}"
# Each daemon starts the next, as they do in a large job.
CHAIN = {
    OPEN_MPI: ["--mca", "routed_radix", 1],
    OPEN_MPI_5: ["--prtemca", "rml_base_radix", 1],
}
both_forms = pytest.mark.parametrize("form", ["outside", "inside"])
one_form_each = pytest.mark.parametrize(
    ("library", "form"), [(MPICH, "inside"), (OPEN_MPI, "outside")], ids=["mpich", "openmpi"]
)


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    with cluster_in(tmp_path_factory.mktemp("cluster")) as made:
        yield made


@pytest.fixture
def cluster(hosts):
    yield hosts
    for host in hosts.hosts:
        host.kill()
        for folder in host.job_folders():
            shutil.rmtree(folder)


def shell(script, *words):
    return ["sh", "-c", script, "sh", *words]


def job(cluster, mpi, form, *deeds):
    """The command that runs programs/cluster_job.c, with `weir run` on one side of the launcher."""
    launch, program = cluster.launch(mpi, 2), [build("cluster_job.c", mpi=mpi), *deeds]
    return [*RUN, *launch, *program] if form == "outside" else [*launch, *RUN, *program]


@contextlib.contextmanager
def held(cluster, command, ranks=RANKS):
    with started(cluster.first.enter, *command) as process:
        until(lambda: all(os.path.lexists(f"held-{rank}") for rank in ranks))
        yield process


def release(process):
    Path("go").touch()
    output = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, output


def folders_of_parts():
    return list(Path().glob("weir-*.parts"))


def the_log(cluster, is_tidy=True):
    """Keepers may outlive the launcher, so this waits for them."""
    cluster.settle()
    assert [path.name for path in Path().glob("*.darshan*")] == [LOG]
    if is_tidy:
        assert folders_of_parts() + list(Path().glob(".*")) == []
        assert [host.job_folders() for host in cluster.hosts] == [[], [], []]
    return Dump(Path(LOG).resolve())


def notes():
    summary = json.loads(weir("summary", "--json", LOG).stdout)
    return {note["kind"]: note["text"] for note in summary["notes"]}


def written(log, name):
    return sum(record["BYTES_WRITTEN"] for record in log.file_records("POSIX", name))


def assert_files(log, ranks=RANKS, twice=()):
    assert log.header["nprocs"] == "6"
    own = [record for record in log.module("POSIX") if "/own-" in record.name]
    assert sorted((r.rank, Path(r.name).name, r["BYTES_WRITTEN"]) for r in own) == [
        (rank, f"own-{rank}", BLOCK * (rank + 1)) for rank in ranks
    ]
    assert written(log, "shared") == sum(BLOCK * (rank + 1) for rank in [*ranks, *twice])


def assert_exact(log, ranks=RANKS, twice=()):
    assert_files(log, ranks, twice)
    messages = log.named("MPI", "MPI_Sendrecv")
    assert sorted((r.rank, r["CALLS"], r["BYTES_SENT"]) for r in messages) == [
        (rank, 1, 4) for rank in ranks
    ]


def assert_whole(log):
    assert_exact(log)
    assert log.file("POSIX", "shared").rank == -1
    assert log.header["weir_status"] == "0"
    assert not {"missing-ranks", "unfinished", "ending"} & set(notes())


def last_close(log):
    return max(log.file("POSIX", f"own-{rank}")["F_CLOSE_END_TIMESTAMP"] for rank in RANKS)


def attempts():
    """A host that a busy machine stalls for seconds rightly leaves a part, so the tree has several
    chances. The counts must be exact in each."""
    for _ in range(4):
        yield
        for path in [LOG, "shared", *Path().glob("own-*")]:
            os.remove(path)
    pytest.fail("the hosts never gathered over MPI")


def test_one_host_writes_what_the_tree_gathered(cluster, any_mpi):
    command = [*cluster.launch(any_mpi, 2), build("cluster_job.c", mpi=any_mpi)]
    for _ in attempts():
        listing = cluster.first.run(*RUN, *shell('"$@" && ls weir-*.parts', *command)).stdout
        log = the_log(cluster)
        assert_whole(log)
        kinds = sorted(name[0] for name in listing.split() if name.endswith(".part"))
        if "g" in kinds:
            break
    # A host rightly writes again if its ranks take over a second to end.
    is_slow = float(log.header["run time"]) - last_close(log) > 1
    assert kinds == ["g"] or (is_slow and set(kinds) == {"g", "l"})
    assert int(log.header["weir_clock_error"]) > 0


def test_the_tree_aligns_a_host_whose_clock_is_off(cluster, any_mpi):
    library = require(list(Path("/usr/lib").glob("*/faketime/libfaketime.so.1")), "libfaketime")[0]
    lag = 100 * PATIENCE
    fake = f"LD_PRELOAD={library} FAKETIME=-{lag} NO_FAKE_STAT=1 DONT_FAKE_MONOTONIC=1"
    skewed = shell(f'[ "$(uname -n)" != birch ] || export {fake}; exec "$@"')
    program = build("cluster_job.c", mpi=any_mpi)
    for _ in attempts():
        cluster.first.run(*cluster.launch(any_mpi, 2), *skewed, *RUN, program)
        log = the_log(cluster)
        assert_whole(log)
        if float(log.header["run time"]) < lag / 2:
            break
    assert 0 < last_close(log) < lag / 2
    assert int(log.header["weir_clock_error"]) > 0


@pytest.mark.parametrize(
    ("library", "options"),
    [
        (OPEN_MPI, ["-x", "OWN=kept"]),
        (OPEN_MPI, ["--mca", "mca_base_env_list", "OWN=kept"]),
        (OPEN_MPI, ["--tune", "tune.conf"]),
        (OPEN_MPI_5, ["-x", "OWN=kept"]),
    ],
    ids=["x", "list", "tune", "x-5"],
)
def test_settings_reach_open_mpi_beside_the_users_own(cluster, library, options):
    Path("tune.conf").write_text("-x OWN=kept\n")
    home = Path("Weir at  home").resolve()
    shutil.copytree(BUILD / "lib", home / "lib", ignore=shutil.ignore_patterns("*.a"))
    shutil.copytree(BUILD / "bin", home / "bin")
    odd = "/no such/$place `x` \"'\\"
    ranks = shell(
        'printf "%s\\n" "$OWN $WEIR_TRACE_PATHS" > "saw-$OMPI_COMM_WORLD_RANK"; exec "$1"'
    )
    cluster.first.run(
        *[home / "bin" / "weir", "run", "--trace-paths", odd, *RUN[2:]],
        *[*cluster.launch(library, 2), *CHAIN[library], *options],
        *[*ranks, build("cluster_job.c", mpi=library)],
    )
    assert [Path(f"saw-{rank}").read_text() for rank in RANKS] == [f"kept {odd}\n"] * 6
    assert_whole(the_log(cluster))


def test_open_mpi_keeps_the_users_agent_and_runs_where_weir_is_absent(cluster):
    agent = Path("agent").resolve()
    agent.write_text('#!/bin/sh\nexport THROUGH=agent\nexec orted "$@"\n')
    agent.chmod(0o755)
    with cluster.hosts[2].lacking(WEIR.parent):
        output = cluster.first.run(
            *[*RUN, *cluster.launch(OPEN_MPI, 2)],
            *shell('echo "$THROUGH"; exec "$1"', build("cluster_job.c", mpi=OPEN_MPI)),
            env=os.environ | {"OMPI_MCA_orte_launch_agent": str(agent)},
        )
    assert output.stdout.split() == ["agent"] * 4
    assert_exact(the_log(cluster), range(4))
    assert "4-5" in notes()["missing-ranks"]


@one_form_each
def test_what_follows_finalize_counts_once(cluster, library, form):
    cluster.first.run(*job(cluster, library, form, "3:go-on", "3:fail"), status=3)
    log = the_log(cluster)
    assert_exact(log, twice=[3])
    assert log.header["weir_status"] != "0"


def test_an_unprofiled_rank_and_a_pending_receive_hang_nothing(cluster, mpi):
    most = shell(f'[ {RANK} = 2 ] || set -- {shlex.join(map(str, RUN))} "$@"; exec "$@"')
    program = build("cluster_job.c", mpi=mpi)
    cluster.first.run(*cluster.launch(mpi, 2), *most, program, "3:listen")
    assert_exact(the_log(cluster), [0, 1, 3, 4, 5])
    assert "1 of 6 ranks (rank 2)" in notes()["missing-ranks"]


def test_a_host_that_cannot_see_the_logs_folder_still_runs_its_ranks(cluster):
    Path("disk/logs").mkdir(parents=True)
    profiled = [WEIR, "run", "-q", "-o", f"disk/logs/{LOG}", build("cluster_job.c", mpi=MPICH)]
    with cluster.hosts[2].lacking(Path("disk").resolve()):
        done = cluster.first.run(*cluster.launch(MPICH, 2), *profiled)
    assert "rank 4 on cedar runs without a profile" in done.stderr
    os.chdir("disk/logs")
    cluster.settle()
    assert "4-5" in notes()["missing-ranks"]


def test_a_wrapper_that_sheds_weir_has_not_died(cluster, mpi):
    most = shell(f'[ {RANK} != 2 ] || unset LD_PRELOAD; exec "$@"')
    cluster.first.run(*RUN, *cluster.launch(mpi, 2), *most, build("cluster_job.c", mpi=mpi))
    assert_exact(the_log(cluster), [0, 1, 3, 4, 5])
    assert set(notes()) & {"unfinished", "ending", "unseen-io"} == {"unseen-io"}


def test_a_late_rank_and_a_killed_keeper(cluster, mpi):
    birch = cluster.hosts[1]
    command = job(cluster, mpi, "inside", "2:hold", "5:hold")
    with held(cluster, command, [2, 5]) as process:
        (keeper,) = birch.named("weir-keeper")
        os.kill(keeper, signal.SIGKILL)
        until(lambda: list(Path().glob("weir-*.parts/roll-*")))
        release(process)
    cluster.settle()
    birch.run(WEIR, "recover")
    assert_whole(the_log(cluster))


@one_form_each
def test_a_deleted_folder_of_parts(cluster, library, form):
    with held(cluster, job(cluster, library, form, "*:hold")) as process:
        (folder,) = folders_of_parts()
        shutil.rmtree(folder)
        release(process)
    assert_whole(the_log(cluster))


def test_abort(cluster, mpi):
    cluster.first.run(*job(cluster, mpi, "outside", "3:abort"), status=7)
    assert_exact(the_log(cluster))
    assert "unfinished" in notes()


@one_form_each
def test_a_dead_host_is_recovered(cluster, library, form):
    cedar = cluster.hosts[2]
    with held(cluster, job(cluster, library, form, "*:hold")) as process:
        cedar.kill()
        process.communicate(timeout=PATIENCE)
        assert process.returncode != 0
    cluster.end_ranks("cluster_job")
    if form == "inside":
        cluster.settle()
        cluster.first.run(WEIR, "recover", LOG)
    assert_exact(the_log(cluster, is_tidy=False), range(4))
    assert "4-5" in notes()["missing-ranks"]
    cedar.run(WEIR, "recover")
    assert_exact(the_log(cluster))
    assert "missing-ranks" not in notes()


@both_forms
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=["term", "kill"])
def test_a_time_limit(cluster, form, number):
    """A scheduler signals every process of the job, Weir's too."""
    with held(cluster, job(cluster, MPICH, form, "*:hold")):
        for host in cluster.hosts:
            host.signal(signal.SIGSTOP)
        for each in (number, signal.SIGCONT):
            for host in cluster.hosts:
                host.signal(each)
        cluster.settle()
    for host in cluster.hosts if number == signal.SIGKILL else []:
        host.run(WEIR, "recover")
    assert_exact(the_log(cluster))
    assert "unfinished" in notes()


@pytest.mark.parametrize(
    "variables",
    [
        "RANK={} WORLD_SIZE=6 LOCAL_WORLD_SIZE=2 MASTER_ADDR=ash MASTER_PORT=29500",
        "PMI_RANK={} PMI_SIZE=6 PMI_JOBID=12",
        "SLURM_PROCID={} SLURM_STEP_NUM_TASKS=6 SLURM_STEP_NUM_NODES=3 SLURM_JOB_ID=12",
    ],
    ids=["torchrun", "pmi", "slurm"],
)
def test_ranks_without_mpi_need_not_overlap(cluster, variables):
    for rank in RANKS:
        script = f"printf %{BLOCK * (rank + 1)}s | tee -a shared > own-{rank}"
        cluster.hosts[rank // 2].run("env", *variables.format(rank).split(), *RUN, *shell(script))
    log = the_log(cluster)
    assert log.header["nprocs"] == "6"
    assert sorted(
        (record.rank, Path(record.name).name)
        for record in log.module("POSIX")
        if "/own-" in record.name
    ) == [(rank, f"own-{rank}") for rank in RANKS]
    assert log.file("STDIO", "shared").pick("BYTES_WRITTEN") == (2100,)


def test_openshmem(cluster):
    program = build("shmem_calls.c", "-g", "-Wl,--no-as-needed", "-lm", mpi=OPEN_MPI, shmem=True)
    # Open MPI 4.1's memory hooks crash an OpenSHMEM program at exit, profiled or not.
    cluster.first.run(*RUN, *cluster.launch(OPEN_MPI), "--mca", "memory", "^patcher", program)
    calls = the_log(cluster).named("SHMEM", "shmem_collect32")
    assert sorted((r.rank, r["BYTES_SENT"]) for r in calls) == [(0, 4), (1, 8), (2, 12)]


def test_fortran_writes_as_it_exits(cluster, mpi):
    program = build("fortran_ending.F90", "-DF08", mpi=mpi)
    cluster.first.run(*RUN, *cluster.launch(mpi), program, "finalize")
    log = the_log(cluster)
    assert log.file("MPI-IO", "data")["BYTES_WRITTEN"] == 3 * 4
    assert written(log, "text") == 3 * 10


@one_form_each
def test_a_trace_has_every_hosts_calls(cluster, library, form):
    command = job(cluster, library, form)
    command.insert(command.index("run") + 1, "--trace")
    cluster.first.run(*command)
    assert_whole(the_log(cluster))
    query = "select rank, count(length) from events where name like '%/own-_' group by 1"
    rows = weir("query", "--csv", query, LOG).stdout.split()[1:]
    assert rows == [f"{rank},{rank + 1}" for rank in RANKS]
