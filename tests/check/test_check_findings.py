"""What clshim check finds, on real drivers."""

import re

import pytest
from planted import (
    BOTH,
    HALF_X,
    OUTSIDE,
    SVM,
    UNSET,
    Case,
    R,
    U,
    W,
    assert_cases,
    briefly,
    check,
    of,
    stage,
    stage_cases,
    with_oclgrind,
)

import real


@pytest.fixture
def rusticl(linux):
    real.use_drivers(linux, "rusticl")
    return linux


@pytest.fixture
def pocl(linux):
    real.use_drivers(linux, "pocl")
    return linux


@pytest.mark.parametrize("driver", ["rusticl", pytest.param("pocl", marks=pytest.mark.full)])
@pytest.mark.parametrize("cases", [OUTSIDE, UNSET], ids=["outside", "unset"])
def test_faults_are_named_to_the_byte_and_look_alikes_pass(linux, driver, cases):
    real.use_drivers(linux, driver)
    facts = assert_cases(linux, cases)
    assert all(finding["exact"] for finding in facts["findings"])


def test_svm_may_be_reached_up_to_the_ends_of_its_allocation(pocl):
    assert_cases(pocl, SVM, options="-cl-std=CL2.0")


def test_stray_read_that_only_reaches_an_image_is_named(pocl):
    source = """kernel void paint(global float *x, write_only image2d_t y) {
        int i = get_global_id(0); write_imagef(y, (int2)(i, 0), x[i + 1]); }"""
    facts = check(pocl, "--", *stage(pocl, source, "set,x,64", "image,y,16", "run,paint,16,0,x,y"))
    assert [briefly(finding) for finding in facts["findings"]] == [(R, "x", 64, 67)]


def test_read_through_the_whole_pad_is_said_to_be_inexact(rusticl):
    cases = {"spans": Case("y[i] = x[n + 65535 * i];", [(R, "x", 400, 262543)], size="2,1")}
    assert assert_cases(rusticl, cases)["findings"][0]["exact"] is False


def test_crash_is_one_finding_and_later_launches_are_still_checked(rusticl):
    """The program survives, since in its own run the first launch does nothing."""
    cases = {
        "far": Case(
            "if (x[-1] == 0) y[n * 2000000000L] = 1;",
            [("crashes", None)],
            "plain,w,8192 part,x,w,4096,400 set,y,400",
        ),
        "index": Case("y[i] = y[x[50] * 64L];", [(U, "x", 200, 203)], HALF_X, types=of("int")),
        "after": OUTSIDE["one_past"],
    }
    far, index, _ = assert_cases(rusticl, cases)["findings"]
    assert far["reason"].startswith("crashed (Segmentation fault)")
    assert index["effect"] == "crashes"


def test_launch_that_kills_the_program_is_named(rusticl):
    cases = {"fine": OUTSIDE["guarded"], "far": Case("y[n * 2000000000L] = 1;")}
    facts = check(rusticl, "--", *stage_cases(rusticl, cases))
    assert [(f["kernel"], f["launch"], f["kind"]) for f in facts["findings"]] == [
        ("far", 2, "crashes")
    ]
    assert facts["error"].startswith("the program crashed")


@pytest.mark.full
def test_poison_that_bounds_a_loop_is_a_read_and_no_hang_of_the_check(pocl):
    body = "for (ulong k = 0; k < x[20]; k++) atomic_inc((global int *)y);"
    cases = {"loops": Case(body, [(U, "x", 100, 399)], HALF_X, "1,1", of("ulong"))}
    (finding,) = assert_cases(pocl, cases, "--timeout", "2")["findings"]
    assert (finding["effect"], finding["exact"]) == ("hangs", False)


@pytest.mark.full
def test_kernel_that_never_ends_is_not_checked(pocl):
    body = "while (((volatile global float *)x)[-1] == 0) y[0]++;"
    cases = {"spins": Case(body, before="plain,w,8192 part,x,w,4096,400 set,y,400", size="1,1")}
    facts = check(pocl, "--timeout", "3", "--", *stage_cases(pocl, cases))
    assert (facts["findings"], facts["error"]) == ([], "no launch could be checked")
    assert "--timeout" in facts["not_checked"][0]["reason"]


