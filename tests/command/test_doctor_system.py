"""Faults of the whole machine, staged in a throwaway overlay of it."""

import shlex

import pytest

from commands import compile_library
from overlay import visits


@pytest.fixture
def stage(linux):
    return linux.root / "stage"


def test_old_loader_ahead_of_the_systems_through_ld_so_conf(linux, stage):
    (linux.root / "map").write_text("OPENCL_1.0 { cl*; }; OPENCL_1.1 { } OPENCL_1.0;")
    flags = ["-Wl,-soname,libOpenCL.so.1", f"-Wl,--version-script={linux.root}/map"]
    compile_library(
        linux,
        "libOpenCL.so.1.0",
        "void clGetPlatformIDs(void) {}",
        *flags,
        folder=stage / "old sdk",
    )
    script = f"""
    echo {shlex.quote("/stage/old sdk")} >/etc/ld.so.conf.d/000-sdk.conf && ldconfig
    python3 -c "import pyopencl" 2>&1 | grep -m1 -o "version .OPENCL_[1-3].[0-9]. not found"
    clshim doctor /usr/lib/python3/dist-packages/pyopencl/_cl*.so | grep -c "and that lacks"
    visit user; cure loader_too_old; visit user; python3 -c "import pyopencl" && echo starts
    """
    (before, after), printed = visits(linux, script)
    assert printed[0].startswith("version `OPENCL_")
    assert printed[1:] == ["1", "starts"]
    assert "000-sdk.conf" in before["problems"]["loader_too_old"]["cause"]
    old, system = before["loaders"][:2]
    assert (old["wins"], system["wins"], system["maker"]) == (True, False, "ocl-icd")
    assert "1.2" in old["lacks"]
    assert after["ok"]


@pytest.mark.parametrize(
    ("node", "remedy"),
    [("0660 root:video", "sudo usermod -aG video nobody"), ("0600 root:root", "sudo chmod")],
)
def test_gpu_that_only_root_can_see(linux, stage, node, remedy):
    linux.mock(
        "gpu", path=stage / "gpu.so", devices="g", computes=1, journal=0, node="/dev/dri/renderD128"
    )
    mode, owner = node.split()
    script = f"""
    register gpu; mkdir /dev/dri
    mknod -m {mode} /dev/dri/renderD128 c 1 3; chown {owner} /dev/dri/*
    visit; visit user; cure device_node; visit user
    """
    (root, before, after), _ = visits(linux, script)
    assert before["problems"]["device_node"]["command"].startswith(remedy)
    verdicts = [facts["drivers"][1]["verdict"] for facts in (root, before, after)]
    assert verdicts == ["works", "no devices", "works"]
    assert root["ok"]
    assert after["ok"]


def test_file_that_the_user_cannot_read(linux, stage):
    script = "chmod 600 /etc/OpenCL/vendors/good.icd; visit user; cure file_unreadable; visit user"
    (before, after), _ = visits(linux, script)
    assert "Permission denied" in before["problems"]["file_unreadable"]["cause"]
    assert after["ok"]


def test_nvidia_library_that_nothing_registers(linux, stage):
    linux.mock("nvidia", path=stage / "libnvidia-opencl.so.1", computes=1, journal=0)
    script = "cp /stage/libnvidia* /usr/lib; visit user; cure unregistered; visit user"
    (before, after), _ = visits(linux, script)
    assert before["problems"]["unregistered"]["subject"].endswith("libnvidia-opencl.so.1")
    assert after["ok"]
    assert [driver["name"] for driver in after["drivers"]] == ["good", "nvidia"]


def test_no_loader_at_all(linux, stage):
    script = "rm /usr/lib/*/libOpenCL.so*; ldconfig; visit user; cure no_loader; visit user"
    (before, after), _ = visits(linux, script)
    assert (list(before["problems"]), after["ok"]) == (["no_loader"], True)


def test_system_wide_disable_needs_root_and_applies_to_everyone(linux, stage):
    script = """
    user clshim disable --system good 2>&1 | grep -c "needs root"
    clshim disable --system good; visit user; clshim enable --system good; visit user
    """
    (disabled, enabled), printed = visits(linux, script)
    assert printed[:2] == ["1", "good is disabled in /etc/clshim.conf, but only under clshim run"]
    assert [facts["drivers"][0]["verdict"] for facts in (disabled, enabled)] == [
        "excluded",
        "works",
    ]


def test_run_says_that_it_cannot_win_over_a_set_id_program(linux, stage):
    _, printed = visits(linux, "chmod u+s /usr/bin/clinfo; user clshim run -- clinfo -l 2>&1")
    assert "runs with raised privileges, so it keeps its own loader" in printed[0]
