"""clshim capture, replay and compare, with pyopencl, ffmpeg and clpeak on real drivers."""

import array
import shutil

import pytest

import real
from captures import capture, facts_of, launches, replay, scene
from commands import clshim
from harness import output_of, tool


@pytest.fixture
def cpus(linux, tmp_path_factory):
    real.use_drivers(linux, "pocl", "rusticl", "oclgrind")
    linux.env["XDG_CACHE_HOME"] = str(tmp_path_factory.getbasetemp() / "cache")
    return linux


def plainly(rig, name):
    return rig.execute(scene(name), LD_LIBRARY_PATH=rig.target.loader.parent, CLSHIM_DRIVERS="pocl")


def compare(rig, name, *words, drivers="pocl,rusticl"):
    return facts_of(rig, "compare", "--drivers", drivers, *words, "--", *scene(name))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("aliases", 1),
        ("large", 1),
        ("images", 1),
        ("hidden_from_host", 1),
        ("local_memory", 1),
        ("svm", 1),
        ("linked", 1),
        ("headers", 1),
        ("threads", 20),
        ("held_up", 1),
        ("computed_include", 1),
    ],
)
def test_launch_replays_equal_and_the_program_is_unchanged(cpus, name, count):
    assert capture(cpus, scene(name)).out == plainly(cpus, name).out != ""
    for launch in launches(cpus.root / "saved"):
        assert any(memory["before"] != memory["after"] for memory in launch["memory"])
    assert replay(cpus)["counts"] == {"agrees": count}


def test_chosen_launches_are_private_and_numpy_loads_their_data(cpus):
    capture(cpus, scene("integers"), "--kernel", "tri*", "--launches", "2-")
    folder = cpus.root / "saved"
    first, second = launches(folder)
    assert [(each["kernel"], each["number"]) for each in (first, second)] == [
        ("triple", 2),
        ("triple", 3),
    ]
    code = "import sys, numpy; print(*numpy.load(sys.argv[1]).view('i4')[:3])"
    loaded = output_of(real.SYSTEM_PYTHON, "-c", code, folder / first["memory"][0]["after"])
    assert loaded == "9 18 27\n"
    (source,) = folder.glob("sources/*")
    assert "kernel void triple" in source.read_text()
    assert not [path for path in [folder, *folder.rglob("*")] if path.stat().st_mode & 0o077]


def test_equal_contents_are_stored_once(cpus):
    capture(cpus, scene("integers"))
    assert len(list(cpus.root.glob("saved/data/*"))) == 7


def test_compare_names_the_sine_alone_and_keeps_it(cpus):
    facts = compare(cpus, "sines")
    assert facts["counts"] == {"agrees": 2, "differs": 1}
    (launch,) = facts["launches"]
    (difference,) = launch["differences"]
    assert (launch["kernel"], launch["launch"]) == ("wave", 2)
    assert [difference[key] for key in ("argument", "name", "type")] == [0, "y", "float"]
    assert 0 < difference["count"] <= difference["total"] == 256
    assert difference["largest_error"] > 16

    kept = cpus.root / facts["kept"]
    after = array.array("f", (kept / launches(kept)[0]["memory"][0]["after"]).read_bytes()[-1024:])
    assert after[difference["index"]] == pytest.approx(float(difference["captured"]))
    assert replay(cpus, folder=kept)["counts"] == {"agrees": 1}
    for tolerance in (["--ulps", 1 << 32], ["--relative", "1e20"]):
        assert replay(cpus, *tolerance, drivers="rusticl", folder=kept)["ok"]
    result = clshim(cpus, "replay", "--drivers", "rusticl", kept, check=False)
    assert result.lines[:2] == [
        "Launch 2, kernel wave, differs.",
        f"  argument 0 (y): {difference['count']} of 256 float elements differ",
    ]


def test_structure_is_compared_by_member_and_without_its_padding(cpus):
    (launch,) = compare(cpus, "structures")["launches"]
    (difference,) = launch["differences"]
    facts = [difference[key] for key in ("name", "member_offset", "type", "total")]
    assert facts == ["b", 40, "float", 256]
    (launch,) = replay(cpus, "--ulps", 0, drivers="rusticl", folder="clshim-reproducer")["launches"]
    places = [(each["name"], each.get("member_offset")) for each in launch["differences"]]
    assert places == [("b", 16), ("b", 20), ("b", 24), ("b", 36), ("b", 40), ("p", None)]


def test_structure_that_may_hold_a_union_is_compared_as_bytes(cpus):
    (launch,) = compare(cpus, "unions")["launches"]
    assert [(each["name"], each["type"]) for each in launch["differences"]] == [("b", "byte")]


@pytest.mark.parametrize(
    ("name", "count"), [("integers", 6), ("unwritten", 1), ("near_structures", 1)]
)
def test_compare_passes_what_agrees_and_leaves_nothing(cpus, name, count):
    facts = compare(cpus, name)
    assert (facts["ok"], facts["counts"], facts["kept"]) == (True, {"agrees": count}, None)
    assert not list(cpus.root.glob("clshim-*"))


@pytest.mark.parametrize("drivers", ["pocl,rusticl", "rusticl,pocl"])
def test_images_of_every_kind_go_from_one_driver_to_another(cpus, drivers):
    assert compare(cpus, "image_kinds", drivers=drivers)["counts"] == {"agrees": 3}


def test_launch_beyond_the_other_devices_limit_is_shown_with_both_numbers(cpus):
    (launch,) = compare(cpus, "large_group")["launches"]
    assert launch["verdict"] == "unsupported"
    assert launch["reason"] == "it needs 2048 work-items in a group, and the limit here is 1024"


