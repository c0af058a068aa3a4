"""NVIDIA's driver with PoCL beside it, and the CUDA toolkit's loader. Run with --gpu."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import real
from captures import facts_of, scene
from commands import Doctor, program
from harness import SOURCE, as_root, need, output_of, tool
from overlay import copy_command, run_in_overlay
from traces import Trace, paused, profile_rows

pytestmark = pytest.mark.gpu
NVIDIA, POCL = "NVIDIA CUDA", "Portable Computing Language"
BOTH_CORRECT = [f"{NVIDIA}: correct", f"{POCL}: correct"]


@pytest.fixture
def gpu(linux):
    """The driver's own libraries may be found only through the caller's LD_LIBRARY_PATH."""
    need(Path("/dev/nvidiactl").exists(), "there is no NVIDIA GPU")
    real.use_drivers(linux, "pocl")
    linux.register("nvidia", "libnvidia-opencl.so.1")
    folders = [real.folder_for(linux, linux.target.loader), os.environ.get("LD_LIBRARY_PATH")]
    linux.env["LD_LIBRARY_PATH"] = ":".join(str(folder) for folder in folders if folder)
    return linux


def through(gpu, *command, **env):
    return real.run_through(gpu, command, **{"LD_LIBRARY_PATH": gpu.env["LD_LIBRARY_PATH"], **env})


def saxpy(gpu, **env):
    return through(gpu, gpu.target.build / "examples/saxpy", **env)


def cuda_loader():
    found = sorted(Path("/usr/local").glob("cuda*/targets/*/lib/libOpenCL.so.1"))
    need(found, "the CUDA toolkit is not installed")
    return found[0]


def test_kernel_is_correct_on_both_and_each_call_names_its_driver(gpu):
    result = saxpy(gpu, CLSHIM_TRACE=1)
    assert result.lines == BOTH_CORRECT
    tags = [tag for tag, name, _ in result.calls if name != "clGetPlatformIDs"]
    assert tags == ["nvidia"] * (len(tags) // 2) + ["pocl"] * (len(tags) // 2)
    assert [name for _, name, _ in result.calls].count("clEnqueueNDRangeKernel") == 2


@pytest.mark.parametrize(
    ("setting", "value", "platforms"),
    [
        ("DRIVERS", "pocl,*", [POCL, NVIDIA]),
        ("DRIVERS", "-nvidia", [POCL]),
        ("DISABLED_DRIVERS", "pocl", [NVIDIA]),
        ("DEVICES", "gpu", [NVIDIA]),
        ("DEVICES", "cpu,NVIDIA", [POCL, NVIDIA]),
        ("PROBE", "1", [NVIDIA, POCL]),
        ("ISOLATE", "*", [NVIDIA, POCL]),
    ],
)
def test_choice_of_drivers_and_devices(gpu, setting, value, platforms):
    result = saxpy(gpu, **{f"CLSHIM_{setting}": value})
    assert (result.lines, result.err) == ([f"{name}: correct" for name in platforms], "")


def test_isolated_driver_does_everything(gpu):
    words = ["exercise", "callback,printf,threads,error,process"]
    result = through(gpu, *gpu.program(), *words, CLSHIM_ISOLATE="nvidia", CLSHIM_LOG="info")
    assert (result.all("right"), result.all("printed")) == ([NVIDIA, POCL], ["7", "7"])
    assert "libnvidia-opencl.so.1 is isolated" in result.err


def test_warm_probe_notices_a_variable_that_hides_the_gpu(gpu):
    for hidden in (True, True, False, False):
        result = saxpy(gpu, CLSHIM_PROBE=1, CUDA_VISIBLE_DEVICES="-1" if hidden else None)
        assert result.lines == BOTH_CORRECT[hidden:]


def test_null_slot_is_stubbed_where_ocl_icd_crashes(gpu):
    code = """if True:
        from ctypes import *
        cl, platform, device = CDLL("libOpenCL.so.1"), c_void_p(), c_void_p()
        cl.clGetPlatformIDs(1, byref(platform), None)
        cl.clGetDeviceIDs(platform, c_uint64(4), 1, byref(device), None)
        cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = c_void_p
        context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
        status = c_int()
        cl.clCreateFromEGLImageKHR(context, None, None, c_uint64(1), None, byref(status))
        print(status.value)
    """
    result = through(gpu, sys.executable, "-c", code, CLSHIM_TRACE=1)
    assert result.lines == ["-59"]
    assert result.calls[-1][0] == "nvidia"
    assert result.calls[-1][2].endswith("(not provided by this driver)")
    theirs = {"LD_PRELOAD": real.ocl_icd(), "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH")}
    assert gpu.execute([sys.executable, "-c", code], check=False, **theirs).status == -11


def test_storm(gpu):
    result = through(gpu, *gpu.program(), "storm", 8, 2, "never", CLSHIM_TRACE=gpu.root / "trace")
    assert result.values["storm"].endswith(" 0 failures, 0 children")


def test_doctor_finds_both_working(gpu):
    doctor = Doctor(gpu, LD_LIBRARY_PATH=gpu.env["LD_LIBRARY_PATH"], CLSHIM_PROBE_TIMEOUT=60)
    assert (doctor.problems, doctor.verdicts) == ([], {"nvidia": "works", "pocl": "works"})


def test_doctor_registers_the_driver_that_nothing_does(gpu):
    (gpu.vendors / "nvidia.icd").unlink()
    script = """
    [ ! -d /etc/OpenCL ] || mount -t tmpfs none /etc/OpenCL
    "$0" doctor >before || true
    eval "$(grep -m1 nvidia.icd before)"
    "$0" doctor >after
    """
    variables = [f"{k}={v}" for k, v in gpu.environment(CLSHIM_PROBE_TIMEOUT=60).items()]
    command = [tool("unshare"), "-m", "sh", "-ec", script, program(gpu)]
    gpu.execute([*as_root(), "env", *variables, *command], timeout=300)
    assert "this driver is installed, but nothing registers it" in (gpu.root / "before").read_text()
    assert "  nvidia: works" in (gpu.root / "after").read_text()


def test_run_beats_the_toolkits_loader(gpu):
    copy = shutil.copy(gpu.target.build / "examples/saxpy", gpu.root)
    path = ":".join([str(cuda_loader().parent), *gpu.env["LD_LIBRARY_PATH"].split(":")[1:]])
    drivers = {"OCL_ICD_VENDORS": f"{gpu.vendors}/", "LD_LIBRARY_PATH": path}
    real.run_through(gpu, [copy], cuda_loader(), **drivers)
    result = real.run_through(gpu, [program(gpu), "run", "--trace", "--", copy], **drivers)
    assert result.lines == BOTH_CORRECT
    assert ("nvidia", "clEnqueueNDRangeKernel") in [call[:2] for call in result.calls]


def test_install_beats_the_toolkits_entry_in_ld_so_conf(gpu):
    copy_command(gpu, gpu.root / "stage")
    shutil.copy(gpu.target.build / "examples/saxpy", gpu.root / "stage")
    script = """
    found() { realpath "$(ldd /stage/saxpy | awk '/libOpenCL.so.1 =>/ {print $3}')"; }
    found; clshim install >&2; ldconfig; found; clshim uninstall >&2; found
    """
    theirs = str(cuda_loader().resolve())
    ours = "/usr/local/lib/clshim-x86-64/libOpenCL.so.1"
    assert run_in_overlay(gpu, script).lines == [theirs, ours, theirs]


def test_profile_is_unseen_by_the_program_and_agrees_with_its_events(gpu):
    plain = through(gpu, *gpu.program(), "untimed", NVIDIA)
    result = through(gpu, *gpu.program(), "untimed", NVIDIA, CLSHIM_PROFILE=1)
    assert (result.out, profile_rows(result.err)["scale"].count) == (plain.out, 3)
    result = through(gpu, *gpu.program(), "profile", NVIDIA, CLSHIM_PROFILE=1)
    took = sum(map(int, result.all("took")))
    assert profile_rows(result.err)["scale"].total_ms == took // 1000 / 1000


def test_sync_lands_a_fault_on_its_kernel_and_passes_a_user_event(gpu):
    trace = Trace(gpu, "json", "wild_kernel", NVIDIA, CLSHIM_SYNC=1)
    assert trace.call("clEnqueueNDRangeKernel")["status"] != "CL_SUCCESS"
    assert trace.notes("sync")[0].startswith("scale failed while it ran")
    assert gpu.run("held_up", NVIDIA, CLSHIM_SYNC=1).values["state"] == "0"


def test_failed_build_shows_its_line_and_truncation_is_survived(gpu):
    words, path = ["bad_source", NVIDIA], gpu.root / "trace"
    with paused(gpu, words, words, CLSHIM_TRACE=path, is_quiet=False):
        path.write_text("")
    assert len(re.findall(r"(?m)^#   .*\*out = misspelt;", path.read_text())) == 1


@pytest.mark.parametrize("drivers", ["pocl,nvidia", "nvidia,pocl"])
def test_capture_of_one_driver_replays_on_the_other(gpu, drivers):
    words = ["--drivers", drivers, "--", gpu.target.build / "examples/saxpy"]
    facts = facts_of(gpu, "compare", *words, LD_LIBRARY_PATH=gpu.env["LD_LIBRARY_PATH"])
    assert facts["counts"] == {"agrees": 1}
    assert (NVIDIA in facts["device"]) == drivers.endswith("nvidia")


@pytest.mark.parametrize("name", ["structures", "unoptimised_structures"])
def test_members_after_a_vector_of_three_are_found(gpu, name):
    words = ["--drivers", "pocl,nvidia", "--", *scene(name, sys.executable)]
    facts = facts_of(gpu, "compare", *words, LD_LIBRARY_PATH=gpu.env["LD_LIBRARY_PATH"])
    (difference,) = facts["launches"][0]["differences"]
    assert (difference["member_offset"], difference["type"]) == (40, "float")


def test_stored_capture_from_pocl_replays(gpu):
    words = ["--drivers", "nvidia", SOURCE / "tests/capture/format1"]
    facts = facts_of(gpu, "replay", *words, LD_LIBRARY_PATH=gpu.env["LD_LIBRARY_PATH"])
    assert (facts["counts"], NVIDIA in facts["device"]) == ({"agrees": 1}, True)


CUDA_PROGRAM = r"""
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cstdio>
#include <cstring>

