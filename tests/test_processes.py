"""The PROCESS table: who ran, where, for how long and how each ended."""

import signal
import socket

import pytest

from support import MIB, build, profile


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    script = f'"$0" one two; "$1" {signal.SIGKILL:d}; exit 5'
    programs = build("consumer.c"), build("ending.c")
    return profile(tmp_path_factory.mktemp("tree"), "sh", "-c", script, *programs, status=5)


@pytest.fixture
def processes(tree):
    return sorted(tree.module("PROCESS"), key=lambda record: record["NUMBER"])


def test_each_process_has_one_record_named_by_its_command(processes):
    shell, consumer, killed = processes
    assert shell.name.startswith("sh -c ")
    assert consumer.name.endswith("/consumer one two")
    assert killed.name.endswith("/ending 9")
    assert [each.pick("NUMBER", "PARENT") for each in processes] == [(0, -1), (1, 0), (2, 0)]


def test_identity(tree, processes):
    assert processes[1]["PID"] == int((tree.log.parent / "pid").read_text())
    identities = {(each.rank, str(each["HOST"]), each["ROLE"]) for each in processes}
    assert identities == {(0, socket.gethostname(), "other")}


def test_endings(processes):
    endings = [each.pick("ENDING", "STATUS") for each in processes]
    assert endings == [("exit", 5), ("exit", 3), ("signal", signal.SIGKILL)]


def test_lifetimes_nest_and_follow_each_other(tree, processes):
    shell, consumer, killed = (
        each.pick("F_START_TIMESTAMP", "F_END_TIMESTAMP") for each in processes
    )
    stamps = [0, shell[0], *consumer, *killed, shell[1], float(tree.header["run time"]) + 1e-4]
    assert stamps == sorted(stamps)
    assert consumer[1] - consumer[0] > 0.1


def test_processor_time_and_memory_are_each_process_s_own(processes):
    shell, consumer, _ = processes
    assert consumer["F_USER_TIME"] >= 0.19
    assert consumer["F_SYSTEM_TIME"] >= 0
    assert 0 <= shell["F_USER_TIME"] < consumer["F_USER_TIME"]
    assert 64 * MIB <= consumer["PEAK_MEMORY"] < 96 * MIB
    assert 0 < shell["PEAK_MEMORY"] < 64 * MIB


def test_bytes_are_each_process_s_own(processes):
    assert [each["BYTES_WRITTEN"] for each in processes] == [0, 10, 1000]


def test_ranks_and_launchers_are_told_apart(shared_job):
    processes = shared_job.module("PROCESS")
    ranks = [each for each in processes if each["ROLE"] == "rank"]
    assert sorted(each.rank for each in ranks) == [0, 1, 2]
    assert all(each.name.endswith("/shared_files") for each in ranks)
    assert [each["ROLE"] for each in processes if each["NUMBER"] == 0] == ["launcher"]
    assert {each.pick("ENDING", "STATUS") for each in ranks} == {("exit", 0)}
    assert all(0 < each["F_IO_TIME"] < each["F_END_TIMESTAMP"] for each in ranks)


@pytest.mark.parametrize(("how", "least", "most"), [("together", 1.5, 4.5), ("apart", 1, 1.2)])
def test_threads_that_overlap_count_once_in_elapsed_time(tmp_path, how, least, most):
    (process,) = profile(tmp_path, build("bursts.c"), how).module("PROCESS")
    assert least <= process["F_IO_THREAD_TIME"] / process["F_IO_TIME"] <= most
