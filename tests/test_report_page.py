"""The report as a reader uses it, in headless Chromium."""

import json
import re
import sys
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from browser import chromium, data_of, report
from large_logs import many_files, many_ranks, many_subarrays
from made_logs import POSIX, heat, make_log, posix
from support import BUILD, OPEN_MPI, REPO, build, shared, weir
from trace_builder import STACK, traced_log

pytestmark = pytest.mark.plain_build_only

HOSTILE = "<img src=x onerror=alert(1)><!--<script>\"'&amp;"
NAMES = "#files .name bdi"
TIMES = "#activity .map .ticks-x span"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """The page of a traced run of programs/report_tour.c on four ranks."""
    folder, libraries = tmp_path_factory.mktemp("tour"), BUILD / "lib"
    flags = [f"-I{REPO}/include", "-Wl,--no-as-needed", libraries / "libweirtimers.so"]
    program = build("report_tour.c", "-g", *flags, f"-Wl,-rpath,{libraries}", mpi=OPEN_MPI)
    command = [*OPEN_MPI.launch(4), program, HOSTILE]
    weir("run", "-q", "--trace", "-o", "tour.darshan", "--", *command, cwd=folder)
    return report(folder / "tour.darshan", folder / "tour.html")


@pytest.fixture
def page(browser):
    """Ten seconds of four ranks, of which rank 2 writes 2 KiB in the sixth."""
    names = {1: "/data/out.1", 2: "/data/out.2", 3: "/data/out.10", 4: "/home/Notes"}
    files = [posix(1, 0, 900, seconds=4), posix(2, 1, 5000, seconds=3), posix(3, 2, 20, seconds=2)]
    maps = [heat(0, 1.0, [10] * 10), heat(2, 1.0, [0] * 5 + [2048] + [0] * 4)]
    log = make_log("log", *files, posix(4, 3, 7), *maps, names=names, ranks=4)
    return browser.open(report(log))


def test_the_first_screen_has_the_verdict_the_breakdown_and_the_top_findings(browser):
    make_log(
        "log",
        *(posix(n, 0, 80, seconds=0.002) for n in range(1, 3000)),
        names={n: f"/data/part.{n}" for n in range(1, 3000)},
    )
    summary = json.loads(weir("summary", "--json", "log").stdout)
    browser.open(report("log"), size=(1366, 768))
    assert browser.texts("h1") == [summary["verdict"]]
    assert summary["findings"]
    assert browser.texts(".finding .kind") == [each["kind"] for each in summary["findings"]]
    assert browser.texts(".change")[0] == "Change " + summary["findings"][0]["change"]
    assert browser.texts(".time-bar .key") == ["Computing 4.00 s", "I/O 6.00 s"]
    for selector in ("h1", ".breakdown", ".findings > ol"):
        body = "return document.querySelector(arguments[0]).getBoundingClientRect().bottom"
        assert 0 < browser.script(body, selector) <= 768

    browser.one(".evidence button").click()
    assert browser.one("#files input").get_property("value") == "/data/part.*"
    assert browser.texts(NAMES)[:2] == ["/data/", "part.*"]


def test_figures_are_worded_as_in_the_terminal(browser):
    """The script has its own formats. These lie at the edges of units and of rounding."""
    sizes = [1, 1023, 1024, 1152, 10235, 102349, 2**20 - 1, 5 * 2**29, 2**40, 2**50, 2**60]
    times = [4e-8, 9.996e-7, 1.25e-5, 9.996e-4, 0.0999, 0.9996, 9.996, 59.96, 3599.6, 86380, 2e5]
    numbers = range(1, len(sizes) + 1)
    files = [posix(n, 0, sizes[n - 1], seconds=times[n - 1]) for n in numbers]
    log = make_log("log", *files, names={n: f"/data/{n}" for n in numbers}, seconds=10**6)
    lines = weir("show", "files", log).stdout.splitlines()
    shown = [re.split(r"  +", line.strip()) for line in lines if "/data/" in line]
    browser.open(report(log)).one("#files button", "Each file").click()
    cells = [text.replace("µ", "u") for text in browser.texts("#files .branch td")]
    drawn = [[*cells[at + 1 : at + 5], cells[at]] for at in range(0, len(cells), 5)]
    assert len(drawn) == len(sizes)
    assert drawn == shown


