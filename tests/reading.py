"""Hands built logs to the weir command."""

from pathlib import Path

from support import parse_value, weir

LOG = "built.darshan"


def read(log, *arguments, status=0):
    Path(LOG).write_bytes(log)
    return weir(*arguments, LOG, status=status)


def counters(output, module):
    """The counters of each record of a module in a dump, without their prefix."""
    records = []
    for line in output.splitlines():
        if line.startswith(module + "\t"):
            name, value = line.split("\t")[3:5]
            name = name.split("_", module.count("_") + 1)[-1]
            if not records or name in records[-1]:
                records.append({})
            records[-1][name] = parse_value(value)
    return records


def known(record):
    return {name: value for name, value in record.items() if value != -1 and name != "RENAMED_FROM"}


def assert_refused(path, cause, commands=("dump", "summary")):
    for command in commands:
        [message] = weir(command, path, status=1).stderr.splitlines()
        assert message.startswith(f"weir: {path}: ")
        assert cause in message
