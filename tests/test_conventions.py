"""Wrappers pass every argument on, however the processor's calling convention carries it."""

from pathlib import Path

import pytest

from support import build, profile

LINE = "1 2 3 4 5 6 7 8 -9 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1e+400 end\n"


@pytest.mark.parametrize("level", [0, 2])
def test_formats_with_more_values_than_registers(tmp_path, level):
    job = profile(tmp_path, build("conventions.c", f"-D_FORTIFY_SOURCE={level}"), "formats")
    assert (Path("stream").read_text(), Path("descriptor").read_text()) == (2 * LINE, LINE)
    stream = job.file("STDIO", "stream")
    assert stream.pick("WRITES", "BYTES_WRITTEN") == (2, 2 * len(LINE))
    assert stream.pick("READS", "BYTES_READ") == (1, LINE.index(" 0.1"))
    assert job.file("POSIX", "descriptor")["BYTES_WRITTEN"] == len(LINE)


def test_optional_arguments(tmp_path):
    job = profile(tmp_path, build("conventions.c"), "optional_arguments")
    assert (Path("data").stat().st_mode & 0o777, Path("copy").read_text()) == (0o654, "234")
    assert job.file("POSIX", "data").pick("MODE", "DUPS", "BYTES_WRITTEN") == (0o654, 1, 5)
    assert job.file("POSIX", "copy")["BYTES_WRITTEN"] == 3


def test_vfork_clone_and_long_lists_for_exec(tmp_path):
    job = profile(tmp_path, build("conventions.c"), "children")
    assert Path("words").read_text() == "1 2 3 4 5 6 7\n" * 2 + "1 2 3 4 5 6 7 8\n"
    assert Path("data").read_text() == "pppcp"
    assert job.file("POSIX", "data").pick("WRITES", "MAX_BYTE_WRITTEN") == (5, 4)
