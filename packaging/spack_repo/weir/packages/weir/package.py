"""Weir's recipe for Spack 1.0 and later."""

from pathlib import Path

from spack.package import depends_on, license, requires, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Weir(CMakePackage):  # type: ignore[misc]
    """A profiler that tells where a parallel job's time went, in file I/O and in messages. One
    build serves every MPI, and needs none."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    requires("platform=linux", msg="Weir needs Linux and glibc")

    depends_on("c", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("python@3.9:", type="build")

    depends_on("bzip2")
    depends_on("elfutils")
    depends_on("isa-l")
    depends_on("jansson")
    depends_on("libdeflate@1.15:")
    depends_on("libiberty+pic")
    depends_on("libsodium")
    depends_on("ncurses")
    depends_on("sqlite@3.26:")
    depends_on("zstd")
