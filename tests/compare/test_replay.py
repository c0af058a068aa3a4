"""clshim replay: its report, its options, and folders that people have handled."""

import shutil

import numpy as np
import pytest
from comparing import (
    as_if_from_another_device,
    capture,
    edit_launches,
    edit_source,
    replay,
    use_oclgrind,
    verdicts,
)

import real
from captures import capture as capture_program
from captures import launches, scene
from commands import clshim, environment
from harness import Rig, Target, output_of

THREE = """
open("step.h", "w").write("#define STEP 5\\n")
p = build('''#include "step.h"
kernel void add(global int *a) { a[I] += STEP; }
kernel void scale(global float *y, float by) { y[I] *= by; }''', "-I .")
a = numbers()
for by in (2, 4, 3):
    launch(p.add, a)
    launch(p.scale, numbers("f4"), np.float32(by))
"""


@pytest.fixture
def simulator(linux):
    return use_oclgrind(linux)


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    return capture(use_oclgrind(Rig(Target("linux"), tmp_path_factory.mktemp("three"))), THREE)


@pytest.fixture
def saved(simulator, three):
    return shutil.copytree(three, simulator.root / "saved")


def test_kernel_shows_its_worst_launch_and_keeps_it_with_both_outputs(simulator, saved):
    name = edit_source(saved, "*= by", "*= I == 9 ? by * by : by")
    facts = replay(simulator, "--output", "kept")
    (launch,) = facts["launches"]
    assert (facts["counts"], facts["edited"]) == ({"agrees": 3, "differs": 3}, [name])
    assert (launch["launch"], launch["later_launches"], facts["kept"]) == (4, 2, "kept")
    assert launch["differences"] == [
        {"argument": 0, "name": "y", "type": "float", "type_is_inferred": False}
        | {"wrong": True, "rule": "size", "count": 1, "total": 64, "index": 9}
        | {"captured": "40", "replayed": "160", "largest_error": 1 << 24}
        | {"largest_relative_error": "3", "worst_index": 9}
        | {"scaled_error": pytest.approx(120 / (160 + 128))}
    ]
    outputs = {path.name: np.load(path) for path in simulator.root.glob("kept/outputs/*")}
    assert sorted(outputs) == ["0-y.captured.npy", "0-y.replayed.npy"]
    difference = outputs["0-y.replayed.npy"] - outputs["0-y.captured.npy"]
    assert (difference.dtype, difference.tolist()) == ("f4", [0] * 9 + [120] + [0] * 54)

    result = clshim(simulator, "replay", "kept", check=False)
    assert result.err == f"clshim: {name} has been edited, and was built as it now is\n"
    assert result.lines == [
        "Launch 4, kernel scale, differs.",
        "  argument 0 (y): 1 of 64 float elements differ",
        "    first at index 9: 40 captured, 160 replayed",
        "    largest error: 16777216 ULPs; relative, 3; scaled, 0.417 at index 9",
        "Launches on Oclgrind Simulator (Oclgrind): 1 differ.",
    ]


def test_imprecise_launch_is_shown_and_is_no_failure(simulator, saved):
    edit_source(saved, "*= by", "*= by * (by == 3 ? 1.0001f : 1)")
    facts = replay(simulator)
    assert (facts["ok"], facts["counts"]) == (True, {"agrees": 5, "imprecise": 1})
    assert clshim(simulator, "replay", "--output", "kept", saved).lines[:2] == [
        "Launch 6, kernel scale, is imprecise.",
        "  argument 0 (y): 61 of 64 float elements differ slightly",
    ]
    assert len(list(simulator.root.glob("kept/outputs/*.npy"))) == 2
    assert replay(simulator, "--relative", "1e-5")["counts"] == {"agrees": 5, "differs": 1}
    assert replay(simulator, "--ulps", 2000)["counts"] == {"agrees": 6}


def test_what_an_imprecise_kernel_prints_is_left_out(simulator, saved):
    edit_source(saved, "*= by;", '*= by * 1.0001f; printf("scaled\\n");')
    (launch,) = replay(simulator)["launches"]
    assert (launch["verdict"], launch["driver_said"]) == ("imprecise", [])


def test_gross_error_is_not_folded_into_an_earlier_small_one(simulator, saved):
    edit_source(saved, "*= by", "*= by * (by == 3 ? 2 : 1.0001f)")
    found = [(each["launch"], each["verdict"]) for each in replay(simulator)["launches"]]
    assert found == [(6, "differs"), (2, "imprecise")]


def test_faults_are_printed_before_what_is_imprecise(simulator, saved):
    edit_source(saved, "*= by", "*= by * (by == 3 ? 2 : 1.0001f)")
    lines = clshim(simulator, "replay", saved, check=False).lines
    assert [line for line in lines if line.startswith("Launch ")] == [
        "Launch 6, kernel scale, differs.",
        "Launch 2, kernel scale, is imprecise.",
    ]


