"""clshim check as a command: its report, options and status, and what it leaves behind."""

import json
import os
import pty
import subprocess

import pytest
from planted import (
    BOTH,
    OUTSIDE,
    UNSET,
    Case,
    R,
    U,
    W,
    assert_cases,
    briefly,
    check,
    run_check,
    stage,
    stage_cases,
    with_oclgrind,
    without_oclgrind,
)

import real
from captures import capture, launches
from commands import clshim, environment, program
from harness import SOURCE as PROJECT

BLIND = (
    "This method cannot see: local and private memory; races; reads whose value is dropped; "
    "the edges and unset pixels of images."
)
SOURCE = """#define i get_global_id(0)
kernel void fine(global float *y) { y[i] += 1; }
kernel void past(global float *y) { y[i + 1] = 1; }
kernel void peeks(global float4 *x, global float4 *y) {
    y[get_global_id(1) * 4 + i] = x[(int)i - 2];
}
kernel void roots(global float *y) { y[i] = sqrt(3 - y[i]); }
"""
FINE, PAST, PEEKS = "run,fine,100,0,y", "run,past,100,4,y", "run,peeks,4x2,2,x,y"


@pytest.fixture
def rusticl(linux):
    real.use_drivers(linux, "rusticl")
    return linux


def staged(rig, *steps):
    return stage(rig, SOURCE, *BOTH.split(), *steps)


def kernels(entries):
    return [entry["kernel"] for entry in entries]


def test_report_gives_each_fact_and_ends_with_what_was_not_seen(rusticl):
    steps = ["run,roots,100,0,x", "set,x,400", PAST, "again,7", PEEKS]
    result = run_check(rusticl, "--", *staged(rusticl, *steps), **with_oclgrind())
    *findings, coverage, sampling, blind = result.lines
    assert findings == [
        "Launch 2, kernel past, writes outside argument 0 (y) [writes_outside].",
        "  Work sizes: global 100, local 4.",
        "  The buffer has 400 bytes, or 100 elements of 4 bytes.",
        "  Written: element 100 (bytes 400 to 403).",
        "  Oclgrind sees it at line 3 of the program's source:",
        "    kernel void past(global float *y) { y[i + 1] = 1; }",
        "  Later launches of it like that: 2.",
        "  The launch is kept in clshim-reproducer, for clshim check and clshim replay.",
        "Launch 10, kernel peeks, reads outside argument 0 (x) [reads_outside].",
        "  Work sizes: global 4 x 2, local 2 x 1.",
        "  The buffer has 400 bytes, or 25 elements of 16 bytes.",
        "  Read: elements -2 to -1 (bytes -32 to -1).",
        "  Other values there change the kernel's results.",
        "  Oclgrind sees it at line 5 of the program's source:",
        "    y[get_global_id(1) * 4 + i] = x[(int)i - 2];",
        "  The launch is kept in clshim-reproducer/fault-2, for clshim check and clshim replay.",
        "Note: launch 1, kernel roots, is the first to make a NaN or an infinity from finite "
        "inputs, in argument 0 (y) [not_finite].",
        "  One is element 3.",
    ]
    assert coverage.startswith("Checked 5 of 10 launches on llvmpipe")
    assert coverage.endswith("(rusticl): 2 findings.")
    assert sampling == "  Sampling passed over 5. --launches 1- checks every launch."
    assert (blind, result.status) == (BLIND, 1)


