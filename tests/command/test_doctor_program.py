"""The doctor on the user's own program: as it runs, while it runs, and as a file."""

import re
import subprocess

import pytest

import real
from commands import Doctor, clshim, compile_library, fickle
from harness import output_of, tool
from overlay import visits
from traces import paused


def run(rig, *words, **env):
    client = rig.target.path(rig.target.build / "tests" / f"client{rig.target.program_suffix}")
    return Doctor(rig, "--run", "--", client, *words, timeout=40, **env)


def test_healthy_run_gives_status_0_and_each_drivers_fate(rig):
    rig.driver("good", computes=1)
    rig.driver("none", platforms_status=-1001)
    doctor = run(rig, "finish", "good")
    assert (doctor.status, doctor.facts["program"]["status"]) == (0, 0)
    fates = {driver["name"]: driver["in_program"] for driver in doctor.facts["drivers"]}
    assert (fates["good"], "offers no platform" in fates["none"]) == ("it loaded", True)


@pytest.mark.parametrize(
    ("config", "code", "cause"),
    [
        (
            {"on_build": "crash"},
            "program_crashed",
            r"crashed \(.*\) in clBuildProgram, a call to a",
        ),
        ({"on_build": "hang"}, "program_hung", "after 2 s in clBuildProgram, a call to a"),
        ({"on_platforms": "crash"}, "program_crashed", "while .*liba.* listed its platforms"),
        ({"on_load": "hang"}, "program_hung", "while loading .*liba"),
    ],
)
@pytest.mark.not_on("portable", "tsan", "win32")  # they add only time
def test_run_says_where_the_program_died_or_hung(rig, config, code, cause):
    rig.driver("a", **config)
    limit = {"CLSHIM_PROBE_TIMEOUT": 2} if code == "program_hung" else {}
    finding = run(rig, "build", "a", "", **limit).finding(code)
    assert finding["severity"] == "problem"
    assert re.search(cause, finding["cause"])


def test_failing_calls_come_with_their_hints_and_count_if_the_program_fails(linux):
    real.use_drivers(linux, "pocl")
    words = ["mistakes", real.DRIVERS["pocl"][1]]
    assert run(linux, *words).status == 0
    doctor = run(linux, *words, "exit", 3)
    failed = {f["cause"]: f for f in doctor.facts["findings"] if f["code"] == "call_failed"}
    build = failed["clBuildProgram returned CL_BUILD_PROGRAM_FAILURE"]
    assert "misspelt" in " ".join(build["driver_said"])
    last = doctor.facts["program"]["failed_calls"][-1]
    assert doctor.problems[0]["cause"].startswith(f"{last['function']} returned {last['status']}")


def test_driver_that_fails_only_in_the_program_is_told_from_one_that_always_does(linux):
    linux.driver("good", computes=1)
    linux.register("odd", fickle(linux, linux.root / "libodd.so", 'return !getenv("HOSTILE")'))
    finding = run(linux, "set_variable", "HOSTILE", 1, "list").finding("fails_in_program")
    assert finding["subject"].endswith("odd.icd")


def test_run_of_condas_program_names_the_loader_that_it_would_have_had(linux):
    env = {"OPENCL_VENDOR_PATH": None, "LD_LIBRARY_PATH": None, "CLSHIM_DRIVERS": "pocl"}
    doctor = Doctor(linux, "--run", real.conda() / "bin/clinfo", "-l", **env)
    assert doctor.facts["program"]["loader"].startswith(
        f"{real.conda().resolve()}/lib/libOpenCL.so"
    )
    assert (doctor.status, doctor.facts["drivers"][0]["verdict"]) == (0, "works")


def test_program_that_makes_no_call_or_does_not_exist_is_said_to(linux):
    assert Doctor(linux, "--run", "--", "true").finding("opencl_not_started")
    result = clshim(linux, "doctor", "--run", "--", "no-such", check=False)
    assert (result.status, "no such program" in result.err) == (1, True)


@pytest.mark.parametrize("words", ["--run", "--pid", "--pid x", "--pid 1 --run x", "a --pid 1"])
def test_wrong_usage_gets_status_2(linux, words):
    assert clshim(linux, "doctor", *words.split(), check=False).status == 2


@pytest.fixture
def old_host(linux):
    """A program whose own libbase, by its RPATH, is too old for the driver."""

    def base(folder, script):
        (linux.root / "map").write_text(script)
        flags = [f"-Wl,--version-script={linux.root}/map", "-Wl,-soname,libbase.so.6"]
        code = "void f(void) {} void g(void) {}"
        return compile_library(linux, "libbase.so.6", code, *flags, folder=linux.root / folder)

    old, new = base("own", "V_1 { f; };"), base("system", "V_1 { f; }; V_2 { g; } V_1;")
    mock = linux.mock("gpu", computes=1)
    code = f"""#include <dlfcn.h>
    void g(void); void *clGetExtensionFunctionAddress(const char *name) {{
        void *(*real)(const char *) = dlsym(dlopen("{mock.path}", 2), __func__);
        g(); return real(name); }}"""
    flags = [new, f"-Wl,-rpath,{new.parent}"]
    linux.register("gpu", compile_library(linux, "libfront", code, *flags))
    code = "int clGetPlatformIDs(); int main(void) { int n; return clGetPlatformIDs(0, 0L, &n); }"
    flags = ["-Wl,--no-as-needed,--disable-new-dtags,-rpath,$ORIGIN/own", old, real.ocl_icd()]
    output_of("cc", "-xc", "-", "-xnone", *flags, "-o", linux.root / "host", input=code)
    return linux.root / "host"


