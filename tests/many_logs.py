"""Folders of logs, and the answers of `weir jobs` and `weir query`."""

import json
import os
import struct
from pathlib import Path

from finding_support import accesses, record, write_log
from made_logs import HEADER
from support import MIB, REPO, WEIR, run, tool, weir

FIXTURES = REPO / "tests" / "fixtures"
WEIR_LOG, TRACED_LOG = FIXTURES / "format-1.darshan", FIXTURES / "traced-1.darshan"


def job_log(path, *, uid=1000, job_id=7, program="app", ranks=1, seconds=100, slow=0.0, name="/a"):
    """Each rank spends `slow` seconds on tiny writes, and one on large reads."""
    counters = accesses("READ", 10, 64 * MIB, 1.0)
    counters |= accesses("WRITE", 10**6, 16, slow) if slow else {}
    records = [record("POSIX", f"{name}{rank}", rank, **counters) for rank in range(ranks)]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    stored = bytearray(write_log(path, *records, ranks=ranks, seconds=seconds).read_bytes())
    struct.pack_into("<q", stored, HEADER, uid)
    struct.pack_into("<q", stored, HEADER + 48, job_id)
    assert len(program) == 3
    Path(path).write_bytes(stored.replace(b"./app", b"./" + program.encode()))
    return Path(path)


def copies(log, folder, count):
    stored = Path(log).read_bytes()
    Path(folder).mkdir(exist_ok=True)
    for number in range(count):
        Path(folder, f"{number:06}.darshan").write_bytes(stored)
    return folder


def jobs(*arguments, **options):
    return json.loads(weir("jobs", "--json", *arguments, **options).stdout)


def query(sql, *arguments, **options):
    return json.loads(weir("query", "--json", sql, *arguments, **options).stdout)


def values(sql, *arguments, **options):
    return [value for row in query(sql, *arguments, **options) for value in row.values()]


def summary(log):
    return json.loads(weir("summary", "--json", log).stdout)


def unprivileged(*arguments, **options):
    """Root reads whatever the permissions say, unless it gives up the right."""
    rights = "-dac_override,-dac_read_search"
    prefix = [] if os.geteuid() else [tool("setpriv"), "--bounding-set", rights]
    return run(*prefix, WEIR, *arguments, **options)
