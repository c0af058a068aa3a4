"""What the library offers to the dynamic linker, and how it installs."""

import re
import shutil

import pytest

import real
from harness import SOURCE, output_of, tool


def test_exports_are_those_of_the_other_loaders_and_no_more(posix):
    theirs = real.exports(real.ocl_icd()) | real.exports(real.wheel_loader())
    theirs.add("clGetKernelSuggestedLocalWorkSize@@OPENCL_3.1")
    assert real.exports(posix.target.loader) == theirs
    assert len(theirs) == 134


def test_version_nodes_are_chained(linux):
    nodes = [f"OPENCL_{v}" for v in ("1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1")]
    text = output_of("readelf", "-V", linux.target.loader)
    chain = re.findall(r"Name: (OPENCL_\S+)\n.*Parent 1: (\S+)", text)
    assert chain == list(zip(nodes[1:], nodes))


def test_library_needs_only_the_c_library(posix):
    text = output_of("readelf", "-dlW", posix.target.loader)
    assert "soname: [libOpenCL.so.1]" in text
    for needed in re.findall(r"Shared library: \[(.*)\]", text):
        assert re.match(r"(libc|libdl|libpthread)\.so|ld-linux", needed)
    assert re.search(r"GNU_STACK.* RW ", text)


@pytest.mark.parametrize("peer", [real.ocl_icd, real.wheel_loader])
def test_program_linked_against_another_loader_starts_with_no_driver(linux, peer):
    names = sorted(name.split("@")[0] for name in real.exports(peer()))
    source = linux.root / "all.c"
    source.write_text(
        "".join(f"int {name}();\n" for name in names)
        + f"int (*all[])() = {{{', '.join(names)}}};\n"
        + "int main(void) { unsigned n = 9; return all[0] && "
        + "((int (*)(unsigned, void *, unsigned *))clGetPlatformIDs)(0, 0, &n) + 1001 + n; }\n"
    )
    output_of("cc", "-fno-builtin", source, peer(), "-Wl,-z,now", "-o", linux.root / "all")
    folder = real.folder_for(linux, linux.target.loader)
    if not (folder / peer().name).exists():
        (folder / peer().name).symlink_to(linux.target.loader)
    result = real.run_through(linux, [linux.root / "all"], LD_BIND_NOW=1)
    assert result.out + result.err == ""


@pytest.mark.full
def test_plain_meson_install_with_headers_in_their_own_folders(linux):
    shutil.copytree("/usr/include/CL", linux.root / "opencl" / "CL")
    (linux.root / "hash").mkdir()
    shutil.copy("/usr/include/uthash.h", linux.root / "hash")
    build, prefix = linux.root / "build", linux.root / "prefix"
    options = [f"-Dopencl_headers={linux.root}/opencl", f"-Duthash_headers={linux.root}/hash"]
    output_of(tool("meson"), "setup", build, SOURCE, f"--prefix={prefix}", "--libdir=lib", *options)
    output_of(tool("meson"), "install", "-C", build)
    used = output_of("ninja", "-C", build, "-t", "deps")
    assert "/hash/uthash.h" in used
    assert "/opencl/CL/cl.h" in used
    assert (prefix / "lib/libOpenCL.so").resolve() == (prefix / "lib/libOpenCL.so.1").resolve()
    result = real.run_through(linux, [*linux.program(), "loader"], prefix / "lib/libOpenCL.so.1")
    assert result.values == {"loader": "clshim"}