def test_launch_with_too_many_differences_lists_its_worst(simulator):
    parameters = ", ".join(f"global float *y{i}" for i in range(20))
    body = "".join(f"y{i}[I] *= 2 + {i + 1} * BUG;" for i in range(20))
    program = f"p = build('#define BUG 0\\nkernel void many({parameters}) {{ {body} }}')\n"
    program += "launch(p.many, *(numbers('f4') for _ in range(20)))"
    edit_source(capture(simulator, program), "BUG 0", "BUG 1")
    (launch,) = replay(simulator)["launches"]
    assert sorted(each["argument"] for each in launch["differences"]) == list(range(4, 20))


MANY = """
kernels = [f"kernel void k{i}(global float *y) {{ y[I] *= 2 + {i + 1} * BUG; }}" for i in range(13)]
p = build("#define BUG 0\\nkernel void gone(global int *a) { *a = 7; }" + "".join(kernels))
for name in ["gone"] + [f"k{i}" for i in range(13)]:
    launch(getattr(p, name), numbers("f4"), count=1)
"""


def test_kernels_are_ranked_and_the_rest_are_counted(simulator):
    saved = capture(simulator, MANY)
    edit_source(saved, "BUG 0", "BUG 0.5f")
    edit_source(saved, "void gone", "void renamed")
    expected = [(f"k{i}", "differs") for i in reversed(range(13))] + [("gone", "fails")]
    assert verdicts(replay(simulator)) == expected
    lines = clshim(simulator, "replay", saved, check=False).lines
    shown = [line.split()[3] for line in lines if line.startswith("Launch ")]
    assert shown == [f"k{i}," for i in range(12, 2, -1)] + ["gone,"]
    assert lines[-2] == "Kernels that only --json lists: 3 more differ."


@pytest.mark.parametrize(
    ("words", "timed"),
    [
        (["--kernel", "sc*"], {"scale": 3}),
        (["--kernel=-sc*", "--launches", "2-"], {"add": 2}),
        (["--launches", "1,4-5"], {"add": 2, "scale": 1}),
        (["--launches", "sample"], {"add": 2, "scale": 2}),
    ],
)
def test_chosen_launches_alone_are_run_and_timed(simulator, saved, words, timed):
    facts = replay(simulator, "--profile", *words)
    assert facts["counts"] == {"agrees": sum(timed.values())}
    assert facts["not_examined"]["not_sampled"] == 2 * ("sample" in words)
    assert {row["kernel"]: row["launches"] for row in facts["profile"]} == timed
    totals = [row["total_ns"] for row in facts["profile"]]
    assert totals == sorted(totals, reverse=True)
    assert all(0 < r["least_ns"] * r["launches"] <= r["total_ns"] for r in facts["profile"])


def test_profile_is_a_table(simulator, saved):
    head, row, _ = clshim(simulator, "replay", "--profile", "--kernel", "add", saved).lines
    total, count, mean, least, kernel = row.split()
    assert " ".join(head.split()) == "total ms launches mean ms least ms kernel"
    assert (count, kernel, float(mean)) == ("3", "add", pytest.approx(float(total) / 3, abs=1e-3))
    assert float(least) <= float(mean)


def test_choice_that_fits_nothing_is_an_error(simulator, saved):
    assert "none of its launches fits" in replay(simulator, "--kernel", "other")["error"]


