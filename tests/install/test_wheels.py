"""The wheels, the sdist and the conda package that scripts/package makes, as users install them."""

import json
import os
import shlex
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

import debian
import real
import wheel_pocl
from commands import compile_library
from harness import BUILDS, SOURCE, as_root, need, output_of, tool, traced_calls
from overlay import run_in_overlay

pytestmark = pytest.mark.full
ACTIVATE = "import clshim; assert clshim.activate(trace=True)\n"


def made(pattern):
    (found,) = (BUILDS / "dist").glob(pattern)
    return found


def test_wheels_suit_any_python_3_and_pass_auditwheel():
    wheel = made("clshim-*-py3-none-manylinux*_2_17_x86_64*.whl")
    shown = output_of(Path(sys.executable).with_name("auditwheel"), "show", wheel)
    assert '"manylinux_2_17_x86_64"' in " ".join(shown.split())
    for each in (wheel, made("clshim-*-py3-none-win_amd64.whl")):
        tops = {name.split("/")[0] for name in zipfile.ZipFile(each).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} <= {"clshim", "clshim.libs"}


@pytest.mark.parametrize("way", ["wheel", "sdist", "git"])
def test_fresh_environment_runs_the_doctor_and_a_traced_kernel_without_root(linux, way):
    home = Path(output_of("mktemp", "-d", "-p", "/tmp").strip())
    try:
        debian.repository(SOURCE, home / "origin")
        source = {"wheel": made("*manylinux*.whl"), "sdist": made("*.tar.gz")}
        output_of(real.SYSTEM_PYTHON, "-m", "venv", home / "venv")
        wanted = [
            "pyopencl",
            "pocl-binary-distribution",
            "mako",
            source.get(way, f"git+file://{home}/origin"),
        ]
        output_of(home / "venv/bin/pip", "install", *wanted)
        wheel_pocl.mend(home / "venv")
        output_of(*as_root(), "chown", "-R", "nobody", home)
        user = [*as_root(), "setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        user += ["env", "-C", home, "-i", f"HOME={home}", f"OCL_ICD_VENDORS={home}/origin/cross"]
        user.append("PATH=/usr/bin")  # where PoCL finds its linker
        facts = json.loads(linux.execute([*user, "venv/bin/clshim", "doctor", "--json"]).out)
        result = linux.execute([*user, "venv/bin/python", "-c", ACTIVATE + real.REDUCTION])
    finally:
        output_of(*as_root(), "rm", "-rf", home)
    assert [(d["name"], d["verdict"]) for d in facts["drivers"]] == [("pocl", "works")]
    assert len(set(result.out.split())) == 1
    assert ("pocl", "clEnqueueNDRangeKernel") in [call[:2] for call in result.calls]


def test_wheels_and_sdist_carry_the_notices_and_current_metadata():
    for pattern in ("*manylinux*.whl", "*win_amd64.whl"):
        real.assert_has_every_notice(zipfile.ZipFile(made(pattern)).read("clshim/NOTICES").decode())
    with tarfile.open(made("*.tar.gz")) as sdist:
        top = sdist.getnames()[0].split("/")[0]
        notices = sdist.extractfile(f"{top}/third_party/NOTICES").read().decode()
        metadata = sdist.extractfile(f"{top}/PKG-INFO").read().decode()
    real.assert_has_every_notice(notices)
    assert metadata.startswith("Metadata-Version: 2.4\n")


JOB = """
import sys, numpy, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
source = "kernel void iota(global int *out) { out[get_global_id(0)] = get_global_id(0); }"
out, values = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * 63), numpy.empty(63, numpy.int32)
cl.Program(context, source).build().iota(queue, (int(sys.argv[1]),), None, out)
cl.enqueue_copy(queue, values, out)
assert list(values) == list(range(63))
"""
# A git URL fails at first, and prints the command that the README tells the user to run.
NEWCOMER = """
cd; python3 -m venv venv; . venv/bin/activate
pip install pyopencl pocl-binary-distribution >&2
python /stage/wheel_pocl.py venv
git config --global safe.directory '*'
if ! pip install $1 >said 2>&1; then
    echo advised; cat said >&2
    eval "$(sed -n '/mkdir -p/,/export /p' said)" >&2
    pip install $1 >&2
fi
clshim run --trace -- python /stage/job.py 63 2>&1 | grep -c 'pocl. clEnqueueND.* = CL_SUCCESS'
clshim run --profile -- python /stage/job.py 63 2>&1 | grep -cw iota
python -c "
import clshim
for size in '63', '64':
    print([f['kind'] for f in clshim.check(['python', '/stage/job.py', size])['findings']])"
"""


@pytest.mark.parametrize("way", ["wheel", "sdist", "git"])
def test_user_with_only_python_and_a_compiler_traces_profiles_and_checks(linux, way):
    stage = linux.root / "stage"
    debian.repository(SOURCE, stage / "origin")
    for path in (made("*manylinux*.whl"), made("*.tar.gz"), wheel_pocl.__file__):
        shutil.copy(path, stage)
    shutil.copy(debian.certificates(), stage / "certificates")
    (stage / "job.py").write_text(JOB)
    (stage / "newcomer").write_text(NEWCOMER)
    source = {
        "wheel": "/stage/*.whl",
        "sdist": "/stage/*.tar.gz",
        "git": "git+file:///stage/origin",
    }
    words = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "env"]
    words += ["PIP_CERT=/stage/certificates", *debian.network_variables()]
    words += ["bash", "-e", "/stage/newcomer", source[way]]
    root = debian.fresh_root("python", "python3-venv gcc libc6-dev git")
    lines = run_in_overlay(linux, shlex.join(words), root).lines
    assert lines == [*["advised"] * (way == "git"), "1", "1", "[]", "['writes_outside']"]