def test_kernel_that_is_not_repeatable_is_not_blamed_on_the_other_driver(cpus):
    assert compare(cpus, "address", drivers="pocl,oclgrind")["counts"] == {"not_repeatable": 1}


def test_binary_that_the_process_built_is_compared_as_its_source(cpus):
    assert compare(cpus, "binary")["counts"] == {"agrees": 1}


def test_object_that_is_linked_is_stored_as_its_source_only_where_it_was_compiled(cpus):
    for kind in ("source", "binary"):
        shutil.rmtree(cpus.root / "saved", ignore_errors=True)
        capture(cpus, scene("linked_binary"), drivers="rusticl")
        (launch,) = launches(cpus.root / "saved")
        assert [unit["kind"] for unit in launch["program"]["units"]] == [kind]


def test_program_from_a_binary_replays_only_on_its_own_driver(cpus):
    plainly(cpus, "binary")
    assert "replays only on its own driver" in capture(cpus, scene("binary")).err
    assert replay(cpus)["counts"] == {"agrees": 1}
    facts = replay(cpus, drivers="rusticl")
    assert (facts["ok"], facts["counts"]) == (False, {"skipped": 1})


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("optional_include", "__has_include"),
        ("pointers", "pointers"),
        ("pointer_by_value", "pointer into SVM"),
        ("shared_host_memory", "share memory"),
    ],
)
def test_launch_that_cannot_be_captured_is_listed_with_the_reason(cpus, name, reason):
    result = capture(cpus, scene(name), check=False)
    assert (result.status, result.out) == (1, plainly(cpus, name).out)
    assert reason in result.err
    (listed,) = replay(cpus)["launches"]
    assert (listed["verdict"], reason in listed["reason"]) == ("not_captured", True)


def test_kernel_that_crashes_the_driver_can_be_replayed(cpus):
    assert capture(cpus, scene("crash"), check=False).status > 1
    (launch,) = replay(cpus)["launches"]
    assert (launch["kernel"], launch["verdict"]) == ("wild", "crashes")


def test_oclgrind_finds_a_read_out_of_bounds_and_a_race(cpus):
    capture(cpus, scene("careless"))
    found = {each["kernel"]: each for each in replay(cpus, drivers="oclgrind")["launches"]}
    assert "Invalid read of size 4" in found["past"]["driver_said"][0]
    assert "data race" in found["race"]["driver_said"][0]


def test_size_limit_stops_the_capture_and_not_the_program(cpus):
    result = capture(cpus, scene("integers"), "--size-limit", "40K")
    assert result.out == plainly(cpus, "integers").out
    assert "size limit" in result.err
    assert sum(path.stat().st_size for path in cpus.root.glob("saved/*/*")) <= 40 << 10
    counts = replay(cpus)["counts"]
    assert (0 < counts["agrees"] < 6, counts["agrees"] + counts["not_captured"]) == (True, 6)


PUT = """OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %put "put"
%void = OpTypeVoid
%int = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %int
%signature = OpTypeFunction %void %pointer
%answer = OpConstant %int 42
%put = OpFunction %void None %signature
%out = OpFunctionParameter %pointer
%start = OpLabel
OpStore %out %answer
OpReturn
OpFunctionEnd
"""


def test_program_in_spirv_replays_on_condas_pocl(linux):
    conda = real.conda()
    words = ["--target-env", "spv1.0", "-o", linux.root / "put.spv", "-"]
    output_of(conda / "bin/spirv-as", *words, input=PUT)
    linux.env.update(OPENCL_VENDOR_PATH=conda / "etc/OpenCL/vendors", CONDA_PREFIX=conda)
    capture(linux, [conda / "bin/python", *scene("il")[1:]])
    (launch,) = launches(linux.root / "saved")
    assert launch["program"]["units"][0]["kind"] == "il"
    assert launch["memory"][0]["before"] != launch["memory"][0]["after"]
    assert replay(linux)["counts"] == {"agrees": 1}


def test_layer_works_under_ocl_icd(cpus):
    layer = cpus.target.build / "tools/launches/capture/libclshim-capture.so"
    env = {"OPENCL_LAYERS": layer, "CLSHIM_CAPTURE_OUTPUT": "saved", "PYOPENCL_NO_CACHE": 1}
    env["OCL_ICD_VENDORS"] = real.installed("libpocl.so.2")
    real.run_through(cpus, scene("integers"), real.ocl_icd(), **env)
    assert replay(cpus)["counts"] == {"agrees": 6}


FILTERS = "format=yuv420p,hwupload,transpose_opencl,avgblur_opencl=4,hwdownload,format=yuv420p"
CLIENTS = {
    "ffmpeg": f"-v error -f lavfi -i testsrc=s=320x240:d=0.08 -init_hw_device opencl=cl:0.0 "
    f"-filter_hw_device cl -vf {FILTERS} -f md5 -",
    "clpeak": "--kernel-latency",
}


@pytest.mark.parametrize("name", [*CLIENTS, "pyopencl"])
def test_kernels_of_a_real_client_replay_equal(cpus, name):
    program = [real.SYSTEM_PYTHON, "-c", real.REDUCTION]
    if name in CLIENTS:
        program = [tool(name), *CLIENTS[name].split()]
    capture(cpus, program, "--launches", "1-18")
    count = len(launches(cpus.root / "saved"))
    assert replay(cpus)["counts"] == {"agrees": count}
    assert count >= 2


def test_capture_and_replay_under_wine(win64):
    real.use_intels_windows_driver(win64)
    shutil.copy(win64.target.loader, win64.root)
    shutil.copy(win64.target.build / "examples/saxpy.exe", win64.root)
    assert "correct" in capture(win64, ["saxpy.exe"], drivers="intel").out
    assert replay(win64, drivers="intel")["counts"] == {"agrees": 1}