def test_results_that_vary_are_a_note_that_tells_of_atomics(pocl):
    """A count in local memory outlasts a launch on PoCL, which makes these vary every time."""
    count = "volatile local int runs[64]; y[i] = runs[n - 60]++;"
    cases = {
        "plain": Case(count, size="1,1", types=of("int")),
        "atomic": Case(f"{count} atomic_inc(x);", size="1,1", types=of("int")),
    }
    facts = assert_cases(pocl, cases)
    notes = [(n["kernel"], n["kind"], n["argument"], n["has_atomics"]) for n in facts["notes"]]
    assert notes == [
        ("plain", "not_repeatable", "y", False),
        ("atomic", "not_repeatable", "y", True),
    ]
    assert facts["ok"]


@pytest.mark.parametrize("other", ["0", "1234"])
def test_copy_of_unset_bytes_that_once_lands_elsewhere_is_no_finding(pocl, other):
    """As when atomics choose the places. The count makes the third run the odd one."""
    source = f"""global int runs;
        kernel void moves(global int *x, global int *y) {{ *y = ++runs == 3 ? {other} : x[0]; }}"""
    steps = ["unset,x,4", "set,y,4", "run,moves,1,1,x,y"]
    facts = check(pocl, "--", *stage(pocl, source, *steps, options="-cl-std=CL2.0"))
    assert (facts["ok"], [note["kind"] for note in facts["notes"]]) == (True, ["not_repeatable"])


def test_only_the_first_kernel_to_make_a_non_finite_value_is_noted(rusticl):
    source = """#define i get_global_id(0)
        typedef float real;
        kernel void integers(global int *y) { y[i] = -1; }
        kernel void passes_on(global float *x, global float *y) { y[i] = x[i] + 1; }
        kernel void given(global float *y, float value) { y[i] = value; }
        kernel void divides(global real *y) { y[i] = 1 / (y[i] - 8); }
        kernel void roots(global float *y) { y[i] = sqrt(-y[i]); }"""
    steps = "set,x,64 set,y,64 run,integers,16,0,x run,passes_on,16,0,x,y set,y,64 "
    steps += "run,given,16,0,y,1.e99 set,y,64 run,divides,16,0,y set,y,64 run,roots,16,0,y"
    facts = check(rusticl, "--", *stage(rusticl, source, *steps.split()))
    (note,) = facts["notes"]
    assert (note["kernel"], note["launch"], note["kind"]) == ("divides", 4, "not_finite")
    assert (note["ranges"][0]["first_element"], facts["ok"]) == (7, True)


LINES = """kernel void lines(global float *x, global float *y, global float *z) {
    int i = get_global_id(0);
    float sum = x[i - 1];
    sum += y[i == 50 ? 100 : i];
    z[i] += 1;
    y[i == 99 ? 100 : i] = sum;
}
#include "far.h"
"""


def test_oclgrind_gives_each_finding_its_own_line_without_being_registered(rusticl):
    (rusticl.root / "far.h").write_text("\nkernel void far(global int *x) { x[1L << 38] = 1; }\n")
    steps = [*BOTH.split(), "unset,z,400", "run,lines,100,1,x,y,z", "run,far,1,1,x"]
    facts = check(rusticl, "--", *stage(rusticl, LINES, *steps, options="-I ."), **with_oclgrind())
    lines = {(f["kind"], f["argument"]): f["source"]["line"] for f in facts["findings"]}
    assert lines == {(R, "x"): 3, (R, "y"): 4, (U, "z"): 5, (W, "y"): 6, ("crashes", None): 2}
    first, last = facts["findings"][0]["source"], facts["findings"][-1]["source"]
    assert (first["file"], first["text"]) == (None, "y[i == 99 ? 100 : i] = sum;")
    assert re.fullmatch(r"Invalid write of size 4 at global memory address \w+", first["message"])
    assert last["file"].endswith("far.h")


def test_count_in_a_global_variable_that_rehearsals_move_on_is_no_finding(pocl):
    source = "global int count; kernel void appends(global int *y) { y[count++] = 1; }"
    command = stage(
        pocl, source, "set,y,16", "run,appends,1,1,y", "again,3", options="-cl-std=CL2.0"
    )
    facts = check(pocl, "--", *command)
    assert (facts["findings"], facts["counts"]["checked"]) == ([], 1)
    assert "global variable" in facts["not_checked"][0]["reason"]
