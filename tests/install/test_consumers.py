"""Building against the library, in each of the usual ways, and what else gets installed."""

import re
import shutil

import pytest

import real
from commands import compile_library
from harness import BUILDS, SOURCE, need, output_of, tool

SAXPY = SOURCE / "examples" / "saxpy.c"


@pytest.fixture
def installed():
    """An installation of both libraries that has since been moved."""
    need((BUILDS / "both/prefix").exists(), "build/both is not installed; run scripts/test")
    return BUILDS / "both/prefix"


def assert_runs_on(rig, program, loader, **env):
    real.use_drivers(rig, "pocl")
    result = real.run_through(rig, [program], loader, **{"LD_LIBRARY_PATH": None, **env})
    assert result.lines == ["Portable Computing Language: correct"]


def test_pkg_config(linux, installed):
    def ask(*words):
        path = installed / "lib/pkgconfig"
        return linux.execute([tool("pkg-config"), *words, "OpenCL"], PKG_CONFIG_PATH=path).out

    assert ask("--modversion") == "3.1\n"
    flags = ask("--cflags", "--libs").split()
    linked = output_of("cc", SAXPY, *flags, "-Wl,--trace", "-o", linux.root / "saxpy")
    assert f"{installed}/" in next(line for line in linked.splitlines() if "libOpenCL" in line)
    library = installed / "lib/libOpenCL.so.1"
    assert_runs_on(linux, linux.root / "saxpy", library, LD_LIBRARY_PATH=library.parent)


def build_with_cmake(rig, package, *options, target="OpenCL"):
    (rig.root / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.10)\nproject(consumer C)\n"
        f"find_package({package} REQUIRED)\nfind_package({package} REQUIRED)\n"
        f'add_executable(saxpy "{SAXPY}")\ntarget_link_libraries(saxpy OpenCL::{target})\n'
    )
    output_of(tool("cmake"), "-GNinja", "-S", rig.root, "-B", rig.root / "build", *options)
    output_of("ninja", "-C", rig.root / "build")
    return rig.root / "build" / "saxpy"


@pytest.mark.parametrize(
    ("package", "has_headers_package"),
    [("OpenCLICDLoader 3.0", True), ("OpenCLICDLoader", False), ("OpenCL", True)],
)
def test_cmake(linux, installed, package, has_headers_package):
    no_headers = f"-DCMAKE_DISABLE_FIND_PACKAGE_OpenCLHeaders={not has_headers_package}"
    program = build_with_cmake(linux, package, f"-DCMAKE_PREFIX_PATH={installed}", no_headers)
    assert_runs_on(linux, program, installed / "lib/libOpenCL.so.1")


def test_files_for_other_builds_name_no_folder_of_this_one(installed):
    for path in (*installed.glob("lib/pkgconfig/*"), *installed.glob("lib/cmake/*/*")):
        assert str(BUILDS) not in path.read_text()


def test_static_library_has_only_opencls_names_global(linux, installed):
    listing = output_of("nm", "--extern-only", "--defined-only", installed / "lib/libOpenCL.a")
    shared = {name.split("@")[0] for name in real.exports(linux.target.loader)}
    assert set(re.findall(r"^\w+ \w (\S+)$", listing, re.M)) == shared


def test_static_library_through_cmake_runs_and_traces_real_drivers(linux, installed):
    real.use_drivers(linux, "pocl", "oclgrind")
    options = [f"-DCMAKE_PREFIX_PATH={installed}"]
    program = build_with_cmake(linux, "OpenCLICDLoader", *options, target="Static")
    assert "libOpenCL" not in output_of("readelf", "-d", program)
    result = linux.execute([program], CLSHIM_TRACE=1, CLSHIM_PROBE=1)
    assert [line.split(": ")[1] for line in result.lines] == ["correct"] * 2
    assert ("pocl", "clEnqueueNDRangeKernel") in [call[:2] for call in result.calls]
    assert re.search("cannot run .*clshim-probe", result.err)


def test_static_library_in_a_plug_in_stubs_and_outlasts_its_closing(linux, installed):
    linux.driver("a")
    linux.driver("b", null="clFinish")
    archive = installed / "lib/libOpenCL.a"
    plug_in = compile_library(linux, "plug", "", "-Wl,-u,clFinish", archive, "-ldl", "-pthread")
    assert linux.run("reload", plug_in, 3, program="host", CLSHIM_DRIVERS="a").values["same"] == "3"
    result = linux.run("after", "libm.so.6", plug_in, program="host", CLSHIM_DRIVERS="b")
    assert result.values["finish"] == "-59"


def test_sysconfdir_holds_vendors_layers_and_settings_beside_the_systems(linux, installed):
    """This build's is etc in the current folder."""
    linux.driver("a")
    linux.layer("watcher")
    for folder in (linux.vendors, linux.layers):
        shutil.copytree(folder, linux.root / "etc/OpenCL" / folder.name)
    (linux.root / "etc/clshim.conf").write_text("log = info\n")
    env = {"OPENCL_VENDOR_PATH": None, "OPENCL_LAYER_PATH": None, "CLSHIM_DRIVERS": "a"}
    result = linux.run("list", LD_PRELOAD=installed / "lib/libOpenCL.so.1", **env)
    assert result.platforms == ["a"]
    assert "libwatcher.so started" in result.err
    assert "searching /etc/OpenCL/vendors" in result.err


