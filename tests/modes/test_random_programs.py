"""Seeded, valid programs end in every mode, with the results and errors that they have plainly."""

import os
from pathlib import Path

import pytest
from playing import MODES, play, use_lazy_driver
from random_scripts import EVERYTHING, generate

import real
from captures import launches
from harness import need

# PoCL 3.1 leaves a command waiting for good if an event of its list has already failed. rusticl
# 22.3 keeps a queue locked while it is waited for, so other threads and callbacks must stay off it,
# and its clFinish does not wait for what has been flushed.
FEATURES = {
    "pocl": EVERYTHING - {"cascade", "semaphore", "stall"},
    "rusticl": {"cancel", "build"},
    "nvidia": {"unordered", "cancel", "sharing", "build", "finish"},
}


def answers(result):
    return [line for line in result.lines if "=" in line]


def expected_status(rig, mode):
    """A capture that stores nothing fails, as when every launch follows a cancelled command."""
    if mode == "capture" and all("not_captured" in each for each in launches(rig.root / "saved")):
        return 1
    return 0


def assert_alike(rig, seeds, features=EVERYTHING, seconds=60):
    """The programs of these seeds, played in one process."""
    script, sums = generate(seeds, features)
    plain = play(rig, script, seconds=seconds)
    assert sums.items() <= plain.values.items(), f"seeds {seeds}"
    assert plain.values["alive"] in ("0", "-1")
    for mode in MODES:
        result = play(rig, script, mode, seconds=seconds, check=False)
        assert answers(result) == answers(plain), f"seeds {seeds}, {mode}"
        assert result.status == expected_status(rig, mode), f"seeds {seeds}, {mode}"
        assert "; the program " not in result.err, f"seeds {seeds}, {mode}"


def test_programs_on_the_lazy_driver(linux):
    for seed in range(40):
        assert_alike(use_lazy_driver(linux), [seed])


def test_program_whose_launches_all_follow_a_cancelled_command_runs_as_it_does_plainly(linux):
    assert_alike(use_lazy_driver(linux), [753])


@pytest.mark.not_on("linux", "portable", "i386", "aarch64", "musl")
def test_programs_under_sanitizers(posix):
    # LeakSanitizer guesses the size of a loaded library's thread-local block, and can crash on it.
    posix.env["ASAN_OPTIONS"] += ":intercept_tls_get_addr=0"
    for seed in range(40, 48):
        assert_alike(use_lazy_driver(posix), [seed])


@pytest.mark.full
@pytest.mark.parametrize("first", range(0, 1000, 100))
def test_a_thousand_programs_on_the_lazy_driver(linux, first):
    for seed in range(first, first + 100):
        assert_alike(use_lazy_driver(linux), [seed])


# A real driver takes far longer to start than to run a program, so each process plays several.
@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_programs_on_real_drivers(linux, driver):
    real.use_drivers(linux, driver)
    assert_alike(linux, range(3), FEATURES[driver] - {"build"})


@pytest.mark.full
@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
@pytest.mark.parametrize("first", range(0, 100, 20))
def test_a_hundred_programs_on_real_drivers(linux, driver, first):
    real.use_drivers(linux, driver)
    assert_alike(linux, range(first, first + 20), FEATURES[driver], seconds=120)


@pytest.mark.gpu
@pytest.mark.parametrize("first", range(0, 100, 10))
def test_programs_on_nvidias_driver(linux, first):
    need(Path("/dev/nvidiactl").exists(), "there is no NVIDIA GPU")
    linux.register("nvidia", "libnvidia-opencl.so.1")
    folders = [str(linux.target.loader.parent), os.environ.get("LD_LIBRARY_PATH")]
    linux.env["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    for seed in range(first, first + 10):
        assert_alike(linux, [seed], FEATURES["nvidia"], seconds=10)
