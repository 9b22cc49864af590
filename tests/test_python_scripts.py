"""Python programs that use the package: regions, the manual's snippets and the Parquet example."""

import pickle
import re
import shutil
from pathlib import Path

import duckdb
import pytest

from python_package import package, python
from support import REPO, WEIR, weir

pytestmark = pytest.mark.plain_build_only

PROFILED = [WEIR, "run", "-q", "--trace", "-o", "job.darshan", "--"]

REGIONS = """
import asyncio, inspect, threading, weir

@weir.region("save")
def save(size):
    "Saves."
    with open("data", "ab") as data:
        return data.write(bytes(size))

@weir.region("produce")
def produce():
    try:
        assert (yield 1) == "sent"
        yield 2
    except KeyError:
        yield "caught"

@weir.region("task")
async def task(size):
    await asyncio.sleep(0)
    return save(size)

async def both():
    return await asyncio.gather(task(1), task(2))

with weir.region("solve"):
    assert [save(size=10), save(10)] == [10, 10]
    thread = threading.Thread(target=save, args=[5])
    thread.start()
    thread.join()
try:
    with weir.region("fail"):
        raise KeyError
except KeyError:
    print("raised")
steps = produce()
assert next(steps) == 1
with weir.region("between"):
    pass
assert (steps.send("sent"), steps.throw(KeyError)) == (2, "caught")
assert list(steps) == []
assert asyncio.run(both()) == [1, 2]
assert (save.__name__, save.__doc__, inspect.iscoroutinefunction(task)) == ("save", "Saves.", True)
with weir.region("caf\\udce9"):
    pass
for name in ["a/b", "", "x" * 128, "a\\0b"]:
    with weir.region(name):
        print("ran")
"""


def regions():
    with package.open("job.darshan") as log:
        return {row["name"]: row["calls"] for row in log.show("regions")["rows"]}


@pytest.mark.parametrize("before", [[], PROFILED], ids=["alone", "profiled"])
def test_regions(before):
    result = python("-Walways::RuntimeWarning", "-c", REGIONS, before=before)
    assert result.stdout.split() == ["raised", *["ran"] * 4]
    assert result.stderr.count("RuntimeWarning: a region is not timed") == 4
    if not before:
        assert [path.name for path in Path().iterdir()] == ["data"]
        return
    expected = {"solve": 1, "solve/save": 2, "save": 1, "fail": 1, "produce": 4, "between": 1}
    assert regions() == expected | {"task": 4, "task/save": 2, r"caf\udce9": 1}


def test_a_region_leaves_what_it_decorates_usable():
    class Solver:
        @package.region("static")
        @staticmethod
        def static(value):
            return value

        @package.region("bound")
        @classmethod
        def bound(cls):
            return cls

    assert (Solver().static(3), Solver.bound()) == (3, Solver)
    for other in (Solver, property(len)):
        with pytest.raises(TypeError, match="only functions"):
            package.region("other")(other)


def test_a_region_can_be_sent_to_another_process():
    """Dask and joblib pickle a decorated function together with its region."""
    Path("sent").write_bytes(pickle.dumps(package.region("café")))
    python("-c", "import pickle\nwith pickle.load(open('sent', 'rb')): pass", before=PROFILED)
    assert regions() == {"café": 1}


def test_the_package_needs_no_other():
    """-S leaves out site-packages."""
    script = "import weir, sys; print(weir.open(sys.argv[1]).trace().read()['rank'].to_list()[0])"
    assert python("-S", "-c", script, REPO / "tests/fixtures/traced-1.darshan").stdout == "1\n"


def test_the_manual():
    manual = (REPO / "docs" / "python.md").read_text(encoding="utf-8")
    reading, tracing, timing = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    python("-c", timing, before=PROFILED)
    assert regions() == {"solve": 1, "solve/save": 3}
    assert python("-c", reading).stdout.count(" 4096\n") == 3
    assert float(python("-c", tracing).stdout) > 0


def test_the_parquet_example():
    Path("logs/day").mkdir(parents=True)
    for log, count in [("logs/a.darshan", 2), ("logs/day/a.darshan", 3)]:
        command = ["dd", "if=/dev/zero", "of=data", "bs=1000", f"count={count}"]
        weir("run", "-q", "--trace", "-o", log, "--", *command, "status=none")
    shutil.copy(REPO / "tests/fixtures/format-1.darshan", "logs")
    Path("logs/cut.darshan").write_bytes(Path("logs/a.darshan").read_bytes()[:-50])
    result = python(REPO / "examples/logs_to_parquet.py", "logs", "it's [out]", status=1)
    assert "5000 bytes in 2 jobs of 'dd'" in result.stdout.splitlines()
    assert result.stderr.startswith("left out: logs/cut.darshan: ")
    Path("it's [out]").rename("out")
    writes = (
        "SELECT log, sum(length) FROM 'out/events/*.parquet' WHERE operation = 'write' GROUP BY log"
    )
    assert dict(duckdb.sql(writes).fetchall()) == {"a.darshan": 2000, "day/a.darshan": 3000}
    assert duckdb.sql("SELECT count(*) FROM 'out/jobs/*.parquet'").fetchall() == [(3,)]
