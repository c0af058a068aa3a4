"""clshim doctor --run watches the program itself, explains its ending, and tries remedies."""

import os
import re
import shlex

import pytest

import real
from commands import Doctor, clshim, fickle, paste
from doctors import LANDLOCKED, NODE, program, visit_gpu
from harness import output_of

SETS = "kernel void sets(global int *a) { *a = 1; }"
FAR = "kernel void far(global int *a) { a[1L << 44] = 1; }"
WITH_BUFFER = """cl_kernel kernel = build("%s", "%s");
cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
clSetKernelArg(kernel, 0, sizeof buffer, &buffer); launch(kernel);"""


@pytest.fixture
def clinic(linux):
    linux.driver("good", computes=1)
    return linux


@pytest.fixture
def pocl(linux):
    real.use_drivers(linux, "pocl")
    linux.env["CLSHIM_PROBE_TIMEOUT"] = 60
    return linux


def run(rig, code, *options, before=(), **env):
    return Doctor(rig, "--run", *options, "--", *before, program(rig, code), **env)


def problems(doctor):
    return [finding["code"] for finding in doctor.problems]


def add_odd(rig, code, fault=None):
    rig.register("odd", fickle(rig, rig.root / "odd/libodd.so", code, fault))


def test_failures_of_one_function_are_told_apart_by_their_status(pocl):
    code = "find();"
    code += "clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_GPU, 1, &device, NULL);" * 2
    code += "clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_CPU, 0, &device, NULL); return 0"
    causes = [f["cause"] for f in run(pocl, code).facts["findings"] if f["code"] == "call_failed"]
    statuses = [cause.split()[2] for cause in causes if cause.startswith("clGetDeviceIDs")]
    assert sorted(statuses) == ["CL_DEVICE_NOT_FOUND", "CL_INVALID_VALUE"]


def test_call_that_it_ended_on_leads_and_harmless_queries_need_no_action(pocl):
    code = f"""find(); for (int i = 0; i < 40; i++) clGetDeviceInfo(device, 0x7000 + i, 0, 0, 0);
    clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    cl_kernel kernel = build("{SETS}", "sets");
    status = launch(kernel); clFinish(queue); clReleaseKernel(kernel); clReleaseMemObject(NULL);
    return status"""
    doctor = run(pocl, code)
    (problem,) = doctor.problems
    cause = "clEnqueueNDRangeKernel returned CL_INVALID_KERNEL_ARGS for the kernel sets"
    assert (problem["subject"], problem["cause"]) == ("pocl", cause)
    assert problem["driver_said"]
    rest = {f["cause"].split()[0]: f["needs_action"] for f in doctor.facts["findings"][1:]}
    assert rest["clGetDeviceInfo"] is rest["clGetDeviceIDs"] is False
    assert rest["clCreateContextFromType"] is False


def test_crash_in_a_kernel_names_it_and_offers_the_check(pocl):
    finding = run(pocl, WITH_BUFFER % (FAR, "far") + "return clFinish(queue)").problems[0]
    assert finding["code"] == "program_crashed"
    assert finding["cause"].endswith("while the kernel far ran")
    assert finding["command"].endswith(f"clshim check -- {pocl.root}/stage/app")


def test_crash_in_the_programs_own_code_does_not_speak_of_kernels(pocl):
    (finding,) = run(pocl, WITH_BUFFER % (SETS, "sets") + "return *(volatile int *)0").problems
    assert finding["cause"].endswith(f"outside any OpenCL call, in {pocl.root}/stage/app")
    assert (finding["remedy"], finding["command"]) == ("A debugger will show where", None)


def test_hint_on_a_call_that_succeeded_comes_with_the_crash_that_follows(pocl):
    code = """cl_kernel kernel = build("kernel void big(local int *t) { *t = 1; }", "big");
    clSetKernelArg(kernel, 0, 1 << 30, NULL); abort()"""
    (finding,) = run(pocl, code).problems
    assert (finding["code"], "1073741824" in finding["driver_said"][0]) == ("program_crashed", True)


def test_crash_in_an_isolated_driver_offers_to_turn_isolation_off(linux):
    linux.driver("a", on_build="crash")
    finding = run(linux, f'return !build("{SETS}", "sets")', CLSHIM_ISOLATE="a").problems[0]
    assert finding["command"].endswith(f"clshim run --isolate off -- {linux.root}/stage/app")


def test_crash_below_a_shell_is_a_crash(linux):
    linux.driver("a", on_build="crash")
    doctor = run(linux, 'return !build("", "k")', before=["sh", "-c", '"$0"; exit $?'])
    assert doctor.problems[0]["code"] == "program_crashed"
    assert doctor.problems[0]["cause"].endswith("in clBuildProgram, a call to a")


def test_program_that_fails_for_no_known_reason_is_a_problem(clinic):
    code = "find(); clGetDeviceInfo(device, 0x7000, 0, 0, 0); find(); return 1"
    (finding,) = run(clinic, code).problems
    assert finding["code"] == "program_ended"
    assert finding["remedy"].startswith("The cause is unknown")
    assert problems(Doctor(clinic, "--run", "--", "false")) == ["program_ended"]