def test_cmake_for_windows(windows):
    target, prefix = windows.target, windows.root / "prefix"
    words = ["install", "-C", target.build, "--no-rebuild", "--destdir", prefix]
    output_of(tool("meson"), *words)
    program = build_with_cmake(
        windows,
        "OpenCLICDLoader",
        "-DCMAKE_SYSTEM_NAME=Windows",
        f"-DCMAKE_C_COMPILER={target.compiler}",
        f"-DCMAKE_PREFIX_PATH={prefix}/usr/local",
        "-DCMAKE_DISABLE_FIND_PACKAGE_OpenCLHeaders=1",
        f"-DOpenCL_INCLUDE_DIR={target.build}/borrowed",
    ).with_suffix(".exe")
    shutil.copy(prefix / "usr/local/bin/OpenCL.dll", program.parent)
    windows.driver("a", devices="")
    assert windows.execute(target.command(program), check=False).lines == ["a: no device"]


@pytest.mark.full
@pytest.mark.parametrize("meson", ["meson", BUILDS / "venv/bin/meson"], ids=["system", "current"])
def test_meson_subproject(linux, meson):
    project = linux.root / "project"
    shutil.copytree(SOURCE, project / "subprojects/clshim", ignore=real.NOT_SOURCE)
    shutil.copy(SAXPY, project)
    (project / "meson.build").write_text(
        "project('consumer', 'c')\n"
        "opencl = dependency('OpenCL', version: '>= 3.0', fallback: 'clshim')\n"
        "executable('saxpy', 'saxpy.c', dependencies: opencl)\n"
    )
    output_of(tool(meson), "setup", project / "build", project, "--force-fallback-for=clshim")
    output_of("ninja", "-C", project / "build")
    loader = project / "build/subprojects/clshim/loader/libOpenCL.so.1"
    assert_runs_on(linux, project / "build/saxpy", loader)


def test_command_finds_its_library_wherever_they_are_moved(linux, installed):
    moved = shutil.copytree(installed, linux.root / "moved: here", symlinks=True)
    linux.driver("pocl")
    result = linux.execute(
        [moved / "bin/clshim", "run", "--probe", "--trace", "--", tool("clinfo"), "-l"]
    )
    assert ("pocl", "clGetDeviceIDs") in [call[:2] for call in result.calls]
    assert "cannot" not in result.err


@pytest.mark.parametrize(
    ("page", "word"),
    [
        ("man1/clshim.1", "uninstall"),
        ("man1/cllayerinfo.1", "OPENCL_LAYERS"),
        ("man7/libOpenCL.7", "CLSHIM_DISABLED_DRIVERS"),
    ],
)
def test_man_page(linux, installed, page, word):
    groff = [tool("groff"), "-man", "-ww", "-Tascii", "-P-cbou", installed / "share/man" / page]
    result = linux.execute(groff)
    assert (word in result.out, result.err) == (True, "")


def test_completion(linux, installed):
    def complete(*words):
        script = (
            '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clshim; echo "${COMPREPLY[@]}"'
        )
        file = installed / "share/bash-completion/completions/clshim"
        return linux.execute(["bash", "-c", script, file, "clshim", *words]).out.split()

    linux.driver("pocl")
    assert complete("d") == ["doctor", "disable"]
    assert complete("disable", "p") == ["pocl"]
    assert complete("run", "--format", "") == ["text", "json", "chrome", "summary"]
    assert complete("uninstall", "--") == ["--dry-run", "--root", "--app"]
    assert complete("replay", "--u") == ["--ulps"]
    assert complete("compare", "--drivers", "") == ["pocl"]
    assert complete("capture", "--output", "") == []
    assert complete("run", "--", "x", "--t") == []


def test_cllayerinfo_lists_the_layers_in_calling_order_and_explains_the_rest(rig):
    rig.driver("a")
    inner, outer = rig.layer("b", "old"), rig.layer("c", title="the \x1bouter one", lists=1)
    rig.layer("d", api=200)
    program = rig.target.build / "tools" / f"cllayerinfo{rig.target.program_suffix}"
    result = rig.execute(rig.target.command(program))
    assert [line for line in result.lines if not line.startswith(("b cl", "c cl"))] == [
        "c saw 1",
        f"{outer.name}:",
        "\tCL_LAYER_API_VERSION: 100",
        "\tCL_LAYER_NAME: the \\x1bouter one",
        f"{inner.name}:",
        "\tCL_LAYER_API_VERSION: 100",
    ]
    assert "d.lay: skipped" in result.err
    assert "it wants layer API version 200" in result.err
    assert rig.execute([*rig.target.command(program), "x"], check=False).status == 2
