"""Darshan's variables and settings file, always on and under `weir run`."""

import csv
import json
import os
import re
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from hosts import cluster_in
from support import MPICH, REPO, RUNTIME, WEIR, Dump, build, profile, run, weir

ROWS = re.findall(
    r'^WEIR_DARSHAN\("(\w*)",\s+"(\w*)",\s+\w+,\s+"(\w*)"',
    (REPO / "spec" / "darshan.def").read_text(),
    re.MULTILINE,
)
SAMPLE = """\
MODMEM 64
# A centre's file.
MEM_ALIGNMENT\t16
MOD_DISABLE STDIO
MOD_DISABLE HEATMAP,APMPI
APP_EXCLUDE git,ls
APP_INCLUDE lsdyna
RANK_EXCLUDE 4:
NAME_EXCLUDE \\.log$,^/home POSIX
NAME_EXCLUDE \\.tmp$ *
MAX_RECORDS 5000 POSIX
LOGHINTS cb_nodes=4
DUMP_CONFIG
"""
WRITE = "dd if=/dev/zero status=none"
COPY = ["dd", "if=/dev/zero", "status=none", "of=data", "bs=100", "count=3"]
always_on = pytest.mark.plain_build_only


def settings(file=None, **variables):
    """An environment with these variables, of which those in lower case are Darshan's."""
    if file is not None:
        Path("darshan.conf").write_bytes(file if isinstance(file, bytes) else file.encode())
        variables["config_path"] = Path("darshan.conf").resolve()
    return os.environ | {
        name if name.isupper() else f"DARSHAN_{name.upper()}": str(value)
        for name, value in variables.items()
    }


def shown(*flags, env):
    """The settings in effect, and the warnings."""
    done = weir("run", "-q", "--show-settings", *flags, "--", "echo", "ran", env=env)
    assert done.stdout == "ran\n"
    lines = done.stderr.splitlines()
    values = dict(line[2:].split("=", 1) for line in lines if line.startswith("# WEIR_"))
    return values, [line for line in lines if not line.startswith("# WEIR_")]


def preloaded(*command, **variables):
    return run("env", f"LD_PRELOAD={RUNTIME}", *command, env=settings(**variables))


def logs(folder="."):
    return sorted(Path(folder).resolve().rglob("*.darshan"))


def own_files(dump, module="POSIX"):
    paths = [Path(record.name) for record in dump.module(module)]
    return {path.name for path in paths if path.parent == Path.cwd()}


def on_three_ranks(**variables):
    program = build("shared_files.c", mpi=MPICH)
    return profile(Path.cwd(), *MPICH.launch(3), program, env=settings(**variables))


def dxt_events(log):
    """By PyDarshan: how many writes and reads each module has, by file and rank."""
    script = """if True:
        import darshan, json, sys
        report = darshan.DarshanReport(sys.argv[1], read_all=False)
        rows = []
        for module in {"DXT_POSIX", "DXT_MPIIO"} & set(report.modules):
            report.mod_read_all_dxt_records(module, dtype="dict")
            rows += [
                (module, report.name_records[record["id"]], record["rank"], way, each["length"])
                for record in report.records[module]
                for way in ("write", "read")
                for each in record[way + "_segments"]
            ]
        print(json.dumps(rows))"""
    rows = json.loads(run(sys.executable, "-c", script, log).stdout)
    return Counter(
        (module, Path(name).name, *rest)
        for module, name, *rest in rows
        if Path(name).parent == Path.cwd()
    )


def dumped_events(log):
    rows = csv.DictReader(weir("dump", "--dxt", "--format", "csv", log).stdout.splitlines())
    return Counter(
        (
            row["module"],
            Path(row["name"]).name,
            int(row["rank"]),
            row["operation"],
            int(row["length"]),
        )
        for row in rows
        if row["module"].startswith("DXT") and Path(row["name"]).parent == Path.cwd()
    )


def check_trace_of_shared_files(log):
    events = dxt_events(log)
    for rank in range(3):
        for module, name in [("POSIX", "posix"), ("POSIX", "mpiio"), ("MPIIO", "mpiio")]:
            assert events[f"DXT_{module}", name, rank, "write", 1000] == rank + 1
        assert events["DXT_POSIX", "posix", rank, "read", 1000] == 1
    assert dumped_events(log) == events


def test_the_guide_lists_every_setting():
    guide = (REPO / "docs" / "from-darshan.md").read_text()
    flags = weir("run", "--help").stdout
    assert len(ROWS) > 25
    for variable, key, setting in ROWS:
        assert f"`{variable or key}`" in guide
        assert f"WEIR_{setting.upper()}" in flags


