"""The project's own machinery: generated pages, links, the order of folders, missing packages."""

import re
from pathlib import Path

import pytest

from gen import docs
from support import REPO, run, tool

pytestmark = pytest.mark.plain_build_only


@pytest.mark.parametrize("name", docs.PAGES)
def test_generated_pages_are_current(name):
    committed = (REPO / "docs" / name).read_text(encoding="utf-8")
    assert committed == docs.PAGES[name](), "run `make docs`"


def test_folders_depend_one_way():
    page = (REPO / "docs" / "architecture.md").read_text(encoding="utf-8")
    [listed] = re.findall(r"^    (\w+(?: < \w+)+)$", page, re.MULTILINE)
    order = listed.split(" < ")
    source = REPO / "src"
    assert sorted(order) == sorted(path.name for path in source.iterdir() if path.is_dir())
    backward = [
        f"{path.relative_to(REPO)} includes {used}/"
        for place, folder in enumerate(order)
        for path in (source / folder).rglob("*")
        if path.suffix in (".c", ".h", ".def")
        for used in re.findall(
            r'#\s*include ["<](?:\.\./)*(\w+)/', path.read_text(encoding="utf-8")
        )
        if used in order[place + 1 :]
    ]
    assert backward == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_manual_has_no_dead_link():
    dead = []
    for page in [*REPO.glob("*.md"), *REPO.glob("docs/*.md"), *REPO.glob("spec/*/*.md")]:
        for link in re.findall(r"\]\((?!https://)([^)]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page.relative_to(REPO)}: {link}")
    assert dead == []


def test_only_missing_packages_are_named():
    tool("dpkg-query")
    Path("present").write_text("# A comment.\ndpkg\n")
    Path("absent").write_text("weir-absent-package\n")
    check = [REPO / "scripts" / "require-packages", "--check"]
    assert run(*check, "present").stderr == ""
    assert run(*check, "present", "absent", status=1).stderr.endswith(
        "apt-get install weir-absent-package\n"
    )
