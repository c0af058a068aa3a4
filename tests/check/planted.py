"""Kernels with planted faults and correct look-alikes, and the means to check them."""

import json
import os
from dataclasses import dataclass, field

from commands import clshim
from harness import tool

W, R, U = "writes_outside", "reads_outside", "reads_unset"
PRELUDE = """#define i ((int)get_global_id(0))
typedef float real;
typedef struct { char tag; float value; } item;
"""
BOTH = "set,x,400 set,y,400"
HALF_X = "unset,x,400 write,x,0,100 set,y,400"
NEW_Y = "set,x,400 unset,y,400"
OVERLAPPING = "plain,w,8192 part,x,w,0,4496 part,y,w,4096,4096"


@dataclass
class Case:
    """`found` has (kind, argument, first byte, last byte...) for each finding."""

    body: str
    found: list = field(default_factory=list)
    before: str = BOTH
    size: str = "100,4"
    types: tuple = ("global float", "global float")

    def source(self, name):
        x, y = self.types
        return f"kernel void {name}({x} *x, {y} *y, int n) {{ {self.body} }}\n"

    def steps(self, name):
        return [*self.before.split(), f"run,{name},{self.size},x,y,100"]


def of(name):
    return (f"global {name}", f"global {name}")


OUTSIDE = {
    "one_past": Case("y[i + 1] = x[i];", [(W, "y", 400, 403)]),
    "both_sides": Case("y[i * 2 - 3] = 0;", [(W, "y", -12, -1, 404, 783)]),
    "one_byte": Case("y[i + 1] = 0;", [(W, "y", 99, 100)], "set,x,99 set,y,99", types=of("uchar")),
    "scaled": Case("y[i] *= 2;", [(W, "y", 402, 415)], size="104,4"),
    "added": Case("y[i] += x[i];", [(W, "y", 400, 415)], size="104,4", types=of("int")),
    "into_input": Case("x[n + 50000] = 1;", [(W, "x", 200400, 200403)]),
    "long_before": Case("y[-50000] = 1;", [(W, "y", -200000, -199997)]),
    "through_the_pad": Case("y[i * 1000] = 0;", [(W, "y", 4000, 396003)]),
    "own_pointer": Case("y[i] = 1;", [(W, "y", 400, 415)], "set,x,400 host,y,400", "104,4"),
    "alias": Case(
        "y[i + 1] = x[0];", [(W, "y", 400, 403)], "plain,w,8192 part,x,w,0,400 part,y,w,0,400"
    ),
    "into_overlap": Case("x[1124] = 1;", [(W, "x", 4496, 4499)], OVERLAPPING),
    "stencil": Case("y[i] = x[i - 2] + x[i + 3];", [(R, "x", -8, -1, 400, 411)]),
    "copied": Case("y[i] = x[i + 1];", [(R, "x", 400, 403)], types=of("real")),
    "far_read": Case("y[i] = x[50000];", [(R, "x", 200000, 200003)]),
    "vector": Case("y[i] = x[i + 1];", [(R, "x", 400, 415)], size="25,1", types=of("float4")),
    "read_byte": Case(
        "y[i] = max(x[i], x[i + 1]);",
        [(R, "x", 100, 100)],
        "set,x,100 set,y,100",
        types=of("uchar"),
    ),
    "greatest": Case("y[i] = fmax(x[i], x[i + 1]);", [(R, "x", 400, 403)]),
    "least": Case("y[i] = fmin(-1.0f, x[i + 1]);", [(R, "x", 400, 403)]),
    "product": Case(
        "if (i == 0) y[0] = x[n] * y[n];", [(R, "x", 400, 403), (R, "y", 400, 403)], types=of("int")
    ),
    "constant_table": Case(
        "y[i] = x[i + 1];", [(R, "x", 400, 403)], types=("constant float", "global float")
    ),
    "stray_index": Case("y[x[n] & 255] = 7;", [(R, "x", 400, 403)], types=of("int")),
    "with_atomics": Case(
        "int k = atomic_inc(y) & 63; y[1 + k] = i; if (i == 0) y[99] = x[n];",
        [(R, "x", 400, 403)],
        types=of("int"),
    ),
    "guarded": Case("if (i < n) y[i] = 2 * x[i];", size="128,4"),
    "same_buffer": Case("y[i] = x[i] + 1;", before="plain,w,400 part,x,w,0,400 part,y,w,0,400"),
    "overlapping": Case("y[i] = x[i] + 1;", before=OVERLAPPING),
    "dropped": Case("float v = ((volatile global float *)x)[i + 1]; y[i] = i + 1 < n ? v : 0;"),
}

