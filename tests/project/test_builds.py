"""Other ways to build the library."""

import os
import shutil
import subprocess

import pytest

import real
from harness import BUILDS, SOURCE, need, output_of, tool

pytestmark = pytest.mark.full


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_conda_forges_headers_give_the_same_library(linux, compiler):
    headers = BUILDS / "conda-headers" / "include"
    need(headers.exists(), "conda-forge's headers need micromamba")
    build, env = linux.root / "build", {**os.environ, "CC": tool(compiler)}
    options = [f"-Dopencl_headers={headers}", "-Dwerror=true"]
    output_of(tool("meson"), "setup", build, SOURCE, *options, env=env)
    output_of("ninja", "-C", build)
    assert f"{headers}/CL/cl.h" in output_of("ninja", "-C", build, "-t", "deps")

    loader = build / "loader/libOpenCL.so.1"
    assert real.exports(loader) == real.exports(linux.target.loader)
    linux.driver("a")
    result = real.run_through(linux, [*linux.program(), "sweep", "a"], loader, CLSHIM_TRACE=1)
    assert list(result.values.values()).count("ok") == 146


def test_a_function_and_a_setting_each_take_one_row(linux):
    source = shutil.copytree(SOURCE, linux.root / "source", ignore=real.NOT_SOURCE)
    with (source / "include/api.txt").open("a") as table:
        table.write("150 | 3.2 | dll | core | cl_int clPolishKernel(cl_kernel kernel, size_t n)\n")
    with (source / "settings/settings.def").open("a") as table:
        table.write('SETTING(SHINE, "CLSHIM_SHINE", SWITCH, "a switch", 0, "Make it shine")\n')
    build = source / "build"
    output_of(tool("meson"), "setup", build, source, "-Dtests=true", "-Doptimization=0")
    output_of("ninja", "-C", build)

    assert "clPolishKernel@@OPENCL_3.2" in real.exports(build / "loader/libOpenCL.so.1")
    shutil.copy(build / "tests/mock_plain.so", linux.driver("a", version="OpenCL 3.2").path)
    result = linux.execute([build / "tests/client", "sweep", "a"], CLSHIM_TRACE=1, CLSHIM_SHINE=7)
    assert result.values["clPolishKernel"] == "ok"
    assert ("a", "clPolishKernel") in [call[:2] for call in result.calls]
    assert "CLSHIM_SHINE=7 is not understood" in result.err
    assert "Make it shine" in output_of(build / "tools/clshim", "--help")
    assert "Make it shine" in (build / "docs/man/libOpenCL.7").read_text()


def test_static_build_with_a_folder_in_place_of_etc(linux):
    options = ["--default-library=static", f"-Dconfig_dir={linux.root}/conf", "--libdir=lib"]
    build, prefix = linux.root / "build", linux.root / "prefix"
    output_of(tool("meson"), "setup", build, SOURCE, f"--prefix={prefix}", *options)
    output_of(tool("meson"), "install", "-C", build)
    assert [path.name for path in prefix.glob("lib/lib*")] == ["libOpenCL.a"]

    env = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = output_of(tool("pkg-config"), "--cflags", "--libs", "OpenCL", env=env).split()
    output_of("cc", SOURCE / "examples/saxpy.c", *flags, "-o", linux.root / "saxpy")
    real.use_drivers(linux, "pocl")
    shutil.copytree(linux.vendors, linux.root / "conf/OpenCL/vendors")
    result = linux.execute(["./saxpy"], OPENCL_VENDOR_PATH=None, CLSHIM_LOG="info")
    assert result.lines == ["Portable Computing Language: correct"]
    assert "/etc/" not in result.err


def failure_of_setup(folder, *options):
    command = [tool("meson"), "setup", folder / "build", SOURCE, *options]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0
    return done.stdout


def test_unsupported_system_is_told_so(tmp_path):
    text = (SOURCE / "cross/musl.ini").read_text().replace("'linux'", "'freebsd'")
    (tmp_path / "cross.ini").write_text(text)
    said = failure_of_setup(tmp_path, "--cross-file", tmp_path / "cross.ini")
    assert "Linux and Windows only, and this build is for freebsd" in said


def test_each_missing_header_gets_its_package(tmp_path):
    options = [f"-D{name}_headers={tmp_path}" for name in ("opencl", "uthash", "jsmn")]
    said = failure_of_setup(
        tmp_path, "--cross-file=" + str(SOURCE / "cross/musl.ini"), *options, "-Dtools=enabled"
    )
    assert all(name in said for name in ("opencl-c-headers", "uthash-dev", "libjsmn-dev"))
