"""With a warm probe, start-up asks no driver what the helper has already seen."""

import time

import pytest

import real
from commands import compile_library
from harness import as_root, tool


def warm(rig, *words, **env):
    """Runs twice, and empties the mocks' journals in between."""
    rig.run(*words, CLSHIM_PROBE=1, **env)
    for journal in rig.root.glob("*.journal"):
        journal.unlink()
    return rig.run(*words, CLSHIM_PROBE=1, **env)


def stage(rig):
    devices = {"a": "", "b": "c", "c": "gc", "d": "a", "e": "gg"}
    return {name: rig.driver(name, devices=kinds) for name, kinds in devices.items()}


def test_platforms_are_sorted_without_asking_for_devices(posix):
    mocks = stage(posix)
    usual = posix.run("list").platforms
    assert warm(posix, "list").platforms == usual == ["e", "c", "b", "d", "a"]
    assert [name for name, mock in mocks.items() if "devices" in mock.journal] == []


def test_driver_without_a_platform_is_not_opened(posix):
    empty = posix.driver("a", platforms=0)
    posix.driver("b")
    result = warm(posix, "list", CLSHIM_LOG="warn")
    assert (result.platforms, empty.journal) == (["b"], [])
    assert "offered no platform when the probe tried it" in result.err


@pytest.mark.parametrize(
    ("wanted", "opened"),
    [
        ("cpu", "bc"),
        ("-gpu", "bcd"),
        ("2:0,1:1", "bc"),
        ("3:*", "d"),
        ("e-1", "e"),
        ("gpu,x", "ce"),
    ],
)
def test_driver_without_a_wanted_device_is_not_opened_and_nothing_else_changes(
    posix, wanted, opened
):
    mocks = stage(posix)
    usual = posix.run("list", "devices", CLSHIM_DEVICES=wanted)
    result = warm(posix, "list", "devices", CLSHIM_DEVICES=wanted)
    assert "".join(name for name, mock in mocks.items() if mock.journal) == opened
    assert result.out == usual.out
    assert result.err.count("matches nothing") == usual.err.count("matches nothing")


def test_driver_that_answers_otherwise_now_is_asked(posix):
    stage(posix)
    warm(posix, "list")
    (posix.root / "liba.so.conf").write_text("name=a\nplatforms=2\ndevices=ggg\n")
    assert posix.run("list", CLSHIM_PROBE=1).platforms[0].startswith("a")


SWITCHED = """
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <dlfcn.h>
static int none(int room, void *platforms, int *count) { *count = 0; return -1001; }
void *clGetExtensionFunctionAddress(const char *name) {
    void *(*real)(const char *) = dlsym(dlopen(MOCK, RTLD_NOW), "clGetExtensionFunctionAddress");
    return CONDITION || strcmp(name, "clIcdGetPlatformIDsKHR") ? real(name) : (void *)none;
}
"""


def stage_switched(rig, condition):
    """A driver that has a platform only on this condition, beside one that always has."""
    code = SWITCHED.replace("CONDITION", condition).replace(
        "MOCK", f'"{rig.mock("a", journal=0).path}"'
    )
    rig.register("a", compile_library(rig, "switched", code, "-ldl"))
    rig.driver("b", journal=0)


def test_verdict_lasts_as_long_as_the_variables_that_drivers_read(linux):
    stage_switched(linux, 'getenv("SOME_VENDORS_SWITCH")')
    assert warm(linux, "list").platforms == ["b"]
    unread = linux.run("list", CLSHIM_PROBE=1, CLSHIM_LOG="info", JOB_NUMBER=7)
    assert "using the verdicts" in unread.err
    assert linux.run("list", CLSHIM_PROBE=1, SOME_VENDORS_SWITCH=1).platforms == ["a", "b"]


def test_verdict_that_hides_a_driver_lasts_ten_minutes(linux):
    stage_switched(linux, f'!access("{linux.root}/ready", F_OK)')
    assert warm(linux, "list").platforms == ["b"]
    (linux.root / "ready").touch()
    for minutes, wanted in ((9, ["b"]), (11, ["a", "b"])):
        clock = clock_ahead(linux, minutes)
        assert linux.run("list", CLSHIM_PROBE=1, LD_PRELOAD=clock).platforms == wanted


def test_verdict_ends_when_a_device_node_comes_or_changes(linux):
    stage_switched(linux, '!access("/dev/dri/renderD128", X_OK)')
    script = """
    mount -t tmpfs none /dev; mknod -m 666 /dev/null c 1 3
    "$@"; mkdir /dev/dri; mknod -m 600 /dev/dri/renderD128 c 1 3
    "$@"; chmod 700 /dev/dri/renderD128
    "$@"
    """
    settings = [f"{k}={v}" for k, v in linux.environment(CLSHIM_PROBE=1, CLSHIM_LOG="info").items()]
    command = [*as_root(), "unshare", "-m", "sh", "-ec", script, "-", "env", *settings]
    result = linux.execute([*command, *linux.program(), "list"])
    linux.execute([*as_root(), "rm", "-r", linux.root / ".cache"])
    assert result.platforms == ["b", "b", "a", "b"]
    assert result.err.count("trying the drivers") == 3


