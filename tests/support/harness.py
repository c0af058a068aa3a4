"""Stages mock drivers and layers in a temporary folder, and runs programs against them."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from unittest import SkipTest

SOURCE = Path(__file__).resolve().parents[2]
BUILDS = Path(os.environ.get("CLSHIM_TEST_BUILDS", SOURCE / "build"))
INVALID_OPERATION = "-59"
CROSS_COMPILERS = {
    "i386": "i686-linux-gnu-gcc",
    "aarch64": "aarch64-linux-gnu-gcc",
    "musl": "musl-gcc",
}


def need(condition, reason):
    """Not pytest's own way to skip, since the quick tests run without pytest."""
    if not condition:
        raise SkipTest(reason)


def tool(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin")
    need(path, f"{name} is not installed")
    return path


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_root():
    """The words to put before a command that needs root."""
    if os.geteuid() == 0:
        return []
    works = shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"]).returncode == 0
    need(works, "needs root, or sudo without a prompt")
    return ["sudo", "-n"]


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def values(self):
        return dict(line.split("=", 1) for line in self.lines if "=" in line)

    def all(self, key):
        return [line[len(key) + 1 :] for line in self.lines if line.startswith(key + "=")]

    @property
    def platforms(self):
        return self.all("platform")

    @property
    def calls(self):
        return traced_calls(self.err)


def traced_calls(trace):
    """(tag, function, rest of the line) for each finished call of a text trace."""
    return re.findall(r"^ *\d+\.\d{6} \d+/\d+ \[(.*?)\] (cl\w+)(\(.*\) = .*)$", trace, re.MULTILINE)


class Target:
    """One build of the library, and the way to run its programs."""

    is_windows = False
    library_suffix = ".so"
    program_suffix = ""
    list_separator = ":"

    def __init__(self, name, build=None):
        self.name = name
        self.build = build or BUILDS / name
        self.loader = self.build / "loader" / "libOpenCL.so.1"
        self.compiler = CROSS_COMPILERS.get(name, "cc")
        self.bits = 32 if name == "i386" else 64
        self.can_isolate = not self.is_windows and name not in ("i386", "musl")

    def command(self, program):
        return [program]

    def environment(self):
        return {}

    def without_noise(self, stderr):
        return stderr

    def path(self, path):
        return str(path)


class Mock:
    def __init__(self, rig, path):
        self.path = path
        self.name = rig.target.path(path)

    @property
    def journal(self):
        journal = Path(f"{self.path}.journal")
        return journal.read_text().splitlines() if journal.exists() else []


class Rig:
    def __init__(self, target, root):
        need(target.loader.exists(), f"{target.build} is not built; run scripts/test")
        self.target = target
        self.root = root
        self.vendors = root / "vendors"
        self.layers = root / "layers"
        self.vendors.mkdir()
        self.layers.mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(root),
            "LC_ALL": "C.UTF-8",
            "OPENCL_VENDOR_PATH": self.vendors,
            "OPENCL_LAYER_PATH": self.layers,
            **target.environment(),
        }
        # Mocks crash on purpose. Reports go to files, so that one from a child is noticed too.
        for name in ("ASAN", "TSAN", "UBSAN"):
            self.env[f"{name}_OPTIONS"] = f"handle_segv=0:log_path={root}/sanitizer"
        self.env["TSAN_OPTIONS"] += f":suppressions={SOURCE}/tests/support/tsan.supp"

    def assert_no_sanitizer_report(self):
        reports = [path.read_text() for path in self.root.glob("sanitizer.*")]
        assert not reports, reports[0]

    def built(self, name):
        return self.target.build / "tests" / (name + self.target.library_suffix)

    def library(self, build, name, path=None, **config):
        """A private copy of a mock, which is not registered."""
        path = path or self.root / f"lib{name}{self.target.library_suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.built(build), path)
        text = "".join(f"{key}={value}\n" for key, value in {"name": name, **config}.items())
        Path(f"{path}.conf").write_bytes(os.fsencode(text))
        return Mock(self, path)

    def mock(self, name, build="plain", **config):
        return self.library(f"mock_{build}", name, **config)

    def register(self, name, library):
        (self.vendors / f"{name}.icd").write_bytes(os.fsencode(f"{library}\n"))

    def driver(self, name, build="plain", **config):
        mock = self.mock(name, build, **config)
        self.register(name, mock.name)
        return mock

    def layer(self, name, build="new", register=True, **config):
        mock = self.library(f"layer_{build}", name, **config)
        if register:
            (self.layers / f"{name}.lay").write_text(mock.name + "\n")
        return mock

    def path_list(self, *names):
        return self.target.list_separator.join(names)

    def environment(self, **env):
        return {
            key: self.target.path(value) if isinstance(value, Path) else str(value)
            for key, value in {**self.env, **env}.items()
            if value is not None
        }

    def execute(self, command, check=True, timeout=60, **env):
        done = subprocess.run(
            [str(word) for word in command],
            env=self.environment(**env),
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
        )
        out, err = (
            stream.decode(errors="surrogateescape").replace("\r\n", "\n")
            for stream in (done.stdout, done.stderr)
        )
        err = self.target.without_noise(err)
        assert not check or done.returncode == 0, f"status {done.returncode}\n{out}{err}"
        return Result(done.returncode, out, err)

    def program(self, name="client"):
        return self.target.command(
            self.target.build / "tests" / (name + self.target.program_suffix)
        )

    def run(self, *words, program="client", **options):
        return self.execute([*self.program(program), *words], **options)
