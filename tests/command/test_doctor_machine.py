"""The doctor looks at the machine before it blames it. The GPUs are made up, in an overlay."""

import re

import pytest

from commands import fickle
from overlay import visits

NVIDIA = "gpu 10de nvidia nvidia0 nvidiactl"


def visit_with(linux, script, library=None, code="return 0", fault=None):
    """With a CPU's driver that works, and perhaps a GPU's that does only if `code` says so."""
    if library:
        fickle(linux, linux.root / "stage" / library, code, fault, devices="g")
        script = f"echo /stage/{library} >/etc/OpenCL/vendors/gpu.icd; {script}"
    return visits(linux, f"bare_machine; {script}")[0]


def test_hardware_is_called_absent_only_when_the_bus_shows_that(linux):
    script = "visit user; rm -r /sys/bus; visit user"
    absent, unknown = visit_with(linux, script, "libnvidia-opencl.so.1")
    assert "the machine has no NVIDIA GPU" in absent["found"]["no_platforms"]["remedy"]
    assert "The cause is unknown" in unknown["found"]["no_platforms"]["remedy"]
    assert absent["ok"]
    assert unknown["ok"]


@pytest.mark.parametrize(
    ("maker", "release", "manager", "package", "page"),
    [
        ("10de", "ID=debian", "apt-cache", "nvidia-opencl-icd", "nvidia.com/drivers"),
        ("10de", "ID=ubuntu", "apt-cache", "libnvidia-compute-565", "nvidia.com/drivers"),
        ("8086", 'ID=x\nID_LIKE="arch"', "pacman", "intel-compute-runtime", "compute-runtime"),
        ("1002", "ID=fedora", "dnf", "rocm-opencl", "rocm.docs.amd.com"),
    ],
)
def test_gpu_without_a_driver_gets_a_package_only_if_the_lists_have_it(
    linux, maker, release, manager, package, page
):
    script = f"""rm /etc/os-release; echo '{release}' >/etc/os-release; gpu {maker} some
    mkdir -p /sys/module/nvidia; echo 565.57 >/sys/module/nvidia/version
    lists() {{ printf '#!/bin/sh\\n%s' "$1" | install /dev/fd/0 /stage/tools/{manager}
        visit user; }}
    ln -s /proc/self/fd /dev/fd; lists 'for name; do :; done; echo "Name: $name"'; lists 'exit 1'"""
    facts, unlisted = visit_with(linux, script)
    assert facts["found"]["gpu_unserved"]["remedy"].endswith(f"{page} or as the package {package}")
    assert unlisted["found"]["gpu_unserved"]["remedy"].endswith(page)
    assert (facts["ok"], facts["system"]["gpus"][0]["vendor_id"]) == (True, int(maker, 16))


@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        (NVIDIA, "device_node_missing", "no /dev/nvidia-uvm"),
        ("gpu 10de nouveau", "kernel_module", "module nouveau"),
        ("gpu 10de ''", "kernel_module", "no kernel module"),
        (
            f"{NVIDIA}; mkdir -p /sys/module/nvidia; echo 565.57 >/sys/module/nvidia/version",
            "kernel_module_version",
            "version 570.86, and the kernel module that is loaded is 565.57",
        ),
    ],
)
def test_kernels_side_of_a_driver_is_checked(linux, script, code, cause):
    (facts,) = visit_with(linux, f"{script}; visit user", "libnvidia-opencl.so.570.86")
    assert list(facts["problems"]) == [code]
    assert cause in facts["problems"][code]["cause"]


def test_gpu_that_works_gets_no_finding(linux):
    (facts,) = visit_with(linux, f"{NVIDIA}; visit user", "libnvidia-opencl.so.1", "return 1")
    assert set(facts["found"]) <= {"no_short_name"}


