"""When --sync waits, and when it must not, on the driver that starts nothing unasked.

There a command that was waited for is complete (0) at once, and any other is still queued (3).
"""

import json
import subprocess

import pytest
from playing import play, player, use_lazy_driver

import real

WAITED, QUEUED = "0", "3"
QUEUES = "queue 1 0; queue 2 0; queue 3 1;"
HELD = "gate 9; marker 1 8 0 9;"


@pytest.fixture
def lazy(linux):
    return use_lazy_driver(linux)


def states(rig, script, **env):
    return play(rig, QUEUES + script, "sync", **env).all("state")


def notes(rig):
    records = map(json.loads, (rig.root / "all.json").read_text().splitlines())
    return [record["text"] for record in records if record.get("kind") == "sync"]


LAUNCH = "; launch 2 20 1 {}; state 20;"
CASES = {
    "nothing": (LAUNCH.format(""), WAITED),
    "unrelated user event": ("gate 9" + LAUNCH.format(""), WAITED),
    "another queue that is held": (HELD + LAUNCH.format(""), WAITED),
    "user event": ("gate 9" + LAUNCH.format(9), QUEUED),
    "user event that is set": ("gate 9; set 9 0" + LAUNCH.format(9), WAITED),
    "user event that was retained": ("gate 9; retain 9; release 9" + LAUNCH.format(9), QUEUED),
    "held event": (HELD + LAUNCH.format(8), QUEUED),
    "event behind a held one": (HELD + "marker 1 7 0; release 8" + LAUNCH.format(7), QUEUED),
    "event before a held one": ("marker 1 7 0;" + HELD + LAUNCH.format(7), WAITED),
    "event that is held no more": (HELD + "set 9 0" + LAUNCH.format(8), WAITED),
    "one of two gates": ("gate 9; gate 8; marker 2 -1 0 8 9; set 9 0" + LAUNCH.format(""), QUEUED),
    "both of two gates": (
        "gate 7; gate 9; gate 8; marker 2 -1 0 8 9; set 9 0; set 8 0" + LAUNCH.format(""),
        WAITED,
    ),
    "unflushed chain": ("marker 1 7 0; marker 3 8 0 7" + LAUNCH.format(8), WAITED),
    "flushed, then more": ("flush 1; marker 1 7 0" + LAUNCH.format(7), WAITED),
    "released queue": ("marker 1 7 0; marker 3 8 0 7; close 3" + LAUNCH.format(8), WAITED),
    "released awaited queue": (
        "marker 1 7 0; marker 2 -1 0 7; close 1" + LAUNCH.format(""),
        WAITED,
    ),
    "held command buffer": ("gate 9; replay 2 -1 2 9" + LAUNCH.format(""), QUEUED),
    "the same, naming its queue": ("gate 9; replay 2 -1 1 9" + LAUNCH.format(""), QUEUED),
    "command buffer elsewhere": ("gate 9; replay 1 -1 2 9" + LAUNCH.format(""), WAITED),
    "semaphore": ("obey 2 -1 0" + LAUNCH.format(""), QUEUED),
    "semaphore signalled before": ("signal 1 -1 0; obey 2 -1 0" + LAUNCH.format(""), WAITED),
    "semaphore signalled after": ("obey 2 -1 0; signal 1 -1 0" + LAUNCH.format(""), WAITED),
    "signal that is held": (HELD + "obey 2 -1 0; signal 1 -1 0" + LAUNCH.format(""), QUEUED),
    "signal that is used up": (
        "signal 1 -1 0; obey 2 -1 0; obey 2 -1 0" + LAUNCH.format(""),
        QUEUED,
    ),
    "cancelled event": (HELD + "set 9 -5" + LAUNCH.format(8), QUEUED),
    "cancelled queue": ("gate 9; marker 2 -1 0 9; set 9 -5" + LAUNCH.format(""), QUEUED),
    "cancelled, then finished": (
        "gate 9; marker 2 -1 0 9; set 9 -5; finish 2" + LAUNCH.format(""),
        WAITED,
    ),
    "cancelled, then read": (
        "gate 9; marker 2 -1 0 9; set 9 -5; read 2 -1 1" + LAUNCH.format(""),
        WAITED,
    ),
    "cancelled, then awaited": (
        "gate 9; marker 2 -1 0 9; set 9 -5; marker 2 7 0; wait 7" + LAUNCH.format(""),
        WAITED,
    ),
    "read that overtakes": (
        "gate 9; marker 3 -1 0 9; read 3 -1 1; marker 3 7 0" + LAUNCH.format(7),
        QUEUED,
    ),
    "unseen function": ("gate 9; unknown 2 -1 0 9" + LAUNCH.format(""), QUEUED),
    "unseen and unflushed": ("close 3; unknown 1 7 0" + LAUNCH.format(7), WAITED),
    "unseen, and all is set": ("gate 9; unknown 2 -1 0 9; set 9 0" + LAUNCH.format(""), WAITED),
}


@pytest.mark.parametrize("case", CASES)
def test_launch_is_waited_for_just_if_it_can_end_by_itself(lazy, case):
    script, state = CASES[case]
    assert states(lazy, script) == [state]


@pytest.mark.parametrize("case", CASES)
def test_capture_asks_the_same_model_and_ends(lazy, case):
    script, state = CASES[case]
    result = play(lazy, QUEUES + script, "capture", check=False)
    assert (result.values["launch"], result.values["state"]) == ("0", state)


