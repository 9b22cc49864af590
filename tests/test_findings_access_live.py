"""The findings on how files are used, for real programs and for their fixes."""

import bz2
import json
import os
import re
import sys
import zipfile
from fnmatch import fnmatch
from pathlib import Path

import pytest

from finding_support import example, findings_in_run
from support import OPEN_MPI, Dump, require, run, tool, weir

pytestmark = pytest.mark.plain_build_only

MELT = Path("/usr/share/lammps/examples/melt/in.melt")


@pytest.mark.parametrize(
    ("kind", "file"),
    [
        ("small-requests", "records.dat"),
        ("many-small-files", "sample-*.dat"),
        ("random-access", "table.dat"),
        ("unaligned", "pages.dat"),
        ("repeated-reads", "table.dat"),
        ("formatting", "field.out"),
    ],
)
def test_an_example_has_its_finding_until_it_is_fixed(kind, file):
    command = example(kind, "-g")
    [finding] = findings_in_run(*command, kind=kind)
    assert finding["evidence"]["file"].endswith("/" + file)
    assert fnmatch(str(Path.cwd() / file), finding["evidence"]["file"])
    assert f"{kind}.c:" in finding["evidence"]["site"]
    assert findings_in_run(*command, "fixed", kind=kind) == []


def test_polling_for_a_file_is_a_storm():
    command = example("metadata-storm")
    [finding] = findings_in_run(*command, kind="metadata-storm")
    assert "all failed" in finding["text"]
    assert findings_in_run(*command, "fixed", kind="metadata-storm") == []


def test_syncs_are_found_where_they_cost_time():
    command = example("frequent-sync")
    found = findings_in_run(*command, kind="frequent-sync")
    job = Dump(Path.cwd() / "live.darshan")
    seconds = job.file("POSIX", "journal.dat")["F_WRITE_TIME"]
    on_disk = run("stat", "-fc%T", ".").stdout.strip() not in ("tmpfs", "ramfs")
    if on_disk and seconds > max(0.01, float(job.header["run time"]) / 20):
        assert "500 syncs" in found[0]["text"]
    assert findings_in_run(*command, "fixed", kind="frequent-sync") == []


def test_python_imports_along_a_long_path_are_a_storm_until_they_are_zipped():
    folders = [Path.cwd() / "site-packages" / f"package{n}" for n in range(200)]
    with zipfile.ZipFile("modules.zip", "w") as archive:
        for number, folder in enumerate(folders):
            folder.mkdir(parents=True)
            (folder / f"part{number}.py").write_text("value = 1\n")
            archive.writestr(f"part{number}.py", "value = 1\n")

    def storms(*path):
        script = "for n in range(200): __import__(f'part{n}')"
        python = ["env", "PYTHONPATH=" + os.pathsep.join(map(str, path)), sys.executable, "-SB"]
        found = findings_in_run(*python, "-c", script, kind="metadata-storm")
        return [each for each in found if "Python's imports" in each["text"]]

    [finding] = storms(*folders)
    calls = re.search(r"made ([\d,]+) opens", finding["text"])[1]
    assert int(calls.replace(",", "")) > 200 * 200 / 2
    assert storms("modules.zip") == []


def test_lammps_formats_a_text_dump_and_not_a_binary_one():
    require(MELT.exists(), "lammps-examples")

    def formatting(name):
        dump = f"dump out all custom 2 {name} id type x y z vx vy vz\nrun 120\n"
        Path("in.melt").write_text(MELT.read_text().partition("\nrun")[0] + "\n" + dump)
        command = [*OPEN_MPI.launch(1), tool("lmp"), "-in", "in.melt"]
        return findings_in_run(*command, kind="formatting")

    [finding] = formatting("melt.txt")
    assert finding["evidence"]["file"].endswith("/melt.txt")
    assert formatting("melt.bin") == []


def test_a_buffer_that_is_handed_over_in_a_vector_is_seen():
    """This is how libstdc++ writes."""
    script = (
        "import os; fd = os.open('out.csv', os.O_WRONLY | os.O_CREAT)\n"
        "for _ in range(800):\n"
        "    os.writev(fd, [''.join(f'{n / 7},' for n in range(500)).encode(), b'\\n'])"
    )
    [finding] = findings_in_run(sys.executable, "-c", script, kind="formatting")
    assert finding["evidence"]["file"].endswith("/out.csv")


def test_python_formats_into_a_buffer_of_its_own():
    script = "with open('out.csv', 'w') as f: f.writelines(f'{n / 7}\\n' for n in range(400000))"
    [finding] = findings_in_run(sys.executable, "-c", script, kind="formatting")
    assert finding["evidence"]["file"].endswith("/out.csv")
    summary = json.loads(weir("summary", "--json", "live.darshan").stdout)
    leads = (
        summary["findings"][0] == finding and finding["share"] > summary["io"]["slowest"]["share"]
    )
    assert summary["verdict"].startswith("Formatting output took about") == leads


UNPACK = "import bz2, shutil; shutil.copyfileobj(bz2.open('in.bz2'), open('out.txt', 'wb'))"


@pytest.mark.parametrize(
    "command", [["sort", "in.txt", "-o", "out.txt"], [sys.executable, "-c", UNPACK]]
)
def test_passing_text_on_is_not_formatting(command):
    text = "".join(f"{n % 1000 / 7} {n % 13}\n" for n in range(200000))
    Path("in.txt").write_text(text)
    Path("in.bz2").write_bytes(bz2.compress(text.encode()))
    assert findings_in_run(*command, kind="formatting") == []
    assert Path("out.txt").stat().st_size == len(text)