def test_a_script_is_one_job_and_folded_files_are_many(browser):
    script = "cat /proc/version /proc/uptime >copy; sort copy >/dev/null; : </dev/null"
    weir("run", "-q", "-o", "log", "--", "sh", "-c", script)
    browser.open(report("log"))
    assert browser.texts(".time-bar h3") == ["The job"]
    browser.one("#files input").send_keys("/proc/")
    assert browser.texts("#files .name")[0] == "/proc/many files"


def test_layers_that_moved_nothing_are_left_out(browser):
    record = bytearray(posix(1, 0, 0)[1])
    record[16 + 4 * 8] = 0  # its one write
    page = report(make_log("log", (POSIX, bytes(record))))
    assert [layer["name"] for layer in data_of(page)["summary"]["layers"]] == ["POSIX"]
    assert browser.open(page).texts(".layers") == []


def test_a_log_with_no_end_is_not_declared_sound(browser):
    browser.open(report(make_log("log", posix(1, 0, 2**30), seconds=0)))
    assert browser.texts(".findings p") == ["No findings, but the log does not time a whole run."]


def test_a_map_tells_where_it_differs_from_the_records(page):
    [remarks] = page.texts("#activity .aside")
    assert "The map has 2.10 KiB of writes, and the files' records 5.79 KiB." in remarks


