"""Usage: python -m gen.gem ROOT. Writes what the Ruby gem carries ready made, so that installing it
needs no Python: the schema in ROOT/build/gem, and signatures in ROOT/sig, where RBS looks."""

import shutil
import sys
from pathlib import Path

from gen import counters, schema_c

REPO = Path(__file__).resolve().parent.parent


def constants(module: counters.Module) -> list[str]:
    names = [module.prefix + counter.name for counter in module.counters]
    return ["NAMES: Array[String]", *(f"{name}: Integer" for name in names)]


def signatures(modules: list[counters.Module]) -> str:
    scopes = {}
    for module in modules:
        is_trace = module.shape == "trace"
        parent = "Weir::DXT::Record" if is_trace else "Weir::Record"
        scopes[module.symbol] = [f"class Record < {parent}", "end", *constants(module)]
        if is_trace:
            scopes["DXT"] = constants(module)
    return "".join(
        "\n  ".join([f"module Weir::{name}", *lines]) + "\nend\n" for name, lines in scopes.items()
    )


def main() -> None:
    modules = counters.read_modules(REPO / "spec" / "counters")
    root = Path(sys.argv[1])
    shutil.copytree(REPO / "bindings/ruby/sig", root / "sig", dirs_exist_ok=True)
    (root / "build/gem").mkdir(parents=True, exist_ok=True)
    for name, text in {
        "build/gem/counters.h": schema_c.header(modules),
        "build/gem/counters.c": schema_c.source(modules),
        "sig/counters.rbs": signatures(modules),
    }.items():
        (root / name).write_text(text, encoding="utf-8")


main()
