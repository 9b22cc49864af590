"""The ways in which a case is run: plain, under Weir, and by each peer whose path is given."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from string import Template

from bench.rows import Case, Job, Tool

PLAIN, WEIR, TRACED, PEER = "plain", "weir", "traced", "peer"
OWN = (PLAIN, WEIR, TRACED)


class Unset(Exception):
    """Names a variable that a command needs."""


@dataclass(frozen=True)
class Way:
    words: list[str]
    leaves: str = ""  # a pattern for the profiler's log, without which the run shows nothing
    setup: str = ""  # a shell command, not timed


def expand(command: str, variables: Mapping[str, str]) -> list[str]:
    try:
        return [Template(word).substitute(variables) for word in shlex.split(command)]
    except KeyError as error:
        raise Unset(error.args[0]) from error


def _darshan(job: Job, count: int) -> tuple[str, str]:
    """Its settings, and what prepares for them. By default it leaves out /dev/shm."""
    settings = "DARSHAN_LOGPATH=peer DARSHAN_EXCLUDE_DIRS=/usr,/etc,/lib,/proc,/sys,/dev/null"
    if not job.launcher.command:
        settings += " DARSHAN_ENABLE_NONMPI=1"
    today = date.today()
    setup = f"mkdir -p peer/{today.year}/{today.month}/{today.day}"
    if job.files:
        megabytes = 8 + count // 500
        config = f"MAX_RECORDS {count + 1024} POSIX\nMODMEM {megabytes}\nNAMEMEM {megabytes}"
        settings += " DARSHAN_CONFIG_PATH=peer/config"
        setup += f" && echo '{config}' >peer/config"
    return settings, setup


def _of_job(job: Job, variables: Mapping[str, str]) -> dict[str, Way]:
    def way(before: str = "", inside: str = "", leaves: str = "", setup: str = "") -> Way:
        command = f"{before} {job.launcher.command} {inside} {job.command}"
        return Way(expand(command, variables), leaves, setup)

    ways = {
        PLAIN: way(),
        WEIR: way("weir run -q -o log --", leaves="log"),
        TRACED: way("weir run -q --trace -o log --", leaves="log"),
    }
    if "darshan" in job.peers and job.launcher.darshan in variables:
        settings, setup = _darshan(job, int(variables["n"]))
        preload = f"env LD_PRELOAD=${job.launcher.darshan} {settings}"
        ways["darshan"] = way("", preload, "peer/**/*.darshan", setup)
    if "mpip" in job.peers and job.launcher.mpip in variables:
        ways["mpip"] = way("", f"env LD_PRELOAD=${job.launcher.mpip}", "*.mpiP")
    return ways


def ways_of(case: Case, variables: Mapping[str, str]) -> dict[str, Way]:
    if isinstance(case, Job):
        return _of_job(case, variables)
    ways = {WEIR: Way(expand(case.command, variables))}
    if isinstance(case, Tool) and case.peer:
        with suppress(Unset):
            ways[PEER] = Way(expand(case.peer, variables))
    return ways
