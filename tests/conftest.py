"""The environment and the fixtures of the whole-program tests."""

import os
import resource

import pytest

pytest.register_assert_rewrite("support", "counters", "reading")

from support import ALL_MPIS, MPIS, build, profile  # noqa: E402 (must follow the registration)


def pytest_configure():
    for name in [name for name in os.environ if name.startswith(("WEIR_", "DARSHAN_", "DXT_"))]:
        del os.environ[name]
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", LC_ALL="C")
    # conda-forge's wrappers would otherwise look for its own compilers.
    os.environ.update({f"{mpi}_CC": "gcc" for mpi in ("MPICH", "OMPI", "OSHMEM")})
    os.environ.update(MPICH_FC="gfortran", OMPI_FC="gfortran")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", params=MPIS, ids=lambda mpi: mpi.name)
def mpi(request):
    return request.param


@pytest.fixture(scope="session", params=ALL_MPIS, ids=lambda mpi: mpi.name)
def any_mpi(request):
    return request.param


@pytest.fixture(scope="session")
def shared_job(mpi, tmp_path_factory):
    """The dump of programs/shared_files.c on three ranks."""
    program = build("shared_files.c", mpi=mpi)
    return profile(tmp_path_factory.mktemp("shared"), *mpi.launch(3), program)