def test_json_has_each_fact(asan):
    real.use_drivers(asan, "oclgrind")
    facts = check(asan, "--output", "kept", "--", *staged(asan, FINE, PEEKS))
    (finding,) = facts.pop("findings")
    assert finding.pop("source")["line"] == 5
    assert finding == {
        "kernel": "peeks",
        "launch": 2,
        "kind": R,
        "argument": "x",
        "argument_index": 0,
        "buffer_size": 400,
        "element_size": 16,
        "ranges": [{"first_element": -2, "last_element": -1, "first_byte": -32, "last_byte": -1}],
        "exact": True,
        "global": [4, 2],
        "local": [2, 1],
        "offset": None,
        "device": "Oclgrind Simulator (Oclgrind)",
        "later_launches": 0,
        "effect": "changes_result",
        "reproducer": "kept",
    }
    assert facts == {
        "format": 1,
        "ok": False,
        "error": None,
        "devices": ["Oclgrind Simulator (Oclgrind)"],
        "notes": [],
        "ignored": [],
        "counts": {
            "checked": 2,
            "not_checked": 0,
            "not_sampled": 0,
            "past_shapes": 0,
            "left_out": 0,
        },
        "not_checked": [],
        "cannot_see": BLIND.split(": ")[1].rstrip(".").split("; "),
    }


def test_program_keeps_its_own_output_and_a_clean_check_leaves_nothing(linux):
    real.use_drivers(linux, "pocl")
    source = 'kernel void says(global float *y) { y[0] += 1; printf("once\\n"); }'
    command = stage(linux, source, "set,y,4", "run,says,1,0,y", "print,y,0")
    (linux.root / "tmp").mkdir()
    result = run_check(linux, "--", *command, TMPDIR=linux.root / "tmp")
    assert (result.lines[:2], len(result.lines), result.err) == (["once", "y[0]=2"], 4, "")
    assert result.lines[2].endswith(": no finding.")
    assert result.status == 0
    assert [*(linux.root / "tmp").iterdir(), *linux.root.glob("clshim-*")] == []


def test_folder_is_checked_whole_or_in_part_and_known_findings_can_be_ignored(rusticl):
    capture(rusticl, staged(rusticl, FINE, PAST, "again,4", PEEKS), drivers="rusticl")
    facts = check(rusticl, "saved")
    assert (kernels(facts["findings"]), facts["counts"]["checked"]) == (["past", "peeks"], 7)
    assert facts["findings"][0]["later_launches"] == 4

    facts = check(rusticl, "--kernel", "p*", "--launches", "3-4", "saved")
    assert (facts["counts"]["checked"], facts["counts"]["left_out"]) == (2, 5)

    facts = check(rusticl, "--ignore", f"{W}:pa*", "--ignore", f"{R}:past", "saved")
    assert (kernels(facts["findings"]), kernels(facts["ignored"])) == (["peeks"], ["past"])

    result = run_check(rusticl, "--ignore", W, f"--ignore={R}:fine,peeks", "saved")
    assert result.lines[0].endswith(": no finding, and 2 ignored.")
    assert result.status == 0


def test_reproducer_stands_alone_with_what_earlier_launches_left_unset(rusticl):
    cases = {name: UNSET[name] for name in ("writes_zeros", "after_zeros")}
    assert_cases(rusticl, cases)
    assert kernels(launches(rusticl.root / "clshim-reproducer")) == ["after_zeros"]
    result = run_check(rusticl, "clshim-reproducer")
    assert result.lines[0].startswith(
        "Launch 2, kernel after_zeros, reads unset memory in argument"
    )
    assert result.lines[3] == "  Read while unset: elements 90 to 99 (bytes 360 to 399)."
    assert "Install Oclgrind to get the source line of each finding." in result.lines
    assert not (rusticl.root / "clshim-reproducer-2").exists()
    assert clshim(rusticl, "replay", "clshim-reproducer").status == 0


def test_folder_is_checked_only_on_its_own_device_unless_another_is_named(linux):
    real.use_drivers(linux, "oclgrind", "rusticl")
    capture(linux, staged(linux, PAST), drivers="rusticl")
    assert check(linux, "saved")["devices"][0].endswith("(rusticl)")
    (linux.vendors / "rusticl.icd").unlink()
    result = run_check(linux, "saved")
    assert result.lines == [
        "Checked 0 of 1 launch.",
        "  1 launch of past could not be checked: the driver and device that ran it are not here. "
        "Name others with --drivers.",
        BLIND,
    ]
    assert (result.err, result.status) == ("clshim: no launch could be checked\n", 1)
    facts = check(linux, "--drivers", "oclgrind", "saved")
    assert [briefly(finding) for finding in facts["findings"]] == [(W, "y", 400, 403)]


