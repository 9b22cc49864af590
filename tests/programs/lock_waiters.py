"""Eight threads wait at once, for 0.2 s or more, each for the lock of its own file."""

import fcntl
import os
import time
from pathlib import Path
from threading import Thread


def waiting():
    lines = Path("/proc/locks").read_text().splitlines()
    return len({line.split()[6] for line in lines if "->" in line and f" {os.getpid()} " in line})


held = [os.open(f"lock.{n}", os.O_CREAT | os.O_RDWR) for n in range(8)]
for n, fd in enumerate(held):
    fcntl.flock(fd, fcntl.LOCK_EX)
    Thread(target=fcntl.flock, args=(os.open(f"lock.{n}", os.O_RDWR), fcntl.LOCK_EX)).start()
while waiting() < len(held):
    time.sleep(0.01)
time.sleep(0.2)
for fd in held:
    os.close(fd)
