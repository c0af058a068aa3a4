"""The Python package, installed by pip from the source."""

import ast
import json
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


def on_system_pocl(linux):
    real.use_drivers(linux, "pocl")
    return {"OCL_ICD_VENDORS": linux.vendors / "pocl.icd"}


KERNELS = """
import numpy, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
source = "kernel void early(global int *a) { *a = 1; }"
source += "kernel void late(global int *a) { a[1] = 2; }"
program = cl.Program(context, source).build()
early, late = program.early, program.late
values = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4096)
"""
BLOCK = """
early(queue, (1,), None, values).wait()
late(queue, (1,), None, values).wait()
with clshim.profile() as p:
    for _ in range(3):
        late(queue, (1,), None, values)
    cl.enqueue_copy(queue, numpy.empty(1024, numpy.int32), values)
early(queue, (1,), None, values).wait()
"""
PROFILING = "import clshim; clshim.activate(profile=True)\n"


def test_profile_gives_the_commands_of_its_block_alone(linux, python):
    code = PROFILING + KERNELS + BLOCK + "import json; print(json.dumps(p)); print(p)"
    first, *table = python(code, **on_system_pocl(linux)).lines
    rows = json.loads(first)
    assert sorted((row["name"], row["count"], row["bytes"]) for row in rows) == [
        ("clEnqueueReadBuffer", 1, 4096),
        ("late", 3, 0),
    ]
    assert rows[0]["total_ms"] >= rows[1]["total_ms"] > 0
    assert [row["mean_ms"] * row["count"] for row in rows] == pytest.approx(
        [row["total_ms"] for row in rows]
    )
    assert [line.split()[:3] for line in table[1:]] == [
        [row["name"], str(row["count"]), f"{row['total_ms']:.3f}"] for row in rows
    ]


def test_profile_keeps_names_as_text_and_gives_no_time_that_was_not_measured(python):
    row = {"name": "<b>\x1b", "count": 2, "total_ms": None, "mean_ms": None, "bytes": 0}
    row.update(driver="a", device="&", untimed=2, host_clock=False)
    result = python(
        f"import clshim; p = clshim.Profile([{row}]); print(p, p._repr_html_(), sep='|')"
    )
    text, html = result.out.split("|")
    assert text.splitlines()[1].split() == [r"<b>\x1b", "2", "-", "-", "a", "&"]
    assert r"<code>&lt;b&gt;\x1b</code>" in html
    assert "2 commands have no time" in text


def test_profile_that_is_off_says_how_to_switch_it_on(python):
    result = python("import clshim; clshim.activate(); clshim.profile().__enter__()", check=False)
    assert "RuntimeError: the profile is off. Call clshim.activate(profile=True)" in result.err


NOTEBOOK = """
import json, sys, nbclient, nbformat
notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sys.argv[1:])))
nbclient.execute(notebook)
print(json.dumps([cell.outputs[-1]["data"] for cell in notebook.cells[1:]]))
"""


@pytest.mark.full
def test_profile_shows_in_a_jupyter_kernel_and_goes_into_pandas(linux, python):
    jupyter = BUILDS / "clients-venv/bin/python"
    need(jupyter.exists(), "there is no build/clients-venv; run scripts/test --full")
    frame = "import pandas; pandas.DataFrame(p).set_index('name')['count'].to_dict()"
    cells = [PROFILING + KERNELS, BLOCK + "p", frame]
    result = linux.execute([jupyter, "-c", NOTEBOOK, *cells], timeout=300, **on_system_pocl(linux))
    table, counts = json.loads(result.out)
    assert "<td><code>late</code></td><td><code>3</code></td>" in table["text/html"]
    assert ast.literal_eval(counts["text/plain"]) == {"late": 3, "clEnqueueReadBuffer": 1}


def test_check_and_compare_return_the_commands_json(linux, python):
    real.use_drivers(linux, "pocl", "rusticl")
    job = KERNELS.replace("4096", "4") + "late(queue, (1,), None, values).wait()"
    code = f"""
import clshim, json
argv = [{real.SYSTEM_PYTHON!r}, "-c", {job!r}]
print(json.dumps([
    clshim.check(argv, drivers="pocl"),
    clshim.check(argv, drivers="pocl", ignore=["crashes", "writes_outside:late"]),
    clshim.compare([*argv[:2], argv[2].replace(", 4)", ", 8)")], drivers=["pocl", "rusticl"]),
]))"""
    found, ignored, compared = json.loads(python(code).out)
    assert [(f["kernel"], f["kind"]) for f in found["findings"]] == [("late", "writes_outside")]
    assert (found["ok"], ignored["ok"], ignored["findings"]) == (False, True, [])
    assert (compared["ok"], compared["counts"]["agrees"]) == (True, 1)


def test_check_refuses_wrong_usage_with_the_commands_message(python):
    assert (
        "'--nonsense' was not"
        in python("import clshim; clshim.check(['true'], nonsense=True)", check=False).err
    )
    assert (
        "TypeError: argv is a list" in python("import clshim; clshim.check('a')", check=False).err
    )
