"""Writes the counter schema as C: index constants and the descriptor tables."""

from gen.counters import LIVE_RULES, SENSES, UNITS, Counter, Module
from gen.layouts import Layout
from gen.table import c_string


def live_counters(module: Module) -> list[Counter]:
    return [each for each in module.counters if module.live and each.rule in LIVE_RULES]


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


def size_of(layout: Layout) -> int:
    return sum(field.size for field in layout.fields)


def header(modules: list[Module]) -> str:
    ids = [f"WEIR_{module.symbol}" for module in modules]
    parts = ["#pragma once\n", enum([*ids, "WEIR_MODULES"], "weir_module_id")]
    for module in modules:
        names = [f"{module.symbol}_{each.name}" for each in module.counters]
        parts.append(enum([*names, f"{module.symbol}_COUNTERS"]))
        if module.live:
            slots = [f"CELL_{module.symbol}_{each.name}" for each in live_counters(module)]
            parts.append(enum([*slots, f"CELL_{module.symbol}_SLOTS"]))
    limits = {
        "MOST_COUNTERS": max(len(module.counters) for module in modules),
        "MOST_LIVE_COUNTERS": max(len(module.counters) for module in modules if module.live),
        "MOST_LISTS": max(len(module.lists) for module in modules),
        "LARGEST_LAYOUT": max(size_of(each) for module in modules for each in module.layouts),
    }
    constants = [enum([f"WEIR_{name} = {value}"]) for name, value in limits.items()]
    return "\n".join([*parts, cell_sizes(modules), *constants])


def counter_entry(module: Module, counter: Counter) -> str:
    live = module.live and counter.rule in LIVE_RULES
    fields = [
        f".name = {c_string(module.prefix + counter.name)}",
        f".description = {c_string(counter.description)}",
        f".type = WEIR_TYPE_{UNITS[counter.unit].upper()}",
        f".unit = WEIR_UNIT_{SENSES.get(counter.unit, counter.unit).upper()}",
        f".sense = WEIR_SENSE_{counter.unit.upper() if counter.unit in SENSES else 'PLAIN'}",
        f".rule = WEIR_RULE_{counter.rule.upper()}",
        f".partner = {f'{module.symbol}_{counter.partner}' if counter.partner else -1}",
        f".cell_slot = {f'CELL_{module.symbol}_{counter.name}' if live else -1}",
    ]
    return f"    {{{', '.join(fields)}}},\n"


def layout_entry(module: Module, layout: Layout) -> str:
    fields = "".join(
        f"{{{f'{module.symbol}_{each.counter}' if each.counter else -1}, {each.size}, "
        f"WEIR_FORM_{each.form}, {int(each.is_sign)}}}, "
        for each in layout.fields
    )
    stored = [(each.counter, each.form) for each in layout.fields]
    is_plain = stored == [(each.name, "WORD") for each in module.counters]
    traits = " | ".join(f"WEIR_TRAIT_{trait.upper()}" for trait in layout.traits) or "0"
    return (
        f"    {{{layout.first}, {layout.last}, {size_of(layout)}, {traits}, {int(is_plain)},\n"
        f"     (const struct weir_record_field[]){{{fields}{{0}}}}}},\n"
    )


def module_entry(module: Module) -> str:
    fields = [
        f".id = WEIR_{module.symbol}",
        f".name = {c_string(module.name)}",
        f".prefix = {c_string(module.prefix)}",
        f".description = {c_string(module.description)}",
        f".slot = {module.slot}",
        f".version = {module.version}",
        f".counter_count = {module.symbol}_COUNTERS",
        f".counters = {module.symbol.lower()}_counters",
        f".is_by_rank = {int(module.by_rank)}",
        f".shape = WEIR_SHAPE_{module.shape.upper()}",
        f".names = WEIR_NAMES_{module.names.upper()}",
        f".lists = {{{', '.join(c_string(module.prefix + name) for name in module.lists) or 0}}}",
        f".layouts = {module.symbol.lower()}_layouts",
    ]
    return f"    {{{', '.join(fields)}}},\n"


def source(modules: list[Module]) -> str:
    parts = ['#include "model/schema.h"\n']
    for module in modules:
        entries = "".join(counter_entry(module, counter) for counter in module.counters)
        name = f"{module.symbol.lower()}_counters"
        parts.append(f"static const struct weir_counter {name}[] = {{\n{entries}}};\n")
        entries = "".join(layout_entry(module, layout) for layout in module.layouts)
        name = f"{module.symbol.lower()}_layouts"
        parts.append(f"static const struct weir_record_layout {name}[] = {{\n{entries}{{0}}}};\n")
    entries = "".join(map(module_entry, modules))
    parts.append(f"const struct weir_module weir_modules[WEIR_MODULES] = {{\n{entries}}};\n")
    return "\n".join(parts)
