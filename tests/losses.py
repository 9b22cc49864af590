"""What the tests of dying jobs and scarce resources share."""

import json
import subprocess

from support import require, run, tool, weir


def summary(log):
    return json.loads(weir("summary", "--json", log).stdout)


def notes(log, kind):
    return [note["text"] for note in summary(log)["notes"] if note["kind"] == kind]


def written(log):
    """Return the calls and the bytes of all POSIX writes in a log."""
    lines = weir("dump", "--total", log).stdout.splitlines()
    totals = dict(line.split(": ") for line in lines if line.startswith("total_POSIX_"))
    return int(totals["total_POSIX_WRITES"]), int(totals["total_POSIX_BYTES_WRITTEN"])


def with_own_mounts(script, *arguments, **options):
    """Run a shell script that may mount things, seen by itself alone, with or without root."""
    unshare = [tool("unshare"), "--map-root-user", "--mount"]
    allowed = subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode == 0
    require(allowed, "the right to make a user namespace")
    return run(*unshare, "sh", "-ec", script, *arguments, **options)
