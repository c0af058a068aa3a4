"""When the capture layer waits, and how it captures a launch that it cannot wait for."""

import subprocess

import pytest

from captures import facts_of
from commands import environment, program
from scripted import (
    FILLED,
    HIDDEN,
    ON_HOST,
    OUT_OF_ORDER,
    PROFILING,
    Captured,
    plainly,
    script,
    use_cpus,
    use_nvidia,
)

TWO = f"buffer a 64 {FILLED}; buffer b 64 {FILLED}"
KERNELS_TYPE = "0x11f0"
DRIVERS = ["pocl", "rusticl", pytest.param("nvidia", marks=pytest.mark.gpu)]


@pytest.fixture
def cpus(request, linux, tmp_path_factory):
    if request.node.get_closest_marker("gpu"):
        return linux
    return use_cpus(linux, tmp_path_factory)


@pytest.fixture(params=DRIVERS)
def driver(request, cpus):
    if request.param == "nvidia":
        use_nvidia(cpus)
    return request.param


def test_gated_launches_are_captured_with_what_they_find_when_they_run(cpus, driver):
    """The second input is changed after the launches are enqueued, and the output after each."""
    steps = f"""{TWO}; gate g; add a b 16 <g >e; add a b 16 >f; queue r; add b b 16; finish;
        write a 0 64 <f; flush; open g; queue q; flush; queue r; show a"""
    saved = Captured(cpus, steps, drivers=driver)
    assert saved.result.out == plainly(cpus, steps, driver).out == "16\n"
    assert [saved.firsts(index) for index in range(3)] == [(1, 3), (3, 5), (1, 2)]
    assert facts_of(cpus, "replay", "--drivers", driver, "saved", **cpus.env)["counts"] == {
        "agrees": 3
    }


def test_gated_launch_is_stored_before_the_program_hears_of_its_end(cpus, driver):
    steps = f"buffer a 64 {FILLED | HIDDEN}; gate g; add a a 16 <g >e; release a; open g; wait e"
    assert Captured(cpus, f"{steps}; die", drivers=driver).firsts(0) == (1, 2)


def test_event_of_a_gated_launch_is_a_kernels(cpus, driver):
    steps = f"{TWO}; gate g; add a b 16 <g >e; open g; finish; event e"
    assert Captured(cpus, steps, drivers=driver).result.out.split()[:2] == [KERNELS_TYPE, "0"]


def test_cancelled_launch_ends_as_it_does_without_a_capture(cpus, driver):
    steps = f"{TWO}; gate g; add a b 16 <g >e; open g 5; wait e; event e"
    saved, plain = Captured(cpus, steps, drivers=driver), plainly(cpus, steps, driver)
    assert (saved.result.out, plain.status) == (plain.out, 0)
    assert "the program" not in saved.result.err
    assert saved.reasons == ["it was cancelled, or a command before it failed"]


def test_cancelled_launch_without_an_event_does_not_abort_pocl(cpus):
    saved = Captured(cpus, f"{TWO}; gate g; add a b 16 <g; open g 5; finish; show a")
    assert (saved.result.out, "the program" in saved.result.err) == ("16\n", False)


def test_event_of_a_gated_launch_has_the_kernels_times(cpus):
    steps = f"queue p {PROFILING}; {TWO}; gate g; slow a b 1 <g >e; open g; wait e; event e"
    assert int(Captured(cpus, steps).result.out.split()[2]) > 5_000_000


def test_launch_that_never_gets_its_turn_is_listed(cpus):
    saved = Captured(cpus, f"{TWO}; gate g; add a b 16 <g; die")
    assert saved.reasons == ["it was still waiting for its turn when its process ended"]


@pytest.mark.parametrize("local", [3, 1 << 20])
def test_gated_launch_that_the_driver_refuses_leaves_nothing_in_the_queue(cpus, local):
    steps = f"{TWO}; gate g; add a b {1 << 20} {local} <g; show a"
    saved = Captured(cpus, steps)
    assert saved.result.out == plainly(cpus, steps).out
    assert "work-group size" in saved.reasons[0]


