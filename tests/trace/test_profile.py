"""Device times, waiting after each command, and reports from a stored trace."""

import json
import re

import pytest

import real
from commands import clshim
from harness import tool
from traces import Trace, profile_rows

POCL = real.DRIVERS["pocl"][1]


@pytest.fixture
def pocl(linux):
    real.use_drivers(linux, "pocl")
    return linux


def assert_untimed_work_is_profiled(rig, name, **options):
    plain = rig.run("untimed", name, **options)
    result = rig.run("untimed", name, CLSHIM_PROFILE=1, **options)
    assert result.out == plain.out
    assert plain.all("time") == ["-7 0"] * 3
    rows = profile_rows(result.err)
    assert (rows["scale"].count, rows["scale"].rest) == (3, "global 1024 local 16")
    assert (rows["clEnqueueWriteBuffer"].bytes, rows["clEnqueueReadBuffer"].bytes) == (12288, 12)
    assert rows["program#1"].total_ms > 0
    assert result.calls == []


def test_profile_times_a_program_that_asked_for_no_times_and_sees_none(pocl):
    assert_untimed_work_is_profiled(pocl, POCL)


def test_profile_on_intels_windows_driver(win64):
    real.use_intels_windows_driver(win64)
    assert_untimed_work_is_profiled(win64, "Intel(R) OpenCL", timeout=300)


