"""The trace's file in the life of a service: followed, rotated, and kept to a size."""

import re

import pytest

from harness import as_root, output_of, tool, traced_calls
from traces import Trace, parse, paused

COUNT = ["count", "one", 1, 1000]
MODES = ["mapped", "append"]


def counted(text):
    """The values that the `count` command set, in the order of a text trace."""
    return [int(n, 16) for n in re.findall(r"clSetKernelArg\(.*, 4, 0x(\w+)\) = ", text)]


def assert_is_whole_trace_of_count(path, form):
    text = path.read_text()
    assert "\0" not in text
    assert text.index("libone") < text.index("clSetKernelArg")
    if form == "text":
        assert counted(text) == list(range(1000))
    else:
        assert str(parse(path, form)).count("clSetKernelArg") == 1000


@pytest.mark.parametrize("form", ["text", "json", "chrome"])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("deed", ["truncate", "delete", "rename", "replace"])
def test_recording_goes_on_at_the_path_whatever_is_done_to_the_file(posix, deed, mode, form):
    posix.driver("one", journal=0)
    path, old = posix.root / "trace", posix.root / "old"
    env = {"CLSHIM_TRACE": path, "CLSHIM_TRACE_MODE": mode, "CLSHIM_TRACE_FORMAT": form}
    with paused(posix, COUNT, COUNT, **env):
        if deed == "delete":
            path.unlink()
        elif deed != "truncate":
            path.rename(old)
        if deed in ("truncate", "replace"):
            path.write_text("")
    assert_is_whole_trace_of_count(path, form)
    assert not old.exists() or old.read_text().count("clSetKernelArg") == 1000


@pytest.mark.parametrize("deed", ["truncate", "rename"])
def test_appending_goes_on_at_the_path_on_windows(windows, deed):
    windows.driver("one", journal=0)
    path = windows.root / "trace"
    with paused(windows, COUNT, COUNT, CLSHIM_TRACE=path, CLSHIM_TRACE_MODE="append"):
        if deed == "rename":
            path.rename(windows.root / "old")
        path.write_text("")
    assert_is_whole_trace_of_count(path, "text")


@pytest.mark.parametrize("style", ["copytruncate", "create 0640"])
def test_logrotate_works_in_both_styles(linux, style):
    linux.driver("one", journal=0)
    path, rules = linux.root / "trace", linux.root / "rules"
    rules.write_text(f"{path} {{\nrotate 1\n{style}\n}}\n")
    with paused(linux, COUNT, COUNT, CLSHIM_TRACE=path, CLSHIM_TRACE_MODE="append"):
        output_of(tool("logrotate"), "--force", "--state", linux.root / "state", rules)
    assert_is_whole_trace_of_count(path, "text")
    assert_is_whole_trace_of_count(linux.root / "trace.1", "text")


def test_appended_file_ends_with_the_latest_call_and_keeps_its_mode(rig):
    rig.driver("one", journal=0)
    path = rig.root / "trace"
    path.write_text("earlier\n")
    path.chmod(0o664)
    with paused(rig, ["finish", "one"], [], CLSHIM_TRACE=path, CLSHIM_TRACE_MODE="append"):
        assert re.search(r"clFinish\(.*us>\n\Z", path.read_text())
    assert path.read_text().startswith("earlier\n# [one] ")
    assert path.stat().st_mode & 0o777 == 0o664


def test_appended_file_shows_the_call_in_flight(rig):
    rig.driver("one", on_build="kill")
    trace = Trace(rig, "text", "build", "one", "-O", check=False, CLSHIM_TRACE_MODE="append")
    assert re.search(r'clBuildProgram\(.*"-O".* \.\.\.\n\Z', trace.text)


