"""clshim report adds up made-up traces as plain Python does."""

import json
import random
import re
from collections import defaultdict

import pytest

import real
from commands import clshim
from traces import Trace, profile_rows


def call(function, seq=1, pid=1, result=0, status="CL_SUCCESS", duration_ns=1000, **args):
    head = {"type": "call", "function": function, "driver": "a", "pid": pid, "tid": 7, "seq": seq}
    tail = {"duration_ns": duration_ns, "result": result, "status": status}
    return {**head, "start_ns": 1_234_000, "args": args, **tail}


def begin(function, seq, pid=1, **more):
    return {
        "type": "begin",
        "function": function,
        "driver": "a",
        "pid": pid,
        "tid": 7,
        "seq": seq,
        **more,
    }


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def report(rig, records):
    write(rig.root / "t", records)
    result = clshim(rig, "report", "t")
    assert result.err == ""
    return result.out


def never_returned(text):
    return sorted(re.findall(r"^never returned: \[a\] (.*)$", text, re.M))


def never_released(text):
    return sorted(re.findall(r"^#   (\S+): ", text, re.M))


@pytest.mark.parametrize(
    ("records", "open_calls"),
    [
        ([begin("clFinish", 1), call("clFinish", 1)], []),
        ([begin("clFinish", 1), call("clFinish", 1, status="CL_OUT_OF_RESOURCES")], []),
        ([begin("clFinish", 1), begin("clFinish", 1), call("clFinish", 1)], []),
        ([begin("clFinish", 1), call("clFlush", 2)], ["clFinish in 1/7"]),
        ([begin("clFinish", 1), call("clFinish", 1, pid=2)], ["clFinish in 1/7"]),
        ([begin("clFinish", 23, pid=1), call("clFinish", 3, pid=12)], ["clFinish in 1/7"]),
        ([begin("clEnqueueTask", 1, kernel_name="k")], ["clEnqueueTask of k in 1/7"]),
        ([{**begin("clFinish", 1), "type": "call"}], ["clFinish in 1/7"]),
    ],
)
def test_call_never_returned_only_if_its_own_end_is_missing(linux, records, open_calls):
    assert never_returned(report(linux, records)) == open_calls


