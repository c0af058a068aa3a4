"""clshim list, disable, enable and run, and the command as it is installed."""

import json
import shutil
import signal
import subprocess
import sys

import pytest

import real
from commands import clshim, paste, program
from harness import output_of


@pytest.mark.parametrize(
    "words",
    [
        "",
        "heal",
        "doctor a b",
        "doctor --fix",
        "list x",
        "disable",
        "run",
        "run --format xml -- x",
        "run --x y",
        "install now",
        "install --root",
        "uninstall --root . --app .",
    ],
)
def test_wrong_usage_gets_status_2_and_a_message(rig, words):
    result = clshim(rig, *words.split(), check=False)
    assert (result.status, result.out) == (2, "")
    assert "See clshim --help" in result.err


def test_help_and_version(rig):
    assert "CLSHIM_PROBE_TIMEOUT" in clshim(rig, "--help").out
    assert clshim(rig, "--version").out == f"clshim {rig.run('loader_info').values['2']}\n"


def test_list_gives_names_and_indices_that_the_settings_take(rig):
    rig.driver("a", devices="gc")
    rig.driver("b", devices="a")
    rig.driver("crashing", on_platforms="crash")
    result = clshim(rig, "list", CLSHIM_DEVICES="cpu")
    assert [line.split()[:3] for line in result.lines] == [
        ["0", "a", "a,"],
        ["0:0", "gpu", "a-0"],
        ["0:1", "cpu", "a-1"],
        ["1", "b", "b,"],
        ["1:0", "accelerator", "b-0"],
    ]
    assert "crashing.icd: left out" in result.err
    assert rig.run("devices", CLSHIM_DRIVERS="a,b", CLSHIM_DEVICES="1:0").all("devices") == ["b-0"]


def test_disable_and_enable(rig):
    for name in "abc":
        rig.driver(name)
    for words in ("disable a", "disable c", "disable a"):
        clshim(rig, *words.split())
    assert rig.run("list").platforms == ["b"]
    clshim(rig, "enable", "a")
    assert rig.run("list").platforms == ["a", "b"]
    assert "There are: a, b, c" in clshim(rig, "disable", "d", check=False).err
    assert "another setting" in clshim(rig, "enable", "c", check=False, CLSHIM_DRIVERS="a").err


def test_editing_keeps_comments_other_lines_links_and_permissions(linux):
    for name in "abc":
        linux.driver(name)
    text = "\ufeff# mine\r\n\r\nexport CLSHIM_DISABLED_DRIVERS='b, c' # flaky\r\nlog = off\r\n"
    dotfile, link = linux.root / "dotfile", linux.root / ".config" / "clshim.conf"
    dotfile.write_bytes(text.encode())
    dotfile.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to(dotfile)
    before = dotfile.stat().st_ino

    clshim(linux, "disable", "a")
    assert dotfile.read_bytes().decode() == text + "disabled_drivers = a\r\n"
    assert dotfile.stat().st_ino != before
    clshim(linux, "enable", "a")
    assert dotfile.read_bytes().decode() == text
    clshim(linux, "enable", "b")
    assert dotfile.read_bytes().decode() == text.replace("'b, c'", " c")
    assert (link.is_symlink(), dotfile.stat().st_mode & 0o777) == (True, 0o640)


def run(rig, *words, **options):
    return clshim(rig, "run", *words, **{"LD_LIBRARY_PATH": None, **options})


def test_run_passes_its_options_on_and_beats_the_systems_loader(rig):
    rig.driver("a")
    rig.driver("b", devices="gc", null="clCreateBufferWithProperties")
    rig.driver("c", on_load="crash")
    # Away from the build, the client gets Wine's DLL in System32, or the system's ocl-icd.
    client = rig.target.path(shutil.copy(rig.program()[-1], rig.root))
    options = ["--trace=out", "--format", "json", "--filter=clCreateBuffer*", "--drivers", "c,b"]
    options += ["--devices", "cpu", "--fallback", "--probe"]
    overrides = {"WINEDLLOVERRIDES": "opencl=n,b"}
    result = run(rig, *options, "--", client, "loader", "devices", "new_calls", "b", **overrides)
    assert (result.values["loader"], result.values["devices"]) == ("clshim", "b-1")
    calls = [json.loads(line) for line in (rig.root / "out").read_text().splitlines()]
    assert {c["served"] for c in calls if c["type"] == "call"} == {"fallback"}


