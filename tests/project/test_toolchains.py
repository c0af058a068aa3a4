"""What scripts/toolchains builds: the MSVC ABI, Windows on ARM64, and a big-endian processor."""

import re
import shutil

import pytest

import real
from foreign import EmulatedTarget
from harness import BUILDS, Rig, need, output_of, tool
from traces import Trace, parse

pytestmark = pytest.mark.full


def built(name):
    need((BUILDS / name).exists(), f"build/{name} is not built; run scripts/toolchains")
    return BUILDS / name


def exports(dll):
    return re.findall(r"Name: (cl\w+)", output_of(tool("llvm-readobj"), "--coff-exports", dll))


def test_msvc_abi_build_traces_a_kernel_on_intels_driver_under_wine(win64):
    real.use_intels_windows_driver(win64)
    for name in ("loader/OpenCL.dll", "examples/saxpy.exe", "tools/clshim.exe"):
        shutil.copy(built("msvc") / name, win64.root)
    assert exports(win64.root / "OpenCL.dll") == exports(win64.target.loader)

    trace = {"CLSHIM_TRACE": win64.root / "trace", "CLSHIM_TRACE_FORMAT": "json", "timeout": 300}
    result = win64.execute(win64.target.command(win64.root / "saxpy.exe"), **trace)
    assert result.lines == ["Intel(R) OpenCL: correct"]
    assert len(parse(win64.root / "trace", "json")) > 10
    report = win64.execute([*win64.target.command(win64.root / "clshim.exe"), "report", "trace"])
    assert re.search(r" 1 +0 .*\[intel\] clEnqueueNDRangeKernel", report.out)


def test_windows_arm64_builds_with_every_export_and_is_not_run(win64):
    dll = built("winarm64") / "loader/OpenCL.dll"
    for path in (dll, dll.with_name("OpenCL.lib"), built("winarm64") / "tools/clshim.exe"):
        assert path.stat().st_size
    assert "IMAGE_FILE_MACHINE_ARM64" in output_of(tool("llvm-readobj"), "--file-headers", dll)
    assert exports(dll) == exports(win64.target.loader)


@pytest.mark.parametrize("form", ["text", "json"])
def test_big_endian_trace_says_what_a_little_endian_one_does(linux, tmp_path_factory, form):
    def traced(rig):
        rig.driver("one")
        trace = Trace(rig, form, "tour", "one", "build", "one", "-O", "churn", "one", 1, 50)
        if form == "json":
            return [(call["function"], call["result"], call["status"]) for call in trace.calls]
        # Addresses differ, and so do bytes that are shown in memory order.
        return [re.sub(r"0x[0-9a-f]{9,}|<[0-9a-f…]+>", "", line) for line in trace.statements]

    big = Rig(EmulatedTarget("s390x", built("s390x")), tmp_path_factory.mktemp("big"))
    assert traced(big) == traced(linux)
    assert list(big.run("sweep", "one").values.values()).count("ok") == 146
