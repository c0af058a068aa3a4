"""clshim check on other people's programs, and on NVIDIA's driver."""

import dataclasses
import os
import sys
from pathlib import Path

import pytest
from planted import (
    HALF_X,
    OUTSIDE,
    SVM,
    UNSET,
    Case,
    U,
    W,
    assert_cases,
    briefly,
    check,
    of,
    stage_cases,
)

import real
from harness import BUILDS, SOURCE, need, tool

FILTERS = (
    "format=yuv420p,hwupload,transpose_opencl,avgblur_opencl=4,unsharp_opencl,sobel_opencl,"
    "convolution_opencl,nlmeans_opencl=r=3,hwdownload,format=yuv420p"
)
FFMPEG = (
    "-v error -f lavfi -i testsrc=s=320x240:d=0.12 -init_hw_device opencl=cl:0.0 "
    f"-filter_hw_device cl -vf {FILTERS} -f md5 -"
)
# The least number of launches that a check of each must reach.
PYTHON_CLIENTS = {"algorithms": 20, "vision": 20, "training": 20}


def script(name):
    return SOURCE / f"tests/programs/clients/{name}.py"


def assert_clean(rig, command, least, *options):
    facts = check(rig, *options, "--", *command, PATH=os.environ["PATH"], timeout=1200)
    assert (facts["findings"], facts["not_checked"], facts["error"]) == ([], [], None)
    assert facts["counts"]["checked"] >= least


def test_clblasts_sgemv_is_named_for_reading_y_with_a_beta_of_zero(linux):
    real.use_drivers(linux, "pocl")
    sgemv = linux.target.build / "tests/check/sgemv"
    need(sgemv.exists(), "libclblast-dev is not installed")
    (finding,) = check(linux, "--", sgemv)["findings"]
    assert (finding["kernel"], *briefly(finding)) == ("Xgemv", U, "ygm", 0, 191)
    assert check(linux, "--", sgemv, "set")["ok"]


@pytest.mark.full
@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
@pytest.mark.parametrize("name", PYTHON_CLIENTS)
def test_python_clients_get_no_finding(linux, name, driver):
    python = BUILDS / "clients-venv/bin/python"
    need(python.exists(), "run scripts/test --full")
    real.use_drivers(linux, driver)
    # Under any loader, rusticl 22.3 refuses OpenCV's mask for all types of device, and has no
    # default device for tinygrad.
    linux.env["OPENCV_OPENCL_DEVICE"] = ":CPU:0"
    assert_clean(linux, [python, script(name)], PYTHON_CLIENTS[name], "--devices", "cpu")


@pytest.mark.full
def test_ffmpeg_gets_no_finding(linux):
    real.use_drivers(linux, "pocl")
    assert_clean(linux, [tool("ffmpeg"), *FFMPEG.split()], 20)


@pytest.fixture
def nvidia(linux):
    """The driver's own libraries may be found only through the caller's LD_LIBRARY_PATH."""
    need(Path("/dev/nvidiactl").exists(), "there is no NVIDIA GPU")
    linux.register("nvidia", "libnvidia-opencl.so.1")
    folders = [real.folder_for(linux, linux.target.loader), os.environ.get("LD_LIBRARY_PATH")]
    linux.env["LD_LIBRARY_PATH"] = ":".join(str(folder) for folder in folders if folder)
    linux.env["PYTHONPATH"] = os.environ.get("PYTHONPATH")
    return linux


@pytest.mark.gpu
@pytest.mark.parametrize("cases", [OUTSIDE, UNSET, SVM], ids=["outside", "unset", "svm"])
def test_faults_are_named_on_nvidias_driver(nvidia, cases):
    cases = dict(cases)
    if "scaled" in cases:  # NVIDIA's product of a NaN is another NaN, so two more bytes change
        cases["scaled"] = dataclasses.replace(cases["scaled"], found=[(W, "y", 400, 415)])
    assert_cases(nvidia, cases)


@pytest.mark.gpu
def test_faults_that_lose_the_context_are_named_on_nvidias_driver(nvidia):
    cases = {
        "index": Case("y[i] = y[x[50] * 64L];", before=HALF_X, types=of("int")),
        "fine": OUTSIDE["guarded"],
        "far": Case("y[n * 2000000000L] = 1;"),
    }
    facts = check(nvidia, "--", *stage_cases(nvidia, cases))
    found = [(finding["kernel"], *briefly(finding)) for finding in facts["findings"]]
    assert found == [("index", U, "x", 200, 203), ("far", "crashes", None)]
    assert facts["counts"]["checked"] == 3


@pytest.mark.gpu
def test_race_is_noted_on_nvidias_driver(nvidia):
    cases = {"races": Case("y[i % 100] += x[i % 100];", size="4000000,64")}
    (note,) = assert_cases(nvidia, cases)["notes"]
    assert (note["kind"], note["has_atomics"]) == ("not_repeatable", False)


@pytest.mark.gpu
@pytest.mark.parametrize("name", PYTHON_CLIENTS)
def test_python_clients_get_no_finding_on_nvidias_driver(nvidia, name):
    assert_clean(nvidia, [sys.executable, script(name)], PYTHON_CLIENTS[name])
