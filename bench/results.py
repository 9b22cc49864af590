"""Turns the times of paired rounds into lines for people, and into gaps from the goals."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median, quantiles

from bench.rows import Case, Job, Tool
from bench.ways import OWN, PLAIN, WEIR

# Ten times the input may take this many times as long.
GROWTH = 15.0
# With no other goal, Weir may add this share of the plain time.
SLOWDOWN = 1.0


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if abs(seconds) >= size:
            return f"{seconds / size:.4g} {unit}"
    return f"{seconds * 1e9:.1f} ns"


def quartiles(values: list[float]) -> list[float]:
    return quantiles(values, method="inclusive") if len(values) > 1 else values * 3


@dataclass(frozen=True)
class Result:
    case: Case
    size: str
    seconds: dict[str, list[float]]  # of each way, by round

    @property
    def title(self) -> str:
        return f"{self.case.name}, {self.size}"

    def cost(self, way: str) -> list[float]:
        """What a profiler added to the plain run of the same round, or else the whole time."""
        if way == PLAIN or PLAIN not in self.seconds:
            return self.seconds[way]
        return [own - plain for own, plain in zip(self.seconds[way], self.seconds[PLAIN])]

    def lines(self) -> Iterator[str]:
        count = self.case.count(self.size)
        yield f"{self.title}: n = {count:,}"
        for way in self.seconds:
            low, middle, high = quartiles(self.cost(way))
            is_added = way != PLAIN and PLAIN in self.seconds
            line = f"  {way + ' adds' * is_added:13}{duration(middle):>11}"
            line += f"{duration(middle / count):>11} / n"
            if len(self.seconds[way]) > 1:
                line += f"  ({duration(low)} to {duration(high)})"
            if is_added:
                line += f"  {middle / median(self.seconds[PLAIN]):+.1%}"
            yield line


@dataclass(frozen=True)
class Gap:
    title: str
    goal: str
    costs: list[float]
    allowed: list[float]

    @property
    def factor(self) -> float:
        return median(self.costs) / median(self.allowed)

    def line(self) -> str:
        is_clear = len(self.costs) > 1 and quartiles(self.costs)[0] > quartiles(self.allowed)[2]
        doubt = "" if is_clear else "  (may be noise)"
        return f"{self.factor:7.1f} times  {self.title}: {self.goal}{doubt}"


def _comparisons(result: Result, results: list[Result]) -> Iterator[Gap]:
    def gap(goal: str, factor: float, reference: list[float]) -> Gap:
        return Gap(result.title, goal, result.cost(WEIR), [factor * each for each in reference])

    case = result.case
    peers = [way for way in result.seconds if way not in OWN]
    if isinstance(case, (Job, Tool)):
        for peer in peers:
            yield gap(f"{case.share:.0%} of the cost of {peer}", case.share, result.cost(peer))
    if isinstance(case, Job) and (case.slowdown or not peers):
        slowdown = case.slowdown or SLOWDOWN
        yield gap(f"{slowdown:.0%} of the plain time", slowdown, result.cost(PLAIN))
    for other in results:
        if other.case is case and (other.size, result.size) == ("large", "tenfold"):
            growth = GROWTH
            if PLAIN in result.seconds:  # the program's own work may grow faster than its input
                growth *= max(1, median(result.cost(PLAIN)) / median(other.cost(PLAIN)) / 10)
            yield gap(f"{growth:.0f} times the cost of the large", growth, other.cost(WEIR))


def gaps(results: list[Result]) -> list[Gap]:
    """The goals missed, worst first. A reference that is lost in noise sets no goal."""
    found = [gap for result in results for gap in _comparisons(result, results)]
    missed = [gap for gap in found if 0 < median(gap.allowed) < median(gap.costs)]
    return sorted(missed, key=lambda gap: -gap.factor)