def test_deleted_launches_are_passed_over_and_counted(simulator, saved):
    for number in (1, 4, 6):
        (saved / f"launches/{number}.json").rename(saved / f"launches/{number}.json~")
    facts = replay(simulator)
    assert (facts["ok"], facts["counts"]) == (True, {"agrees": 3})
    assert facts["not_examined"]["deleted"] == 3
    assert (
        clshim(simulator, "replay", saved).lines[-1] == "Not examined: 3 deleted from the folder."
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_line_endings_and_encodings_are_no_edit(simulator, saved, encoding):
    for path in [*saved.rglob("*.json"), *saved.glob("sources/*")]:
        path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    facts = replay(simulator)
    assert (facts["counts"], facts["edited"]) == ({"agrees": 6}, [])


def test_edit_may_change_a_header_and_add_an_include(simulator, saved):
    edit_source(saved, '#include "step.h"', '#if 0\n#include "none.h"\n#endif\n#include "step.h"')
    assert replay(simulator)["counts"] == {"agrees": 6}
    edit_source(saved, "STEP 5", "STEP 6")
    facts = replay(simulator)
    assert (verdicts(facts), len(facts["edited"])) == ([("add", "differs")], 2)


def test_compilers_message_names_the_programs_own_header(simulator, saved, three):
    edit_source(saved, "#define STEP 5", "\n#error oh dear")
    said = [launch["driver_said"] for launch in replay(simulator)["launches"]]
    assert [f"{three.parent}/step.h:2:2: error: oh dear" in lines for lines in said] == [True] * 2


def put(*path, value):
    def change(launch):
        for step in path[:-1]:
            launch = launch[step]
        launch[path[-1]] = value

    return change


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda launch: launch.pop("global"), "global is missing"),
        (put("global", value=[1, 2, 3, 4]), "global has too many numbers"),
        (put("global", value=64), "global is no list"),
        (put("local", value=[1, 1]), "local is not as long as global"),
        (put("kernel", value=7), "kernel is no text"),
        (put("finished", value="yes"), "finished is neither true nor false"),
        (put("memory", 0, "size", value=-1), "memory[0].size is no whole number"),
        (put("memory", 0, "kind", value="pipe"), "memory[0].kind is not known"),
        (put("memory", 0, "unset", value=[[250, 7]]), "memory[0].unset[0] lies outside"),
        (put("memory", 0, "left_by", value=[[0, 4]]), "memory[0].left_by[0] has too few"),
        (put("arguments", 0, "memory", value=1), "arguments[0].memory lies outside"),
        (put("arguments", 0, "offset", value=1), "arguments[0] has an offset and a size that"),
        (put("arguments", 0, value={"kind": "bytes", "bytes": "0"}), "arguments[0].bytes is not"),
        (put("program", "units", value=[]), "program.units is empty"),
        (
            put("program", "units", 0, "files", 0, "includes", value=[2]),
            "program.units[0].files[0].includes[0] names a header that is not there",
        ),
    ],
)
def test_error_names_the_bad_field(simulator, saved, change, words):
    edit_launches(saved, change)
    assert replay(simulator)["error"].startswith(f"launches/1.json is damaged: {words}")


def needs_local_memory(launch):
    launch["arguments"] += [{"kind": "empty", "size": 20000}] * 2


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (put("local", value=[2048]), "2048 work-items in a group, and the limit here is 1024"),
        (needs_local_memory, "40000 bytes of local memory, and the limit here is 32768"),
        (
            put("program", "units", 0, "options", value="-cl-std=CL9.0"),
            "OpenCL C 9.0, and this device has OpenCL C 1.2",
        ),
    ],
)
def test_launch_beyond_the_device_is_unsupported_and_no_pass_alone(
    simulator, saved, change, reason
):
    as_if_from_another_device(saved)
    edit_launches(saved, lambda launch: launch["kernel"] == "add" and change(launch))
    facts = replay(simulator)
    assert (facts["ok"], facts["counts"]) == (True, {"agrees": 3, "unsupported": 3})
    assert facts["launches"][0]["reason"] == f"it needs {reason}"
    assert replay(simulator, "--kernel", "add")["error"] == "no launch could be compared"


def test_memory_beyond_the_device_is_unsupported(simulator):
    program = "p = build('kernel void add(global int *a) { a[I] += 1; }')\n"
    program += "launch(p.add, cl.Buffer(context, cl.mem_flags.READ_WRITE, 1 << 21))"
    as_if_from_another_device(capture(simulator, program))
    simulator.env["OCLGRIND_GLOBAL_MEM_SIZE"] = 1 << 20
    (launch,) = replay(simulator)["launches"]
    reason = "it needs 2097152 bytes in one piece of memory, and the limit here is 1048576"
    assert (launch["verdict"], launch["reason"]) == ("unsupported", reason)


@pytest.mark.parametrize(
    ("code", "lacking"),
    [
        ("a[I] = sub_group_unknown", "cl_khr_subgroups"),
        ("\n#error cl_intel_subgroups is needed\n", "cl_intel_subgroups"),
        ("\n#error cl_khr_fp64 is here\n", None),
        ("a[I] = half_life", None),
    ],
)
def test_failed_build_is_unsupported_only_for_what_the_device_lacks(
    simulator, saved, code, lacking
):
    edit_source(saved, "a[I] += STEP", code)
    launch = replay(simulator)["launches"][0]
    expected = ("fails", "clBuildProgram returned -11 (CL_BUILD_PROGRAM_FAILURE)")
    if lacking:
        expected = ("unsupported", f"it needs {lacking}, which this device lacks")
    assert (launch["verdict"], launch["reason"]) == expected


LARGE = """
p = build("kernel void pick(global int *a, global int *b) { a[1] = a[0] + b[0]; }")
big = [numbers(count=1 << 17) for _ in range(3)]
for first, second, value in [(0, 1, 5), (0, 1, 5), (1, 0, 6), (2, 2, 7), (0, 2, 8)]:
    cl.enqueue_copy(queue, big[first], np.int32([value]))
    launch(p.pick, big[first], big[second], count=1)
"""