def test_old_capture_is_checked_and_said_to_lack_what_was_unset(rusticl):
    facts = check(rusticl, "--drivers", "rusticl", PROJECT / "tests/capture/format1")
    assert facts["findings"] == []
    assert facts["counts"]["checked"] > 0
    assert facts["cannot_see"][-1] == "any unset memory, which so old a capture does not record"


def test_shapes_past_the_limit_are_sampled_as_one(rusticl):
    steps = [f"run,fine,{size},1,y" for size in range(1, 75)]
    lines = run_check(rusticl, "--", *staged(rusticl, *steps, PAST)).lines
    assert lines[-3:-1] == [
        "  Sampling passed over 7. --launches 1- checks every launch.",
        "  Of those, 7 had a new shape after their kernel's first 64.",
    ]
    assert lines[-4].startswith("Checked 68 of 75 launches")


def test_launches_that_do_not_fit_are_counted(rusticl):
    steps = [FINE, "set,y,400000", FINE, "again,4"]
    facts = check(rusticl, "--size-limit=100K", "--launches=1-", "--", *staged(rusticl, *steps))
    assert (facts["counts"]["checked"], facts["counts"]["not_checked"]) == (1, 5)
    assert facts["counts"]["left_out"] == 0


@pytest.mark.parametrize(
    ("words", "steps", "error"),
    [
        ([], [FINE, "exit,7"], "the program exited (status 7)"),
        ([], [], "no launch of a kernel was seen, so nothing was checked"),
        (["--kernel", "other"], [FINE], "no launch was chosen, so nothing was checked"),
    ],
)
def test_no_finding_is_no_pass_if_the_program_fails_or_nothing_is_checked(
    rusticl, words, steps, error
):
    facts = check(rusticl, *words, "--", *staged(rusticl, *steps))
    assert (facts["ok"], facts["findings"], facts["error"]) == (False, [], error)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "a program is needed"),
        (["--ignore", "reads", "--", "true"], 2, "--ignore takes KIND or KIND:KERNEL"),
        (["--ignore", "crashes:", "--", "true"], 2, "--ignore takes KIND or KIND:KERNEL"),
        (["--ulps", "3", "--", "true"], 2, "--ulps"),
        (["--output", "vendors", "--", "true"], 2, "vendors exists"),
        (["vendors"], 1, "cannot check vendors: cannot read manifest.json"),
        (["--", "no-such-program"], 1, "there is no such program"),
    ],
)
def test_wrong_requests_are_explained(linux, words, status, message):
    result = run_check(linux, *words)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_terminal_shows_progress(rusticl):
    capture(rusticl, staged(rusticl, FINE, FINE), drivers="rusticl")
    reader, writer = pty.openpty()
    done = subprocess.run(
        [program(rusticl), "check", "--json", "saved"],
        env=rusticl.environment(**environment(rusticl), PATH=without_oclgrind(rusticl)),
        cwd=rusticl.root,
        stdout=subprocess.PIPE,
        stderr=writer,
        timeout=120,
    )
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(writer)
    assert b"checking 2 of 2: fine" in shown
    assert json.loads(done.stdout)["ok"]


def test_faults_are_named_on_intels_driver_under_wine(win64):
    real.use_intels_windows_driver(win64)
    cases = {
        "fine": OUTSIDE["guarded"],
        "past": OUTSIDE["one_past"],
        "adds": Case("y[i] += x[i];", [(U, "y", 0, 399)], "set,x,400 unset,y,400"),
    }
    facts = check(win64, "--", *stage_cases(win64, cases), PATH=os.environ["PATH"])
    found = [(finding["kernel"], *briefly(finding)) for finding in facts["findings"]]
    assert found == [("past", W, "y", 400, 403), ("adds", U, "y", 0, 399)]
    assert (facts["counts"]["checked"], facts["error"]) == (3, None)
