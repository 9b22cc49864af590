"""A cluster on this machine. Each host has its own network, name, /dev/shm and monotonic clock, and
all share the other file systems. Nothing outside the cluster's own namespaces is changed."""

import contextlib
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

from support import PATIENCE, require, run, started, tool

NAMES = ["ash", "birch", "cedar"]

# Like sshd, it starts the command with none of the caller's environment.
AGENT = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
host=$1; shift
exec env -i PATH="$PATH" HOME="$HOME" "${0%/*}/$host" sh -c "$*"
"""


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Host:
    def __init__(self, name, maker, holder, folder):
        self.name, self.holder = name, holder
        self.fixtures = (maker, holder)
        self.spools = Path(f"/proc/{holder}/root/dev/shm")
        # A command that runs another on this host, in the same folder.
        self.enter = folder / name
        self.enter.write_text(
            f'#!/bin/sh\nexec nsenter -t {holder} -n -u -m -T sh -c \'cd "$0" && exec "$@"\' '
            '"$PWD" "$@"\n'
        )
        self.enter.chmod(0o755)

    def run(self, *command, **options):
        return run(self.enter, *command, **options)

    def processes(self):
        """Those that run in this host's namespaces, which only these tests put there."""
        ours = os.readlink(f"/proc/{self.holder}/ns/uts")
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.readlink(entry / "ns/uts") == ours and int(entry.name) not in self.fixtures:
                    yield int(entry.name)

    def named(self, name):
        for pid in self.processes():
            with contextlib.suppress(OSError):
                if Path(f"/proc/{pid}/comm").read_text() == name + "\n":
                    yield pid

    def signal(self, number, name=None):
        for pid in list(self.named(name) if name else self.processes()):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill(self):
        """End all its processes at one instant, and keep its spools."""
        while list(self.processes()):
            self.signal(signal.SIGSTOP)
            self.signal(signal.SIGKILL)

    @contextlib.contextmanager
    def lacking(self, folder):
        self.run("mount", "-t", "tmpfs", "none", folder)
        try:
            yield
        finally:
            self.run("umount", folder)

    def job_folders(self):
        return list(self.spools.glob("weir-job-*"))


class Cluster:
    def __init__(self, hosts, agent):
        self.hosts, self.agent = hosts, agent
        self.first = hosts[0]

    def settle(self):
        until(lambda: not any(list(host.processes()) for host in self.hosts))

    def end_ranks(self, name):
        """A launcher that has lost a host may leave ranks running on the others."""
        for host in self.hosts:
            host.signal(signal.SIGKILL, name)

    def launch(self, mpi, each=1):
        """A launcher's command for so many ranks on each host. It runs on the first."""
        places = ",".join(f"{name}:{each}" for name in NAMES)
        if mpi.abi == "OPEN_MPI":
            how = ["--mca", "plm_rsh_agent", self.agent, "--host", places, "--bind-to", "none"]
            how += ["--mca", "mpi_yield_when_idle", "1", "--mca", "pml", "ob1"]
        else:
            how = ["-launcher", "rsh", "-launcher-exec", self.agent, "-hosts", places]
        return [mpi.tool("mpiexec"), *how, "-n", each * len(NAMES)]


def start_host(stack, number, folder):
    name = NAMES[number]
    setup = (
        f"hostname {name} && mount -t tmpfs none /dev/shm && ip link set lo up && "
        f"mount -t sysfs none /sys && mount --bind {shlex.quote(str(folder / 'hosts'))} /etc/hosts "
        "&& echo $$ && exec cat"
    )
    offset = f"--monotonic={1000 * number}"
    process = stack.enter_context(
        started("unshare", "-n", "-u", "-m", "-T", offset, "--fork", "sh", "-c", setup)
    )
    host = Host(name, process.pid, int(process.stdout.readline()), folder)
    stack.callback(host.kill)
    return host


@contextlib.contextmanager
def cluster_in(folder):
    for name in ("unshare", "nsenter", "ip"):
        tool(name)
    allowed = subprocess.run(["unshare", "-n", "-u", "-m", "-T", "true"], check=False)
    require(allowed.returncode == 0, "the right to make namespaces")
    addresses = [f"10.77.0.{number + 1}" for number in range(len(NAMES))]
    lines = ["127.0.0.1 localhost", *map(" ".join, zip(addresses, NAMES, strict=True))]
    (folder / "hosts").write_text("\n".join(lines) + "\n")
    agent = folder / "rsh"
    agent.write_text(AGENT)
    agent.chmod(0o755)
    with contextlib.ExitStack() as stack:
        first, *others = hosts = [start_host(stack, n, folder) for n in range(len(NAMES))]
        first.run("ip", "link", "add", "eth0", "type", "bridge")
        for host in others:
            peer = ["peer", "name", "eth0", "netns", host.holder]
            first.run("ip", "link", "add", host.name, "type", "veth", *peer)
            first.run("ip", "link", "set", host.name, "master", "eth0", "up")
        for host, address in zip(hosts, addresses, strict=True):
            host.run("ip", "address", "add", f"{address}/24", "dev", "eth0")
            host.run("ip", "link", "set", "eth0", "up")
        yield Cluster(hosts, agent)
