"""Which launches a capture takes, and how it counts the others."""

import json
import shlex

import pytest

from captures import launches, replay
from commands import program
from harness import as_root
from scripted import FILLED, Captured, script, use_cpus

TWO = f"buffer a 1024 {FILLED}; buffer b 1024 {FILLED}"


@pytest.fixture
def cpus(linux, tmp_path_factory):
    return use_cpus(linux, tmp_path_factory)


def sample(rig, steps):
    return Captured(rig, f"{TWO}; {steps}; finish", "--launches", "sample")


def test_sample_takes_the_first_two_and_then_ever_rarer_ones(cpus):
    saved = sample(cpus, "600*add a b 1")
    assert saved.numbers == [1, 2, 8, 32, 128, 512]
    assert saved.counts == {"seen": 600, "chosen": 6, "not_sampled": 594}
    assert saved.firsts(5) == (512, 513)


@pytest.mark.parametrize(
    ("change", "is_new"),
    [
        ("add a b 4 2", False),
        ("add a b 2 2", True),
        ("add a b 4 1", True),
        ("buffer c 1024; add a c 4 2", False),
        ("buffer c 512; add a c 4 2", True),
        ("rebuild -DN=1; add a b 4 2", False),
        ("rebuild -DN=2; add a b 4 2", True),
    ],
)
def test_each_kernel_and_shape_is_sampled_by_itself(cpus, change, is_new):
    assert sample(cpus, f"3*add a b 4 2; {change}").numbers == [1, 2] + [4] * is_new


def test_shapes_past_the_limit_are_sampled_as_one(cpus):
    steps = [f"buffer c {4 * size}; add c b 1" for size in range(1, 101)]
    saved = sample(cpus, ";".join([*steps, "buffer c 4; 2*add c b 1"]))
    assert saved.numbers == [*range(1, 67), 72, 96, 101]
    assert saved.counts == {"seen": 102, "chosen": 69, "not_sampled": 33, "past_shapes": 32}


@pytest.mark.parametrize(
    ("globs", "names"),
    [("-add", ["three"]), ("-t*,*", ["add"]), ("a*,t*,-th*", ["add"]), ("-x", ["add", "three"])],
)
def test_name_with_a_minus_is_left_out(cpus, globs, names):
    saved = Captured(cpus, f"{TWO}; add a b 1; three a b b 1; finish", f"--kernel={globs}")
    assert [launch["kernel"] for launch in saved.launches] == names
    assert saved.counts == {"seen": 2, "chosen": len(names)}


def test_counts_take_in_command_buffers_children_and_a_process_that_is_killed(cpus):
    saved = Captured(cpus, f"{TWO}; 3*add a b 1; commands 5; fork; die", "--launches", "1")
    assert saved.counts == {"seen": 4, "chosen": 2, "in_command_buffers": 10}
    assert saved.numbers == [1, 1]
    assert len({launch["pid"] for launch in saved.launches}) == 2


def test_every_launch_past_the_size_limit_is_counted(cpus):
    saved = Captured(cpus, f"{TWO}; 100*add a b 1; show a", "--size-limit", "64K")
    whole = saved.reasons.count(None)
    assert (saved.result.out, 2 < whole < 8) == ("356\n", True)
    assert saved.counts == {"seen": 100, "chosen": 100, "no_room": 100 - whole}
    assert saved.reasons[whole:] == ["the size limit was reached"]
    assert [launch.get("is_last") for launch in saved.launches] == [None] * whole + [True]


LARGE_AND_SMALL = f"{TWO}; buffer c {1 << 20} {FILLED}; add c b 1; add a b 1; add c b 1; add a b 1"


def test_launch_that_is_larger_than_the_limit_stops_no_other(cpus):
    saved = Captured(cpus, LARGE_AND_SMALL, "--size-limit", "512K")
    assert (saved.numbers, saved.reasons[1:]) == ([1, 2, 4], [None, None])
    assert saved.counts["no_room"] == 2


def test_full_disk_loses_only_what_did_not_fit(cpus):
    """The large buffer fits once, and so not after the launch that changes it."""
    (cpus.root / "disk").mkdir()
    variables = [f"{name}={value}" for name, value in cpus.environment().items()]
    words = ["env", *variables, program(cpus), "capture", "--drivers=pocl", "--output=disk/saved"]
    command = shlex.join(map(str, [*words, "--", *script(cpus, LARGE_AND_SMALL)]))
    lines = f"mount -t tmpfs -o size=1536k none disk; {command}; cp -r disk/saved .; "
    lines += f"chown -R --reference=. saved {cpus.env['XDG_CACHE_HOME']}"
    result = cpus.execute([*as_root(), "unshare", "--mount", "sh", "-c", lines])
    assert "No space left on device" in result.err
    first = json.loads((cpus.root / "saved/launches/1.json").read_text())
    assert (first["not_captured"], first["is_last"]) == ("the folder could not be written", True)
    assert replay(cpus)["counts"]["agrees"] == 2


def test_launch_names_its_driver_and_the_build_that_took_effect(cpus):
    """The script builds twice, and then once more in a way that the driver refuses."""
    (launch,) = Captured(cpus, f"{TWO}; add a b 1").launches
    assert launch["program"]["units"][0]["options"] == "-DN=1"
    assert (launch["driver"].startswith("libpocl.so.2"), launch["device_twin"]) == (True, 0)


def test_second_of_two_devices_with_one_name_is_told_from_the_first(cpus):
    saved = Captured(cpus, f"{TWO}; add a b 1", POCL_DEVICES="pthread pthread")
    assert saved.launches[0]["device_twin"] == 1


@pytest.mark.parametrize(("name", "has_own_cache"), [("hashcat", True), ("other", False)])
def test_clients_caches_are_switched_off(cpus, name, has_own_cache):
    line = "echo $PYOPENCL_NO_CACHE $OPENCV_OPENCL_CACHE_ENABLE $CCACHE $XDG_CACHE_HOME"
    words = [program(cpus), "capture", "--output=saved", "--", "sh", "-c", line, name]
    *switches, cache = cpus.execute(words, check=False).out.split()
    assert switches == ["1", "0", "0"]
    assert (cache != cpus.env["XDG_CACHE_HOME"]) == has_own_cache


def test_launch_whose_file_was_never_written_is_listed(linux):
    line = "cd $CLSHIM_CAPTURE_OUTPUT/launches; touch 1.json; echo 7 > 2.json; touch 3.json"
    linux.execute(
        [program(linux), "capture", "--output=saved", "--", "sh", "-c", line], check=False
    )
    listing = {"kernel": "", "not_captured": "its process ended while it was being stored"}
    assert launches(linux.root / "saved") == [listing, 7, listing]


@pytest.mark.parametrize(
    ("after", "is_told"), [("rm saved/launches/[23].json", True), (":", False)]
)
def test_chosen_launches_that_have_no_file_are_told_of(cpus, after, is_told):
    line = shlex.join(map(str, script(cpus, f"{TWO}; 3*add a b 1")))
    words = ["capture", "--drivers=pocl", "--output=saved", "--", "sh", "-c", f"{line}; {after}"]
    said = cpus.execute([program(cpus), *words]).err
    assert ("clshim: 2 chosen launches are missing from saved" in said) == is_told
    assert ("missing" in said) == is_told