@pytest.mark.parametrize("wheel", ["linked", "bundling"])
def test_pyopencl_runs_on_windows_although_system32s_loader_is_too_old(win64, wheel):
    python = BUILDS / "conda-windows-python" / "python.exe"
    need(python.exists(), "a Windows Python needs micromamba")
    real.use_intels_windows_driver(win64)
    zipfile.ZipFile(made("*win_amd64.whl")).extractall(win64.root / "site")
    folders = [
        win64.root / "site",
        *(BUILDS / "windows" / n for n in (f"pyopencl-{wheel}", "site")),
    ]
    env = {"PYTHONPATH": win64.path_list(*map(win64.target.path, folders)), "timeout": 600}
    env.update(PYTHONDONTWRITEBYTECODE=1, PYOPENCL_NO_CACHE=1)
    command = win64.target.command(python)
    with win64.target.system_loader_kept() as systems:
        shutil.copy(compile_library(win64, "old", "void clGetPlatformIDs(void) {}"), systems)
        if wheel == "linked":
            # Windows refuses the import itself. Wine lets it pass, and fails at the first call.
            assert win64.execute([*command, "-c", real.REDUCTION], check=False, **env).status
        result = win64.execute([*command, "-c", ACTIVATE + real.REDUCTION], **env)
    assert len(set(result.out.split())) == 1
    assert ("intel", "clEnqueueNDRangeKernel") in [call[:2] for call in result.calls]
    assert win64.execute([*command, "-m", "clshim", "--version"], **env).out.startswith("clshim ")


def test_conda_package_serves_condas_programs_and_touches_no_file_of_ocl_icd(linux):
    prefix, mamba = linux.root / "env", tool("micromamba")
    wanted = ["python=3.12", "pyopencl", "mako", "pocl", "clinfo"]
    output_of(mamba, "create", "-y", "-p", prefix, "-c", "conda-forge", *wanted)
    # The usual cache may hold an earlier build of the same name.
    own_cache = {**os.environ, "CONDA_PKGS_DIRS": str(linux.root / "packages")}
    output_of(mamba, "install", "-y", "-p", prefix, made("*.conda"), env=own_cache)
    ours, theirs = (
        set(json.loads(next(prefix.glob(f"conda-meta/{name}-[0-9]*.json")).read_text())["files"])
        for name in ("clshim", "ocl-icd")
    )
    assert (bool(ours), ours & theirs) == (True, set())

    env = {"OPENCL_VENDOR_PATH": None, "PATH": f"{prefix}/bin:/usr/bin", "timeout": 300}
    first = linux.execute(["env", "clinfo", "-l"], **env).lines[:2]
    result = linux.execute(["env", "clshim", "run", "--trace", "--", "clinfo", "-l"], **env)
    assert (result.lines[:2], bool(result.calls)) == (first, True)
    result = linux.execute(["env", "python", "-c", ACTIVATE + real.REDUCTION], **env)
    assert ("pocl", "clEnqueueNDRangeKernel") in [call[:2] for call in result.calls]
    real.assert_has_every_notice((prefix / "libexec/clshim/share/doc/clshim/NOTICES").read_text())
    library = prefix / "libexec/clshim/lib/libOpenCL.so.1"
    assert "PATH)" not in output_of("readelf", "-d", library)
    env.update(LD_PRELOAD=prefix / "libexec/clshim/lib/libOpenCL.so.1", CLSHIM_TRACE="t")
    assert len(set(linux.execute(["env", "python", "-c", real.REDUCTION], **env).out.split())) == 1
    assert "clEnqueueNDRangeKernel" in [c[1] for c in traced_calls((linux.root / "t").read_text())]
