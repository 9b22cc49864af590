"""`weir run`: what passes through to the command, and where the log and the spool go."""

import os
import signal
import stat
from pathlib import Path

import pytest

from support import BUILD, PATIENCE, WEIR, Dump, build, profile, run, started, tool, weir

OWN_FAILURE, CANNOT_RUN, NOT_FOUND = 125, 126, 127
# A command that shows whether it was started.
LEAVE_MARK = ["--", "touch", "mark"]


def names(folder="."):
    return sorted(os.listdir(folder))


def test_streams_pass_through_untouched():
    done = weir("run", "-q", "--", "sh", "-c", "tr a-z A-Z; echo oops >&2", stdin="hello\n")
    assert (done.stdout, done.stderr) == ("HELLO\n", "oops\n")


def test_arguments_pass_through_untouched():
    done = weir("run", "-q", "--", "printf", "[%s]", "-o", "two words", "", "--force")
    assert done.stdout == "[-o][two words][][--force]"


def test_the_command_inherits_no_extra_descriptor():
    listing = ["sh", "-c", "ls /proc/$$/fd"]
    assert weir("run", "-q", "--", *listing).stdout == run(*listing).stdout


def test_the_summary_goes_to_stderr_and_names_the_log():
    done = weir("run", "-o", "job.darshan", "--", "sh", "-c", "echo data > result; echo out")
    assert done.stdout == "out\n"
    assert "result" in done.stderr
    assert "job.darshan" in done.stderr


@pytest.mark.parametrize("status", [0, 1, 42, 255])
def test_exit_status_passes_through(tmp_path, status):
    job = profile(tmp_path, "sh", "-c", f"exit {status}", status=status)
    assert job.header["weir_status"] == str(status)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL", "SIGSEGV", "SIGABRT"])
def test_death_by_signal_is_passed_on_and_loses_nothing(tmp_path, name):
    number = int(signal.Signals[name])
    job = profile(tmp_path, build("ending.c"), number, status=-number)
    assert job.file("POSIX", "unclosed")["BYTES_WRITTEN"] == 1000
    assert job.header["weir_status"] == str(128 + number)
    assert job.header["weir_unfinished"] == "1"


@pytest.mark.parametrize("name", ["HUP", "INT", "QUIT", "TERM", "USR1", "USR2"])
def test_a_signal_sent_to_weir_reaches_the_command(tmp_path, name):
    script = f"trap 'exit 7' {name}; echo ready; while :; do sleep 0.02; done"
    command = [WEIR, "run", "-q", "-o", "job.darshan", "--", "sh", "-c", script]
    # Whatever started the tests may have left signals ignored.
    with started("env", "--default-signal", *command) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.Signals[f"SIG{name}"])
        assert process.wait(PATIENCE) == 7
    assert Dump(tmp_path / "job.darshan").header["weir_status"] == "7"


def test_a_signal_sent_to_the_whole_group_arrives_once():
    command = [WEIR, "run", "-q", "--", build("count_signals.c")]
    with started("env", "--default-signal", *command) as process:
        assert process.stdout.readline() == "ready\n"
        for _ in range(3):
            os.killpg(process.pid, signal.SIGRTMIN)
        # Signals are passed on in order, so this one comes after any copy.
        process.send_signal(signal.SIGRTMIN + 1)
        assert process.wait(PATIENCE) == 3


def test_closed_standard_streams_stay_closed(tmp_path):
    script = '"$0" run -o job.darshan -- sh -c "test ! -e /dev/fd/0 -a ! -e /dev/fd/2" <&- 2>&-'
    run("sh", "-c", script, WEIR)
    assert Dump(tmp_path / "job.darshan").header["weir_status"] == "0"


def test_the_command_inherits_ignored_and_blocked_signals():
    setting = ["env", "--ignore-signal=HUP", "--block-signal=USR1"]
    report = ["grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"]
    assert run(*setting, WEIR, "run", "-q", "--", *report).stdout == run(*setting, *report).stdout


def test_a_missing_command_leaves_no_log():
    assert "no-such-program" in weir("run", "--", "no-such-program", status=NOT_FOUND).stderr
    assert names() == []


def test_a_command_that_cannot_run_leaves_no_log():
    Path("plain-text").touch()
    assert "plain-text" in weir("run", "--", "./plain-text", status=CANNOT_RUN).stderr
    assert names() == ["plain-text"]


def test_default_log_names_are_unique_even_for_runs_at_once():
    run("sh", "-c", 'for _ in 1 2 3 4; do "$0" run -q -- /bin/true & done; wait', WEIR)
    assert len(list(Path().glob("true*.darshan"))) == len(names()) == 4


