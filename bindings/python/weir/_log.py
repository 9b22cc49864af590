"""An open log: its job, what Weir makes of it, its modules and its trace."""

from __future__ import annotations

import json
import math
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypedDict

from . import _native
from ._columns import Table

if TYPE_CHECKING:
    import pandas


class IncompleteWarning(UserWarning):
    """The profiler dropped some of the records or events that are being read."""


class Finding(TypedDict):
    """Something to change, as in `weir summary --json`."""

    kind: str
    seconds: float | None
    share: float | None
    text: str
    change: str
    evidence: dict[str, Any]


@dataclass(frozen=True)
class Job:
    """What ran, and when. What the log does not know is None."""

    command: str
    uid: int
    job_id: int
    ranks: int
    start: datetime | None
    end: datetime | None
    run_time: float | None
    log_version: str
    metadata: dict[str, str]
    mounts: dict[str, str]


def _moment(seconds: float) -> datetime | None:
    try:
        return datetime.fromtimestamp(seconds, timezone.utc) if seconds > 0 else None
    except (OverflowError, OSError, ValueError):
        return None


def _choose(name: str, names: Iterable[str], refusal: str) -> str:
    for each in names:
        if each.casefold() == name.casefold():
            return each
    raise KeyError(f"{refusal} {name!r}, only: {', '.join(names) or 'none'}")


class _Batches(Iterator[Table]):
    """Unlike a generator, it can be shared by threads, and fails again after a failure."""

    def __init__(self, batches: _native.Batches) -> None:
        self._batches = batches

    def __next__(self) -> Table:
        if table := Table(self._batches.read()):
            return table
        raise StopIteration


class Trace:
    """Some calls of a trace. Each use reads them anew, so the log must still be open."""

    def __init__(
        self, log: _native.Log, choice: tuple[float, float, int, str | None], batch_size: int
    ) -> None:
        self._log, self._choice, self._batch_size = log, choice, batch_size

    def __iter__(self) -> Iterator[Table]:
        return _Batches(self._log.batches(*self._choice, self._batch_size))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._log.stream(*self._choice, self._batch_size)

    def read(self) -> Table:
        """Return all the calls as one table."""
        return Table(self._log.batches(*self._choice, sys.maxsize).read())

    def to_pandas(self) -> pandas.DataFrame:
        """Return all the calls as one frame."""
        return self.read().to_pandas()


class Log:
    """A log of Weir's or Darshan's, from `weir.open`. Threads may share it."""

    def __init__(self, path: str | bytes | os.PathLike[Any], *, salvage: bool = False) -> None:
        self.path: str = os.fsdecode(path)
        # For Python's own FileNotFoundError and the like.
        os.stat(path)
        self._log = _native.Log(os.fsencode(path), salvage)
        facts = self._describe("job")
        modules = facts.pop("modules")
        self.modules: tuple[str, ...] = tuple(name for name, _ in modules)
        self.incomplete: tuple[str, ...] = tuple(name for name, is_cut in modules if is_cut)
        self.topics: tuple[str, ...] = tuple(facts.pop("topics"))
        self.has_trace: bool = facts.pop("has_trace")
        facts.update(
            start=_moment(facts["start"]),
            end=None if facts["run_time"] is None else _moment(facts["end"]),
            metadata=dict(facts["metadata"]),
            mounts=dict(facts["mounts"]),
        )
        self.job: Job = Job(**facts)

    def __repr__(self) -> str:
        return f"<weir.Log {self.path!r}: {', '.join(self.modules)}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the file once reads under way have ended. What has been read stays valid."""
        self._log.close()

    def _describe(self, subject: str) -> Any:
        return json.loads(self._log.describe(subject))

    def _warn(self, part: str) -> None:
        message = f"{self.path}: the profiler dropped some of {part}"
        warnings.warn(message, IncompleteWarning, stacklevel=3)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `weir summary --json` prints."""
        summary: dict[str, Any] = self._describe("summary")
        return summary

    @property
    def findings(self) -> list[Finding]:
        """What to change, most seconds first."""
        findings: list[Finding] = self.summary["findings"]
        return findings

    def show(self, topic: str) -> dict[str, Any]:
        """Return what `weir show TOPIC --json` prints, with all its rows."""
        table: dict[str, Any] = self._describe(_choose(topic, self.topics, "there is no topic"))
        return table

    def records(self, module: str, *, detail: bool = False) -> Table:
        """Read a module's records, or with `detail` each process's share of the shared ones."""
        module = _choose(module, self.modules, f"{self.path} has no module")
        if module in self.incomplete:
            self._warn(f"the records of {module}")
        return Table(self._log.records(module, detail))

    def trace(
        self,
        *,
        start: float = 0,
        end: float = math.inf,
        rank: int | None = None,
        layer: str | None = None,
        batch_size: int = 65536,
    ) -> Trace:
        """Choose the calls that touch a window, in seconds since the job began."""
        if batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}")
        if not start <= end:
            raise ValueError(f"there is no window from {start} to {end}")
        if rank is not None and rank < 0:
            raise ValueError(f"there is no rank {rank}")
        layers, is_cut = self._describe("trace")
        if layer is not None:
            layer = _choose(layer, dict.fromkeys(layers), f"{self.path} has traced no layer")
        if is_cut:
            self._warn("the trace")
        return Trace(self._log, (start, end, -1 if rank is None else rank, layer), batch_size)


def open(path: str | bytes | os.PathLike[Any], *, salvage: bool = False) -> Log:
    """Open a log. With `salvage`, one that has lost its trailer gives what is left."""
    return Log(path, salvage=salvage)