def test_file_whose_own_library_is_too_old_for_a_driver(linux, old_host):
    doctor = Doctor(linux, old_host, LD_LIBRARY_PATH=None)
    assert [driver["name"] for driver in doctor.facts["file"]["drivers"]] == ["gpu"]
    assert linux.execute([old_host], check=False).status != 0
    finding = doctor.finding("own_library_too_old")
    assert re.search("own/libbase.so.6, which is too old .* needs V_2", finding["cause"])
    # The remedy changes the machine's loader, for which the variable stands in.
    assert finding["command"].endswith("clshim install")
    linux.execute([old_host], LD_LIBRARY_PATH=linux.target.loader.parent)


def test_run_names_the_programs_own_library_that_clashes(linux, old_host):
    finding = Doctor(linux, "--run", old_host, LD_LIBRARY_PATH=None).finding("own_library_clash")
    assert "libbase.so.6" in finding["cause"]


def test_large_file_is_not_read_whole(linux):
    large = linux.root / "large"
    large.write_bytes((linux.target.build / "tests/client").read_bytes())
    output_of("truncate", "-s1G", large)
    command = [tool("time"), "-f%M", linux.target.build / "tools/clshim", "doctor", large]
    assert int(linux.execute(command, check=False).err.split()[-1]) < 50_000


def test_pid_gives_the_loader_drivers_and_settings_of_a_process(linux):
    driver = linux.driver("a")
    with paused(linux, ["list"], [], CLSHIM_STRICT=1, POCL_DEBUG="0") as pid:
        facts = Doctor(linux, "--pid", pid).facts
        driver.path.unlink()
        replaced = Doctor(linux, "--pid", pid).finding("replaced_since_start")
    assert replaced["subject"] == str(driver.path)
    assert [loader["maker"] for loader in facts["loaders"]] == ["clshim"]
    assert facts["process"]["drivers"] == [{"path": str(driver.path)}]
    assert {"CLSHIM_STRICT", "POCL_DEBUG"} <= {setting["name"] for setting in facts["settings"]}


def test_pid_of_no_process_is_refused(rig):
    result = clshim(rig, "doctor", "--pid", 999_999_996, check=False)
    assert (result.status, "no such process" in result.err) == (1, True)


def test_pid_on_windows_gives_the_loader_and_drivers(win64):
    win64.driver("a")
    command = [*win64.program(), "list", "pause"]
    env = win64.environment(CLSHIM_TRACE=win64.root / "trace")
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as client:
        assert any(b"paused" in line for line in client.stdout)
        pid = re.search(r"in process (\d+)", (win64.root / "trace").read_text())[1]
        facts = Doctor(win64, "--pid", pid, timeout=20).facts
    assert [loader["maker"] for loader in facts["loaders"]] == ["clshim"]
    assert facts["process"]["drivers"][0]["path"].endswith("liba.dll")


LOADER = "void clGetPlatformIDs(void) {}"
WHICH = """#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
int main(void) { Dl_info i; dladdr(dlsym(0, "clGetPlatformIDs"), &i); puts(i.dli_fname); }"""


def stage_search(linux, compiler="cc", flags=()):
    stage = linux.root / "stage"
    flag = "-Wl,-soname,libOpenCL.so.1"
    loader = compile_library(linux, "libOpenCL.so.1", LOADER, flag, folder=stage, compiler=compiler)
    command = [compiler, "-xc", "-", "-xnone", "-Wl,--no-as-needed", loader, *flags]
    output_of(*command, "-o", stage / "which", input=WHICH)
    return """
    put() { for folder; do install -D /stage/libOpenCL.so.1 "$folder/libOpenCL.so.1"; done; }
    mkdir -p /app/bin; cp /stage/which /app/bin; rm /usr/lib/*/libOpenCL.so*; ldconfig
    """


def assert_model_agrees(linux, script, folder):
    script += (
        "\nrealpath $(/app/bin/which); clshim doctor --json /app/bin/which | jq -r .file.loader"
    )
    real_one, modelled = visits(linux, script + " | xargs realpath")[1]
    assert real_one == modelled
    assert re.fullmatch(f"{folder}/libOpenCL.so.1", real_one)


@pytest.mark.parametrize(
    ("script", "folder"),
    [
        ("put /a /b; export LD_LIBRARY_PATH='/none;/a:/b'", "/a"),
        ("put /app/lib /b; export LD_LIBRARY_PATH='${ORIGIN}/../lib:/b'", "/app/lib"),
        ("put /a/lib/x86_64-linux-gnu /b; export LD_LIBRARY_PATH='/a/$LIB:/b'", "/a/lib/.*"),
        ("put /a /a/glibc-hwcaps/x86-64-v{2,9}; export LD_LIBRARY_PATH=/a", "/a/.*-v2"),
        ("put /usr/local/lib{,/glibc-hwcaps/x86-64-v{2,9}}; ldconfig", "/usr/local/.*-v2"),
        ("put /usr/lib /usr/lib/x86_64-linux-gnu", "/usr/lib/x86_64-linux-gnu"),
        ("put /a /usr/lib; echo /a/libOpenCL.so.1 >/etc/ld.so.preload", "/a"),
    ],
)
def test_model_of_glibcs_search_agrees_with_the_real_one(linux, script, folder):
    assert_model_agrees(linux, stage_search(linux) + script, folder)


@pytest.mark.parametrize(
    ("script", "folder"),
    [
        ("put /own /a; export LD_LIBRARY_PATH=/a", "/a"),
        ("put /own /usr/lib", "/own"),
        ("put /b /usr/lib; echo /b >/etc/ld-musl-x86_64.path", "/b"),
    ],
)
def test_model_of_musls_search_agrees_with_the_real_one(linux, script, folder):
    flags = ["-Wl,--disable-new-dtags,-rpath,/own"]
    assert_model_agrees(linux, stage_search(linux, tool("musl-gcc"), flags) + script, folder)