def test_never_loaded_could_not_report_and_made_no_call_are_told_apart(clinic):
    assert [f["code"] for f in run(clinic, "return 0").facts["findings"]] == ["opencl_not_started"]
    assert problems(run(clinic, "find(); return 0", before=["env", "-i"])) == ["never_loaded"]
    silenced = 'unsetenv("CLSHIM_LOG"); unsetenv("CLSHIM_TRACE"); return find()'
    assert problems(run(clinic, silenced)) == ["could_not_report"]
    output_of("cc", "-static", "-xc", "-", "-o", clinic.root / "static", input="int main() {}")
    assert problems(Doctor(clinic, "--run", clinic.root / "static")) == ["never_loaded"]


def test_program_that_reuses_the_descriptor_keeps_its_file_and_still_reports(clinic):
    code = """int own = fileno(fopen("own", "w"));
    for (int i = own + 1; i < 200; i++) dup2(own, i); return find()"""
    doctor = run(clinic, code)
    assert (doctor.problems, doctor.verdicts) == ([], {"good": "works"})
    assert (clinic.root / "own").read_text() == ""


def test_watching_leaves_signals_children_and_leak_checks_as_they_are(clinic):
    code = """find(); signal(10, (void *)getpid); raise(10); if (wait(NULL) != -1) return 1;
    int child = fork(), how; if (!child) raise(19), _exit(7);
    waitpid(child, &how, 2); kill(child, 18); if ((how & 255) != 127) return 1;
    wait(&how); return how != 7 << 8"""
    facts = run(clinic, code).facts["program"]
    assert (facts["status"], facts["watched"]) == (0, True)
    doctor = Doctor(clinic, "--run", program(clinic, "return find()", "-fsanitize=address"))
    assert (doctor.facts["program"]["status"], doctor.problems) == (0, [])
    (runtimes,) = doctor.facts["program"]["differences"]
    assert (runtimes["aspect"], runtimes["theirs"][:10]) == ("runtimes", "libasan.so")


@pytest.mark.parametrize(
    ("before", "needs", "code", "cause"),
    [
        (
            "mmap((void *)0x200000000, 4096, 0, 0x32, -1, 0)",
            "mmap((void *)0x200000000, 1 << 30, 0, 0x4022, -1, 0) == (void *)0x200000000",
            "driver_address_taken",
            "a mapping of its memory did not get the address 0x200000000",
        ),
        (
            "setrlimit(9, (long[]){1L << 31, 1L << 31})",
            "mmap(0, 1L << 33, 0, 0x4022, -1, 0) != (void *)-1",
            "driver_call_refused",
            "the system refused its mmap (Cannot allocate memory)",
        ),
    ],
)
def test_mapping_that_fails_only_in_the_program_is_named(linux, before, needs, code, cause):
    declared = "void *mmap(void *, long, int, int, int, long);"
    add_odd(linux, f"{declared} return {needs}")
    doctor = run(linux, f"{declared} {before}; return find()")
    assert (doctor.finding(code)["cause"], doctor.finding(code)["severity"]) == (cause, "problem")


def test_what_the_program_or_a_working_trial_misses_too_is_not_blamed(linux):
    add_odd(linux, 'fopen("/no/cache", "w"); return !getenv("HOSTILE")')
    doctor = run(linux, 'fopen("/no/own", "w"); setenv("HOSTILE", "1", 1); return find()')
    assert not [f for f in doctor.facts["findings"] if f["code"].startswith("driver_")]


def test_variables_and_limits_that_differ_are_shown_and_others_kept_secret(clinic):
    before = ["env", "POCL_DEVICES=x", "TOKEN=secret", "prlimit", "--nofile=200"]
    doctor = run(clinic, "find(); return 1", before=before)
    found = {each["aspect"]: each["theirs"] for each in doctor.facts["program"]["differences"]}
    assert found == {"limit on open files": "200", "POCL_DEVICES": "x"}
    assert doctor.finding("circumstances_differ")["needs_action"]


def test_daemon_that_drops_its_groups_is_told_from_a_user_who_lacks_them(linux):
    program(linux, "setgroups(0, NULL); setgid(65534); setuid(65534); return find()")
    script = f"""chown :video {NODE}; chmod 660 {NODE}; run /stage/app
    usermod -aG video nobody; run /stage/app"""
    outside, inside = (facts["problems"]["device_node"] for facts in visit_gpu(linux, script))
    assert outside["command"] == "sudo usermod -aG video nobody"
    assert (inside["subject"], inside["command"]) == (NODE, None)
    assert inside["cause"].endswith("video, but the process has not taken that group")


def test_refusal_that_modes_and_groups_do_not_explain_is_called_a_policy(linux):
    program(linux, LANDLOCKED)
    finding = visit_gpu(linux, "run /stage/app")[0]["problems"]["device_node"]
    assert "its mode and the groups allow it, so a security policy" in finding["cause"]


