"""PoCL, rusticl, Clover and Oclgrind through the built library."""

import itertools
import re

import pytest

import real
from harness import tool


def test_one_process_runs_a_kernel_on_every_driver_and_the_trace_names_each(linux):
    real.use_drivers(linux, *real.DRIVERS)
    saxpy = linux.target.build / "examples" / "saxpy"
    result = real.run_through(linux, [saxpy], CLSHIM_TRACE=1)
    tags = {platform: tag for tag, (_, platform) in real.DRIVERS.items()}
    order = [tags[line.removesuffix(": correct")] for line in result.lines]
    assert sorted(order) == sorted(real.DRIVERS)

    # The example finishes with one platform before it starts on the next.
    runs = [
        (tag, [name for _, name, _ in calls])
        for tag, calls in itertools.groupby(result.calls, key=lambda call: call[0])
    ]
    assert runs[0] == ("loader", ["clGetPlatformIDs"])
    assert [tag for tag, _ in runs[1:]] == order
    for _, names in runs[1:]:
        assert (names[0], names[-1]) == ("clGetPlatformInfo", "clReleaseContext")
        assert "clEnqueueNDRangeKernel" in names
    begun = re.findall(r"^\d+\.\d{6} \S+ \[(\w+)\] (\w+).* \.\.\.$", result.err, re.M)
    assert begun == [call[:2] for call in result.calls]


@pytest.mark.parametrize(("tags", "isolate"), [(["pocl", "rusticl"], "auto"), (["clover"], "*")])
def test_drivers_load_under_valgrind(linux, tags, isolate):
    """It puts large libraries at low addresses, and remembers each file that was ever mapped."""
    real.use_drivers(linux, *tags)
    command = [tool("valgrind"), "-q", "--tool=none", *linux.program(), "loader", "list"]
    result = linux.execute(command, CLSHIM_ISOLATE=isolate, OCL_ICD_PLATFORM_SORT="none")
    assert result.values["loader"] == "clshim"
    assert result.platforms == [real.DRIVERS[tag][1] for tag in tags]


@pytest.mark.parametrize("program", ["client", "client_no_pie"])
def test_queue_with_properties_works_on_oclgrind(linux, program):
    real.use_drivers(linux, "oclgrind")
    result = real.run_through(linux, [*linux.program(program), "fill", "Oclgrind", "properties"])
    assert result.values == {"queue": "0", "fill": "0", "sum": str(41 * 64)}


def test_fill_buffer_works_on_clover_although_it_reports_1_1(linux):
    real.use_drivers(linux, "clover")
    command = [*linux.program(), "fill", "Clover", "plain"]
    result = real.run_through(linux, command, CLSHIM_LOG="info")
    assert "Clover, OpenCL 1.1" in result.err
    assert result.values == {"queue": "0", "fill": "0", "sum": str(41 * 64)}


def test_sub_devices_on_rusticl_raise_invalid_operation(linux):
    script = """
import pyopencl as cl
device = cl.get_platforms()[0].get_devices()[0]
try:
    device.create_sub_devices([cl.device_partition_property.EQUALLY, 1])
except cl.Error as error:
    print(cl.status_code.to_string(error.code))
"""
    real.use_drivers(linux, "rusticl")
    result = real.run_through(linux, [real.SYSTEM_PYTHON, "-c", script])
    assert result.lines == ["INVALID_OPERATION"]


def test_platform_order_is_that_of_ocl_icd(linux):
    real.use_drivers(linux, "pocl", "rusticl")
    del linux.env["RUSTICL_ENABLE"]
    (linux.vendors / "rusticl.icd").rename(linux.vendors / "a.icd")
    ours, theirs = (
        real.run_through(linux, [tool("clinfo"), "-l"], loader).out
        for loader in (linux.target.loader, real.ocl_icd())
    )
    assert ours == theirs
    assert ours.index("Portable") < ours.index("rusticl")
