"""Usage: python -m gen FOLDER. Writes every generated file into FOLDER."""

import sys
import zlib
from pathlib import Path

from gen import calls, counters, schema_c, wrappers_c
from gen.output import write_changed

SPEC = Path(__file__).resolve().parent.parent / "spec"


def layout_id() -> int:
    """A number that changes with anything that decides how a spool is read."""
    inputs = [SPEC.parent / "src/model" / name for name in ("spool.h", "track.h")]
    inputs += sorted(SPEC.glob("c*/*"))
    return zlib.crc32(b"".join(path.read_bytes() for path in inputs))


def outputs() -> dict[str, str]:
    modules = counters.read_modules(SPEC / "counters")
    tables = calls.read_tables(SPEC / "calls")
    every_call = [call for table in tables for call in table.calls]
    return {
        "counters.h": schema_c.header(modules),
        "counters.c": schema_c.source(modules),
        "calls.h": wrappers_c.ids_header(every_call, layout_id()),
        "calls.c": wrappers_c.names_source(every_call) + wrappers_c.layers_source(tables),
        "versions.map": wrappers_c.version_script(every_call),
        **{f"wrap_{table.name}.c": wrappers_c.source(table) for table in tables},
    }


write_changed(Path(sys.argv[1]), outputs)
