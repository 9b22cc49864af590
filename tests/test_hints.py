"""`weir show hints` on Weir's own logs, against programs/hints.c."""

import json

import pytest

from support import MPICH, OPEN_MPI, Dump, build, profile, run, weir

COMPONENTS = {
    "mpich": (MPICH, [], "ROMIO (UFS)"),
    "openmpi-romio": (OPEN_MPI, ["--mca", "io", "^ompio"], "ROMIO"),
    "openmpi-ompio": (OPEN_MPI, ["--mca", "io", "ompio"], "OMPIO"),
}


def command(component, ranks, case):
    mpi, options, _ = COMPONENTS[component]
    return [*mpi.launch(ranks), *options, build("hints.c", mpi=mpi), case]


def show(log):
    table = json.loads(weir("show", "hints", "--json", log).stdout)
    return table["rows"], [note["kind"] for note in table["notes"]]


def asked(step, what):
    return {hint["key"]: hint[what] for hint in step["asked"]}


@pytest.fixture(scope="module", params=COMPONENTS)
def component(request):
    return request.param


@pytest.fixture(scope="module")
def job(component, tmp_path_factory):
    return profile(tmp_path_factory.mktemp("hints"), *command(component, 4, "aggregate"))


def test_each_call_s_hints_are_listed_in_order(job, component):
    (shared, plain), _ = show(job.log)
    assert shared["name"] == str(job.log.parent / "shared")
    assert shared["component"] == plain["component"] == COMPONENTS[component][2]
    assert (shared["calls"], plain["calls"]) == (12, 0)
    assert {step["ranks"] for step in shared["steps"]} == {"0-3"}
    at_open = {"cb_nodes": "2", "cb_config_list": "*:*", "romio_ds_write": "perhaps"}
    assert [(step["function"], asked(step, "value")) for step in shared["steps"]] == [
        ("MPI_File_open", {**at_open, "odd=;\\": '"a;\tb\\xff'}),
        ("MPI_File_set_info", {"cb_buffer_size": "65536"}),
        ("MPI_File_set_view", {"romio_cb_write": "enable"}),
    ]


def test_two_aggregators_are_requested_and_observed(job, component):
    (shared, plain), _ = show(job.log)
    assert (plain["writers"], plain["readers"]) == ("0,2-3", "1")
    assert shared["writers"] == ("0,2" if component == "openmpi-ompio" else "0-1")


def test_hints_are_judged_only_by_a_library_that_tells(job, component):
    (shared, _), notes = show(job.log)
    first, _, last = shared["steps"]
    if component != "mpich":
        assert notes == ["echoed-hints"]
        assert (first["in_force"], set(asked(first, "outcome").values())) == (None, {"unknown"})
        return
    assert asked(first, "outcome") == {
        "cb_nodes": "accepted",
        "cb_config_list": "accepted",
        "odd=;\\": "ignored",
        "romio_ds_write": "changed",
    }
    assert (last["in_force"]["cb_nodes"], last["in_force"]["cb_buffer_size"]) == ("2", "65536")
    assert "romio_ds_write=perhaps: changed to automatic" in weir("show", "hints", job.log).stdout


def test_asking_is_not_counted(job):
    names = {record.name for record in job.module("MPI") if "info" in record.name.lower()}
    assert names == {"MPI_Info_create", "MPI_Info_set", "MPI_File_set_info"}


def test_anonymising_hides_hints_and_keeps_ranks(job, tmp_path):
    weir("convert", "--anonymize", job.log, "-o", "hidden.darshan")
    assert "cb_nodes" not in weir("dump", "hidden.darshan").stdout
    assert show("hidden.darshan")[0][1]["writers"] == "0,2-3"


def test_equal_sets_are_stored_once_and_no_handle_leaks(component, tmp_path):
    launch = command(component, 1, "many")
    alone = int(run(*launch).stdout)
    assert int(weir("run", "-q", "-o", "job.darshan", "--", *launch).stdout) < alone + 50
    job = Dump(tmp_path / "job.darshan")
    assert [record["CALLS"] for record in job.module("HINTS")] == [2] * 100
    assert 1 <= len(job.module("HINTSET")) <= 2


def test_a_set_too_large_is_cut_and_said_to_be(component, tmp_path):
    (row,), notes = show(profile(tmp_path, *command(component, 1, "large")).log)
    assert "omitted-hints" in notes
    assert asked(row["steps"][0], "value")["key18"] == "v" * 200
