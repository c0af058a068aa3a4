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
# CI has no time for these long suites on builds that differ little from another there.
TWINS = ["portable", "win32"]
ALIKE_ON_TWINS = (
    "test_doctor",
    "test_trace_files",
    "test_trace_reports",
    "test_probe",
    "test_choice",
)
DOCTORS = ["test_doctor", "test_doctor_causes", "test_doctor_program"]


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run what is too slow for CI")
    parser.addoption("--only", metavar="BUILDS", help="leave out the tests on any other build")
    parser.addoption("--gpu", action="store_true", help="also run what needs NVIDIA's driver")
    parser.addoption("--registry", type=Path, help="also check against this copy of OpenCL-Docs")


@pytest.fixture
def opencl_docs(request):
    return request.config.getoption("--registry")


def builds_of(item):
    params = item.callspec.params if hasattr(item, "callspec") else {}
    chosen = {params[name] for name in ("rig", "posix", "windows") if name in params}
    return chosen | ({"linux", "win64", "musl", "asan"} & set(item.fixturenames))


def is_wanted(item):
    params = getattr(item, "callspec", None) and item.callspec.params
    build = params and (params.get("rig") or params.get("posix"))
    if any(build in marker.args for marker in item.iter_markers("not_on")):
        return False
    only = item.config.getoption("--only")
    if only and not builds_of(item) <= set(only.split(",")):
        return False
    if item.get_closest_marker("gpu"):
        return item.config.getoption("--gpu")
    if item.get_closest_marker("registry"):
        return item.config.getoption("--registry")
    is_twin = build in TWINS and item.path.stem.startswith(ALIKE_ON_TWINS)
    is_slow = build in FOREIGN or is_twin or item.get_closest_marker("full")
    return item.config.getoption("--full") or not is_slow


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