def test_the_file_is_mapped_and_its_lists_add_up():
    values, warnings = shown(env=settings(SAMPLE))
    assert warnings == []
    assert values.items() >= {
        ("WEIR_MEMORY", "64M"),
        ("WEIR_ALIGNMENT", "16"),
        ("WEIR_EXCLUDE_MODULES", "STDIO,HEATMAP,APMPI"),
        ("WEIR_EXCLUDE_NAMES", r"\.log$,^/home POSIX \.tmp$ *"),
    }


def test_a_file_as_people_save_it_means_the_same():
    keys_in_lower_case = re.sub(r"(?m)^\w+", lambda key: key[0].lower(), SAMPLE)
    messy = "\ufeff" + keys_in_lower_case.replace("\n", "  \r\n\r\n\t")
    assert shown(env=settings(messy.strip())) == shown(env=settings(SAMPLE))


def test_variables_beat_the_file_and_weir_beats_both():
    env = settings(SAMPLE, modmem=32, memalign=32, app_exclude="awk", WEIR_MEMORY="8M")
    values, _ = shown(env=env)
    assert (values["WEIR_MEMORY"], values["WEIR_ALIGNMENT"]) == ("8M", "32")
    assert (values["WEIR_EXCLUDE_PROGRAMS"], values["WEIR_INCLUDE_PROGRAMS"]) == ("awk", "")
    assert shown("--alignment=64", env=env)[0]["WEIR_ALIGNMENT"] == "64"


@pytest.mark.parametrize("value", ["", "0", "no"])
def test_a_flag_acts_if_it_is_set_at_all(value):
    values, _ = shown(env=settings(disable_shared_reduction=value, DXT_ENABLE_IO_TRACE=value))
    assert (values["WEIR_PER_RANK"], values["WEIR_TRACE_LAYERS"]) == ("yes", "posix,mpiio")


@pytest.mark.parametrize("junk", ["", "(junk", "-1", "x" * 5000], ids=len)
def test_junk_everywhere_costs_one_warning_and_no_log(junk):
    lines = "".join(f"{key} {junk}\n" for _, key, _ in ROWS if key)
    variables = {name: junk for name, _, setting in ROWS if name and setting != "output"}
    _, warnings = shown(env=settings(lines, **variables))
    assert len(warnings) == bool(junk)
    assert len(logs()) == 1


@pytest.mark.parametrize("path", ["missing", ".", "pipe", "/dev/zero", "unknown"])
def test_a_bad_file_does_not_harm_the_job(path):
    os.mkfifo("pipe")
    Path("unknown").write_text("COLOUR red\nSHAPE round\n")
    _, warnings = shown(env=settings(config_path=path))
    assert [path in warning for warning in warnings] == [True] * (path != "pipe")


def test_weir_run_keeps_an_existing_log_and_survives_a_missing_folder():
    Path("old.darshan").write_text("precious")
    weir("run", "-q", "--", "true", env=settings(logfile="old.darshan", disable=1))
    assert Path("old.darshan").read_text() == "precious"
    _, warnings = shown(env=settings(log_dir_path="missing"))
    assert len(warnings) == 1
    assert len(logs()) == 3


@always_on
def test_the_file_beats_the_flat_folder_which_beats_the_tree():
    variables = {"enable_nonmpi": 0, "jobid": "TICKET", "TICKET": "4711.server"}
    for name in ("tree", "flat"):
        Path(name).mkdir()
    preloaded(*COPY, **variables, logpath="tree")
    preloaded(*COPY, **variables, logpath="tree", log_dir_path="flat")
    preloaded(*COPY, **variables, logpath="tree", log_dir_path="flat", logfile="one.darshan")
    [dated], [flat] = logs("tree"), logs("flat")
    assert dated.parts[-4] in {str(time.localtime().tm_year - past) for past in (0, 1)}
    assert flat.parent.name == "flat"
    assert "_dd_id4711-" in flat.name
    first = Path("one.darshan").read_bytes()
    preloaded(*COPY, **variables, logfile="one.darshan")
    assert Path("one.darshan").read_bytes() == first
    assert len(logs()) == 4


@always_on
def test_nothing_is_logged_unless_asked_for_or_when_disabled():
    preloaded(*COPY, logpath=".")
    preloaded(*COPY, logpath=".", enable_nonmpi=1, disable=0)
    assert logs() == []