def test_run_beats_a_real_dll_in_system32(windows):
    client = windows.target.path(shutil.copy(windows.program()[-1], windows.root))
    with windows.target.system_loader_kept() as system_copy:
        shutil.copy(windows.target.loader, system_copy)
        err = run(windows, "--", client, "list", CLSHIM_LOG="info").err
    assert f"from {windows.target.path(windows.target.loader)}" in err


def test_run_passes_arguments_and_status_unchanged(rig):
    words = ["", "a b", 'q"\\', "\\", "é 驱", "--probe", "%PATH%", "*"]
    client = rig.target.path(rig.program()[-1])
    result = run(
        rig, "--", client, *(w for word in words for w in ("echo", word)), "exit", 42, check=False
    )
    assert (result.status, result.all("echo")) == (42, words)
    assert run(rig, "--", "no-such-program", check=False).status == 127


def test_run_passes_signals_through(linux):
    command = [program(linux), "run", "--", "sh", "-c", "echo up; exec sleep 60"]
    process = subprocess.Popen(command, env=linux.environment(), stdout=subprocess.PIPE)
    process.stdout.readline()
    process.send_signal(signal.SIGUSR1)
    assert process.wait(timeout=30) == -signal.SIGUSR1
    process.stdout.close()


OPENS = """
#include <dlfcn.h>
#include <stdio.h>
void *clGetExtensionFunctionAddress(const char *);
int main(int argc, char **argv) {
    char name[64];
    void *(*query)(const char *) = GET;
    ((int (*)(int, size_t, void *, void *))query("clGetICDLoaderInfoOCLICD"))(3, 64, name, 0);
    return puts(name) < 0;
}
"""


@pytest.mark.parametrize("name", [None, "libOpenCL.so.1", "libOpenCL.so"])
def test_run_beats_an_rpath_however_the_loader_is_opened(linux, name):
    theirs = real.folder_for(linux, real.ocl_icd())
    opened = f'dlsym(dlopen("{name}", RTLD_NOW), "clGetExtensionFunctionAddress")'
    flags = [f"-DGET={opened}"] if name else ["-DGET=clGetExtensionFunctionAddress", real.ocl_icd()]
    rpath = f"-Wl,--disable-new-dtags,-rpath,{theirs}"
    output_of(
        "cc", "-xc", "-", "-xnone", *flags, rpath, "-ldl", "-o", linux.root / "a", input=OPENS
    )
    assert linux.execute(["./a"], LD_LIBRARY_PATH=linux.target.loader.parent).out != "clshim\n"
    assert run(linux, "--", "./a").out == "clshim\n"


def test_run_beats_the_renamed_copy_in_pyopencls_wheel(linux):
    linux.driver("a")
    linux.driver("b")
    script = "import pyopencl; print(*(p.name for p in pyopencl.get_platforms()))"
    result = run(linux, "--trace", "--drivers=b", "--", sys.executable, "-c", script)
    assert result.out == "b\n"
    assert ("b", "clGetPlatformInfo") in [call[:2] for call in result.calls]


def test_run_says_where_it_cannot_win_on_linux(linux):
    output_of("cc", "-static", "-xc", "-", "-o", linux.root / "a", input="int main() { return 0; }")
    assert "is linked statically" in run(linux, "--", "./a").err


def test_run_says_where_it_cannot_win_on_windows(windows):
    client = windows.target.path(shutil.copy(windows.program()[-1], windows.root))
    other = windows.target.build.parent / f"win{96 - windows.target.bits}" / "tests" / "client.exe"
    assert "so it keeps its own" in run(windows, "--", windows.target.path(other)).err
    shutil.copy(windows.built("mock_exporting"), windows.root / "OpenCL.dll")
    assert (
        "OpenCL.dll comes first, being beside the program"
        in run(windows, "--", client, check=False).err
    )


def test_run_tells_a_windows_python_how_to_replace_pyopencls_copy(win64):
    (win64.root / "Scripts").mkdir()
    python = shutil.copy(win64.program("host")[-1], win64.root / "Scripts" / "python.exe")
    wheel = win64.target.build.parent / "windows" / "pyopencl-bundling" / "pyopencl.libs"
    shutil.copytree(wheel, win64.root / "Lib" / "site-packages" / wheel.name)
    words = ["--", win64.target.path(python)]
    paste(win64, run(win64, *words, check=False).err.split("To use this one: ")[1].strip())
    assert run(win64, *words, check=False).err == ""