@pytest.mark.parametrize("mode", MODES)
def test_size_keeps_the_newest_records_whole_in_twice_that_space(rig, mode):
    rig.driver("one", journal=0, on_build="kill")
    words = ["count", "one", 1, 5000, "build", "one", "-O"]
    trace = Trace(rig, "text", *words, check=False, CLSHIM_TRACE_SIZE="64K", CLSHIM_TRACE_MODE=mode)
    files = [rig.root / "trace.text.1", trace.path]
    assert sorted(rig.root.glob("trace*"), reverse=True) == files
    assert all(path.stat().st_size <= 64 * 1024 for path in files)
    assert all(path.read_text().lstrip().startswith("# [one] ") for path in files)
    values = counted("".join(path.read_text() for path in files))
    assert len(values) > 400
    assert values == list(range(5000 - len(values), 5000))
    assert re.search(r"clBuildProgram.*\.\.\.>?\s*\Z", trace.text)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("form", ["json", "chrome"])
def test_size_holds_for_threads_and_processes_that_share_a_file(posix, form, mode):
    posix.driver("one", journal=0)
    words = ["list", "fan_out", 2, "count", "one", 3, 1500]
    Trace(posix, form, *words, CLSHIM_TRACE_SIZE="128K", CLSHIM_TRACE_MODE=mode)
    for path in (posix.root / f"trace.{form}", posix.root / f"trace.{form}.1"):
        assert path.stat().st_size <= 128 * 1024
        assert parse(path, form, is_tidy=False)


@pytest.mark.parametrize("mode", MODES)
def test_call_that_hangs_outlasts_the_records_of_other_threads(rig, mode):
    rig.driver("one", journal=0, on_build="hang")
    env = {"CLSHIM_TRACE_SIZE": "64K", "CLSHIM_TRACE_MODE": mode}
    trace = Trace(rig, "text", "count_beside_build", "one", 5000, check=False, **env)
    assert "clCreateKernel" not in trace.text
    assert re.search(r"clBuildProgram.* <unfinished \.\.\.>", trace.text)


def test_size_for_a_stream_is_warned_of(rig):
    rig.driver("one")
    err = rig.run("list", CLSHIM_TRACE=1, CLSHIM_TRACE_SIZE="1M").err
    assert "CLSHIM_TRACE_SIZE" in err
    assert traced_calls(err)


@pytest.mark.parametrize("size", ["64", "1K", "big", "-1M", "1.5M", "99999999999G"])
def test_size_that_cannot_be_kept_is_warned_of_and_nothing_is_lost(linux, size):
    linux.driver("one", journal=0)
    trace = Trace(linux, "text", *COUNT, CLSHIM_TRACE_SIZE=size)
    assert "CLSHIM_TRACE_SIZE" in trace.result.err
    assert counted(trace.text) == list(range(1000))


