"""Writes the wrappers: each fills an event, forwards the call, and hands the event to a hook."""

import re

from gen.calls import Call, Table
from gen.table import c_string


def fixed_types(call: Call) -> list[str]:
    return [parameter.type for parameter in call.parameters if not parameter.variadic]


def is_variadic(call: Call) -> bool:
    return call.takes_format or any(parameter.variadic for parameter in call.parameters)


def parameter_list(call: Call) -> str:
    named = [f"{kind} a{place}" for place, kind in enumerate(fixed_types(call))]
    return ", ".join(named + ["..."] * is_variadic(call)) or "void"


def variadic_lines(call: Call) -> list[str]:
    """Both supported ABIs let a wrapper fetch an optional argument that was not passed."""
    if not is_variadic(call):
        return []
    lines = ["va_list rest;", f"va_start(rest, a{len(fixed_types(call)) - 1});"]
    for place, parameter in enumerate(call.parameters):
        if parameter.variadic:
            lines.append(f"{parameter.type} a{place} = va_arg(rest, {parameter.type});")
    return lines


def target_of(call: Call, by_name: dict[str, Call]) -> Call:
    """The function that does the work: the call's own namesake, unless it goes `via` another."""
    if call.takes_format:
        return by_name[re.sub(r"(f|d)?w?(print|scan)f", r"v\g<0>", call.name)]
    return by_name[call.via] if call.via else call


def argument_list(call: Call, target: Call) -> str:
    if call.via:
        return ", ".join(f"event.{parameter.role}" for parameter in target.parameters)
    arguments = [
        f"event.{parameter.role}" if parameter.replaceable else f"a{place}"
        for place, parameter in enumerate(call.parameters)
    ]
    return ", ".join(arguments + ["rest"] * call.takes_format)


def real_function(call: Call, target: Call, by_name: dict[str, Call]) -> str:
    """A program that probes for a large-count function finds Weir's, even if its MPI has none."""
    if call.family:
        return f"weir_instance_real(instance, CALL_{call.symbol})"
    classic = by_name.get(call.name.removesuffix("_c"), call)
    counts = [
        f"a{place}"
        for place, (wide, narrow) in enumerate(zip(call.parameters, classic.parameters))
        if wide != narrow
    ]
    if not counts or "wide" in call.constants or len(call.parameters) != len(classic.parameters):
        return f"weir_real(CALL_{target.symbol})"
    return f"weir_real_wide(CALL_{call.symbol}, CALL_{classic.symbol}, {' | '.join(counts)})"


def event_fields(call: Call) -> str:
    fields = {"call.id": f"CALL_{call.symbol}"} | call.constants
    if call.family:
        fields["instance"] = "instance"
    for place, parameter in enumerate(call.parameters):
        if parameter.role != "_":
            fields[parameter.role] = f"a{place}"
    return ", ".join(f".{name} = {value}" for name, value in fields.items())


def body(call: Call, by_name: dict[str, Call]) -> list[str]:
    target = target_of(call, by_name)
    returns = call.result != "void"
    forward = f"real({argument_list(call, target)});"
    shortcut = f"real({', '.join(f'a{place}' for place in range(len(call.parameters)))})"
    instance = f"weir_instance_of(WEIR_FAMILY_{call.family}, __builtin_return_address(0))"
    begin = "true" if call.begin == "none" else f"weir_{call.begin}_begin(&event)"
    # Converting a floating-point result could raise an exception in the program.
    outcome = "(intptr_t)result" if returns and "double" not in call.result else "0"
    end = f"if (watched) weir_{call.hook}(&event, {outcome});"
    return [
        *variadic_lines(call),
        *[f"struct weir_instance *instance = {instance};"] * bool(call.family),
        f"{target.result} (*real)({parameter_list(target)}) =",
        f"    {real_function(call, target, by_name)};",
        *[f"if ((void *)real == weir_real_missing) return {call.absent};"] * bool(call.absent),
        *[f"if ({call.unless}({c_string(call.name)})) return {shortcut};"] * bool(call.unless),
        f"struct weir_{call.event} event = {{{event_fields(call)}}};",
        f"bool watched = {begin};" if call.hook else f"{begin};",
        f"{call.result} result = {forward}" if returns else forward,
        *["va_end(rest);"] * is_variadic(call),
        *[end] * bool(call.hook),
        *["return result;"] * returns,
    ]


