import contextlib
import os
import shutil
from pathlib import Path

import pytest

from foreign import EmulatedTarget
from harness import Rig, Target
from wine import Prefix, WindowsTarget

# tests/README.md describes the builds.
NATIVE = ["linux", "portable"]
SANITIZED = ["asan", "tsan"]
FOREIGN = ["i386", "aarch64", "musl"]
WINDOWS = ["win64", "win32"]
# What each build is there to find, as the tests that CI repeats on it; --full repeats them all.
# A test that does not run on the linux build runs on asan or win64 whatever its name.
REPEATED_IN_CI = {
    # Entry points in C, and current headers.
    "portable": ("api/", "trace/test_trace_values"),
    # Faults of memory, wherever bytes from outside are read or objects change hands.
    "asan": ("api/", "discovery/", "host/", "settings/", "trace/", "modes/", "install/"),
    # Races.
    "tsan": ("host/", "trace/test_trace_hosts", "discovery/test_isolated_driver"),
    # The other system's code under each part.
    "win64": (
        "api/test_exports",
        "api/test_layers",
        "api/test_routing",
        "command/test_command",
        "command/test_doctor.py",
        "command/test_doctor_program",
        "discovery/test_discovery",
        "discovery/test_probe",
        "host/test_lifetime",
        "settings/test_settings",
        "trace/test_profile",
        "trace/test_trace_output",
    ),
    # The calling convention, and the registry's other view.
    "win32": ("api/test_routing", "trace/test_trace.py", "windows/test_windows_dll"),
}
DOCTORS = ["test_doctor", "test_doctor_advice", "test_doctor_causes", "test_doctor_program"]


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run what is too slow for CI")
    parser.addoption("--only", metavar="BUILDS", help="leave out the tests on any other build")
    parser.addoption("--gpu", action="store_true", help="also run what needs NVIDIA's driver")
    parser.addoption("--registry", type=Path, help="also check against this copy of OpenCL-Docs")


@pytest.fixture
def opencl_docs(request):
    return request.config.getoption("--registry")


def repeated_on(item):
    """The build of a test that runs on several, or None."""
    params = item.callspec.params if hasattr(item, "callspec") else {}
    return params.get("rig") or params.get("posix") or params.get("windows")


def builds_of(item):
    single = {"linux", "win64", "musl", "asan"} & set(item.fixturenames)
    return single | {repeated_on(item)} - {None}


def left_out_builds(item):
    return {build for marker in item.iter_markers("not_on") for build in marker.args}


def runs_in_ci(item):
    build = repeated_on(item)
    if item.get_closest_marker("full") or build in FOREIGN:
        return False
    if build in (None, "linux"):
        return True
    is_for_linux = "windows" not in item.fixturenames and "linux" not in left_out_builds(item)
    if not is_for_linux and build in ("asan", "win64"):
        return True
    return item.nodeid.removeprefix("tests/").startswith(REPEATED_IN_CI[build])


def is_wanted(item):
    only = item.config.getoption("--only")
    if repeated_on(item) in left_out_builds(item):
        return False
    if only and not builds_of(item) <= set(only.split(",")):
        return False
    if item.get_closest_marker("gpu"):
        return item.config.getoption("--gpu")
    if item.get_closest_marker("registry"):
        return item.config.getoption("--registry")
    return item.config.getoption("--full") or runs_in_ci(item)


def pytest_collection_modifyitems(items):
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def prefix():
    prefix = Prefix()
    prefix.start()
    yield prefix
    prefix.stop()


def make_rig(request, name, folder):
    if name not in WINDOWS:
        rig = Rig((EmulatedTarget if name == "aarch64" else Target)(name), folder)
        request.addfinalizer(rig.assert_no_sanitizer_report)
        return rig

    # Tests share a prefix, so what the clshim command changes in it is undone afterwards.
    rig = Rig(WindowsTarget(name, request.getfixturevalue("prefix")), folder)
    is_doctors = request.module.__name__ in DOCTORS
    undo = contextlib.ExitStack()
    request.addfinalizer(undo.close)
    if request.module.__name__ == "test_command" or is_doctors:
        undo.callback(rig.run, "clear", r"HKCU\Software\clshim")
    if is_doctors:
        shutil.copy(rig.target.loader, undo.enter_context(rig.target.system_loader_kept()))
    return rig


def on_each(builds):
    @pytest.fixture(params=builds)
    def fixture(request, tmp_path):
        return make_rig(request, request.param, tmp_path)

    return fixture


def on_one(build):
    @pytest.fixture
    def fixture(request, tmp_path):
        return make_rig(request, build, tmp_path)

    return fixture


rig = on_each(NATIVE + SANITIZED + FOREIGN + WINDOWS)
posix = on_each(NATIVE + SANITIZED + FOREIGN)
windows = on_each(WINDOWS)
# For tests that are slow, or do not depend on the build.
linux = on_one("linux")
win64 = on_one("win64")
musl = on_one("musl")
asan = on_one("asan")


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