def test_profile_agrees_with_the_programs_own_events(pocl):
    result = clshim(pocl, "run", "--profile", "--", *pocl.program(), "profile", POCL)
    took = [int(time) for time in result.all("took")]
    row = profile_rows(result.err)["scale"]
    assert (row.count, row.total_ms) == (3, sum(took) // 1000 / 1000)
    assert row.worst_us == max(took) // 100 / 10


def test_profile_goes_to_the_trace_file_when_one_is_named(pocl):
    trace = Trace(pocl, "text", "untimed", POCL, CLSHIM_PROFILE=1)
    assert (profile_rows(trace.text)["scale"].count, trace.result.err) == (3, "")
    assert "PROFILING_ENABLE" not in trace.text


def test_json_has_a_record_of_each_command_with_the_number_of_its_call(pocl):
    trace = Trace(pocl, "json", "profile", POCL, CLSHIM_PROFILE=1)
    kernels = [r for r in trace.records if r["type"] == "command" and r["name"] == "scale"]
    assert [str(record["duration_ns"]) for record in kernels] == trace.result.all("took")
    launches = [call for call in trace.calls if call["function"] == "clEnqueueNDRangeKernel"]
    assert [record["seq"] for record in kernels] == [call["seq"] for call in launches]


def test_timeline_has_an_arrow_from_each_call_to_its_command(pocl):
    records = Trace(pocl, "chrome", "untimed", POCL, CLSHIM_PROFILE=1).records

    def slice_at(end):
        (found,) = (r for r in records if r["ph"] == "X" and (r["tid"], r["ts"]) == end)
        return found["name"]

    tails, heads = (
        {r["id"]: slice_at((r["tid"], r["ts"])) for r in records if r["ph"] == phase}
        for phase in "sf"
    )
    arrows = [(tails[key], heads[key]) for key in tails]
    assert len(arrows) == 9
    assert arrows.count(("clEnqueueNDRangeKernel", "scale")) == 3


@pytest.mark.parametrize("form", ["summary", "chrome"])
def test_trace_without_device_times_says_how_to_get_them(pocl, form):
    assert Trace(pocl, form, "untimed", POCL).text.count("run --profile") == 1
    assert "run --profile" not in Trace(pocl, form, "untimed", POCL, CLSHIM_PROFILE=1).text


def test_profile_survives_threads_and_a_driver_without_times(rig):
    rig.driver("one", journal=0, queue_properties=2)
    result = rig.run("tour", "one", "churn", "one", 4, 300, CLSHIM_PROFILE=1, CLSHIM_SYNC=1)
    assert "# OpenCL profile of process" in result.err


@pytest.mark.not_on("portable", "asan", "tsan", "win32", "i386", "aarch64", "musl")
def test_run_prints_the_profile_of_a_program_that_is_killed(rig):
    rig.driver("one", journal=0)
    rig.driver("two", on_build="kill")
    client = rig.target.path(rig.program()[-1])
    words = ["build", "one", "-DN", "build", "two", "-DN"]
    result = clshim(rig, "run", "--profile", "--", client, *words, check=False)
    assert result.status != 0
    assert {name: row.count for name, row in profile_rows(result.err).items()} == {"program#1": 1}


def test_sync_lands_a_crash_on_the_launch_of_its_kernel(pocl):
    trace = Trace(pocl, "text", "wild_kernel", POCL, check=False, CLSHIM_SYNC=1)
    assert trace.result.status < 0
    assert re.search(r"clEnqueueNDRangeKernel\(queue#1, kernel#1<scale>.*unfinished", trace.text)


def test_sync_waits_but_not_behind_a_user_event(pocl):
    result = clshim(pocl, "run", "--sync", "--", *pocl.program(), "held_up", POCL, timeout=60)
    assert (result.values["state"], result.err) == ("0", "")
    assert len(Trace(pocl, "json", "held_up", POCL, CLSHIM_SYNC=1).notes("sync")) == 2


def test_report_of_a_whole_run_gives_the_profile_that_it_printed(pocl):
    trace = Trace(pocl, "json", "untimed", POCL, CLSHIM_PROFILE=1)
    printed = "\n".join(record["text"] for record in trace.records if record["type"] == "profile")
    report = clshim(pocl, "report", trace.path)
    assert profile_rows(report.out) == profile_rows(printed) != {}
    assert re.search(r"^ +3 +3 .*\[pocl\] clGetEventProfilingInfo$", report.out, re.M)
    assert report.err == ""


@pytest.mark.parametrize("mode", ["mapped", "append"])
def test_report_of_a_killed_run_counts_its_calls_and_names_the_last(rig, mode):
    rig.driver("one", on_build="kill")
    words = ["count", "one", 2, 500, "build", "one", ""]
    trace = Trace(rig, "json", *words, check=False, CLSHIM_TRACE_MODE=mode)
    report = clshim(rig, "report", rig.target.path(trace.path))
    assert re.search(r"^ +1000 +0 .*\[one\] clSetKernelArg$", report.out, re.M)
    assert len(re.findall(r"never returned: \[one\] clBuildProgram in", report.out)) == 1
    assert report.err == ""


def call_record(**fields):
    usual = {"type": "call", "function": "clFinish", "driver": "a", "status": "CL_SUCCESS"}
    return json.dumps({**usual, "duration_ns": 1000, **fields}).encode()


@pytest.mark.parametrize(
    "damage",
    [
        call_record()[:-9],
        call_record() + b"x",
        call_record(duration_ns=-1),
        call_record(duration_ns="1"),
        b"\0\xff\xfe",
        b"[" * 100_000,
        b"12",
    ],
    ids=range(7),
)
def test_report_skips_a_damaged_line_and_says_which(asan, damage):
    (asan.root / "t").write_bytes(b"\r\n".join([call_record(), damage, call_record()]))
    report = clshim(asan, "report", "t")
    assert re.search(r"^ +2 +0 +2\.0 +1\.0  \[a\] clFinish$", report.out, re.M)
    assert "t:2: skipped a damaged line" in report.err


def test_report_escapes_what_a_trace_holds(linux):
    (linux.root / "t").write_bytes(call_record(driver="\x1b[2J\n"))
    assert r"[\x1b[2J\n] clFinish" in clshim(linux, "report", "t").out.replace("x0a", "n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "cannot read t: No such file"),
        ("", "holds no JSON trace"),
        ("0.1 1/1 [a] clFinish(queue#1) = CL_SUCCESS", "holds no JSON trace"),
        ('{"type":"header","format":2}', "needs a newer clshim"),
    ],
)
def test_report_refuses_what_is_no_trace_that_it_knows(linux, text, said):
    if text is not None:
        (linux.root / "t").write_text(text)
    result = clshim(linux, "report", "t", check=False)
    assert (result.status, said in result.err) == (1, True)


def test_report_needs_no_more_memory_for_a_longer_trace(linux):
    def peak_kib(count):
        (linux.root / "t").write_bytes(b"".join(call_record(seq=n) + b"\n" for n in range(count)))
        command = [tool("time"), "-f%M", linux.target.build / "tools/clshim", "report", "t"]
        return int(linux.execute(command).err)

    assert peak_kib(100_000) < peak_kib(100) + 1024
