import os

import pytest

from harness import Rig, Target
from wine import Prefix, WindowsTarget

# "linux" is gcc with the assembly entry points; "portable" is clang without them.
POSIX_TARGETS = ["linux", "portable"]
WINDOWS_TARGETS = ["win64", "win32"]


@pytest.fixture(scope="session")
def prefix():
    prefix = Prefix()
    prefix.start()
    yield prefix
    prefix.stop()


def windows_rig(request, name, folder):
    """Tests share a prefix, so what the clshim command changes in it is undone afterwards."""
    rig = Rig(WindowsTarget(name, request.getfixturevalue("prefix")), folder)
    if request.module.__name__ in ("test_command", "test_doctor"):
        request.addfinalizer(lambda: rig.run("clear", r"HKCU\Software\clshim"))
    if request.module.__name__ == "test_doctor":
        system_copy = rig.target.system_folder / "opencl.dll"
        wines = system_copy.read_bytes()
        system_copy.write_bytes(rig.target.loader.read_bytes())
        request.addfinalizer(lambda: system_copy.write_bytes(wines))
    return rig


@pytest.fixture(params=POSIX_TARGETS + WINDOWS_TARGETS)
def rig(request, tmp_path):
    """Runs the test against every build."""
    if request.param in POSIX_TARGETS:
        return Rig(Target(request.param), tmp_path)
    return windows_rig(request, request.param, tmp_path)


@pytest.fixture(params=WINDOWS_TARGETS)
def windows(request, tmp_path):
    return windows_rig(request, request.param, tmp_path)


@pytest.fixture
def win64(request, tmp_path):
    return windows_rig(request, "win64", tmp_path)


@pytest.fixture(params=POSIX_TARGETS)
def posix(request, tmp_path):
    return Rig(Target(request.param), tmp_path)


@pytest.fixture
def linux(tmp_path):
    """The main build alone, for tests that are slow or do not depend on the build."""
    return Rig(Target("linux"), tmp_path)


def totals(reporter):
    passed, failed, errors, skipped = (
        len(reporter.stats.get(key, [])) for key in ("passed", "failed", "error", "skipped")
    )
    if os.environ.get("CI"):
        return passed, failed + errors + skipped, 0
    return passed, failed + errors, skipped


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and totals(reporter)[1] and not hasattr(session.config, "workerinput"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, skipped = totals(reporter)
        print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
