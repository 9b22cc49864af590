"""Writes a folder of logs as Parquet, and asks DuckDB which programs wrote the most.

Usage: python logs_to_parquet.py LOGS OUTPUT

OUTPUT gets a folder for the jobs, one for each module and one for the traces. Each has a file for
each log, and each row names its log.
"""

from __future__ import annotations

import glob
import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pyarrow
import pyarrow.parquet

import weir

JOB = pyarrow.schema(
    {
        "command": pyarrow.string(),
        "uid": pyarrow.int64(),
        "ranks": pyarrow.int64(),
        "start": pyarrow.timestamp("us", "UTC"),
        "run_time": pyarrow.float64(),
    }
)

QUERY = """
    SELECT split_part(command, ' ', 1) AS program, count(DISTINCT log) AS jobs,
           sum(POSIX_BYTES_WRITTEN) AS bytes_written
    FROM read_parquet($jobs) AS jobs JOIN read_parquet($posix) AS posix USING (log)
    GROUP BY program ORDER BY bytes_written DESC, program LIMIT 10
"""


def write(path: Path, name: str, tables: Iterable[pyarrow.Table]) -> None:
    """Write tables one at a time, so that a trace need not fit in memory."""
    writer = None
    for table in tables:
        named = table.add_column(0, "log", pyarrow.repeat(name, len(table)))
        writer = writer or pyarrow.parquet.ParquetWriter(path, named.schema, compression="zstd")
        writer.write_table(named)
    if writer:
        writer.close()


def convert(path: Path, logs: Path, output: Path) -> bool:
    """Write one log's files, or none if it is damaged."""
    relative = os.fsencode(path.relative_to(logs))
    name = relative.decode(errors="backslashreplace")
    file = hashlib.sha256(relative).hexdigest()[:32] + ".parquet"
    with tempfile.TemporaryDirectory(dir=output) as folder:
        drafts = Path(folder)
        try:
            with weir.open(path) as log:
                write(drafts / "jobs", name, [pyarrow.Table.from_pylist([vars(log.job)], JOB)])
                for module in log.modules:
                    table = re.sub(r"\W", "", module).lower()
                    write(drafts / table, name, [pyarrow.table(log.records(module))])
                write(drafts / "events", name, map(pyarrow.table, log.trace()))
        except (weir.LogError, FileNotFoundError) as error:
            print(f"left out: {error}", file=sys.stderr)
            return False
        for draft in drafts.iterdir():
            (output / draft.name).mkdir(exist_ok=True)
            shutil.move(draft, output / draft.name / file)
    return True


def main(logs: Path, output: Path) -> int:
    paths = sorted(logs.rglob("*.darshan"))
    if not paths:
        sys.exit(f"{logs}: no logs found")
    output.mkdir(parents=True, exist_ok=True)
    # Threads are enough: neither weir nor pyarrow holds the GIL while it works.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        converted = list(pool.map(lambda path: convert(path, logs, output), paths))
    if (output / "posix").exists():
        files = {each: f"{glob.escape(str(output))}/{each}/*.parquet" for each in ("jobs", "posix")}
        for program, jobs, written in duckdb.execute(QUERY, files).fetchall():
            print(f"{written} bytes in {jobs} jobs of {program!r}")
    return 0 if all(converted) else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