def wrapper(call: Call, by_name: dict[str, Call]) -> str:
    """The C name differs from the exported one, so that no header's macro or prototype applies."""
    name = f"weir_wrap_{call.symbol}"
    head = f"{call.result} {name}({parameter_list(call)})"
    statements = "".join(f"    {line}\n" for line in body(call, by_name))
    if not call.version:
        return f'WEIR_EXPORT {head} __asm__("{call.name}");\n{head}\n{{\n{statements}}}\n'
    return (
        f"#ifdef __{call.machine}__\nWEIR_EXPORT {head}\n{{\n{statements}}}\n"
        f'__asm__(".symver {name}, {call.name}@{call.version}");\n#endif\n'
    )


def source(table: Table) -> str:
    by_name = {call.name: call for call in table.calls}
    headers = [*(f'"{header}"' for header in [*table.headers, "runtime/symbols.h"])]
    headers += ["<errno.h>", "<stdarg.h>"]
    includes = "".join(f"#include {header}\n" for header in headers)
    return "\n".join([includes, *(wrapper(call, by_name) for call in table.calls)])


def ids_header(calls: list[Call], layout: int) -> str:
    ids = "".join(f"    CALL_{call.symbol},\n" for call in calls)
    return (
        f"#pragma once\n\n#define WEIR_LAYOUT_ID {layout:#x}\n\n"
        f"enum weir_call_id {{\n    CALL_NONE,\n{ids}    WEIR_CALLS,\n}};\n\n"
        "/* Texts are held as offsets, which cost the loader nothing. */\n"
        "struct weir_call_texts {\n    unsigned name, spelling, version;\n};\n\n"
        "#pragma GCC visibility push(hidden)\n"
        "extern const char weir_call_text[];\n"
        "extern const struct weir_call_texts weir_call_texts[WEIR_CALLS];\n"
        "extern const unsigned char weir_call_layers[WEIR_CALLS];\n"
        "#pragma GCC visibility pop\n\n"
    ) + "".join(
        f"static inline const char *weir_call_{part}(unsigned id)\n"
        f"{{\n    return weir_call_text + weir_call_texts[id].{part};\n}}\n\n"
        for part in ("name", "spelling", "version")
    )


def names_source(calls: list[Call]) -> str:
    """A call's spelling is the name that it is counted under."""
    offsets, size = {"": 0}, 1
    rows = ""
    for call in calls:
        texts = [call.name, call.spelling or re.sub("^PMPI_", "MPI_", call.name)]
        texts.append(call.version.lstrip("@"))
        for text in texts:
            if text not in offsets:
                offsets[text], size = size, size + len(text) + 1
        rows += f"    [CALL_{call.symbol}] = {{{', '.join(str(offsets[t]) for t in texts)}}},\n"
    blob = "".join(f'\n    {c_string(text)} "\\0"' for text in offsets)
    return (
        f'#include "calls.h"\n\nconst char weir_call_text[] ={blob};\n\n'
        f"const struct weir_call_texts weir_call_texts[WEIR_CALLS] = {{\n{rows}}};\n"
    )


def layers_source(tables: list[Table]) -> str:
    """A table's name begins with its layer. In a trace, the id of no call stands for a region."""
    rows = "    [CALL_NONE] = WEIR_TRACED_REGIONS,\n"
    for table in tables:
        word = table.name.partition("_")[0].upper()
        layer = "POSIX" if word in ("ASYNC", "META", "PROCESS") else word
        rows += "".join(
            f"    [CALL_{call.symbol}] = WEIR_TRACED_{layer},\n" for call in table.calls
        )
    head = '\n#include "model/settings.h"\n\nconst unsigned char weir_call_layers[WEIR_CALLS]'
    return f"{head} = {{\n{rows}}};\n"


def version_script(calls: list[Call]) -> str:
    first, *rest = sorted({call.version.lstrip("@") for call in calls if call.version})
    return f"{first} {{ local: weir_wrap_*; }};\n" + "".join(f"{each} {{}};\n" for each in rest)
