"""Runs a case of an MPI test program, and reads its log through `weir show`."""

import json
from pathlib import Path

from support import build, weir

LOG = "job.darshan"
# GCC takes MPICH's MPI_STATUSES_IGNORE for an array with no room.
FLAGS = ["-Wno-stringop-overflow"]


def run_case(mpi, source, case, ranks, *flags):
    program = build(source, *FLAGS, *flags, mpi=mpi)
    return weir("run", "-q", "-o", Path(LOG).resolve(), "--", *mpi.launch(ranks), program, case)


def rows(topic):
    return json.loads(weir("show", "--json", topic, LOG).stdout)["rows"]


def by_name(topic):
    return {row["name"]: row for row in rows(topic)}


def moved():
    """The bytes that each rank sent and received, for each function that moved any."""
    return {
        row["name"].removeprefix("MPI_"): (row["bytes_sent_by_rank"], row["bytes_received_by_rank"])
        for row in rows("calls")
        if row.get("bytes_sent") or row.get("bytes_received")
    }


def pairs():
    return {(row["from"], row["to"]): (row["messages"], row["bytes"]) for row in rows("peers")}
