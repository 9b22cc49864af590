"""Reads Weir's and Darshan's logs as columns, and names the phases of a Python program."""

from ._columns import Column, Lists, Numbers, Table, Texts
from ._log import Finding, IncompleteWarning, Job, Log, Trace, open
from ._native import VERSION, LogError
from ._region import region

__version__ = VERSION
__all__ = [
    "Column",
    "Finding",
    "IncompleteWarning",
    "Job",
    "Lists",
    "Log",
    "LogError",
    "Numbers",
    "Table",
    "Texts",
    "Trace",
    "open",
    "region",
]
