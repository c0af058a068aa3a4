"""The Python package, installed by pip from the source."""

import shutil
import signal
import sys

import pytest

import real
from harness import BUILDS, need, traced_calls


@pytest.fixture
def package():
    need((BUILDS / "python/bin/clshim").exists(), "build/python is not installed; run scripts/test")
    return BUILDS / "python"


@pytest.fixture
def python(linux, package):
    """Runs code in the tests' own environment, which has pyopencl's wheel and its PoCL."""
    (site,) = package.glob("lib/python*/site-packages")
    linux.env.update(PYTHONPATH=site, XDG_CACHE_HOME=linux.root / "cache")

    def run(code, program=sys.executable, **options):
        return linux.execute([program, "-c", code], timeout=300, **options)

    return run


PLATFORMS = "import pyopencl; print(*(p.version for p in pyopencl.get_platforms()), sep='\\n')"


def test_installing_and_importing_change_nothing(python):
    code = "import os; before = dict(os.environ); import clshim; assert os.environ == before\n"
    result = python(code + PLATFORMS, CLSHIM_TRACE=1)
    assert (len(result.lines), result.err) == (1, "")


def test_activate_traces_a_checked_kernel_on_the_wheels_own_driver(linux, python):
    code = "import clshim, pathlib; assert clshim.activate(trace=pathlib.Path('t'), sync=True)\n"
    ours, numpy = python(code + real.REDUCTION).out.split()
    calls = traced_calls((linux.root / "t").read_text())
    assert (ours, ("pocl", "clEnqueueNDRangeKernel") in [c[:2] for c in calls]) == (numpy, True)


def test_activate_keeps_condas_driver_in_its_place(python):
    options = {"program": real.conda() / "bin/python", "OPENCL_VENDOR_PATH": None}
    before = python(PLATFORMS, **options).lines
    code = "import clshim; clshim.activate(drivers=['pocl'], trace=True)\n"
    result = python(code + PLATFORMS, **options)
    assert result.lines[0] == before[0]
    assert result.calls


@pytest.mark.parametrize("name", ["libOpenCL.so.1", "libOpenCL.so"])
def test_activate_serves_a_binding_that_opens_the_loader_by_name(python, name):
    code = "import clshim, ctypes; clshim.activate(trace=1)\n"
    code += f"ctypes.CDLL('{name}').clGetPlatformIDs(0, None, None)"
    assert python(code).calls[0][:2] == ("loader", "clGetPlatformIDs")


@pytest.mark.parametrize("form", ["str", "pathlib.Path", "os.fsencode"])
def test_activate_serves_a_binding_that_opens_the_systems_loader_by_its_path(python, form):
    code = "import clshim, ctypes, os, pathlib; clshim.activate(trace=1)\n"
    code += "class Binding(ctypes.CDLL): pass\n"
    code += f"Binding({form}('{real.ocl_icd()}')).clGetPlatformIDs(0, None, None)\n"
    code += f"print('{real.ocl_icd().resolve()}' in open('/proc/self/maps').read())"
    result = python(code)
    assert (result.calls[0][:2], result.lines) == (("loader", "clGetPlatformIDs"), ["False"])


def test_activate_leaves_a_whole_implementation_that_is_named_like_a_loader(linux, python):
    path = shutil.copy(linux.target.build / "tests/mock_lone.so", linux.root / "libOpenCL.so")
    code = f"import clshim, ctypes; clshim.activate(); print(ctypes.CDLL('{path}')._name)"
    assert python(code).lines == [str(path)]


WORKERS = """
import multiprocessing, sys

def work():
    import pyopencl
    print([platform.name for platform in pyopencl.get_platforms()], getattr(sys, "is_mine", 0))

if __name__ == "__main__":
    import clshim
    clshim.activate(trace=True, drivers="b")
    worker = multiprocessing.get_context(sys.argv[1]).Process(target=work)
    worker.start()
    worker.join()
"""


@pytest.mark.parametrize("method", ["spawn", "forkserver", "fork"])
def test_workers_keep_the_loader_the_settings_and_their_own_sitecustomize(linux, python, method):
    linux.driver("a")
    linux.driver("b")
    (linux.root / "job.py").write_text(WORKERS)
    (linux.root / "sitecustomize.py").write_text("import sys; sys.is_mine = 1")
    folders = f"{linux.env['PYTHONPATH']}:{linux.root}"
    result = linux.execute([sys.executable, "job.py", method], PYTHONPATH=folders)
    assert result.lines == ["['b'] 1"]
    assert ("b", "clGetPlatformInfo") in [call[:2] for call in result.calls]


def test_another_python_that_is_started_is_left_alone(python):
    child = [real.SYSTEM_PYTHON, "-c", "import sys; print('clshim' in sys.modules)"]
    result = python(f"import clshim, subprocess; clshim.activate(); subprocess.run({child})")
    assert (result.lines, result.err) == (["False"], "")


def test_package_carries_the_notices_of_what_is_compiled_in(package):
    (path,) = package.glob("lib/python*/site-packages/clshim/NOTICES")
    real.assert_has_every_notice(path.read_text())


@pytest.mark.parametrize(
    "first", ["import pyopencl", "import ctypes; ctypes.CDLL('libOpenCL.so.1')"]
)
def test_activate_warns_if_it_comes_too_late(python, first):
    result = python(f"{first}; import clshim; print(clshim.activate(trace=True))\n{PLATFORMS}")
    assert (result.lines[0], result.calls) == ("False", [])
    assert "RuntimeWarning: clshim.activate() came too late" in result.err


def test_activate_can_be_repeated_and_refuses_an_unknown_setting(python):
    code = "import clshim; clshim.activate(strict=1); import pyopencl; clshim.activate(strict=1)\n"
    assert python(code).err == ""
    assert "active already" in python(code + "clshim.activate(strict=0)").err
    result = python("import clshim; clshim.activate(trase=1)", check=False)
    assert "TypeError: there is no setting 'trase'. The settings are trace," in result.err


def test_doctor_gives_the_facts_of_this_environment(python):
    code = "import clshim; f = clshim.doctor(); print(f['ok'], f['environment']['path'])"
    result = python(code, CLSHIM_PROBE_TIMEOUT=60)
    assert result.out.split() == ["True", sys.prefix]


def test_command_and_module_pass_arguments_signals_and_the_status(linux, package, python):
    linux.driver("a")
    for command in ([package / "bin/clshim"], [sys.executable, "-m", "clshim"]):
        result = linux.execute([*command, "run", "--probe", "--trace", "--", "clinfo", "-l"])
        assert ("a", "clGetDeviceIDs") in [call[:2] for call in result.calls]
        script = ["sh", "-c", "kill -PIPE $$"]
        assert linux.execute([*command, "run", *script], check=False).status == -signal.SIGPIPE
