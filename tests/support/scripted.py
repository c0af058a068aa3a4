"""Runs tests/capture/script.c with the capture layer, and reads what that leaves."""

import array
import os
import shutil

import real
from captures import capture, launches

# Flags of OpenCL, as the steps take them.
FILLED, ON_HOST, HIDDEN, FINE = 32, 8, 512, 1024
OUT_OF_ORDER, PROFILING = 1, 2
COUNTS = ("seen", "chosen", "not_sampled", "past_shapes", "no_room", "in_command_buffers")


def use_cpus(rig, tmp_path_factory):
    real.use_drivers(rig, "pocl", "rusticl")
    rig.env["XDG_CACHE_HOME"] = str(tmp_path_factory.getbasetemp() / "cache")
    return rig


def use_nvidia(rig):
    """The driver's own libraries may be found only through the caller's LD_LIBRARY_PATH."""
    rig.register("nvidia", "libnvidia-opencl.so.1")
    folders = [str(rig.target.loader.parent), os.environ.get("LD_LIBRARY_PATH")]
    rig.env["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))


def script(rig, steps):
    """The command for steps that semicolons part."""
    return [*rig.program("capture/capture_script"), *(step.strip() for step in steps.split(";"))]


def plainly(rig, steps, drivers="pocl"):
    return rig.execute(script(rig, steps), CLSHIM_DRIVERS=drivers, check=False)


class Captured:
    def __init__(self, rig, steps, *words, **options):
        self.folder = rig.root / "saved"
        shutil.rmtree(self.folder, ignore_errors=True)
        options = {"check": False, "timeout": 60, **rig.env, **options}
        self.result = capture(rig, script(rig, steps), *words, **options)
        self.launches = launches(self.folder)
        self.numbers = [launch["number"] for launch in self.launches]
        self.reasons = [launch.get("not_captured") for launch in self.launches]
        numbers = array.array("Q", (self.folder / "counts.npy").read_bytes()[128:])
        self.counts = {name: count for name, count in zip(COUNTS, numbers, strict=True) if count}

    def integers(self, index, side, piece=0):
        name = self.launches[index]["memory"][piece][side]
        return list(array.array("i", (self.folder / name).read_bytes()[128:]))

    def firsts(self, index):
        """The first integer of a launch's first piece, before it and after."""
        return self.integers(index, "before")[0], self.integers(index, "after")[0]
