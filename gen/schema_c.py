"""Writes the counter schema as C: index constants and the descriptor tables."""

from gen.counters import LIVE_RULES, UNITS, Counter, Module
from gen.table import c_string


def live_counters(module: Module) -> list[Counter]:
    return [each for each in module.counters if module.live and each.row.rule in LIVE_RULES]


def enum(names: list[str], tag: str = "") -> str:
    return f"enum {tag} {{\n" + "".join(f"    {name},\n" for name in names) + "};\n"


def cell_sizes(modules: list[Module]) -> str:
    """What follows each live module's cell header: slots, and a tally for each `common` row."""
    sizes = [
        f"[WEIR_{module.symbol}] = CELL_{module.symbol}_SLOTS * sizeof(int64_t) + "
        f"{sum(row.rule == 'common' for row in module.rows)} * sizeof(struct weir_tally)"
        for module in modules
        if module.live
    ]
    return f"#define WEIR_CELL_SIZES {{{', '.join(sizes)}}}\n"


def header(modules: list[Module]) -> str:
    ids = [f"WEIR_{module.symbol}" for module in modules]
    parts = ["#pragma once\n", enum([*ids, "WEIR_MODULES"], "weir_module_id")]
    for module in modules:
        names = [f"{module.symbol}_{each.name}" for each in module.counters]
        parts.append(enum([*names, f"{module.symbol}_COUNTERS"]))
        if module.live:
            slots = [f"CELL_{module.symbol}_{each.name}" for each in live_counters(module)]
            parts.append(enum([*slots, f"CELL_{module.symbol}_SLOTS"]))
    most = max(len(module.counters) for module in modules)
    return "\n".join([*parts, cell_sizes(modules), enum([f"WEIR_MOST_COUNTERS = {most}"])])


def counter_entry(module: Module, counter: Counter) -> str:
    row = counter.row
    live = module.live and row.rule in LIVE_RULES
    fields = [
        f".name = {c_string(module.prefix + counter.name)}",
        f".description = {c_string(row.description)}",
        f".type = WEIR_TYPE_{UNITS[row.unit].upper()}",
        f".unit = WEIR_UNIT_{row.unit.upper()}",
        f".rule = WEIR_RULE_{row.rule.upper()}",
        f".partner = {f'{module.symbol}_{counter.partner}' if counter.partner else -1}",
        f".cell_slot = {f'CELL_{module.symbol}_{counter.name}' if live else -1}",
    ]
    return f"    {{{', '.join(fields)}}},\n"


def module_entry(module: Module) -> str:
    fields = [
        f".id = WEIR_{module.symbol}",
        f".name = {c_string(module.name)}",
        f".prefix = {c_string(module.prefix)}",
        f".slot = {module.slot}",
        f".version = {module.version}",
        f".counter_count = {module.symbol}_COUNTERS",
        f".counters = {module.symbol.lower()}_counters",
    ]
    return f"    {{{', '.join(fields)}}},\n"


def source(modules: list[Module]) -> str:
    parts = ['#include "model/schema.h"\n']
    for module in modules:
        entries = "".join(counter_entry(module, counter) for counter in module.counters)
        name = f"{module.symbol.lower()}_counters"
        parts.append(f"static const struct weir_counter {name}[] = {{\n{entries}}};\n")
    entries = "".join(map(module_entry, modules))
    parts.append(f"const struct weir_module weir_modules[WEIR_MODULES] = {{\n{entries}}};\n")
    return "\n".join(parts)
