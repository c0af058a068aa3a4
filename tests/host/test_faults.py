"""Each of the library's allocations and file operations fails in turn."""

import itertools
import os
import re
import shutil

import pytest

from harness import output_of
from traces import parse

MEMORY = "memory ran short|Cannot allocate memory"
REASONS = {
    "malloc|calloc|realloc": MEMORY,
    "dlm?open": "did not load",
    ".*": f"Input/output error|{MEMORY}",
}
# Imports that neither allocate nor touch a file, or whose failure leaves nothing to be done.
INFALLIBLE = r"""
_ITM.*|__(cxa_finalize|errno_location|gmon_start__|tls_get_addr|stack_chk_fail)|str.*|mem.*|sig.*
|get.*|dl(_iterate_phdr|addr1?|close|error|info|v?sym)|f?close|closedir|feof|free|munmap|isatty|qsort
|sysconf|time|_*environ|gnu_get_libc_version|pthread_mutex_(lock|timedlock|trylock|unlock)|gmtime_r|raise
|clock_gettime|nanosleep|sched_yield|vsnprintf|pthread_(setcancelstate|sigmask)|syscall
|_exit|dup2|execv|kill|prctl|setpgid|waitpid
"""


def names(library, option):
    return {
        line.split()[-1].split("@")[0]
        for line in output_of("nm", "-D", option, library).splitlines()
    }


def test_every_import_that_can_fail_is_made_to(linux):
    rest = names(linux.target.loader, "-u") - names(linux.built("faults"), "--defined-only")
    assert [name for name in rest if not re.fullmatch(INFALLIBLE, name, re.VERBOSE)] == []


def steady(trace):
    """Its finished calls and the names in them. A file that cannot be mapped is written to as a
    stream, where a call also has a record when it begins."""
    lines = (line for line in trace.splitlines() if not re.search(r'"begin"| \.\.\.$', line))
    names = (re.findall(r"^ +\d+ |cl[A-Z]\w+|CL_\w+|\w+#\d+|wrong|^\]", line) for line in lines)
    return sorted(filter(None, names))


def outcome(rig, words, **env):
    """What the program printed, its trace, and what the library said."""
    shutil.rmtree(rig.root / "out", ignore_errors=True)
    (rig.root / "out").mkdir()
    result = rig.run(*words, timeout=30, check=False, **env)
    assert result.status == 0 or result.err.endswith("client: no such platform\n"), (env, result)

    def text_of(name):
        return "".join(path.read_text() for path in (rig.root / "out").glob(name))

    return result.out, steady(text_of("trace")), result.err + text_of("log")


def fail_each(rig, words, lasts, check=lambda said: None, **env):
    env = {**env, "CLSHIM_LOG": "info", "CLSHIM_LOG_FILE": "out/log", "FAULT_LOG": "out/fault"}
    *usual, usually_said = outcome(rig, words, **env)
    env.update(LD_PRELOAD=rig.built("faults"), FAULT_LASTS=1 if lasts else None)
    failed, unexplained = set(), []
    for function in sorted(names(rig.built("faults"), "--defined-only")):
        reason = next(words for name, words in REASONS.items() if re.fullmatch(name, function))
        assert not re.search(reason, usually_said)
        for number in itertools.count(1):
            *result, said = outcome(rig, words, FAULT_IN=function, FAULT_AT=number, **env)
            if not (rig.root / "out/fault").exists():
                break
            failed.add(function)
            is_harmless = result == usual and not function.endswith("alloc")
            if not is_harmless and not re.search(f"{reason}|{MEMORY}" if lasts else reason, said):
                unexplained.append((function, number, said.splitlines()[-1]))
            check(said)
    assert unexplained == []
    return failed


@pytest.mark.parametrize("lasts", [False, True])
@pytest.mark.parametrize("probe", [0, 1])
def test_during_start_up(linux, lasts, probe):
    linux.driver("a", journal=0, devices="gc", slots=93, after="heap", version="OpenCL 1.1")
    linux.driver("b", journal=0, icd2=1, platforms=2, null="clCreateBufferWithProperties")
    linux.mock("c", journal=0)
    linux.register("c", "libc_absent.so")
    linux.driver("off", journal=0)
    linux.layer("d", journal=0)
    (linux.root / "clshim.conf").write_text(
        "drivers = b, *\ndisabled_drivers = off\nvendor_dirs = ~/none\ndevices = cpu, gpu\n"
        f"fallback = on\nlayers = d\nprobe = {probe}\n"
    )
    env = {"XDG_CONFIG_HOME": linux.root, "XDG_CACHE_HOME": linux.root / "out"}
    env.update(OCL_ICD_FILENAMES=linux.root / "libc.so", OCL_ICD_VENDORS=linux.vendors)
    failed = fail_each(linux, ["list", "devices", "finish", "b"], lasts, **env)
    assert {"malloc", "calloc", "realloc", "open64", "read", "readdir64", "dlopen"} <= failed
    assert ({"pipe2", "rename"} <= failed) == bool(probe)


@pytest.mark.parametrize("lasts", [False, True])
def test_while_isolating(linux, lasts):
    linux.driver("a", journal=0)
    linux.driver("b", "lone", journal=0)
    os.truncate(linux.driver("large", journal=0).path, 1 << 20)  # so that it is mapped, not read
    failed = fail_each(linux, ["list", "finish", "a"], lasts, CLSHIM_ISOLATE="a")
    assert {"realloc", "dlmopen", "readlink", "write", "pread64", "mprotect"} <= failed


@pytest.mark.parametrize("lasts", [False, True])
@pytest.mark.parametrize("form", ["text", "json", "chrome", "summary"])
def test_while_tracing(linux, lasts, form):
    linux.driver("a", journal=0, queue_properties=2, khr="clCreateCommandQueueWithProperties")
    linux.driver("b", journal=0, build_status=-11, build_log="wrong")
    trace = linux.root / "out/trace"

    def is_still_json(said):
        has_records = trace.exists() and trace.stat().st_size and "not apply" not in said
        if form in ("json", "chrome") and has_records and "cannot write" not in said:
            parse(trace, form, is_tidy=False, with_jq=False)

    words = ["storm", 1, 1, "never", "build", "b", "-O", "khr_queue", "a", "a", "count", "a", 1, 99]
    env = {"CLSHIM_TRACE": trace, "CLSHIM_TRACE_FORMAT": form, "CLSHIM_TRACE_FILTER": "-clFlush"}
    failed = fail_each(linux, words, lasts, is_still_json, **env)
    assert {"calloc", "mmap64", "write", "ftruncate64"} <= failed
