"""Times the chosen cases in interleaved rounds, and ranks the gaps."""

from __future__ import annotations

import argparse
import sys
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.cases import CASES
from bench.results import Result, gaps
from bench.rows import SIZES, Case
from bench.ways import OWN, Unset, ways_of
from bench.workshop import Failure, Workshop


def is_named(case: Case, pattern: str) -> bool:
    return fnmatch(case.name, pattern) or case.name.startswith(pattern + "/")


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="CASE", help="a name, a family or a pattern; default: all")
    add("--build", type=Path, required=True, help="a build of Weir, with its Python package")
    add("--list", action="store_true", help="name the cases, and run nothing")
    add("--quick", action="store_true", help="one round at the small size, unless these are given")
    add("--size", action="append", choices=SIZES, help="may be repeated; default: all")
    add("--rounds", type=int, help="default: 7")
    add("--patience", type=float, default=600, help="seconds for one run; default: 600")
    options = parser.parse_args()
    options.size = options.size or (SIZES[:1] if options.quick else SIZES)
    if options.rounds is None:
        options.rounds = 1 if options.quick else 7
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not (options.build / "bin" / "weir").exists():
        parser.error(f"{options.build} has no bin/weir")
    for pattern in options.patterns:
        if not any(is_named(case, pattern) for case in CASES):
            parser.error(f"no case is named {pattern}; see --list")
    return options


def measure(workshop: Workshop, case: Case, size: str, rounds: int) -> Result:
    """A peer that fails is left out, so that Weir's times are not lost with it."""
    count = case.count(size)
    ways = ways_of(case, workshop.variables(count))
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    order = list(ways)
    for _ in range(rounds):
        for name in list(order):
            try:
                seconds[name].append(workshop.time(ways[name], case.needs, count))
            except Failure as failure:
                if name in OWN:
                    raise
                print(f"{case.name}, {size}, goes on without {name}: {failure}", file=sys.stderr)
                order.remove(name)
                del seconds[name]
        # So that no way is always the first, or meets only cold caches.
        order.append(order.pop(0))
    return Result(case, size, seconds)


def main() -> int:
    options = read_options()
    cases = [c for c in CASES if any(is_named(c, each) for each in options.patterns or ["*"])]
    if options.list:
        print(*(case.name for case in cases), sep="\n")
        return 0
    results: list[Result] = []
    skipped, failed = [], []
    print(f"Medians of wall time, with quartiles. Rounds: {options.rounds}.", flush=True)
    with TemporaryDirectory(prefix="weir-bench-") as scratch:
        workshop = Workshop(options.build.resolve(), Path(scratch), options.patience)
        for case in cases:
            try:
                for size in options.size:
                    results.append(measure(workshop, case, size, options.rounds))
                    print(*results[-1].lines(), sep="\n", flush=True)
            except Unset as variable:
                skipped.append(f"Skipped: {case.name}, since {variable} is not set.")
            except Failure as failure:
                print(f"{case.name}, {size}: {failure}", file=sys.stderr, flush=True)
                failed.append(f"Failed: {case.name}, {size}.")
    print("\nGaps, as Weir's cost over the goal:")
    print(*[gap.line() for gap in gaps(results)] or ["  none"], *skipped, *failed, sep="\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
