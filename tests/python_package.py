"""Imports the Python package of the build under test."""

import importlib
import os
import sys

from support import BUILD, run

PACKAGES = str(BUILD / "python")

# The sanitizer build sets these for this interpreter, and not for the commands that it runs.
SANITIZER = {name: os.environ.pop(name, "") for name in ("LD_PRELOAD", "ASAN_OPTIONS")}

sys.path.insert(0, PACKAGES)
package = importlib.import_module("weir")


def python(*arguments, before=(), **options):
    """Run another interpreter that has the package."""
    environment = {**os.environ, **SANITIZER, "PYTHONPATH": PACKAGES}
    return run(*before, sys.executable, *arguments, env=environment, **options)