enum { COUNT = 4096 };
static int values[COUNT];

__global__ void add(int *data, int amount) { data[blockIdx.x] += amount; }

static void add_with_cuda(int amount) {
    int *data;
    cudaMalloc(&data, sizeof values);
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
    add<<<COUNT, 1>>>(data, amount);
    cudaMemcpy(values, data, sizeof values, cudaMemcpyDeviceToHost);
}

static void triple_with_opencl() {
    const char *source = "kernel void triple(global int *data) { data[get_global_id(0)] *= 3; }";
    cl_platform_id platform;
    cl_device_id device;
    size_t count = COUNT;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "triple", NULL);
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    clSetKernelArg(kernel, 0, sizeof data, &data);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
}

static int copies_of(const char *name) {
    char line[4096];
    int count = 0;
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        count += strstr(line, " r-xp ") && strstr(line, name);
    return count;
}

int main(int, char **words) {
    bool cuda_is_first = strcmp(words[1], "cuda") == 0;
    int right = 0;
    for (int i = 0; i < COUNT; i++) values[i] = i;
    if (cuda_is_first) add_with_cuda(5);
    triple_with_opencl();
    add_with_cuda(7);
    for (int i = 0; i < COUNT; i++) right += values[i] == 3 * (i + 5 * cuda_is_first) + 7;
    printf("right=%d\nlibcuda=%d\n", right, copies_of("/libcuda.so"));
}
"""


@pytest.mark.parametrize("first", ["cuda", "opencl"])
def test_cuda_program_shares_libcuda_with_an_isolated_driver(gpu, first):
    source, path = gpu.root / "both.cu", gpu.root / "both"
    source.write_text(CUDA_PROGRAM)
    loader = ["-L", real.folder_for(gpu, gpu.target.loader), "-lOpenCL"]
    output_of(tool("nvcc"), source, "-o", path, *loader)
    plain = through(gpu, path, first, CLSHIM_ISOLATE="off")
    apart = through(gpu, path, first, CLSHIM_ISOLATE="*", CLSHIM_LOG="info")
    assert "libnvidia-opencl.so.1 is isolated" in apart.err
    assert apart.values == plain.values
    assert apart.values["right"] == "4096"