def test_header_tells_runs_apart(rig):
    rig.driver("one", devices="gc")
    path = rig.root / "trace"
    for word in ("first", 'sec"ond'):
        rig.run("build", "one", "-O", "echo", word, CLSHIM_TRACE=path, CLSHIM_TRACE_FORMAT="json")
    headers = [record for record in parse(path, "json") if record["type"] == "header"]
    first, second = {header["command"]: header for header in headers}.values()
    assert first["command"].endswith(" -O echo first")
    assert re.search(r'sec\\?"ond', second["command"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", first["time"])
    assert first["clshim"] in output_of("grep", "version", rig.target.build / "../../meson.build")
    assert len(first["drivers"][0]["devices"]) == 2


SERVICE = r"""
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>
int clGetPlatformIDs(unsigned, void **, unsigned *);
int clGetPlatformInfo(void *, unsigned, size_t, char *, size_t *);
static void *platform;
static int ready[2], wake[2];
static void calls(int count, size_t mark) {
    char name[512];
    while (count--)
        clGetPlatformInfo(platform, 0x902, mark, name, NULL);
}
static void *idle(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    calls(1, 100);
    write(ready[1], "", 1);
    read(wake[0], &(char){0}, 1);
    calls(1, 101);
    write(ready[1], "", 1);
    return unused;
}
int main(int argc, char **argv) {
    int idlers = 0;
    pipe(ready), pipe(wake);
    clGetPlatformIDs(1, &platform, NULL);
    while (*++argv) {
        struct statvfs disk;
        pthread_t thread;
        if (!strcmp(*argv, "thread"))
            pthread_create(&thread, NULL, idle, NULL), idlers++, read(ready[0], &(char){0}, 1);
        else if (!strcmp(*argv, "process") && !fork())
            idle(NULL), _exit(0);
        else if (!strcmp(*argv, "process"))
            idlers++, read(ready[0], &(char){0}, 1);
        else if (!strcmp(*argv, "wake"))
            for (; idlers; idlers--)
                write(wake[1], "", 1), read(ready[0], &(char){0}, 1);
        else if (!strcmp(*argv, "used") && !statvfs("disk", &disk))
            printf("used=%ld\n", (long)((disk.f_blocks - disk.f_bfree) * disk.f_frsize));
        else if (atoi(*argv))
            calls(atoi(*argv), atoi(strchr(*argv, 'x') + 1));
        else
            system(*argv);
    }
    return 0;
}
"""


def serve_on_small_disk(rig, size, *steps, **env):
    """Runs the steps with the trace on a disk of that size, and keeps a copy of the trace."""
    rig.driver("one", journal=0)
    (rig.root / "disk").mkdir()
    options = ["-w", "-pthread", rig.target.loader, "-o", rig.root / "service"]
    output_of("cc", "-xc", "-", "-xnone", *options, input=SERVICE)
    env = rig.environment(
        CLSHIM_TRACE="disk/trace", LD_LIBRARY_PATH=rig.target.loader.parent, **env
    )
    script = f'mount -t tmpfs -o size={size} none disk; env "$@"; install -m 644 disk/trace trace'
    words = [*(f"{key}={value}" for key, value in env.items()), "./service", *steps]
    return rig.execute([*as_root(), tool("unshare"), "-m", "sh", "-ec", script, "-", *words])


@pytest.mark.parametrize(
    ("idler", "mode"), [("thread", "mapped"), ("process", "mapped"), ("process", "append")]
)
def test_size_holds_on_the_disk_while_threads_or_processes_are_idle(linux, idler, mode):
    steps = [*[idler, "1000x200"] * 8, "used", "wake", "used"]
    result = serve_on_small_disk(
        linux, "8m", *steps, CLSHIM_TRACE_SIZE="64K", CLSHIM_TRACE_MODE=mode
    )
    assert [int(used) <= 128 * 1024 for used in result.all("used")] == [True, True]
    assert "CL_PLATFORM_NAME, 101," in (linux.root / "trace").read_text()


@pytest.mark.parametrize("form", ["json", "chrome"])
@pytest.mark.parametrize("mode", MODES)
def test_trace_goes_on_whole_once_a_full_disk_has_room(linux, mode, form):
    fill = "cat /dev/zero > disk/ballast 2> /dev/null"
    steps = ["10x200", fill, "2000x201", "sleep 0.15", "50x202", "rm disk/ballast; sleep 0.15"]
    env = {"CLSHIM_TRACE_MODE": mode, "CLSHIM_TRACE_FORMAT": form}
    result = serve_on_small_disk(linux, "1m", *steps, "300x203", **env)
    (line,) = result.err.splitlines()
    assert "No space left on device; records are lost until it can be written again" in line
    text = str(parse(linux.root / "trace", form))
    marks = re.findall(r"'param_value_size': (\d+)", text)
    assert (marks[:10], marks[-300:]) == (["200"] * 10, ["203"] * 300)
    assert marks.count("201") < 2000
    assert text.rindex("libone") > text.rindex("'param_value_size': 200")


def test_deleting_a_trace_that_filled_the_disk_frees_it(linux):
    steps = ["thread", "20000x200", "rm disk/trace; sleep 0.15", "300x201", "used", "wake"]
    result = serve_on_small_disk(linux, "256k", *steps)
    assert int(result.values["used"]) < 64 * 1024
    assert (linux.root / "trace").read_text().count("CL_PLATFORM_NAME, 201,") == 300