def test_dragging_zooms_and_a_button_resets(page):
    assert page.texts("#activity .map [class^=title]") == ["Rank", "Time (s)"]
    whole = page.texts(TIMES)
    assert (whole[0], whole[-1]) == ("0", "10")
    plot = page.one("#activity .map .plot")
    page.drag(plot, (0, 0), (plot.size["width"] // 4, 0))
    assert all(4.9 < float(tick) < 7.6 for tick in page.texts(TIMES))
    assert page.texts("#activity .map .ticks-y span") == ["0", "1", "2", "3"]
    page.one("#activity button", "Reset").click()
    assert page.texts(TIMES) == whole


def test_the_keyboard_reaches_reads_and_zooms_a_map(page):
    for _ in range(30):
        page.press(Keys.TAB)
        if "by rank and time" in (
            page.driver.switch_to.active_element.get_attribute("aria-label") or ""
        ):
            break
    page.press(Keys.RIGHT, Keys.LEFT)
    assert page.texts("#activity output") == [
        "POSIX writes at 5.00 s, rank 2: 2.00 KiB in 1.00 s, 2.00 KiB/s a rank"
    ]
    whole = page.texts(TIMES)
    page.press("+")
    assert all(2.4 < float(tick) < 7.6 for tick in page.texts(TIMES))
    page.press("0")
    assert page.texts(TIMES) == whole


def test_the_keyboard_opens_a_file_onto_its_layers(page):
    page.one("#files .toggle", "/home/").send_keys(Keys.ENTER)
    page.press(Keys.TAB, Keys.SPACE)
    assert page.driver.switch_to.active_element.text == "Notes"
    assert page.texts("#files tr:last-child .stack tbody :is(th, .bytes)") == [
        "POSIX",
        "0 B",
        "7 B",
    ]


def test_files_are_grouped_and_sorted(page):
    assert page.texts(NAMES) == ["/data/", "out.*", "out.1", "out.2", "out.10", "/home/"]
    page.one("#files button", "Each file").click()
    page.one("#files th button", "Written").click()
    by_bytes = ["/data/out.2", "/data/out.1", "/data/out.10", "/home/Notes"]
    assert page.texts(NAMES) == by_bytes
    page.press(Keys.ENTER)
    assert page.texts(NAMES) == by_bytes[::-1]
    assert page.texts("#files [aria-sort=ascending]") == ["Written"]


@pytest.mark.parametrize(
    ("query", "found"),
    [("notes", ["/home/", "Notes"]), ("data*.10", ["/data/", "out.*", "out.10"]), ("([", [])],
)
def test_search(page, query, found):
    page.one("#files input").send_keys(query)
    assert page.texts(NAMES) == found


def test_dark_follows_the_system_until_the_reader_chooses(page):
    def brightness():
        """Of the page, and of the busiest cell of the map."""
        page.settle()
        return page.script("""
            const canvas = document.querySelector("#activity .map canvas");
            const cell = canvas.getContext("2d").getImageData(
                canvas.width * 0.55, canvas.height * 0.4, 1, 1).data;
            const paper = getComputedStyle(document.body).backgroundColor.match(/\\d+/g);
            return [paper, cell].map((colour) => colour[1] > 128 ? "light" : "dark");""")

    assert brightness() == ["light", "dark"]
    page.open(Path("page.html").resolve(), "dark")
    assert brightness() == ["dark", "light"]
    page.one("header button").click()
    assert brightness() == ["light", "dark"]


def test_a_real_run_fills_every_section(browser, tour):
    browser.open(tour)
    assert browser.texts("footer dt") == []
    assert browser.texts("#activity .chooser > .choices button") == ["MPI-IO", "POSIX", "STDIO"]
    assert browser.texts("#sizes table:first-child td")[8:10] == ["4", "80"]
    assert sorted(browser.texts("#peers bdi")) == ["0 → 1", "1 → 2", "2 → 3", "3 → 0"]
    assert browser.texts("#regions bdi") == ["step", "exchange"]
    assert len(browser.texts("#processes .branch")) == 5
    assert len(browser.texts("#steps .branch")) == 1
    browser.one("#steps .toggle").click()
    assert len(browser.texts("#steps .lines div")) == 3
    assert browser.texts("#offsets [class^=title]")[0].startswith("Offset (")
    browser.one("#offsets button", "By rank").click()
    browser.one("#sites input").send_keys("sendrecv")
    assert browser.texts("#sites bdi")[0].startswith("MPI_Sendrecv in exchange at report_tour.c:")
    browser.one("#calls input").send_keys("sendrecv")
    browser.one("#calls .toggle").click()
    assert browser.texts("#calls .histogram td")[2] == "80"
    assert browser.texts("#calls .ticks-x span") == ["0", "1", "2", "3"]


def test_a_subarray_is_drawn_in_its_place(browser, tour):
    browser.open(tour).one("#types button", "Rank 1").click()
    array, block = (browser.one(f"#types .{name}").rect for name in ("array", "chosen"))
    quarter = [array["x"] + array["width"] / 2, array["y"], array["width"] / 2, array["height"] / 2]
    assert [block[key] for key in ("x", "y", "width", "height")] == pytest.approx(quarter, abs=2)


def test_a_choice_within_a_row_outlasts_sorting(browser, tour):
    browser.open(tour).one("#types button", "Rank 3").click()
    browser.one("#types th button", "Ranks").click()
    assert browser.texts("#types [aria-pressed=true]") == ["Rank 3"]


def test_a_hint_finds_its_file(browser, tour):
    browser.open(tour).one("#hints input").send_keys("write_mostly")
    assert [Path(name).name for name in browser.texts("#hints bdi")] == ["grid"]


def test_pictures_tell_their_limits(browser, tour):
    browser.open(tour)
    assert browser.texts("#sizes .aside") == ["The log counts no sizes for STDIO."]
    browser.one("#offsets option", "MPI-IO").click()
    assert "as if it had no gaps" in browser.texts("#offsets .aside")[0]


@pytest.mark.parametrize("records", [[], [posix(1, 0, 10)]], ids=["empty", "untraced"])
def test_a_log_without_a_trace_says_how_to_get_one(browser, records):
    browser.open(report(make_log("log", *records)))
    assert "It takes a trace: use weir run --trace." in browser.texts("dd")


def test_a_trace_of_posix_alone_is_drawn(browser):
    Path("log").write_bytes(traced_log(STACK[:2]))
    browser.open(report("log"))
    assert len(browser.texts("#offsets canvas")) == 1


def test_names_stay_text(browser, tour):
    browser.open(tour).one("#files input").send_keys("<img")
    assert browser.texts("#comms bdi") == [HOSTILE]
    assert any(HOSTILE[:20] in name for name in browser.texts(NAMES))
    assert browser.texts("img") == []

    name = "</script><img src=x>\u202e\n"
    browser.open(report(make_log("<img src=x>", posix(1, 0, 9), names={1: name})))
    browser.one("#files button", "Each file").click()
    assert browser.texts(NAMES) == ["</script><img src=x>\\u202e\\n"]
    assert browser.texts("img") == []
    assert browser.driver.title.startswith("<img src=x>")


def test_the_policy_forbids_loading_anything(page):
    refused = page.driver.execute_async_script("""
        const [done] = arguments;
        addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
        fetch("data:,text").then(() => done("allowed"), () => {});""")
    assert refused == "connect-src"


def test_a_phone_needs_no_sideways_scrolling(browser, tour):
    browser.open(tour, size=(400, 800))
    assert browser.script("return document.documentElement.scrollWidth") <= 400
    # An open file must not push the table's figures far out of view.
    assert browser.texts("#files .stack")
    assert browser.script("return document.querySelector('#files td.share').offsetLeft") < 300


def open_large(browser):
    page = report("log")
    assert page.stat().st_size < 5_000_000
    browser.open(page)
    assert browser.script("return document.querySelectorAll('*').length") < 3000
    return data_of(page)


def test_65536_ranks(browser):
    many_ranks("log", 65536)
    data = open_large(browser)
    assert data["peers"]["messages"]["total"] == 2 * 65536
    assert "Each row is 128 ranks" in browser.texts("#activity .aside")[0]
    assert browser.texts("#files .tag")[0] == "65,536 files"


def test_a_subarray_tells_how_many_ranks_it_leaves_out(browser):
    many_subarrays("log", 300)
    open_large(browser)
    assert browser.texts("#types .subarray p")[0].endswith("leaves out 44 more ranks.")


def test_a_file_of_many_datasets_names_the_command_that_lists_them(browser):
    script = "import h5py\nwith h5py.File('m.h5', 'w') as f: f.update(dict.fromkeys('abcdefgh', 1))"
    weir("run", "-q", "-o", "log", "--", sys.executable, "-c", script)
    browser.open(report("log")).one("#files button", "Each file").click()
    browser.one("#files input").send_keys("/m.h5")
    browser.one("#files .toggle").click()
    assert "which weir show files --json lists" in browser.texts("#files .lines")[0]


def test_a_million_files(browser):
    many_files("log", 1_000_000)
    open_large(browser)
    assert browser.texts("#files .tag")[0] == "900,000 files"
    browser.one("#files input").send_keys("other fold")
    assert browser.texts(NAMES) == ["Other folders"]
    browser.one("#files input").clear()
    browser.one("#files input").send_keys("out.0999999")
    assert browser.texts(NAMES) == ["/data/run/", "out.*.h5"]


@pytest.mark.parametrize(
    "name",
    [
        "e3sm_io_heatmap_only.darshan",
        "empty_log.darshan",
        "ior-DFS_id4681120-53379.darshan",
        "dxt.darshan",
        "v2-IOR_id350665.darshan.gz",
    ],
)
def test_public_logs_are_drawn(browser, name):
    page = report(shared(f"darshan-logs/logs/{name}"))
    [text] = browser.open(page).texts("main")
    assert data_of(page)["summary"]["verdict"] in text
    assert not any(word in text for word in ("NaN", "undefined", "Infinity"))