def test_an_existing_log_is_refused_before_the_job_starts():
    Path("job.darshan").write_text("precious")
    done = weir("run", "-o", "job.darshan", *LEAVE_MARK, status=OWN_FAILURE)
    assert "job.darshan" in done.stderr
    assert "--force" in done.stderr
    assert Path("job.darshan").read_text() == "precious"
    assert names() == ["job.darshan"]


def test_a_log_that_appears_during_the_job_is_not_replaced():
    with started(WEIR, "run", "-o", "job.darshan", "--", "sh", "-c", "echo; cat") as process:
        process.stdout.readline()
        Path("job.darshan").write_text("precious")
        process.communicate(timeout=PATIENCE)
    assert Path("job.darshan").read_text() == "precious"
    [beside] = Path().resolve().glob("job-*.darshan")
    assert Dump(beside).header["weir_status"] == "0"


def test_force_replaces_a_log(tmp_path):
    Path("job.darshan").write_text("old")
    weir("run", "-q", "--force", "-o", "job.darshan", *LEAVE_MARK)
    assert Dump(tmp_path / "job.darshan").header["exe"].strip() == "touch mark"
    assert names() == ["job.darshan", "mark"]


# Root may write anywhere that permissions alone forbid, so these are unwritable in other ways.
@pytest.mark.parametrize("log", ["absent/job.darshan", "file/job.darshan", "/proc/job.darshan"])
def test_an_unwritable_destination_is_refused_before_the_job_starts(log):
    Path("file").touch()
    assert os.path.dirname(log) in weir("run", "-o", log, *LEAVE_MARK, status=OWN_FAILURE).stderr
    assert names() == ["file"]


def test_a_folder_gets_a_log_with_a_unique_name():
    Path("folder").mkdir()
    weir("run", "-q", "--force", "-o", "folder", *LEAVE_MARK)
    assert len(list(Path("folder").glob("touch-*.darshan"))) == len(names("folder")) == 1


def test_force_replaces_only_a_plain_file():
    os.mkfifo("pipe")
    assert "pipe" in weir("run", "--force", "-o", "pipe", *LEAVE_MARK, status=OWN_FAILURE).stderr
    assert names() == ["pipe"]


def test_the_log_is_private_and_the_command_keeps_its_umask():
    weir("run", "-q", "-o", "job.darshan", *LEAVE_MARK, umask=0)
    assert stat.S_IMODE(os.stat("job.darshan").st_mode) & ~0o600 == 0
    assert stat.S_IMODE(os.stat("mark").st_mode) == 0o666


def test_the_spool_is_private_and_is_removed():
    Path("spools").mkdir()
    listing = ["find", "spools", "-mindepth", "1", "-printf", r"%y %m\n"]
    done = weir("run", "-q", "--spool", "spools", "--", *listing, umask=0)
    assert set(done.stdout.splitlines()) == {"d 700", "f 600"}
    assert names("spools") == []


def test_an_unusable_spool_folder_is_named_and_another_is_used(tmp_path):
    done = weir("run", "-q", "-o", "job.darshan", "--spool", "absent", *LEAVE_MARK)
    assert done.stderr.startswith("weir: absent: cannot hold a spool: No such file")
    assert Dump(tmp_path / "job.darshan").file("POSIX", "mark")["OPENS"] > 0


def test_the_command_may_change_directory(tmp_path):
    Path("spools").mkdir()
    Path("inner").mkdir()
    script = "cd inner && sh -c 'echo data > result'"
    weir("run", "-q", "--spool", "spools", "-o", "job.darshan", "--", "sh", "-c", script)
    assert Dump(tmp_path / "job.darshan").file("POSIX", "inner/result")["BYTES_WRITTEN"] == 5


def test_another_preloaded_library_stays_loaded():
    maps = ["cat", "/proc/self/maps"]
    # AddressSanitizer's build of weir objects to any library that is loaded ahead of it.
    environment = {"LD_PRELOAD": "libresolv.so.2", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    loaded = weir("run", "-q", "--", *maps, env=os.environ | environment).stdout
    assert "libresolv" in loaded
    assert "libweir.so" in loaded


def test_an_installed_prefix_can_be_moved(tmp_path):
    run(tool("cmake"), "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    Path("link").symlink_to(prefix / "bin" / "weir")
    script = "echo data > result; cat /proc/self/maps"
    done = run("./link", "run", "-q", "-o", "job.darshan", "--", "sh", "-c", script)
    assert f"{prefix}/lib/libweir.so" in done.stdout
    assert Dump(tmp_path / "job.darshan").file("POSIX", "result")["BYTES_WRITTEN"] == 5
