"""The project's own machinery: generated pages and the check for missing packages."""

from pathlib import Path

import pytest

from gen import counters_md
from support import REPO, run, tool

pytestmark = pytest.mark.plain_build_only


def test_the_counters_page_is_current():
    committed = (REPO / "docs" / "counters.md").read_text(encoding="utf-8")
    assert committed == counters_md.page(), "run `make docs`"


def test_only_missing_packages_are_named():
    tool("dpkg-query")
    Path("present").write_text("# A comment.\ndpkg\n")
    Path("absent").write_text("weir-absent-package\n")
    check = [REPO / "scripts" / "require-packages", "--check"]
    assert run(*check, "present").stderr == ""
    assert run(*check, "present", "absent", status=1).stderr.endswith(
        "apt-get install weir-absent-package\n"
    )