def test_launch_that_the_driver_refuses_is_listed(cpus):
    saved = Captured(cpus, f"{TWO}; add a b 16 3; add a b 16")
    assert saved.reasons == ["the driver refused it", None]


def test_gated_launches_hold_a_limited_amount_of_memory(cpus):
    """No byte of the large buffers is touched, since the gate stays shut."""
    steps = f"buffer a {256 << 20}; buffer b 64; gate g; 3*add a a 1 <g; add b b 1; die"
    reasons = Captured(cpus, steps).reasons
    assert ["1 GiB" in reason for reason in reasons] == [False, False, True, True]


def test_unrelated_user_event_delays_nothing(cpus):
    saved = Captured(cpus, f"{TWO}; gate g; slow a b 1; die")
    assert saved.firsts(0) == (1, 7)


def test_launch_from_a_native_kernel_is_captured(cpus):
    saved = Captured(cpus, f"{TWO}; add a b 1; callback; show a")
    assert (saved.result.out, saved.firsts(1)) == ("18\n", (2, 3))


def test_threads_that_share_memory_take_turns(cpus):
    saved = Captured(cpus, f"{TWO}; add a b 1; threads 3; show a")
    assert [saved.firsts(index) for index in range(31)] == [(n, n + 1) for n in range(1, 32)]


@pytest.mark.parametrize(
    "queues", ["queue r; {}; flush; queue q", f"queue r {OUT_OF_ORDER}; {{}}"], ids=["two", "one"]
)
def test_capture_waits_for_a_command_that_writes_beside_the_launch(cpus, queues):
    """Otherwise the slow kernel's late write would fall between the reads, or after them."""
    steps = f"{TWO}; slow b b 1; finish; {queues.format('slow a b 1')}; add b a 1; finish"
    saved = Captured(cpus, steps, "--kernel", "add")
    assert saved.integers(0, "before", piece=1)[0] == 7


def test_capture_does_not_wait_for_a_queue_that_is_held_up(cpus):
    steps = f"{TWO}; gate g; queue r; write a 0 4 <g; queue q; add a b 1; die"
    assert Captured(cpus, steps).firsts(0) == (1, 2)


def test_launch_may_wait_for_a_queue_that_is_flushed_later(cpus):
    steps = f"{TWO}; buffer c 4; queue r; write c 0 4 >e; queue q; add a b 1 <e; die"
    assert Captured(cpus, steps, drivers="rusticl").firsts(0) == (1, 2)


POLLING = f"{TWO}; buffer h 64 {ON_HOST}; spin h h 1; add a b 16; flush; poke 2; show a"


@pytest.mark.parametrize(
    ("kernels", "awaited", "name"),
    [("*", "kernel spin", "spin"), ("add", "the commands before kernel add", "NAME")],
)
def test_kernel_that_polls_is_named_with_the_way_to_leave_it_out(cpus, kernels, awaited, name):
    words = ["capture", "--drivers=pocl", "--output=saved", f"--kernel={kernels}"]
    options = {"env": cpus.environment(**environment(cpus)), "cwd": cpus.root, "text": True}
    command = ["timeout", "60", program(cpus), *words, "--", *script(cpus, POLLING)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as running:
        line = running.stderr.readline()
        running.terminate()
    assert line.startswith(f"clshim: still waiting for {awaited}. ")
    assert line.endswith(f" --kernel=-{name}\n")


def test_launches_behind_a_kernel_that_is_left_out_are_captured(cpus):
    saved = Captured(cpus, POLLING, "--kernel=-spin")
    assert (saved.result.out, saved.firsts(0)) == ("32\n", (1, 2))


@pytest.mark.gpu
def test_launch_that_fails_while_it_runs_keeps_its_inputs_and_its_error(cpus):
    use_nvidia(cpus)
    saved = Captured(cpus, f"{TWO}; wild a b 1; finish", drivers="nvidia")
    (launch,) = saved.launches
    assert (launch["finished"], launch["failed"], launch["error"] < 0) == (False, True, True)
    assert launch["driver"].startswith("libnvidia-opencl.so.")
    assert saved.integers(0, "before")[0] == 1
