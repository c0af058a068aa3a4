"""Real programs between PoCL and rusticl, and between PoCL and NVIDIA's driver."""

import hashlib
import os
import re
from pathlib import Path

import pytest

import real
from captures import facts_of, launches
from commands import clshim
from harness import BUILDS, SOURCE, need, tool

FILTERS = (
    "format=yuv420p,hwupload,avgblur_opencl=3,unsharp_opencl,sobel_opencl,transpose_opencl,"
    "hwdownload,format=yuv420p"
)
FFMPEG = "-v error -f lavfi -i testsrc2=s=320x240:d=1 -init_hw_device opencl=cl:0.0"
FFMPEG += f" -filter_hw_device cl -vf {FILTERS} -f null -"
HASHCAT = (
    "--session clshim-test --force --quiet --potfile-disable -D 1,2 -m 0 -a 3 -O -n 8 -u 16 -T 1"
)
FAULTS = {"differs", "fails", "crashes", "hangs", "not_repeatable", "not_captured", "skipped"}
FULL, GPU = pytest.mark.full, pytest.mark.gpu


def client(name):
    if name == "ffmpeg":
        return [tool("ffmpeg"), *FFMPEG.split()]
    if name == "hashcat":
        return [tool("hashcat"), *HASHCAT.split(), hashlib.md5(b"zqxj").hexdigest(), "?l?l?l?l"]
    python = Path(os.environ.get("CLSHIM_TEST_CLIENTS_PYTHON", BUILDS / "clients-venv/bin/python"))
    need(python.exists(), "build/clients-venv is missing; run scripts/test --full")
    return [python, SOURCE / f"tests/programs/clients/{name}.py"]


def prepare(rig, drivers):
    """Returns the options for running the command."""
    real.use_drivers(rig, *set(drivers) - {"nvidia"})
    if "nvidia" not in drivers:
        return {"timeout": 1800}
    need(Path("/dev/nvidiactl").exists(), "there is no NVIDIA GPU")
    rig.register("nvidia", "libnvidia-opencl.so.1")
    folders = [real.folder_for(rig, rig.target.loader), os.environ.get("LD_LIBRARY_PATH")]
    return {"LD_LIBRARY_PATH": ":".join(str(folder) for folder in folders if folder)}


FEWEST = {"algorithms": 15, "vision": 15, "training": 15, "ffmpeg": 15, "hashcat": 3}


@pytest.mark.parametrize(
    ("name", "drivers"),
    [pytest.param(name, "pocl,rusticl", marks=FULL) for name in FEWEST]
    + [
        pytest.param(name, drivers, marks=GPU)
        for name in list(FEWEST)[:4]
        for drivers in ("pocl,nvidia", "nvidia,pocl")
    ],
)
def test_healthy_program_raises_no_alarm(linux, name, drivers):
    options = prepare(linux, drivers.split(","))
    words = ["--drivers", drivers, "--launches", "sample", "--timeout", 900, "--", *client(name)]
    facts = facts_of(linux, "compare", *words, **options)
    print(facts["counts"], [(each["kernel"], each["reason"]) for each in facts["launches"]])
    assert [launch for launch in facts["launches"] if launch["verdict"] in FAULTS] == []
    assert (facts["ok"], facts["error"]) == (True, None)
    assert facts["counts"]["agrees"] + facts["counts"].get("imprecise", 0) >= FEWEST[name]


# For each program: a kernel, a piece of its source, and what that becomes.
BUGS = {
    "vision": ("RGB2HSV", r"h \+= h < 0 \? HRANGE : 0;", ""),
    "training": ("r_16_10", r"exp2\(", "exp("),
    "ffmpeg": ("sobel_global", r"hypot\(sum1, sum2\)", "(fabs(sum1) + fabs(sum2))"),
    "algorithms": ("axpbyz", r"\bx\[i\]", "x[i ^ 1]"),
}


@pytest.mark.parametrize(
    "second", [pytest.param("rusticl", marks=FULL), pytest.param("nvidia", marks=GPU)]
)
@pytest.mark.parametrize("name", BUGS)
def test_planted_bug_heads_the_report(linux, name, second):
    options = prepare(linux, ["pocl", second])
    kernel, old, new = BUGS[name]
    words = ["--drivers", "pocl", "--launches", "sample", "--output", "saved", "--", *client(name)]
    clshim(linux, "capture", *words, **options)
    saved = linux.root / "saved"
    for launch in launches(saved):
        path = saved / launch["program"]["units"][0]["files"][0]["file"]
        if launch["kernel"].startswith(kernel):
            path.write_text(re.sub(old, new, path.read_text()))
    facts = facts_of(linux, "replay", "--drivers", second, saved, **options)
    wrong = [launch["kernel"] for launch in facts["launches"] if launch["verdict"] in FAULTS]
    assert facts["edited"]
    assert wrong[0] == facts["launches"][0]["kernel"]
    assert [each for each in wrong if not each.startswith(kernel)] == []
