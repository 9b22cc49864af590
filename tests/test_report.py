"""`weir report` as a command, and the data that it puts in the page."""

import base64
import json
import struct
from pathlib import Path

import pytest

from browser import data_of, report
from made_logs import heat, make_log, posix
from support import shared, weir
from trace_builder import MS, STACK, WRITE, Call, traced_log


def numbers(code, text):
    return [each for (each,) in struct.iter_unpack(f"<{code}", base64.b64decode(text))]


def rows_of(grid):
    cells = []
    for value in numbers("f", grid["cells"]):
        cells += [0] * int(-value) if value < 0 else [value]
    width = grid["size"][0]
    return [cells[at : at + width] for at in range(0, len(cells), width)]


def test_the_page_is_named_after_the_log_and_replaces_an_earlier_one():
    log = make_log("job.darshan", posix(1, 0, 10))
    Path("job.html").write_text("earlier")
    assert weir("report", log).stdout == "job.html\n"
    Path("pages").mkdir()
    assert weir("report", log, "-o", "pages").stdout == ""
    assert Path("job.html").read_bytes() == Path("pages/job.html").read_bytes()


@pytest.mark.parametrize("output", ["job.darshan", "other.darshan", "absent/page.html"])
def test_a_bad_output_is_named_and_no_log_is_lost(output):
    logs = [make_log(f"{name}.darshan", posix(1, 0, 10)) for name in ("job", "other")]
    before = logs[0].read_bytes()
    assert output.split("/")[0] in weir("report", logs[0], "-o", output, status=1).stderr
    assert [path.read_bytes() for path in Path().iterdir()] == [before, before]


def test_a_heat_map_keeps_its_bins():
    log = make_log("log", heat(0, 2.0, [5, 0, 7]), heat(2, 2.0, [0, 9, 0]), ranks=3)
    [layer] = data_of(report(log))["activity"]
    assert (layer["name"], layer["source"], layer["read"]) == ("POSIX", "heat map", None)
    assert layer["write"]["step"] == [2, 1]
    assert rows_of(layer["write"]) == [[5, 0, 7], [0, 0, 0], [0, 9, 0]]


def test_a_shared_file_shows_the_rank_that_moved_its_bytes():
    data = data_of(report(shared("darshan-logs/logs/imbalanced-io.darshan")))
    [layer] = (each for each in data["activity"] if each["name"] == "POSIX")
    assert layer["source"] == "timestamps"
    assert sum(rows_of(layer["write"])[0]) > 0.99 * layer["write"]["total"]


def test_a_trace_gives_each_call_its_offset():
    Path("log").write_bytes(traced_log(STACK))
    plots = {plot["layer"]: plot for plot in data_of(report("log"))["offsets"]["plots"]}
    assert set(plots) == {"POSIX", "MPI-IO"}
    assert numbers("d", plots["MPI-IO"]["strokes"]) == pytest.approx(
        [0.005, 0.008, 100, 150, 1, 1, 1, WRITE]
    )


def test_a_long_trace_is_joined_into_boxes_that_lose_no_call():
    count = 30_000
    calls = [Call("pwrite", MS + 9 * n, MS + 9 * n + 5, WRITE, 8 * n, 8) for n in range(count)]
    Path("log").write_bytes(traced_log(calls))
    data = data_of(report("log"))
    calls_in_boxes = numbers("d", data["offsets"]["plots"][0]["strokes"])[6::8]
    assert len(calls_in_boxes) < sum(calls_in_boxes) == count
    assert data["activity"][0]["write"]["total"] == 8 * count


def test_files_that_took_no_time_keep_their_folder():
    log = make_log("log", posix(1, 0, 10, seconds=0), posix(2, 0, 30, seconds=0))
    [folder] = data_of(report(log))["files"]["folders"]
    assert (folder["name"], folder["count"], folder["bytes_written"]) == ("/data/", 2, 40)


def test_every_public_log_gets_a_report_that_agrees_with_its_summary():
    logs = sorted(shared("darshan-logs/logs").iterdir())
    summaries = weir("summary", "--json", *logs).stdout
    decoder, at = json.JSONDecoder(), 0
    for log in logs:
        summary, at = decoder.raw_decode(summaries, summaries.index("{", at))
        page = report(log)
        data = data_of(page)
        assert page.stat().st_size < 5_000_000, log
        assert data["summary"]["verdict"] == summary["verdict"], log
        assert data["files"]["total"]["count"] == data["files"]["row_count"], log
        layers = {layer["name"]: layer for layer in summary["layers"]}
        for layer in data["activity"]:
            for way in ("read", "write"):
                if layer[way] and layer["source"] == "timestamps":
                    assert layer[way]["total"] <= 1.000001 * layers[layer["name"]][way]["bytes"], (
                        log
                    )
