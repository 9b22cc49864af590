"""What is timed, one row each: a name, the small and large sizes, a command and its inputs."""

from bench.rows import Case, Job, Launcher, Tool

MPICH = Launcher("mpiexec.mpich -n 2", "DARSHAN_MPICH", "MPIP_MPICH")
OPEN_MPI = Launcher("mpiexec.openmpi --oversubscribe -n 2", "DARSHAN_OPENMPI", "MPIP_OPENMPI")
# Open MPI 4.1's memory hooks crash an OpenSHMEM program at exit, profiled or not.
SHMEM = Launcher("oshrun --oversubscribe --mca memory ^patcher -n 2")
ALONE = Launcher()

FILES, TRACE, DXT = "files.darshan", "trace.darshan", "dxt.darshan"
PARSER, PYDARSHAN = "$DARSHAN_UTIL/darshan-parser", "$PYDARSHAN -m darshan"
CATS = "sh -c 'for i in $$(seq $n); do cat note; done'"
ALWAYS_ON = """sh -c 'for i in $$(seq $n); do
LD_PRELOAD="$build/lib/libweir.so" WEIR_NON_MPI=1 WEIR_OUTPUT=$$i.darshan cat note; done'"""
LOADER = """python3 -c 'import pathlib
for path in pathlib.Path("samples").iterdir(): path.read_bytes()'"""
BUILD = "sh -c 'make -s -j$$(nproc) VPATH=units $$(seq -f %.0f.o $n)'"
SQL = "'SELECT name, sum(posix_bytes_written) FROM posix GROUP BY name ORDER BY 2 DESC LIMIT 5'"


