"""The shapes of the benchmark's tables.

A command is split into words as a shell would split it. Then $n in it becomes the size, $source the
root of the sources, $build that of the build, and any other $NAME that variable; $$ is a dollar.
"""

from dataclasses import dataclass

SIZES = ("small", "large", "tenfold")


@dataclass(frozen=True)
class Input:
    """A shell script that makes, in its own folder, the file or folder of its name."""

    script: str
    needs: str = ""  # other inputs
    is_sized: bool = True


@dataclass(frozen=True)
class Launcher:
    """How a program starts, and the variables that name the peers built for that."""

    command: str = ""
    darshan: str = "DARSHAN"
    mpip: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    small: int
    large: int
    command: str
    needs: str = ""  # inputs, which appear in the folder of each run

    def count(self, size: str) -> int:
        return (self.small, self.large, 10 * self.large)[SIZES.index(size)]


@dataclass(frozen=True)
class Job(Case):
    """A program that is timed plain and under each profiler."""

    launcher: Launcher = Launcher()
    peers: str = ""  # those that record the same work: darshan, mpip
    files: bool = False  # it touches $n files in each process, so Darshan needs room for them
    share: float = 1 / 3  # the goal, as a share of what a peer adds
    slowdown: float = 0  # a goal of its own, as a share of the plain time


@dataclass(frozen=True)
class Tool(Case):
    """A command that reads logs."""

    peer: str = ""
    share: float = 1 / 3  # the goal, as a share of the peer's time