def test_service_with_read_only_files_reports_and_its_folder_is_named(linux):
    program(linux)
    script = """cp /stage/app /usr/bin; mkdir /var/own; mount -t tmpfs none /var/own
    run -- unshare -m sh -c 'mount -o remount,bind,ro /; exec app'
    watch unshare -m sh -c 'mount -o remount,bind,ro /; HOME=/var/own clshim doctor --json'"""
    needs = '!chdir(getenv("TMPDIR") ?: "/tmp") && mkdtemp((char[]){"tXXXXXX"})'
    outside, inside = visit_gpu(linux, script, needs)
    assert "(Read-only file system)" in outside["problems"]["driver_cannot_write"]["cause"]
    assert outside["program"]["differences"] == [
        {"aspect": "mounts", "theirs": "/ read-only", "ours": None}
    ]
    assert inside["found"]["needs_variable"]["command"].endswith('"$(mktemp -d -p /var/own)"')


EVERY_PLATFORM = """find(); for (cl_uint i = 0; i < count; i++)
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;
return 0"""


def test_platform_without_devices_that_stops_the_program_is_to_be_left_out(clinic):
    clinic.driver("empty", devices="")
    (finding,) = run(clinic, EVERY_PLATFORM).problems
    assert " run --drivers=-empty -- " in finding["command"]
    paste(clinic, finding["command"])


COUNTED = 'fputs("x", fopen("runs", "a")); '


def test_try_finds_the_driver_to_leave_out_and_runs_only_when_asked(clinic):
    clinic.driver("bad", computes=1)
    code = f"""{COUNTED} find(); char name[99] = "";
    while (count-- && *name != 'b') clGetPlatformInfo(platforms[count], 0x902, 99, name, NULL);
    return *name == 'b';"""
    assert "tried" not in run(clinic, code).facts["program"]
    assert (clinic.root / "runs").read_text() == "x"
    doctor = run(clinic, code, "--try")
    tried = doctor.facts["program"]["tried"]
    assert (tried[0], tried[-1]) == (
        {"change": "as it was", "works": False},
        {"change": "without the driver bad", "works": True},
    )
    assert (clinic.root / "runs").read_text() == "x" * (2 + len(tried))
    paste(clinic, doctor.finding("cured")["command"])


@pytest.mark.parametrize(
    ("code", "found", "cause"),
    [
        ('return !getenv("CLSHIM_FALLBACK")', "cured", "it works with CLSHIM_FALLBACK=1"),
        ('return !fclose(fopen("ran", "wx") ?: (exit(0), stdin))', "fails_at_times", "no change"),
        ("return count > 0", "not_cured", "as it was; .*CLSHIM_SYNC=1"),
    ],
)
def test_try_tells_a_cure_from_luck_and_from_having_no_platform(clinic, code, found, cause):
    doctor = run(clinic, f"find(); {code}", "--try")
    assert re.search(cause, doctor.finding(found)["cause"])
    assert doctor.status == 1


def test_try_switches_the_drivers_cache_off(linux):
    linux.register("a", linux.mock("a", path=linux.root / "libpocl.so.2", computes=1).name)
    doctor = run(linux, 'find(); return !getenv("POCL_KERNEL_CACHE")', "--try")
    assert doctor.finding("cured")["command"].startswith("export POCL_KERNEL_CACHE=0")


def test_try_does_not_repeat_a_program_that_works_and_needs_run(clinic):
    assert run(clinic, COUNTED + "return find()", "--try").status == 0
    assert (clinic.root / "runs").read_text() == "x"
    assert clshim(clinic, "doctor", "--try", check=False).status == 2


def test_pipe_that_is_not_the_named_one_gets_nothing(linux):
    linux.driver("a")
    client = shlex.join(map(str, linux.program()))
    setting = f"CLSHIM_TRACE=pipe:1:1:{os.getpid()}"
    result = linux.execute(["sh", "-c", f"{setting} {client} list | cat"])
    assert ("clGetPlatformIDs" in result.out, result.err, result.platforms) == (False, "", ["a"])


@pytest.mark.gpu
def test_nvidia_under_address_sanitizer_is_explained_and_cured(linux):
    """No system call fails: the driver does not ask for the addresses that the sanitizer holds."""
    linux.register("nvidia", "libnvidia-opencl.so.1")
    env = {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH"), "CLSHIM_PROBE_TIMEOUT": 60}
    code = WITH_BUFFER % (SETS, "sets") + "return clFinish(queue)"
    healthy = run(linux, code, **env)
    pressing = {f["code"] for f in healthy.facts["findings"] if f["needs_action"]}
    assert pressing <= {"hidden_by_variable"}
    app = program(linux, code, "-fsanitize=address")
    doctor = Doctor(linux, "--run", "--try", app, ASAN_OPTIONS="detect_leaks=0", **env)
    assert doctor.finding("cured")["cause"].endswith("protect_shadow_gap=0")
    assert "runtimes: libasan" in doctor.finding("circumstances_differ")["cause"]
    assert doctor.finding("fails_in_program")["severity"] == "problem"
