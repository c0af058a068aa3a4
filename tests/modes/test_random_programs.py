"""Seeded, valid programs end in every mode, with the results and errors that they have plainly."""

import os
from pathlib import Path

import pytest
from playing import MODES, play, use_lazy_driver
from random_scripts import EVERYTHING, generate

import real
from harness import need

# PoCL 3.1 leaves a command waiting for good if an event of its list has already failed. rusticl
# 22.3 keeps a queue locked while it is waited for, so other threads and callbacks must stay off it,
# and its clFinish does not wait for what has been flushed.
FEATURES = {
    "pocl": EVERYTHING - {"cascade", "semaphore", "stall"},
    "rusticl": {"cancel", "build"},
    "nvidia": {"unordered", "cancel", "sharing", "build", "finish"},
}


def outcome(result):
    return result.status, [line for line in result.lines if "=" in line]


def try_seeds(rig, seeds, features=EVERYTHING, seconds=20, modes=MODES):
    """Returns the seeds that fail even plainly, which say nothing about the modes."""
    unfit, faults = [], []
    for seed in seeds:
        script, sums = generate(seed, features)
        plain = play(rig, script, seconds=seconds, check=False)
        if plain.status != 0 or not sums.items() <= plain.values.items():
            unfit.append(seed)
            continue
        for mode in modes:
            result = play(rig, script, mode, seconds=seconds, check=False)
            if outcome(result) != outcome(plain):
                changes = [p for p in zip(plain.lines, result.lines, strict=False) if p[0] != p[1]]
                faults.append(f"seed {seed}, {mode}: status {result.status}, {changes[:3]}")
        assert len(faults) < 5, faults
    assert faults == []
    return unfit


def test_programs_on_the_lazy_driver(linux):
    assert try_seeds(use_lazy_driver(linux), range(40), modes=list(MODES)[:-1]) == []


@pytest.mark.not_on("linux", "portable", "i386", "aarch64", "musl")
def test_programs_under_sanitizers(posix):
    assert try_seeds(use_lazy_driver(posix), range(40, 48), modes=list(MODES)[:-1]) == []


@pytest.mark.full
@pytest.mark.parametrize("first", range(0, 1000, 100))
def test_a_thousand_programs_on_the_lazy_driver(linux, first):
    assert try_seeds(use_lazy_driver(linux), range(first, first + 100)) == []


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
@pytest.mark.parametrize("count", [1, pytest.param(100, marks=pytest.mark.full)])
def test_programs_on_real_drivers(linux, driver, count):
    real.use_drivers(linux, driver)
    assert try_seeds(linux, range(count), FEATURES[driver], seconds=60) == []


@pytest.mark.gpu
@pytest.mark.parametrize("first", range(0, 100, 10))
def test_programs_on_nvidias_driver(linux, first):
    need(Path("/dev/nvidiactl").exists(), "there is no NVIDIA GPU")
    linux.register("nvidia", "libnvidia-opencl.so.1")
    folders = [str(linux.target.loader.parent), os.environ.get("LD_LIBRARY_PATH")]
    linux.env["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    assert try_seeds(linux, range(first, first + 10), FEATURES["nvidia"], seconds=10) == []