@pytest.mark.parametrize(
    "earlier",
    [
        "gate 9; launch 1 8 1 9; set 9 0",
        "marker 1 7 0; flush 1; marker 1 8 0; marker 2 -1 0 7",
        "marker 1 7 0; marker 2 -1 0 7; flush 1; marker 1 8 0",
        "marker 1 7 0; read 1 -1 1; marker 1 8 0; marker 2 -1 0 7",
        "marker 1 7 0; marker 1 8 0 7",
    ],
)
def test_queue_that_the_command_does_not_need_is_not_flushed(lazy, earlier):
    assert states(lazy, earlier + LAUNCH.format("") + "objects; state 8") == [WAITED, QUEUED]


CALLBACKS = {
    "event": "marker 1 7 0; callback 7 5; flush 1",
    "native kernel": "native 1 -1 5",
    "SVM": "svm 1 -1 5",
    "destructor": "brief 1 -1 5",
    "build": "build 5",
    "context": "onfault 5; fault 1 -1 0",
}


@pytest.mark.parametrize("kind", CALLBACKS)
def test_launch_from_a_callback_is_not_waited_for_and_later_ones_are(lazy, kind):
    later = "; await 5; state 20; objects; launch 2 21 1; state 21; routine 5; launch 2 20 1"
    result = play(lazy, QUEUES + CALLBACKS[kind] + later, "all")
    assert (result.all("state"), result.values["sum2"]) == ([QUEUED, WAITED], "2")
    assert "add is not waited for, because it was enqueued from a callback" in notes(lazy)


def test_wait_is_given_up_when_a_callback_waits_for_its_caller(lazy):
    script = "marker 1 7 0; callback 7 5; launch 1 20 1; state 20; raise 6; finish 1;"
    result = play(lazy, QUEUES + script + "launch 1 21 1; state 21; routine 5; await 6", "all")
    assert result.all("state") == [QUEUED, WAITED]
    assert notes(lazy) == [
        "add is not waited for, because a callback of the program's has not returned"
    ]


def test_forked_child_does_not_wait_for_a_thread_that_it_lacks(lazy):
    script = "launch 1 -1 1; fork 5 1; launch 1 20 1; state 20; routine 5; launch 1 -1 1"
    result = play(lazy, QUEUES + script, "sync")
    assert (result.values["fork"], result.values["state"]) == ("0", WAITED)


@pytest.mark.parametrize("mode", ["sync", "capture"])
def test_forks_beside_a_launching_thread_end(lazy, mode):
    script = "thread 4;" + "fork 5 1;" * 20 + "join 4; routine 5; launch 1 -1 1; routine 4;"
    result = play(lazy, QUEUES + script + "launch 2 -1 1;" * 300 + "finish 2", mode)
    assert (result.all("fork"), result.values["sum2"]) == (["0"] * 20, "300")


def test_first_of_each_run_of_commands_that_are_not_waited_for_gets_a_note(lazy):
    held = "gate 9; launch 1 -1 1 9; launch 1 -1 1; set 9 0; launch 1 -1 1;"
    play(lazy, QUEUES + held + "gate 8; set 8 -5; read 1 -1 0 8", "all")
    assert notes(lazy) == [
        "add is not waited for, because it stands behind something that only the program can "
        "bring about",
        "clEnqueueReadBuffer is not waited for, because it stands behind a user event that was "
        "given an error",
    ]


def test_fault_is_returned_by_its_launch_and_nvidias_code_is_explained(lazy):
    result = play(lazy, QUEUES + "fault 1 7 0; close 1; close 2; close 3", "sync")
    assert (result.values["fault"], result.values["alive"]) == ("-9999", "0")
    assert "fault failed while it ran: an error (-9999). NVIDIA's driver gives" in result.err
    assert "illegal memory access" in result.err


@pytest.mark.parametrize("globs", ["poll", "other, P?l*", "*,-add"])
def test_excepted_kernel_holds_its_queue_until_the_program_has_waited(lazy, globs):
    script = "launch 1 19 1; state 19; poller 1 -1 0; launch 1 20 1; state 20; unpoll; finish 1;"
    script += "launch 1 21 1; state 21"
    assert states(lazy, script, CLSHIM_SYNC_EXCEPT=globs) == [WAITED, QUEUED, WAITED]


def test_kernel_that_polls_is_named_on_stderr_even_if_the_trace_goes_to_a_file(lazy):
    command = [str(word) for word in player(lazy, QUEUES + "poller 1 -1 0; unpoll")]
    env = lazy.environment(CLSHIM_SYNC=1, CLSHIM_TRACE=lazy.root / "trace")
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.readline()
        process.kill()
    assert said.startswith("clshim: still waiting for poll. If it polls memory")
    assert said.endswith("--sync-except or CLSHIM_SYNC_EXCEPT=poll\n")
    assert "sync: still waiting for poll" in (lazy.root / "trace").read_text()


def test_long_chain_of_gates_is_freed_by_the_last(lazy):
    gates = range(100, 1100)
    script = "".join(f"gate {gate}; marker 2 -1 0 {gate};" for gate in gates)
    script += "".join(f"set {gate} 0;" for gate in gates[1:]) + LAUNCH.format("")
    assert states(lazy, script + "set 100 0; launch 2 21 1; state 21") == [QUEUED, WAITED]


def test_our_flush_does_not_make_rusticls_finish_return_early(linux):
    real.use_drivers(linux, "rusticl")
    script = "queue 1 0; queue 2 0; marker 1 7 0; gate 9;" + "launch 1 -1 1 9;" * 50
    script += "launch 1 8 1; launch 2 -1 1 7; set 9 0; finish 1; state 8"
    assert play(linux, script, "sync").values["state"] == "0"