UNSET = {
    "accumulates": Case("y[i] += x[i];", [(U, "y", 0, 399)], NEW_Y),
    "times_zero": Case("y[i] = x[i] + (n - 100) * y[i];", [(U, "y", 0, 399)], NEW_Y),
    "half_written": Case("y[i] = 2 * x[i];", [(U, "x", 100, 399)], HALF_X),
    "some_of_it": Case("y[i] = x[40] + x[43];", [(U, "x", 160, 175)], HALF_X),
    "difference": Case("y[0] = x[50] - x[51];", [(U, "x", 200, 207)], HALF_X, types=of("int")),
    "last_byte": Case(
        "y[i] = x[i] + 1;",
        [(U, "x", 99, 99)],
        "unset,x,100 fill,x,0,99 set,y,100",
        types=of("uchar"),
    ),
    "small_index": Case("y[x[50] & 255] = 7;", [(U, "x", 200, 203)], HALF_X, types=of("int")),
    "after_transfers": Case(
        "y[i] = 2 * x[i];",
        [(U, "x", 380, 399)],
        "set,y,400 unset,x,400 write,x,0,100 fill,x,100,100 map,x,200,100 copy,y,x,0,300,80",
    ),
    "greatest_unset": Case("y[i] = fmax(0.0f, x[30]);", [(U, "x", 120, 123)], HALF_X),
    "mere_copy": Case("y[i] = x[99 - i];", before=HALF_X),
    "after_mere_copy": Case("x[i] = y[i] + 1;", [(U, "y", 0, 299)], before=""),
    "writes_zeros": Case("if (i < 90) y[i] = 0;", before=NEW_Y),
    "after_zeros": Case("x[i] = y[i] + 1;", [(U, "y", 360, 399)], before=""),
    "after_a_copy": Case("y[i] = x[i] + 1;", [(U, "x", 20, 39)], "set,x,400 copy,y,x,360,20,20"),
    "sets_members": Case("y[i].tag = 1; y[i].value = i;", [], NEW_Y, "50,2", of("item")),
    "copies_items": Case("x[i] = y[49 - i]; x[i].value *= 2;", [], "", "50,2", of("item")),
    "sets_three": Case("if (i % 4 < 3) y[i] = i;", before=NEW_Y),
    "fourth_lane": Case(
        "((global float4 *)x)[i] = ((global float4 *)y)[i] * 2;", [], "", "25,1", of("float3")
    ),
    "only_the_set": Case("y[i] = x[i / 4] + 1;", before=HALF_X),
    "compacts": Case(
        "y[1 + (atomic_inc(y) & 63)] = x[i];", before=HALF_X, size="64,1", types=of("int")
    ),
}

SVM_X = "svm,w,800 write,w,0,800 part,x,w,400 set,y,400"
SVM = {
    "svm_past": Case("x[i + 1] = 1;", [(W, "x", 400, 403)], SVM_X),
    "svm_back": Case("y[i] = x[i - 100];", [], SVM_X),
    "svm_before": Case("y[i] = x[i - 101];", [(R, "x", -404, -401)], SVM_X),
    "svm_unset": Case("y[i] = x[i] + 1;", [(U, "x", 40, 399)], "svm,x,400 write,x,0,40 set,y,400"),
}


def stage(rig, source, *steps, options=""):
    """The command of a program that builds the source, and takes the steps of stager.c."""
    (rig.root / "kernels.cl").write_text(source)
    program = rig.target.build / "tests/check" / f"stager{rig.target.program_suffix}"
    return [rig.target.path(program), "kernels.cl", options, *steps]


def stage_cases(rig, cases, options=""):
    source = PRELUDE + "".join(case.source(name) for name, case in cases.items())
    steps = [step for name, case in cases.items() for step in case.steps(name)]
    return stage(rig, source, *steps, options=options)


def without_oclgrind(rig):
    """A PATH with only the linker, which PoCL runs."""
    folder = rig.root / "only-ld"
    if not folder.exists():
        folder.mkdir()
        (folder / "ld").symlink_to(tool("ld"))
    return str(folder)


def with_oclgrind():
    tool("oclgrind")
    return {"PATH": os.environ["PATH"]}


def run_check(rig, *words, **options):
    options = {"check": False, "PATH": without_oclgrind(rig), **options}
    if "LD_LIBRARY_PATH" in rig.env:
        options["LD_LIBRARY_PATH"] = rig.env["LD_LIBRARY_PATH"]
    return clshim(rig, "check", *words, **options)


def check(rig, *words, **options):
    """The facts of --json."""
    result = run_check(rig, "--json", *words, **options)
    assert result.out, result.err
    facts = json.loads(result.out)
    assert result.status == (0 if facts["ok"] else 1), result
    return facts


def briefly(finding):
    ends = [part[end] for part in finding.get("ranges", []) for end in ("first_byte", "last_byte")]
    return (finding["kind"], finding["argument"], *ends)


def assert_cases(rig, cases, *words, options=""):
    facts = check(rig, *words, "--", *stage_cases(rig, cases, options))
    found = {name: [] for name in cases}
    for finding in facts["findings"]:
        found[finding["kernel"]].append(briefly(finding))
    wrong = {name: found[name] for name, case in cases.items() if found[name] != case.found}
    assert (facts["error"], facts["not_checked"]) == (None, []), facts
    assert wrong == {}, wrong
    assert facts["counts"]["checked"] == len(cases)
    return facts
