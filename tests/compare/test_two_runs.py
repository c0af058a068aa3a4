"""clshim compare: on two drivers, with --whole, and of two captures."""

import shutil

import numpy as np
import pytest
from comparing import capture, program, use_oclgrind, verdicts

import real
from captures import facts_of
from commands import clshim
from harness import Rig, Target

# Its second launch is what the tests vary.
RUN = """
name, term, options, local, count, first, by, stain, more = "mix", "1", "-DN=1", 8, 64, 1, 2, 0, 0
CHANGE
start = build("kernel void start(global int *a) { a[I] = I; }").start
p = build('''
kernel void mix(global float *out, global const float *x, float by) { out[I] = x[I] * by + N; }
kernel void other(global float *out, global const float *x, float by) { out[I] = %s; }
''' % term, options)
x = np.arange(count, dtype="f4") + np.float32(first)
launch(start, numbers())
launch(getattr(p, name), buffer(np.full(80, stain, "f4")), buffer(x), np.float32(by), local=local)
for _ in range(1 + more):
    launch(start, numbers())
"""


@pytest.fixture
def simulator(linux):
    return use_oclgrind(linux)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    simulator = use_oclgrind(Rig(Target("linux"), tmp_path_factory.mktemp("first")))
    return capture(simulator, RUN.replace("CHANGE", ""))


def against(simulator, first, change, *words):
    shutil.copytree(first, simulator.root / "a")
    capture(simulator, RUN.replace("CHANGE", change), folder="b")
    return facts_of(simulator, "compare", *words, "a", "b")


MATCH, WRONG = "Its outputs match all the same", "Its outputs are not the same either"


@pytest.mark.parametrize(
    ("change", "aspect", "reason"),
    [
        ("name = 'other'", "kernel", "the kernel is mix with a, and other with b"),
        ("term = '2'", "source", f'{{ out[I] = 2; }}" with b. {MATCH}'),
        ("options = '-DN=2'", "options", f'is "-DN=1" with a, and "-DN=2" with b. {WRONG}'),
        ("local = 16", "work_size", f"of 8 with a, and 64 in groups of 16 with b. {MATCH}"),
        (
            "count = 65",
            "inputs",
            "1 is 256 bytes (memory 1) with a, and 260 bytes (memory 1) with b",
        ),
        ("first = 9", "inputs", "the program gave it other inputs"),
        ("by = 3", "inputs", "argument 2 has the bytes 00000040 with a, and 00004040 with b"),
    ],
)
def test_first_difference_of_two_captures_is_named(simulator, first, change, aspect, reason):
    facts = against(simulator, first, change)
    (launch,) = facts["launches"]
    assert (launch["launch"], launch["verdict"], launch["differs_in"]) == (2, "differs", aspect)
    assert launch["reason"].endswith(reason)
    goes_on = reason.endswith(MATCH)
    assert (facts["counts"], facts["kept"]) == ({"agrees": 1 + goes_on, "differs": 1}, None)
    assert facts["not_examined"]["after_difference"] == 1 - goes_on
    if change == "first = 9":
        (difference,) = launch["differences"]
        assert [difference[key] for key in ("name", "captured", "replayed")] == ["x", "1", "9"]


def test_what_no_kernel_reads_or_writes_may_differ_and_so_may_folders_of_headers(simulator, first):
    facts = against(simulator, first, "stain, options = 7, '-I /elsewhere -DN=1'")
    assert (facts["ok"], facts["counts"]) == (True, {"agrees": 3})
    (simulator.root / "b/launches/1.json").unlink()
    facts = facts_of(simulator, "compare", "--kernel", "start", "a", "b")
    assert (facts["counts"], facts["not_examined"]["deleted"]) == ({"agrees": 1}, 1)


def test_captures_are_compared_by_type_even_without_a_driver(simulator, first):
    assert against(simulator, first, "first = 1.001")["counts"] == {"agrees": 2, "imprecise": 1}
    shutil.rmtree(simulator.vendors)
    simulator.vendors.mkdir()
    assert facts_of(simulator, "compare", "a", "b")["counts"] == {"agrees": 2, "imprecise": 1}
    simulator.driver("broken", on_load="crash")
    assert facts_of(simulator, "compare", "a", "b")["counts"] == {"agrees": 2, "imprecise": 1}