@pytest.mark.parametrize("seed", range(5))
def test_calls_that_end_in_any_order_are_added_up(linux, seed):
    rng = random.Random(seed)
    records, in_flight, ended = [], [], defaultdict(list)
    for seq in range(1, 400):
        in_flight.append(begin(f"clCall{rng.randrange(9)}", seq, pid=rng.randint(1, 3)))
        records.append(in_flight[-1])
        while in_flight and rng.random() < 0.48:
            begun = in_flight.pop(rng.randrange(len(in_flight)))
            status, took = rng.choice(["CL_SUCCESS", "CL_INVALID_VALUE"]), rng.randrange(10**7)
            records.append(call(begun["function"], begun["seq"], begun["pid"], 0, status, took))
            ended[begun["function"]].append((took, status != "CL_SUCCESS"))
    text = report(linux, records)
    assert never_returned(text) == sorted(f"{c['function']} in {c['pid']}/7" for c in in_flight)
    expected = []
    for name, outcomes in ended.items():
        times, errors = zip(*outcomes, strict=True)
        expected.append(
            (len(times), sum(errors), sum(times) // 100 / 10, max(times) // 100 / 10, name)
        )
    rows = re.findall(r"^ +(\d+) +(\d+) +([\d.]+) +([\d.]+)  \[a\] (\w+)$", text, re.M)
    found = [(*map(float, row[:4]), row[4]) for row in rows]
    assert found == sorted(expected, key=lambda row: -row[2])


@pytest.mark.parametrize("seed", range(5))
def test_commands_are_added_up_by_device_and_name(linux, seed):
    rng = random.Random(seed)
    records = [
        {
            "type": "command",
            "driver": "a",
            "device": rng.choice(["one", "one (2)"]),
            "name": f"k{rng.randrange(6)}",
            "duration_ns": rng.randrange(10**9),
            "bytes": rng.randrange(10**6),
            "global_work_size": [rng.randint(1, 99), 2],
        }
        for _ in range(300)
    ]
    parts = re.split(r"^\[a\] (one.*)$", report(linux, records), flags=re.M)
    assert parts[1::2] == ["one", "one (2)"]
    for device, table in zip(parts[1::2], parts[2::2], strict=True):
        rows = profile_rows(table)
        assert len(rows) == 6
        for name, row in rows.items():
            own = [r for r in records if (r["device"], r["name"]) == (device, name)]
            worst = max(own, key=lambda record: record["duration_ns"])
            assert row == (
                len(own),
                sum(record["duration_ns"] for record in own) // 1000 / 1000,
                worst["duration_ns"] // 100 / 10,
                sum(record["bytes"] for record in own),
                f"global {worst['global_work_size'][0]}x2 at worst",
            )


MAKE = call("clCreateBuffer", result="mem#1", size=64)
RETAIN, RELEASE = (call(f"cl{verb}MemObject", memobj="mem#1") for verb in ("Retain", "Release"))
SVM = call("clSVMAlloc", result="0x10", size=8)


def free_later(count=1, function=None):
    lists = {"num_svm_pointers": count, "svm_pointers": ["0x10"], "pfn_free_func": function}
    return call("clEnqueueSVMFree", **lists)


@pytest.mark.parametrize(
    ("records", "leaks"),
    [
        ([MAKE], ["mem#1"]),
        ([MAKE, RELEASE], []),
        ([RELEASE, MAKE], []),
        ([MAKE, RETAIN, RELEASE], ["mem#1"]),
        ([MAKE, RELEASE, RELEASE], []),
        ([RETAIN], []),
        ([MAKE, {**RELEASE, "pid": 2}], ["mem#1"]),
        ([MAKE, {**RELEASE, "status": "CL_INVALID_MEM_OBJECT"}], ["mem#1"]),
        ([call("clCreateBuffer", result=None, status="CL_INVALID_VALUE")], []),
        (
            [call("clLinkProgram", result="program#2", status="CL_LINK_PROGRAM_FAILURE")],
            ["program#2"],
        ),
        ([call("clEnqueueMapBuffer", result="0x10", event="event#1")], ["event#1"]),
        ([call("clGetEventInfo", event="event#1")], []),
        (
            [call("clCreateKernelsInProgram", kernels=["kernel#1", "kernel#2"])],
            ["kernel#1", "kernel#2"],
        ),
        ([call("clCreateSubDevices", out_devices=["device#2"])], ["device#2"]),
        ([SVM], ["0x10"]),
        ([SVM, call("clSVMFree", svm_pointer="0x10")], []),
        ([SVM, free_later(), SVM], ["0x10"]),
        ([SVM, free_later()], []),
        ([SVM, free_later(function="0x99")], ["0x10"]),
        ([MAKE, SVM, SVM, free_later(count=17)], ["mem#1"]),
        ([{"type": "header", "filtered": True}, MAKE], []),
    ],
)
def test_object_is_a_leak_only_if_references_to_it_are_left(linux, records, leaks):
    assert never_released(report(linux, records)) == leaks


def test_largest_leaks_are_listed_with_their_makers(linux):
    sizes = random.Random(1).sample(range(1, 41), 40)
    text = report(linux, [call("clCreateBuffer", result=f"mem#{n}", size=n) for n in sizes])
    names = " ".join(f"mem#{n}" for n in range(40, 24, -1))
    assert f"never released: [a] 40 mem: {names} ...\n" in text
    assert "#   mem#40: 40 bytes, made by clCreateBuffer at 0.001234 in thread 7\n" in text
    assert "#   820 bytes in all\n" in text


@pytest.mark.parametrize("workload", ["untimed", "profile", "leak_svm"])
def test_report_finds_the_leaks_that_the_summary_does(linux, workload):
    def counts(text):
        return sorted(re.findall(r"^never released: \[pocl\] (\d+ \w+):", text, re.M))

    real.use_drivers(linux, "pocl")
    words = [workload, real.DRIVERS["pocl"][1]]
    summary = Trace(linux, "summary", *words).text
    assert (
        counts(clshim(linux, "report", Trace(linux, "json", *words).path).out)
        == counts(summary)
        != []
    )


def test_filtered_trace_shows_no_false_leaks(linux):
    linux.driver("one", journal=0)
    trace = Trace(linux, "json", "tour", "one", CLSHIM_TRACE_FILTER="clCreate*")
    text = clshim(linux, "report", trace.path).out
    assert never_released(text) == []
    assert "Leaks are not listed, since the trace was filtered" in text


def test_older_half_of_a_rotated_trace_may_be_missing(linux):
    write(linux.root / "t", [call("clFinish")])
    alone = clshim(linux, "report", "t").out
    assert clshim(linux, "report", "t.1", "t").out == alone
    for names in (["t.1"], ["u.1", "t"], ["t.2", "t"]):
        assert clshim(linux, "report", *names, check=False).status == 1
    write(linux.root / "t.1", [begin("clFinish", 1), call("clFlush", 2)])
    both = clshim(linux, "report", "t.1", "t").out
    assert ("[a] clFlush" in both, never_returned(both)) == (True, [])
