"""Finds the real drivers and peer loaders, and shows which loader a real program used."""

import os
import re
import shutil
import sysconfig
from pathlib import Path

from harness import BUILDS, need, output_of

MULTIARCH = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
SYSTEM_PYTHON = "/usr/bin/python3"

# By tag: where the library is, and the name of its platform.
DRIVERS = {
    "pocl": ("libpocl.so.2", "Portable Computing Language"),
    "rusticl": ("libRusticlOpenCL.so.1", "rusticl"),
    "clover": ("libMesaOpenCL.so.1", "Clover"),
    "oclgrind": ("liboclgrind-rt-icd.so", "Oclgrind"),
}


NOT_SOURCE = shutil.ignore_patterns("build", "build-*", ".git", "__pycache__", ".*_cache")
REDUCTION = """
import numpy, pyopencl as cl, pyopencl.array
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
values = numpy.arange(100_000, dtype=numpy.int64) % 977
print(cl.array.sum(cl.array.to_device(queue, values)).get(), values.sum())
"""


def exports(library):
    lines = output_of("nm", "-D", "--defined-only", library).splitlines()
    return {name for _, kind, name in map(str.split, lines) if kind != "A"}


def installed(name):
    for folder in (MULTIARCH, "/usr/lib64", "/usr/lib", "/usr/lib/oclgrind"):
        if Path(folder, name).exists():
            return Path(folder, name)
    return need(False, f"{name} is not installed")


def use_drivers(rig, *tags):
    for tag in tags:
        rig.register(tag, installed(DRIVERS[tag][0]))
    rig.env.update(RUSTICL_ENABLE="llvmpipe", LP_CL="1", XDG_CACHE_HOME=str(rig.root / "cache"))


def use_intels_windows_driver(rig):
    path = BUILDS / "windows" / "intel" / "Library" / "bin" / "intelocl64.dll"
    need(path.exists(), "Intel's wheel is not in build/windows; run scripts/test")
    rig.register("intel", rig.target.path(path))


def ocl_icd():
    """The distribution's ocl-icd, or the one that CLSHIM_TEST_PEER names."""
    path = Path(os.environ.get("CLSHIM_TEST_PEER") or installed("libOpenCL.so.1"))
    need(b"OCL Icd" in path.read_bytes(), f"{path} is not ocl-icd; set CLSHIM_TEST_PEER")
    return path


def wheel_loader():
    """The renamed ocl-icd, with ICD 2 support, that pyopencl's wheel bundles."""
    found = list(Path(sysconfig.get_path("platlib")).glob("pyopencl*/**/libOpenCL-*.so*"))
    need(found, "pyopencl's wheel is not installed")
    return found[0]


def conda():
    """An environment with conda-forge's Python, pyopencl, PoCL, clinfo and ocl-icd."""
    prefix = BUILDS / "conda-pocl"
    need((prefix / ".installed").exists(), "conda-forge's PoCL needs micromamba")
    return prefix


def folder_for(rig, loader):
    """A folder that offers `loader` under both of its names."""
    folder = rig.root / f"loader-{abs(hash(loader))}"
    if not folder.exists():
        folder.mkdir()
        for name in ("libOpenCL.so", "libOpenCL.so.1"):
            (folder / name).symlink_to(loader)
    return folder


def run_through(rig, command, loader=None, **options):
    """Runs a program with `loader` in front, and asserts that it mapped that one and no other."""
    loader = loader or rig.target.loader
    options = {"timeout": 300, "LD_LIBRARY_PATH": folder_for(rig, loader), **options}
    result = rig.execute(command, LD_DEBUG="files", LD_DEBUG_OUTPUT=rig.root / "ld", **options)
    mapped = set()
    for log in rig.root.glob("ld.*"):
        mapped.update(re.findall(r"calling init: (.*/libOpenCL[^/\n]*)$", log.read_text(), re.M))
        log.unlink()
    assert {Path(path).resolve() for path in mapped} == {loader.resolve()}
    return result


def assert_has_every_notice(text):
    """Of the headers that are compiled in."""
    holders = ["Khronos Group", "Troy D. Hanson", "Serge Zaitsev", "Yann Collet"]
    assert [name for name in [*holders, "END OF TERMS AND CONDITIONS"] if name not in text] == []