@pytest.mark.parametrize(
    ("library", "gpu", "code", "found"),
    [
        ("libamdocl64.so", "1002 amdgpu kfd", '!!getenv("ROC_ENABLE_PRE_VEGA")', "needs_variable"),
        (
            "libigdrcl.so",
            "8086 i915",
            'getenv("NEOReadDebugKeys") && getenv("OverrideGpuAddressSpace")',
            "needs_variable",
        ),
        ("libigdrcl.so", "8086 i915", '!getenv("ZE_AFFINITY_MASK")', "variable_wrong"),
        (
            "libamdocl64.so",
            "1002 amdgpu kfd",
            'chdir(getenv("TMPDIR") ?: "/usr") == 0 && fopen("t.o", "w")',
            "needs_variable",
        ),
    ],
)
def test_variable_that_cures_a_gpus_driver_is_found_by_trying(linux, library, gpu, code, found):
    script = f"""export ZE_AFFINITY_MASK=9; gpu {gpu} dri/renderD128; visit user
    mktemp() {{ user mktemp "$@"; }}; cure {found}; visit user"""
    before, after = visit_with(linux, script, library, f"return {code}")
    assert [facts["drivers"][1]["verdict"] for facts in (before, after)] == ["no devices", "works"]
    assert "gpu_unserved" not in after["found"]


@pytest.mark.parametrize(
    ("script", "code", "name"),
    [
        ("touch /.flatpak-info", "flatpak", "Flatpak"),
        ("export SNAP=/snap/x SNAP_NAME=x", "snap", "Snap"),
        ("mkdir /run/pressure-vessel", "steam", "Steam"),
        ("touch /.dockerenv", "container", "a container"),
    ],
)
def test_library_that_a_sandbox_keeps_out_is_not_to_be_reinstalled(linux, script, code, name):
    script += "; echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd; visit user"
    (facts,) = visit_with(linux, script)
    finding = facts["problems"]["library_missing"]
    assert (facts["system"]["sandbox"], name in finding["cause"]) == (code, True)
    assert re.match(
        "Install the GL|Connect the snap|Steam brings|The library must", finding["remedy"]
    )


def test_wsl_is_recognised(linux):
    script = """echo 5.15-microsoft-standard-WSL2 >/tmp/release
    mount --bind /tmp/release /proc/sys/kernel/osrelease; visit user"""
    (facts,) = visit_with(linux, script, "libnvidia-opencl.so.1")
    assert "no OpenCL under WSL" in facts["found"]["wsl"]["remedy"]


@pytest.mark.parametrize("way", ["command", "command_without_root"])
@pytest.mark.parametrize(
    ("path", "script", "code"),
    [
        ("/usr/lib/x86_64-linux-gnu/mali/libmali.so.1", "true", "unregistered"),
        (
            "/opt/rocm-6.3/lib/libamdocl64.so",
            "echo /opt/old/libamdocl64.so >/etc/OpenCL/vendors/amd.icd",
            "library_missing",
        ),
    ],
)
def test_installed_copy_is_found_and_can_be_used_without_root(linux, path, script, code, way):
    linux.mock("gpu", path=linux.root / "stage/gpu.so", computes=1, journal=0)
    script += f"""; install -D /stage/gpu.so {path}; cp /stage/gpu.so.conf {path}.conf
    export LD_LIBRARY_PATH=/stage/loader HOME=/tmp/home; user mkdir /tmp/home; visit user
    clshim() {{ user clshim "$@"; }}; cure {code} {way}; visit user"""
    before, after = visit_with(linux, script)
    assert "sudo" not in before["problems"][code]["command_without_root"]
    assert after["ok"]
    assert [driver["verdict"] for driver in after["drivers"]].count("works") == 2


def test_driver_that_a_variable_hides_is_named(linux):
    script = """mkdir /tmp/none; export OCL_ICD_VENDORS=/tmp/none LD_LIBRARY_PATH=/stage/loader
    visit user; cure hidden_by_variable; visit user"""
    before, after = visit_with(linux, script)
    assert before["found"]["hidden_by_variable"]["cause"].endswith("/etc/OpenCL/vendors: good")
    assert (after["ok"], set(after["found"]) - {"no_short_name"}) == (True, set())


def test_vendors_folder_that_does_not_exist_is_a_problem(linux):
    script = "export OPENCL_VENDOR_PATH=/a:/b; visit user; cure variable_wrong; visit user"
    before, after = visit_with(linux, script)
    assert "/a:/b is none" in before["problems"]["variable_wrong"]["cause"]
    assert after["ok"]