def test_run_that_goes_on_after_the_other_has_ended_differs(simulator, first):
    facts = against(simulator, first, "more = 2")
    assert facts["counts"] == {"agrees": 3, "differs": 1}
    assert facts["not_examined"]["after_difference"] == 1
    assert clshim(simulator, "compare", "b", "a", check=False).lines[0] == (
        "Launch 4, kernel start, differs: "
        "the program launches this kernel with b, and nothing more with a."
    )


BY_OPTION = """
kernels = [f"kernel void k{i}(global int *a) {{ a[I] = {i} / 2 * N; }}" for i in range(4)]
p = build("".join(kernels), OPTION)
for kernel in (p.k0, p.k1, p.k2, p.k3):
    launch(kernel, numbers())
"""


def test_comparison_goes_on_from_harmless_other_work_to_the_first_wrong_output(simulator):
    for folder, option in [("a", "-DN=1"), ("b", "-DN=2")]:
        capture(simulator, BY_OPTION.replace("OPTION", repr(option)), folder=folder)
    facts = facts_of(simulator, "compare", "--output", "kept", "a", "b")
    assert verdicts(facts) == [("k2", "differs"), ("k0", "differs")]
    assert facts["counts"] == {"agrees": 1, "differs": 2}
    kept = [np.load(path)[0] for path in sorted(simulator.root.glob("kept/outputs/0-a.*.npy"))]
    assert kept == [1, 2]


# Only PoCL defines that macro.
BY_DRIVER = """
p = build('''kernel void same(global int *a) { a[I] *= 3; }
kernel void bug(global int *a) {
#ifdef POCL_DEVICE_ADDRESS_BITS
    a[I] += I == 5;
#endif
    a[I] += 2; }''')
launch(p.same, numbers(), count=32 if CHOOSES and platform.name == "Oclgrind" else 64)
launch(p.bug, numbers())
"""


@pytest.fixture
def both(simulator, tmp_path_factory):
    real.use_drivers(simulator, "pocl")
    simulator.env["XDG_CACHE_HOME"] = str(tmp_path_factory.getbasetemp() / "cache")
    return simulator


def compare(simulator, code, *words):
    return facts_of(
        simulator, "compare", "--drivers", "oclgrind,pocl", *words, "--", *program(code)
    )


@pytest.mark.parametrize("words", [[], ["--whole"]], ids=["plain", "whole"])
def test_wrong_output_is_kept_with_the_results_of_both_drivers(both, words):
    facts = compare(both, "CHOOSES = False" + BY_DRIVER, *words)
    assert (verdicts(facts), facts["kept"]) == ([("bug", "differs")], "clshim-reproducer")
    assert facts["launches"][0].get("differs_in") == ("outputs" if words else None)
    assert (facts["not_covered"] is None) == bool(words)
    folder = both.root / "clshim-reproducer/outputs"
    difference = np.load(folder / "0-a.pocl.npy") - np.load(folder / "0-a.oclgrind.npy")
    assert (difference.dtype, difference.nonzero()[0].tolist()) == ("i4", [5])


def test_only_the_whole_run_shows_work_that_the_program_chooses_by_device(both):
    code = "CHOOSES = True" + BY_DRIVER
    plain = compare(both, code, "--kernel", "same")
    assert (plain["ok"], "compare --whole" in plain["not_covered"]) == (True, True)
    (launch,) = compare(both, code, "--whole")["launches"]
    assert launch["reason"].startswith("its work size is 32 with oclgrind, and 64 with pocl.")


def test_program_that_fails_on_the_second_driver_is_no_agreement(both):
    facts = compare(both, "sys.exit(3 * (platform.name != 'Oclgrind'))", "--whole")
    assert facts["error"] == "on pocl, the program exited (status 3)"
