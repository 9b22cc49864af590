"""Makes inputs, and times one run in a folder of its own."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Timer

from bench.inputs import INPUTS
from bench.ways import Way

MARK = re.compile(r"bench-(start|stop) (\d+\.\d+)")


class Failure(Exception):
    pass


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


class Workshop:
    def __init__(self, build: Path, scratch: Path, patience: float) -> None:
        self.scratch, self.patience = scratch, patience
        # Settings of the caller's would change what is timed.
        given = {k: v for k, v in os.environ.items() if v and not k.startswith(("WEIR_", "MAKE"))}
        self.environment = given | {
            "PATH": f"{build}/bin:{Path(sys.executable).parent}:{given['PATH']}",
            "PYTHONPATH": f"{build}/python",
            "GEM_HOME": "gems",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        }
        self._variables = given | {"build": str(build), "source": str(Path(__file__).parents[1])}

    def variables(self, count: int) -> dict[str, str]:
        return self._variables | {"n": str(count)}

    def time(self, way: Way, needs: str, count: int) -> float:
        with TemporaryDirectory(dir=self.scratch) as name:
            folder = Path(name)
            self._supply(folder, needs, count)
            if way.setup:
                self._run(["sh", "-c", way.setup], folder)
            seconds = self._run(way.words, folder)
            if way.leaves and not any(folder.glob(way.leaves)):
                raise Failure(f"no log was left by {' '.join(way.words)}")
            return seconds

    def _supply(self, folder: Path, needs: str, count: int) -> None:
        for name in needs.split():
            (folder / name).symlink_to(self._made(name, count))

    def _made(self, name: str, count: int) -> Path:
        row = INPUTS[name]
        folder = self.scratch / f"{name}-{count if row.is_sized else 0}"
        if not folder.exists():
            folder.mkdir()
            try:
                self._supply(folder, row.needs, count)
                script = Template(row.script).substitute(self.variables(count))
                self._run(["sh", "-c", script], folder)
            except Failure:
                shutil.rmtree(folder)
                raise
        return folder / name

    def _run(self, words: list[str], folder: Path) -> float:
        """The seconds from the last start that it marks, or its launch, to the last stop after
        that, or its return."""
        with TemporaryFile() as errors:
            start = time.time()
            try:
                process = subprocess.Popen(
                    words,
                    cwd=folder,
                    env=self.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=errors,
                    start_new_session=True,
                )
            except OSError as error:
                raise Failure(str(error)) from error
            # A wait with a timeout polls, which would round the time up.
            alarm = Timer(self.patience, _end, [process])
            alarm.start()
            try:
                status = process.wait()
                stop = returned = time.time()
            except KeyboardInterrupt:
                _end(process)
                raise
            finally:
                alarm.cancel()
            errors.seek(0)
            said = errors.read().decode(errors="replace")
        if status:
            how = "ran out of time" if returned - start >= self.patience else f"gave {status}"
            raise Failure(f"{' '.join(words)} {how}\n{MARK.sub('', said).strip()[-600:]}")
        for edge, moment in sorted(MARK.findall(said), key=lambda mark: float(mark[1])):
            start, stop = (float(moment), returned) if edge == "start" else (start, float(moment))
        return stop - start