def test_real_drivers_come_in_ocl_icds_order_and_a_forked_child_can_use_them(linux):
    real.use_drivers(linux, "pocl", "clover", "rusticl")
    for env in ({"LP_CL": None}, {"RUSTICL_ENABLE": None}, {}):
        theirs = real.run_through(linux, [tool("clinfo"), "-l"], real.ocl_icd(), **env).out
        for _ in range(2):
            ours = real.run_through(linux, [tool("clinfo"), "-l"], CLSHIM_PROBE=1, **env).out
        # Where they tie, ocl-icd goes by the order of the folder.
        assert [line.count("Device") for line in ours.split("Platform")] == [
            line.count("Device") for line in theirs.split("Platform")
        ]
    result = warm(linux, "exercise_in_child", "kernel")
    assert (len(result.all("right")), result.values["child_status"]) == (3, "0")


def clock_ahead(rig, minutes):
    code = f"long time(long *t) {{ return {int(time.time())} + 60 * {minutes}; }}"
    return compile_library(rig, "clock", code)


def test_order_of_platforms_lasts_a_day(linux):
    linux.driver("a", devices="c")
    linux.driver("b", devices="")
    assert warm(linux, "list").platforms == ["a", "b"]
    (linux.root / "libb.so.conf").write_text("name=b\ndevices=g\n")
    for minutes, wanted in ((24 * 60 - 2, ["a", "b"]), (24 * 60 + 1, ["b", "a"])):
        clock = clock_ahead(linux, minutes)
        assert linux.run("list", CLSHIM_PROBE=1, LD_PRELOAD=clock).platforms == wanted


FAULTS = {
    "crash": "*(volatile int *)0 = 1",
    "overflow": "volatile char big[1 << 28]; for (int i = 1 << 28; i--;) big[i] = 1",
    "abort": "abort()",
    "exit": "exit(1)",
    "hang": "pause()",
    "no platform": "is_content = 0",
}


def dependency(rig, name, fault=""):
    code = "#include <stdlib.h>\n#include <unistd.h>\nint is_content = 1;\n"
    code += f"__attribute__((constructor)) static void start(void) {{ {fault}; }}"
    return compile_library(rig, name, code)


@pytest.mark.parametrize(
    ("fault", "change"), [*((fault, "replace") for fault in FAULTS), ("crash", "relink")]
)
def test_verdict_ends_when_a_library_that_the_driver_opened_changes(linux, fault, change):
    link = linux.root / "libpart.so"
    link.symlink_to(dependency(linux, "old", FAULTS[fault]))
    stage_switched(linux, f'*(int *)dlsym(dlopen("{link}", RTLD_NOW), "is_content")')
    env = {
        "CLSHIM_PROBE": 1,
        "CLSHIM_LOG": "warn",
        "CLSHIM_PROBE_TIMEOUT": 1 if fault == "hang" else None,
    }
    fresh, cached = (linux.run("list", **env) for _ in range(2))
    assert fresh.platforms == cached.platforms == ["b"]
    (cache,) = (linux.root / ".cache/clshim").iterdir()
    assert "cache" not in fresh.err
    assert f"(as the probe's cache remembers; delete {cache} to try again)" in cached.err

    if change == "relink":
        link.unlink()
        link.symlink_to(dependency(linux, "new"))
    else:
        dependency(linux, "old")
    assert linux.run("list", **env).platforms == ["a", "b"]


def test_devices_named_from_the_cache_are_said_to_be(linux):
    stage(linux)
    assert "the probe's cache remembers" in warm(linux, "list", CLSHIM_DEVICES="gpu,x").err


def test_verdict_rests_on_no_library_that_only_the_helper_could_see(linux):
    """Such a path means another file, or none, to each later process."""
    part = dependency(linux, "part")
    by_descriptor = f'dup2(open("{part}", 0), 77) == 77 && dlopen("/proc/self/fd/77", RTLD_NOW)'
    stage_switched(linux, f"({{ int open(const char *, int, ...); {by_descriptor}; }})")
    assert linux.run("list", CLSHIM_PROBE=1).platforms == ["a", "b"]
    (cache,) = (linux.root / ".cache/clshim").iterdir()
    assert str(part) in cache.read_text()
    assert "/proc/" not in cache.read_text()
