"""What the tests of preloading without `weir run` share."""

import fcntl
import os
import signal
from pathlib import Path

from hosts import until
from support import PATIENCE, RUNTIME, WEIR


def preloaded(*command, library=RUNTIME, **settings):
    """A command under a centre's environment, with the folders `logs` and `spools`."""
    settings = {"log_dir": Path("logs").resolve(), "spool": Path("spools").resolve()} | settings
    variables = [f"WEIR_{name.upper()}={value}" for name, value in settings.items()]
    return ["env", f"LD_PRELOAD={library}", "LOGNAME=someone", *variables, *command]


def log_tree():
    """Unlike a glob, this bears with folders that vanish meanwhile."""
    tree = os.walk(Path("logs").resolve())
    return [Path(folder, name) for folder, inner, files in tree for name in inner + files]


def logs():
    return sorted(path for path in log_tree() if path.suffix == ".darshan")


def leftovers():
    """Whatever is neither a log nor a dated folder."""
    paths = [*Path("spools").iterdir(), *log_tree()]
    return [path for path in paths if path.suffix != ".darshan" and not path.name.isdigit()]


def only_log():
    [log] = logs()
    assert leftovers() == []
    return log


def keeper_of(folder):
    """The id of the process that looks after a station."""
    for name in Path("/proc").glob("[0-9]*/comm"):
        try:
            if name.read_text() == "weir-keeper\n" and any(
                fd.readlink() == folder.resolve() for fd in (name.parent / "fd").iterdir()
            ):
                return int(name.parent.name)
        except OSError:
            continue
    return None


def is_unlocked(folder):
    fd = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    finally:
        os.close(fd)
    return True


def kill_with_keeper(process, folder):
    """End a station as a scheduler does, so that nothing of it is left to write the log."""
    os.kill(until(lambda: keeper_of(folder)), signal.SIGKILL)
    until(lambda: is_unlocked(folder))
    process.kill()
    process.wait(PATIENCE)


RECOVER = [WEIR, "recover", "--spool", "spools", "--log-dir", "logs"]
