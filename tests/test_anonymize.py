"""--anonymize leaves no private text or id, and keeps what analysis needs."""

import re
import struct
import sys
from pathlib import Path

import pytest

from made_logs import TRACE, lineage, make_log, posix, region, ring_job, trace, unpacked
from support import Dump, profile, shared, weir

HARMLESS = re.compile(r"<[A-Z]+>|heatmap:\w+|\(null\)|APMPI|APXC|darshan-.*")
OPEN_MODULES = {"APMPI", "MPI", "PEER", "COMM"}
STOCK_WORDS = {"STDOUT", "STDERR", "darshan", "lustre"}
IDS = {"RENAMED_FROM", "FILE_REC_ID", "OBJECT_HIGH", "OBJECT_LOW", "OPENED"}
LABELS = {"PID", "CSJOBID", "APPLICATION_ID"}
WORDS = {"ROLE", "ENDING", "CALL", "UNSEEN_CAUSE", "FUNCTION", "ORIGIN"}


def hide(log, *options, name="hidden"):
    weir("convert", "--anonymize", "-o", name, *options, log)
    return Dump(Path(name).resolve())


def is_private(counter, value):
    is_text = isinstance(value, str) and counter not in WORDS and "MODE" not in counter
    is_text = is_text and value not in ("MPI_COMM_WORLD", "MPI_COMM_SELF")
    return is_text or counter.endswith(("PROCESSOR_NAME", "POOL_NAME", *IDS, *LABELS))


def assert_hidden(before, after):
    texts, ids = {before.header["exe"], before.header.get("h", "")}, set()
    assert len(before.records) == len(after.records) > 0
    for old, new in zip(before.records, after.records):
        private = {name for name, value in old.counters.items() if is_private(name, value)}
        assert (old.module, old.rank) == (new.module, new.rank)
        assert {name for name in old.counters if old[name] != new[name]} <= private
        assert all(old[name] != new[name] for name in private & LABELS)
        texts |= {old[name] for name in private if isinstance(old[name], str)}
        ids |= {old[name] % 2**64 for name in private & IDS}
        if old.module in OPEN_MODULES or HARMLESS.fullmatch(old.name):
            assert new.name in (old.name, "<UNNAMED>")
        else:
            texts.add(old.name)
            ids.add(old.id)
    raw = unpacked(after.log)
    # Shorter parts, and those of digits, turn up by chance.
    parts = {part for text in texts for part in re.findall(r"[\w.-]{6,}", text)} - STOCK_WORDS
    # A site's name may mention the function that was called there, which is kept.
    parts -= {each["FUNCTION"] for each in before.module("SITE")}
    assert parts
    assert [x for x in parts if not x.isdigit() and x.encode() in raw] == []
    assert [x for x in ids if x >= 2**56 and struct.pack("<Q", x) in raw] == []
    uuids = [x for x in texts if re.fullmatch(r"[0-9a-f-]{36}", x)]
    assert [x for x in uuids if bytes.fromhex(x.replace("-", "")) in raw] == []
    assert before.header["uid"] != after.header["uid"]
    assert before.header["jobid"] != after.header["jobid"]


def test_a_weir_log_keeps_its_trailer_and_gives_nothing_away(tmp_path):
    script = (
        "import os; os.mkdir('project9'); open('project9/draft77', 'w').close();"
        "os.rename('project9/draft77', 'project9/final88')"
    )
    before = profile(tmp_path, sys.executable, "-c", script)
    after = hide(before.log)
    assert_hidden(before, after)
    assert after.module("PROCESS")[0].pick("ROLE", "ENDING") == ("other", "exit")
    names = {
        old.name: new for old, new in zip(before.records, after.records) if old.module == "POSIX"
    }
    draft, final = (names[f"{tmp_path}/project9/{name}"] for name in ("draft77", "final88"))
    assert final["RENAMED_FROM"] == draft.id
    assert Path(draft.name).parent == Path(final.name).parent
    folded = [[each.name.endswith("/*") for each in dump.records] for dump in (before, after)]
    assert folded[0] == folded[1]
    assert any(folded[0])


def test_an_mpi_job_stays_usable_and_gives_nothing_away(tmp_path):
    before = ring_job(tmp_path / "project9")
    after = hide(before.log)
    assert_hidden(before, after)
    assert lineage(after, 1) == ["MPI_Comm_split", "MPI_Comm_dup", "MPI_COMM_WORLD"]
    assert sorted(each.name for each in after.module("PEER")) == ["0->1", "1->0"]
    for secret in (b"private_ring", b"split_ring"):
        assert secret in unpacked(before.log)
        assert secret not in unpacked(after.log)
    opened = {each["OPENED"] % 2**64 for each in after.module("SITE")} - {0}
    assert opened <= {each.id for each in after.records}


def mounts_of(log):
    rows = [
        line.split("\t") for line in weir("dump", log).stdout.splitlines() if line[:1].isalpha()
    ]
    return [(row[6].count("/"), row[7]) for row in rows]


@pytest.mark.parametrize(
    "name",
    [
        "ior-DFS_id4681120-53379.darshan",
        "ior-HDF5_id438090-438090.darshan",
        "ior-PNETCDF_id438100-438100.darshan",
        "mpi-io-test-ppc64-3.1.7.darshan",
        "mpi-io-test-x86_64-3.4.7.darshan",
    ],
)
def test_a_real_log_gives_nothing_away(name):
    log = shared(f"darshan-logs/logs/{name}")
    after = hide(log)
    assert_hidden(Dump(log), after)
    assert mounts_of(after.log) == mounts_of(log)


def test_a_trace_hides_its_host_and_id():
    after = hide(make_log("in", posix(1, 0, 5), trace(1, 0, 1, 2)))
    assert b"node7" not in unpacked(after.log)
    assert struct.unpack_from("<Q", region(after.log, TRACE)) == (after.records[0].id,)


def test_a_mount_keeps_the_files_that_it_claims():
    log = make_log("in", posix(1, 0, 5), posix(2, 0, 5), names={2: "/database/a"})
    assert mounts_of(hide(log).log) == mounts_of(log)


def test_logs_agree_only_under_one_key():
    log = make_log("in", posix(1, 0, 5))
    keys = [Path("key"), Path("other")]
    for key in keys:
        key.write_text(f"a secret of some length: {key}")
    options = [["--key-file", key] for key in (keys[0], *keys)] + [[], []]
    records = [hide(log, *each, name=str(i)).records[0] for i, each in enumerate(options)]
    assert records[0] == records[1]
    assert len({each.id for each in records}) == len({each.name for each in records}) == 4
    assert b"secret" not in unpacked("0")


def test_a_weak_key_is_refused():
    Path("key").write_text("short")
    command = ["convert", "--anonymize", "--key-file", "key", "-o", "out", make_log("in")]
    assert "key: a key file must hold" in weir(*command, status=1).stderr
    assert not Path("out").exists()
