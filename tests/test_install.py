"""Weir away from its checkout: a moved prefix, the modulefile and the .deb."""

import os
import re
from pathlib import Path

import pytest

from support import BUILD, MPICH, REPO, build, require, run, tool, weir

pytestmark = pytest.mark.plain_build_only

BARE = {"PATH": os.defpath}


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run(tool("cmake"), "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    tool("dpkg-shlibdeps")
    run(tool("cpack"), "--config", BUILD / "CPackConfig.cmake", "-B", folder, umask=0o077)
    (package,) = folder.glob("weir_*.deb")
    return package


@pytest.fixture(scope="module")
def unpacked(deb):
    run("dpkg", "-x", deb, deb.parent / "root")
    return deb.parent / "root/usr"


@pytest.fixture(params=["moved", "unpacked"])
def prefix(request):
    return request.getfixturevalue(request.param)


def binaries(prefix):
    return [prefix / "bin/weir", *prefix.glob("lib/*.so")]


def test_it_profiles_a_program_and_a_c_program_reads_the_log(prefix):
    Path("weir").symlink_to(prefix / "bin/weir")
    job = "dd if=/dev/zero of=data bs=1k count=3 status=none; echo $LD_PRELOAD"
    done = run("./weir", "run", "-o", "job.darshan", "--", "sh", "-c", job, env=BARE)
    assert done.stdout == f"{prefix}/lib/libweir.so\n"
    assert re.search(
        r"POSIX_BYTES_WRITTEN\t3072\t.*/data\t", run("./weir", "dump", "job.darshan").stdout
    )

    manual = (REPO / "docs/library.md").read_text(encoding="utf-8")
    Path("example.c").write_text(re.search(r"```c\n(.*?)```", manual, re.DOTALL)[1])
    paths = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    script = "gcc example.c $(pkg-config --cflags --libs weirlog) && ./a.out job.darshan"
    verdict = run("./weir", "summary", "job.darshan").stdout.splitlines()[0]
    assert run("sh", "-c", script, env=BARE | paths).stdout.splitlines()[1] == verdict


def test_it_profiles_an_mpi_job(prefix):
    job = [*MPICH.launch(3), build("shared_files.c", mpi=MPICH)]
    run(prefix / "bin/weir", "run", "-o", "job.darshan", "--", *job)
    dump = run(prefix / "bin/weir", "dump", "job.darshan").stdout
    assert "# nprocs: 3\n" in dump
    assert "MPI_Init" in run(prefix / "bin/weir", "show", "-a", "calls", "job.darshan").stdout


def test_it_needs_no_mpi_and_no_folder_of_the_build(prefix):
    for binary in binaries(prefix):
        needs = re.findall(r"(?:NEEDED|PATH)\).*\[(.*)\]", run("readelf", "-d", binary).stdout)
        assert "libc.so.6" in needs
        assert not [need for need in needs if "mpi" in need or need.startswith("/")]
    for file in [*prefix.glob("lib/pkgconfig/*"), *prefix.glob("lib/cmake/weir/*")]:
        assert not re.search(f"{re.escape(str(BUILD))}|/first", file.read_text())


def test_it_has_its_manuals_and_completion(prefix):
    for command in re.findall(r"^  (\w+) ", weir("help").stdout, re.MULTILINE):
        found = run(tool("man"), "-M", prefix / "share/man", "-w", f"weir-{command}").stdout
        assert found.startswith(str(prefix))
    for page in (BUILD / "share/man/man1").iterdir():
        assert (
            prefix / "share/doc/weir" / re.search(r"\S+\.md", page.read_text())[0].replace("\\", "")
        ).exists()
    completion = prefix / "share/bash-completion/completions/weir"
    assert "_weir" in run("bash", "-c", '. "$0"; complete -p weir', completion).stdout


def test_the_deb_is_stripped_and_names_its_dependencies(deb, unpacked):
    depends = set(re.findall(r"(?:^|, )([^\s,]+)", run("dpkg", "-f", deb, "Depends").stdout))
    for binary in binaries(unpacked):
        sections = run("readelf", "-SdW", binary).stdout
        assert not re.search(r"\.symtab|\.debug_info", sections)
        for library in re.findall(r"NEEDED.*\[(.*)\]", sections):
            assert run("dpkg", "-S", f"*-linux-gnu/{library}").stdout.partition(":")[0] in depends
    assert not [name for name in depends if "mpi" in name]


def test_no_package_makes_up_an_address():
    for file in ("cmake/package.cmake", "weir.gemspec", "pyproject.toml"):
        assert not re.search(r"\w@\w", (REPO / file).read_text("utf-8")), file


def test_one_release_of_cmake_is_asked_for_and_it_knows_c17():
    files = (
        "CMakeLists.txt",
        "docs/install.md",
        "packaging/spack_repo/weir/packages/weir/package.py",
    )
    pattern = r"(?:required\(VERSION |CMake |cmake@)(\d+)\.(\d+)"
    (least,) = {re.search(pattern, (REPO / file).read_text("utf-8")).groups() for file in files}
    assert tuple(map(int, least)) >= (3, 21)


def test_everyone_can_read_the_deb_whatever_the_umask(deb):
    for line in run("dpkg", "-c", deb).stdout.splitlines():
        assert re.match(r"(drwxr-xr-x|-rw.r-.r-.|l\w+) root/root ", line), line


@pytest.mark.parametrize("is_linked", [False, True], ids=["in place", "linked"])
@pytest.mark.parametrize("before", [{}, {"MANPATH": "/usr/share/man", "XDG_DATA_DIRS": "/own"}])
def test_the_module_finds_a_moved_prefix(moved, is_linked, before):
    start = Path("/usr/share/modules/init/bash")
    require(start.exists(), "environment-modules")
    modules = moved / "share/modulefiles"
    if is_linked:
        (file,) = modules.glob("weir/*")
        modules = Path("site").resolve()
        (modules / "weir").mkdir(parents=True)
        (modules / "weir" / file.name).symlink_to(file)
    script = f"""source {start}; module use {modules}; module load weir
        command -v weir; man -w weir; pkg-config --variable=prefix weirlog; echo $XDG_DATA_DIRS
        weir run -o job.darshan -- true && weir summary job.darshan >summary
        module unload weir; env"""
    done = run("bash", "-c", script, env=BARE | before | {"HOME": os.getcwd()})
    command, page, package, data, *after = done.stdout.splitlines()
    assert command == f"{moved}/bin/weir"
    assert page == f"{moved}/share/man/man1/weir.1"
    assert Path(package).resolve() == moved
    assert data == f"{moved}/share:" + before.get("XDG_DATA_DIRS", "/usr/local/share:/usr/share")
    assert Path("summary").exists()
    assert not [line for line in after if str(moved) in line and "modulefiles" not in line]