@always_on
def test_an_excluded_program_leaves_no_log_but_its_child_does():
    script = f"echo 1 >parent; {WRITE} of=child count=1; true"
    preloaded("sh", "-c", script, logpath=".", enable_nonmpi=1, app_exclude=".", app_include="dd$")
    [log] = logs()
    assert own_files(Dump(log)) == {"child"}


def test_an_excluded_program_within_a_job_is_left_out_but_not_its_child():
    script = f"echo 1 >parent; (echo 2 >forked); {WRITE} of=child count=1; true"
    dump = profile(Path.cwd(), "sh", "-c", script, env=settings(app_exclude="^sh$"))
    assert own_files(dump) == {"child"}
    assert {each.name.split()[0] for each in dump.module("PROCESS")} == {"<EXCLUDED>", "dd"}


def test_excluded_names_are_gone_and_the_summary_says_how_much():
    script = ";".join(f"{WRITE} bs=300 count=1 of={name}" for name in ("a.log", "b.log", "c"))
    file = "NAME_EXCLUDE \\.log$ *\nNAME_INCLUDE /b\\.log$ POSIX\n"
    dump = profile(Path.cwd(), "sh", "-c", script, env=settings(file, DXT_ENABLE_IO_TRACE=1))
    assert own_files(dump) == {"b.log", "c"}
    assert f"{Path.cwd()}/a.log" not in weir("dump", "--dxt", "--format=csv", dump.log).stdout
    assert "lack 300 B" in " ".join(weir("summary", dump.log).stdout.split())


def test_excluded_folders_fold_and_an_included_name_does_not():
    Path("out").mkdir()
    script = f"{WRITE} if=/etc/passwd of=out/copy"
    env = settings("NAME_INCLUDE ^/etc/passwd$ *", exclude_dirs=f"/etc/,{Path.cwd()}/out/")
    dump = profile(Path.cwd(), "sh", "-c", script, env=env)
    [source] = dump.named("POSIX", "/etc/passwd")
    assert dump.file("POSIX", "out/*")["BYTES_WRITTEN"] == source["BYTES_READ"] > 0


def test_modules_and_ranks_are_left_out_unless_included():
    dump = on_three_ranks(mod_disable="*", mod_enable="posix", rank_exclude=":1", rank_include=0)
    assert [each.rank for each in dump.file_records("POSIX", "posix")] == [0, 2]
    assert dump.module("STDIO") == dump.module("MPI-IO") == dump.module("HEATMAP") == []
    assert "left some" in " ".join(weir("summary", dump.log).stdout.split())


def test_dxt_modules_hold_each_event_once_and_ranks_stay_apart():
    dump = on_three_ranks(DXT_ENABLE_IO_TRACE=1, disable_shared_reduction=1)
    assert [each["WRITES"] for each in dump.file_records("POSIX", "posix")] == [1, 2, 3]
    check_trace_of_shared_files(dump.log)


@pytest.mark.parametrize(
    ("variables", "traced"),
    [
        ({"dxt_small_io_trigger": 0.5}, {"small"}),
        ({"dxt_unaligned_io_trigger": 0.5}, {"small", "odd"}),
        ({"WEIR_TRACE": 1}, {"small", "odd", "large"}),
        ({"WEIR_DXT": "no"}, set()),
    ],
)
def test_what_is_traced_follows_the_triggers_and_weirs_own_settings(variables, traced):
    sizes = {"small": 100, "odd": 20001, "large": 1 << 22}
    script = ";".join(f"{WRITE} count=3 bs={size} of={name}" for name, size in sizes.items())
    dump = profile(
        Path.cwd(), "sh", "-c", script, env=settings(mod_enable="DXT_POSIX", **variables)
    )
    expected = {("DXT_POSIX", name, 0, "write", sizes[name]): 3 for name in traced}
    assert dumped_events(dump.log) == expected


@always_on
def test_settings_reach_other_hosts_and_survive_the_join(tmp_path_factory):
    env = settings("NAME_EXCLUDE /own- *\nDISABLE_SHARED_REDUCTION", DXT_ENABLE_IO_TRACE=1)
    program, log = build("shared_files.c", mpi=MPICH), Path("job.darshan").resolve()
    with cluster_in(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.first.run(WEIR, "run", "-o", log, "--", *cluster.launch(MPICH), program, env=env)
    dump = Dump(log)
    assert own_files(dump) == {"posix", "mpiio", "some"}
    assert sorted(each.rank for each in dump.file_records("POSIX", "posix")) == [0, 1, 2]
    assert dump.header["weir_left_out_bytes"] == "303"
    check_trace_of_shared_files(log)
