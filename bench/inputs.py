"""The programs, logs and data that the cases need, one row each."""

from bench.rows import Input


def program(name: str, compiler: str = "cc", flags: str = "") -> Input:
    source = f'"$source/bench/programs/{name}.c"'
    own = '-I"$source/include" -L"$build/lib" -Wl,-rpath,"$build/lib"'
    return Input(f"{compiler} -O2 -g -D_GNU_SOURCE -o {name} {source} {own} {flags}", "", False)


RECORD = "weir run -q --memory 4G"
RANKS = "mpiexec.mpich -n 2"
# Line by line: a matrix of order $n in blocks of 64, on a grid of 1 by 2.
HPCC = "- - - 8 1 $n 1 64 0 1 1 2 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 - 0 0 0 0"

INPUTS = {
    "descriptors": program("descriptors", flags="-laio -luring"),
    "streams": program("streams"),
    "tasks": program("tasks", flags="-pthread"),
    "regions": program("regions", flags="-lweirtimers"),
    "messages": program("messages", "mpicc.mpich"),
    "datasets": program("datasets", flags="$$(pkg-config --cflags --libs hdf5-serial)"),
    "variables": program("variables", flags="$$(pkg-config --cflags --libs netcdf)"),
    "symmetric": program("symmetric", "oshcc"),
    "reader": program("reader", flags="-lweirlog"),
    "gems": Input(
        'gem build -C "$source" weir.gemspec -o "$$PWD/weir.gem" && gem install -lN weir.gem',
        is_sized=False,
    ),
    "files.darshan": Input(f"{RECORD} -o files.darshan -- ./descriptors create $n", "descriptors"),
    "other.darshan": Input(f"{RECORD} -o other.darshan -- ./descriptors create $n", "descriptors"),
    "trace.darshan": Input(
        f"{RECORD} --trace -o trace.darshan -- ./descriptors read $n", "descriptors"
    ),
    "dxt.darshan": Input(f"{RECORD} --dxt -o dxt.darshan -- ./descriptors read $n", "descriptors"),
    "tree.darshan": Input(f"{RECORD} -o tree.darshan -- ./tasks fork $n", "tasks"),
    "regions.darshan": Input(f"{RECORD} -o regions.darshan -- ./regions many $n", "regions"),
    "mpi.darshan": Input(f"{RECORD} -o mpi.darshan -- {RANKS} ./messages comm $n", "messages"),
    "types.darshan": Input(f"{RECORD} -o types.darshan -- {RANKS} ./messages type $n", "messages"),
    # Each copy is a file of its own, since a reader may pass over links to one that it has seen.
    "logs": Input(
        f"{RECORD} -o one -- ./descriptors create 20 && mkdir logs && "
        "seq -f logs/%.0f.darshan $n | xargs -n 500 sh -c 'tee \"$$@\" <one >/dev/null' sh",
        "descriptors",
    ),
    "note": Input("echo a line >note", is_sized=False),
    "samples": Input(
        "mkdir samples && head -c $$(($n * 2000)) /dev/zero | split -b2000 -da7 - samples/"
    ),
    "units": Input(
        "mkdir units && for i in $$(seq $n); do "
        "printf '#include <stdio.h>\\nint f%d(void) { return puts(\"%d\"); }\\n' $$i $$i "
        ">units/$$i.c; done"
    ),
    "in.melt": Input("sed 's/^run.*/run $n/' /usr/share/lammps/examples/melt/in.melt >in.melt"),
    "hpccinf.txt": Input(f"printf '%s\\n' {HPCC} >hpccinf.txt"),
}