def test_large_buffer_that_is_kept_between_launches_gets_each_ones_contents(simulator):
    saved = capture(simulator, LARGE)
    assert replay(simulator)["counts"] == {"agrees": 5}
    edit_source(saved, "a[1] = a[0] + b[0];", "a[1] = a[0] + b[0]; if (a[0] == 6) b[9] = 0;")
    facts = replay(simulator)
    assert (facts["counts"], facts["launches"][0]["launch"]) == ({"agrees": 4, "differs": 1}, 3)


SHAPED = """
p = build('''typedef struct { char tag; float x; short n; } item;
kernel void k(global item *items, write_only image2d_t out, global const int *unchanged) {
    items[I].x = 1.5f; write_imagef(out, (int2)(I % 4, I / 4), (float4)(I)); }''')
form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
image = cl.Image(context, cl.mem_flags.COPY_HOST_PTR, form, (4, 2), hostbuf=np.zeros(32, "f4"))
launch(p.k, buffer(np.zeros(24, "i4")), image, numbers(), count=8)
"""


def test_kept_outputs_have_the_members_of_a_structure_and_the_shape_of_an_image(simulator):
    edit_source(capture(simulator, SHAPED), "1.5f", "2.5f")
    replay(simulator, "--output", "kept")
    outputs = {path.stem: np.load(path) for path in simulator.root.glob("kept/outputs/*")}
    assert len(outputs) == 4
    assert outputs["0-items.replayed"].dtype.names == ("at0", "at4", "at8")
    assert outputs["0-items.replayed"]["at4"].tolist() == [2.5] * 8
    assert outputs["1-out.captured"][:, :, 3].tolist() == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_capture_that_was_cut_short_is_no_agreement(simulator):
    capture(simulator, THREE, "--size-limit", "40K")
    facts = replay(simulator)
    assert (facts["ok"], facts["cut_short"], sum(facts["counts"].values())) == (False, True, 6)
    assert set(facts["counts"]) == {"agrees", "not_captured"}
    assert replay(simulator, "--launches", "1")["ok"]


COUNTER = """
p = build("global int total; kernel void k(global int *a) { *a = ++total; }", "-cl-std=CL2.0")
for _ in range(3):
    launch(p.k, numbers(), count=1)
"""


def test_state_in_a_global_variable_is_not_blamed_on_a_driver(linux):
    real.use_drivers(linux, "pocl")
    capture(linux, COUNTER, "--launches", "3", drivers="pocl")
    (launch,) = replay(linux)["launches"]
    assert (launch["verdict"], "global variable" in launch["reason"]) == ("not_repeatable", True)


def build_and_run(simulator, folder, *words):
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "main.c", simulator.target.loader]
    output_of("cc", *flags, cwd=simulator.root / folder)
    return simulator.execute([f"{folder}/a.out", *words], check=False, **environment(simulator))


def test_exported_launch_builds_and_tells_right_from_wrong(simulator, saved):
    assert clshim(simulator, "replay", "--export", "out", "--launches", "4-", saved).lines == [
        "Launch 4, kernel scale, is in out. Build it there with: cc main.c -lOpenCL",
        "That is one of 3 launches. --kernel and --launches choose another.",
    ]
    shutil.rmtree(saved)
    assert build_and_run(simulator, "out", "Oclgrind").status == 0
    result = np.fromfile(simulator.root / "out/memory0-result.bin", "f4")
    assert result.tolist() == list(range(4, 260, 4))

    source = simulator.root / "out/unit0.cl"
    source.write_text(source.read_text().replace("*= by", "*= by + (I > 61)"))
    wrong = build_and_run(simulator, "out")
    assert wrong.status == 1
    assert wrong.lines[1] == "memory0: 2 of 64 4-byte elements differ. Element 62 is 315, not 252."
    assert build_and_run(simulator, "out", "no such name").status == 2


KINDS = ["aliases", "images", "image_kinds", "local_memory", "svm", "linked", "headers"]


@pytest.mark.full
@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_launch_can_be_exported(linux, name):
    real.use_drivers(linux, "pocl")
    capture_program(linux, scene(name))
    for number in [launch["number"] for launch in launches(linux.root / "saved")]:
        clshim(linux, "replay", "--export", f"out{number}", "--launches", number, "saved")
        result = build_and_run(linux, f"out{number}")
        assert (result.status, result.lines[-1][:17]) == (0, "The results match"), result


@pytest.mark.parametrize(
    "words",
    [
        "replay --export . x",
        "replay --export new --json x",
        "replay --output . x",
        "replay --launches some x",
        "replay --whole x",
        "replay --trace x",
        "compare vendors",
        "compare vendors layers third",
        "compare --trace vendors layers",
        "compare --whole -- true",
    ],
)
def test_wrong_usage(linux, words):
    assert clshim(linux, *words.split(), check=False).status == 2