def loop(
    name: str, large: int, peers: str = "", launcher: Launcher = ALONE, files: bool = False
) -> Job:
    """PROGRAM/LOOP, of bench/programs."""
    program, step = name.split("/")
    return Job(name, large // 100, large, f"./{program} {step} $n", program, launcher, peers, files)


def timed(command: str) -> str:
    return f"date +bench-start\\ %s.%N >&2 && {command} && date +bench-stop\\ %s.%N >&2"


def holding(action: str) -> str:
    """A job that has counted $n files, and then runs a command."""
    return f'weir run -q --memory 4G --spool . -- ./descriptors create $n "{action}"'


def python(code: str, module: str = "weir", interpreter: str = "python3") -> str:
    """Imports are not timed."""
    start, stop = (
        f'print("bench-{edge}", time.time(), file=sys.stderr)' for edge in ("start", "stop")
    )
    return f"{interpreter} -c 'import sys, time, pandas, {module}; {start}; {code}; {stop}'"


def pydarshan(log: str, module: str) -> str:
    return python(
        f'darshan.DarshanReport("{log}").records["{module}"].to_df()', "darshan", "$PYDARSHAN"
    )


def ruby(log: str, code: str) -> str:
    start, stop = (f'warn "bench-{edge} #{{Time.now.to_f}}"' for edge in ("start", "stop"))
    return f"ruby -rweir -e '{start}; Weir.open(\"{log}\") {{ |log| {code} }}; {stop}'"


def on_files(
    name: str, command: str, peer: str = "", needs: str = "", share: float = 1 / 3
) -> Tool:
    return Tool(name, 150, 30_000, command, f"{FILES} {needs}", peer, share)


def on_calls(name: str, command: str, needs: str, peer: str = "", share: float = 1 / 3) -> Tool:
    return Tool(name, 5_000, 700_000, command, needs, peer, share)


CASES: list[Case] = [
    loop("descriptors/write", 300_000, "darshan"),
    loop("descriptors/read", 300_000, "darshan"),
    loop("descriptors/vector", 300_000, "darshan"),
    loop("descriptors/seek", 1_000_000, "darshan"),
    loop("descriptors/open", 100_000, "darshan"),
    loop("descriptors/stat", 200_000),
    loop("descriptors/missing", 200_000),
    loop("descriptors/dup", 300_000, "darshan"),
    loop("descriptors/create", 20_000, "darshan", files=True),
    loop("descriptors/rename", 30_000, "darshan"),
    loop("descriptors/list", 50_000),
    loop("descriptors/mmap", 100_000),
    loop("descriptors/mmap-anonymous", 100_000),
    loop("descriptors/aio", 20_000, "darshan"),
    loop("descriptors/libaio", 100_000),
    loop("descriptors/uring", 50_000),
    loop("descriptors/pipe", 200_000),
    loop("descriptors/socket", 100_000),
    loop("streams/getc", 5_000_000),
    loop("streams/putc", 5_000_000),
    loop("streams/getline", 2_000_000),
    loop("streams/fgets", 2_000_000, "darshan"),
    loop("streams/fread", 2_000_000, "darshan"),
    loop("streams/fwrite", 2_000_000, "darshan"),
    loop("streams/fprintf", 1_000_000, "darshan"),
    loop("streams/fscanf", 1_000_000, "darshan"),
    loop("streams/fopen", 100_000, "darshan"),
    loop("tasks/thread", 3_000, "darshan"),
    loop("tasks/fork", 500),
    loop("tasks/spawn", 300, "darshan"),
    loop("regions/same", 1_000_000),
    loop("regions/many", 500_000),
    loop("messages/sendrecv", 200_000, "mpip", MPICH),
    loop("messages/allreduce", 100_000, "mpip", MPICH),
    loop("messages/alltoallv", 100_000, "mpip", MPICH),
    loop("messages/allgatherv", 100_000, "mpip", MPICH),
    loop("messages/waitall", 500, "mpip", MPICH),
    loop("messages/testany", 10_000, "mpip", MPICH),
    loop("messages/iprobe", 500_000, "mpip", MPICH),
    loop("messages/type", 100_000, "", MPICH),
    loop("messages/comm", 5_000, "mpip", MPICH),
    loop("messages/put", 30_000, "mpip", MPICH),
    loop("messages/write-at", 100_000, "darshan", MPICH),
    loop("messages/write-all", 20_000, "darshan", MPICH),
    loop("messages/shutdown", 10_000, "darshan", MPICH, files=True),
    loop("datasets/write", 200_000),
    loop("datasets/hyperslab", 100_000),
    loop("datasets/create", 5_000),
    loop("variables/put", 1_000_000),
    loop("variables/get", 1_000_000),
    loop("symmetric/put", 1_000_000, "", SHMEM),
    loop("symmetric/atomic", 200_000, "", SHMEM),
    loop("symmetric/barrier", 100_000, "", SHMEM),
    Job("programs/cat", 30, 300, CATS, "note", peers="darshan"),
    Job(
        "programs/lammps",
        50,
        2_000,
        "lmp -in in.melt",
        "in.melt",
        OPEN_MPI,
        "darshan mpip",
        slowdown=0.01,
    ),
    Job("programs/hpcc", 200, 500, "hpcc", "hpccinf.txt", OPEN_MPI, "darshan mpip", slowdown=0.01),
    Job(
        "programs/ior",
        2,
        100,
        "$IOR -w -r -t 4k -b ${n}m -o data",
        "",
        MPICH,
        "darshan",
        share=1 / 4,
    ),
    Job(
        "programs/mdtest",
        100,
        10_000,
        "$MDTEST -F -n $n -d tree",
        "",
        MPICH,
        "darshan",
        True,
        1 / 4,
    ),
    Job("programs/loader", 500, 50_000, LOADER, "samples", ALONE, "darshan", True, 1 / 4),
    Job("programs/build", 6, 100, BUILD, "units", peers="darshan", share=1 / 4),
    Tool("weir/run", 1, 10_000, "weir run -- sh -c 'seq $n | xargs touch'"),
    Tool("weir/attend", 1, 30, ALWAYS_ON, "note"),
    Tool(
        "weir/top", 150, 30_000, holding(timed("weir top --once -n 0.1 --spool .")), "descriptors"
    ),
    Tool("weir/recover", 150, 30_000, "sh $source/bench/recover.sh $n", "descriptors"),
    on_files("weir/summary", f"weir summary {FILES}"),
    on_files("weir/report", f"weir report {FILES}", f"{PYDARSHAN} summary {FILES}", share=1 / 50),
    on_calls("weir/report-trace", f"weir report {TRACE}", TRACE),
    on_files("weir/show-files", f"weir show --all files {FILES}"),
    on_files("weir/show-json", f"weir show --json files {FILES}"),
    on_files("weir/show-sites", f"weir show sites {FILES}"),
    Tool(
        "weir/show-processes", 20, 1_000, "weir show --all processes tree.darshan", "tree.darshan"
    ),
    Tool("weir/show-steps", 20, 1_000, "weir show steps tree.darshan", "tree.darshan"),
    Tool("weir/show-regions", 20, 500, "weir show regions regions.darshan", "regions.darshan"),
    Tool("weir/show-types", 20, 5_000, "weir show types types.darshan", "types.darshan"),
    *(
        Tool(f"weir/show-{topic}", 20, 5_000, f"weir show {topic} mpi.darshan", "mpi.darshan")
        for topic in ("calls", "peers", "comms", "hints")
    ),
    on_files("weir/diff", f"weir diff {FILES} other.darshan", needs="other.darshan"),
    on_files("weir/dump", f"weir dump {FILES}", f"{PARSER} {FILES}"),
    on_files("weir/dump-all", f"weir dump --all {FILES}", f"{PARSER} --all {FILES}"),
    on_files("weir/dump-csv", f"weir dump --format csv {FILES}"),
    on_files("weir/dump-json", f"weir dump --format json {FILES}"),
    on_calls("weir/dump-trace", f"weir dump --dxt {TRACE}", TRACE),
    on_calls(
        "weir/dump-dxt", f"weir dump --dxt {DXT}", DXT, f"$DARSHAN_UTIL/darshan-dxt-parser {DXT}"
    ),
    Tool(
        "weir/jobs",
        20,
        2_000,
        "weir jobs --csv logs/",
        "logs",
        "sh -c '\"$PYDARSHAN\" -m darshan job_stats --csv logs/*'",
        1 / 20,
    ),
    Tool("weir/query", 20, 2_000, f"weir query {SQL} logs/", "logs"),
    Tool("weir/query-database", 20, 2_000, f"weir query -d kept {SQL} logs/", "logs"),
    on_files("weir/query-files", f"weir query {SQL} {FILES}"),
    on_files("weir/merge", f"weir merge -o out {FILES} other.darshan", needs="other.darshan"),
    on_files(
        "weir/convert", f"weir convert -o out {FILES}", f"$DARSHAN_UTIL/darshan-convert {FILES} out"
    ),
    on_files(
        "weir/anonymize",
        f"weir convert --anonymize -o out {FILES}",
        f"$DARSHAN_UTIL/darshan-convert --obfuscate {FILES} out",
    ),
    on_calls("weir/perfetto", f"weir convert --perfetto -o out {TRACE}", TRACE),
    on_files("c/records", f"./reader POSIX {FILES}", needs="reader"),
    on_calls("c/events", f"./reader DXT_POSIX {DXT}", f"{DXT} reader"),
    on_files(
        "python/records",
        python(f'weir.open("{FILES}").records("POSIX").to_pandas()'),
        pydarshan(FILES, "POSIX"),
        share=1 / 20,
    ),
    on_calls(
        "python/events",
        python(f'weir.open("{DXT}").trace().to_pandas()'),
        DXT,
        pydarshan(DXT, "DXT_POSIX"),
        1 / 20,
    ),
    on_calls("python/trace", python(f'weir.open("{TRACE}").trace().to_pandas()'), TRACE),
    Job("python/region", 5_000, 500_000, python('[*map(weir.region("step")(abs), range($n))]')),
    on_files("ruby/records", ruby(FILES, 'log["POSIX"].each(&:to_h)'), needs="gems"),
    on_files("ruby/summary", ruby(FILES, "log.summary"), needs="gems"),
    on_calls("ruby/trace", ruby(TRACE, "log.each_event(&:length)"), f"{TRACE} gems"),
]
