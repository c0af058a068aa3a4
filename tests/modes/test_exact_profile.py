"""The profile on the lazy driver, whose clock gives a launch as many microseconds as it adds."""

import json
import random
import re
import signal
import subprocess
from itertools import pairwise

import pytest
from playing import play, player, use_lazy_driver

import real
from commands import clshim, environment, program
from traces import parse, profile_rows

QUEUES = "queue 1 0; queue 2 0; queue 3 1;"
CLOSE = "; close 1; close 2; close 3"


@pytest.fixture
def lazy(linux):
    return use_lazy_driver(linux)


def tables(text):
    """The count and the total microseconds of `add` in each process's table."""
    rows = [profile_rows(part).get("add") for part in text.split("# OpenCL profile")[1:]]
    return [row and (row.count, round(row.total_ms * 1000)) for row in rows]


def row_of(text, name):
    return re.search(rf"^([^[\n]*?)  {name}\b", text, re.M)[1].split()


def run_profiled(rig, script, *words, **options):
    return clshim(rig, "run", "--profile", *words, "--", *player(rig, script), **options)


def test_table_has_exact_sums_and_counts_what_failed_or_never_ran(lazy):
    script = "launch 1 -1 100; launch 1 -1 300; read 1 -1 1; fault 1 -1 0; finish 1; launch 2 -1 9"
    err = play(lazy, QUEUES + script, "profile").err
    assert row_of(err, "add") == ["2", "0.400", "96.2%", "200.0", "300.0", "-", "-"]
    assert row_of(err, "clEnqueueReadBuffer") == ["4", "0.016", "3.8%", "4.0", "4.0", "16", "0.00"]
    assert err.endswith("# Commands that had not finished, failed or gave no times: 2\n")


def test_build_does_not_count_as_a_command_that_was_missed(lazy):
    err = play(lazy, QUEUES + "launch 2 -1 9; build 4", "profile").err
    assert err.endswith("gave no times: 1\n")


@pytest.mark.parametrize(
    "later", ["launch 1 -1 1;" * 1024, "queue 4 0;"], ids=["launches", "buffer"]
)
def test_finished_command_is_read_though_the_program_never_waits(lazy, later):
    script = QUEUES + "launch 1 -1 10; flush 1; objects;" + later + "kill 9"
    assert tables(run_profiled(lazy, script, check=False).err) == [(1, 10)]


WAITS = {
    "finish": "marker 2 -1 0 7; finish 2",
    "wait": "marker 2 8 0 7; wait 8",
    "blocking read": "read 2 -1 1 7",
    "polling": "poll 7",
}


@pytest.mark.parametrize("wait", WAITS)
@pytest.mark.parametrize("queue", [1, 3])
def test_killed_program_keeps_what_it_waited_for_on_any_queue(lazy, wait, queue):
    script = f"launch {queue} -1 10; launch {queue} -1 20; marker {queue} 7 0; flush {queue};"
    words = ["--trace=t.json", "--format", "json"]
    result = run_profiled(lazy, QUEUES + script + WAITS[wait] + "; kill 9", *words, check=False)
    assert (result.status, tables(result.err)) == (-signal.SIGKILL, [(2, 30)])
    assert tables(clshim(lazy, "report", "t.json").out) == [(2, 30)]


def test_held_commands_hide_no_later_ones_on_a_queue_that_is_out_of_order(lazy):
    script = "gate 9;" + "launch 3 -1 1 9;" * 100 + "launch 3 7 50; wait 7; kill 9"
    err = run_profiled(lazy, QUEUES + script, check=False).err
    assert (tables(err), err.split()[-1]) == ([(1, 50)], "100")


@pytest.mark.parametrize("how", [0, 1], ids=["exit", "_exit"])
def test_forked_child_has_a_table_of_its_own_work_only(lazy, how):
    script = f"build 4; fork 5 {how}; launch 1 -1 100; finish 1;"
    err = run_profiled(lazy, QUEUES + script + "routine 5; launch 1 -1 7; finish 1").err
    assert sorted(tables(err)) == [(1, 7), (1, 100)]
    assert err.count("builds, on the host") == 1


def test_forked_child_that_did_nothing_shows_nothing_of_its_parents(lazy):
    script = "launch 1 -1 100; finish 1; launch 1 -1 5; fork 5 0; finish 1"
    assert tables(play(lazy, QUEUES + script, "profile").err) == [(2, 105)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_run_passes_a_signal_on_prints_the_table_and_dies_of_it(lazy, number):
    script = QUEUES + "launch 1 -1 100; finish 1; launch 1 -1 1; pause"
    command = [str(word) for word in (program(lazy), "run", "--profile", *player(lazy, script))]
    (lazy.root / "tmp").mkdir()
    with subprocess.Popen(
        command,
        env=lazy.environment(TMPDIR=lazy.root / "tmp", **environment(lazy)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "paused\n"
        process.send_signal(number)
        err = process.stderr.read()
    assert (process.returncode, tables(err), err.split()[-1]) == (-number, [(1, 100)], "1")
    assert list((lazy.root / "tmp").iterdir()) == []


def test_run_gives_the_programs_status_and_needs_no_temporary_folder(lazy):
    assert clshim(lazy, "run", "--profile", "sh", "-c", "exit 7", check=False).status == 7
    assert clshim(lazy, "run", "--profile", "./absent", check=False).status == 127
    result = run_profiled(lazy, QUEUES + "launch 1 -1 5; finish 1", TMPDIR="/absent")
    assert tables(result.err) == [(1, 5)]


def test_killed_program_keeps_more_rows_than_fit_a_page(lazy):
    script = "".join(f"build {routine};" for routine in range(1, 70)) + "kill 9"
    rows = profile_rows(run_profiled(lazy, script, check=False).err)
    assert sorted(rows) == sorted(f"program#{number}" for number in range(1, 71))


@pytest.mark.parametrize("mode", ["profile", "timeline"])
@pytest.mark.parametrize("wait", WAITS)
def test_buffer_goes_as_soon_as_it_would_without_us(lazy, mode, wait):
    script = "queue 1 2; queue 2 0; brief 1 -1 0; marker 1 7 0; flush 1;" + WAITS[wait]
    script += "; objects; release 7"
    assert play(lazy, script, mode).values["objects"] == play(lazy, script).values["objects"]


def test_destructor_is_called_with_no_further_call_and_the_times_are_kept(lazy):
    script = "gate 9; launch 1 -1 100 9; brief 1 -1 5; launch 1 -1 20; set 9 0; flush 1; await 5"
    result = play(lazy, QUEUES + script + "; release 9" + CLOSE, "profile")
    assert (tables(result.err), result.values["alive"]) == ([(3, 125)], "0")


def test_event_is_not_asked_about_during_its_callback_nor_holds_up_others(lazy):
    script = "launch 1 7 100; launch 2 8 20; finish 2; callback 7 5; flush 1; await 4; wait 8;"
    script += "references 8; profile; raise 6; routine 5; raise 4; await 6"
    result = play(lazy, QUEUES + script, "profile")
    rows = json.loads(result.all("profile")[0])["rows"]
    assert [row["total_ns"] for row in rows if row["name"] == "add"] == [20_000]
    assert (tables(result.err), result.values["references"]) == ([(2, 120)], "1")


def test_our_reference_to_an_unfinished_event_is_not_shown(lazy):
    assert play(lazy, QUEUES + "launch 1 7 1; references 7", "profile").values["references"] == "1"


def test_twin_devices_get_a_table_each_and_keep_their_numbers(lazy):
    err = play(
        lazy, "queue 2 4; queue 1 0; launch 2 -1 9; launch 1 -1 5; finish 2; finish 1", "profile"
    ).err
    found = re.findall(r"^\[lazy\] (sloth.*)\n(?:.*\n){1,2} +1 +([\d.]+) .* add ", err, re.M)
    assert found == [("sloth", "0.005"), ("sloth (2)", "0.009")]


def test_without_a_clock_nothing_is_shown_as_measured(lazy):
    script = QUEUES + "launch 1 -1 1; read 1 -1 1; launch 2 -1 1"
    words = ["--trace=t.json", "--format", "json"]
    run_profiled(lazy, script, *words, LAZY_NO_CLOCK=1)
    records = parse(lazy.root / "t.json", "json")
    commands = [record for record in records if record["type"] == "command"]
    assert {(record["clock"], record.get("duration_ns")) for record in commands} == {("none", None)}
    printed = "\n".join(record["text"] for record in records if record["type"] == "profile")
    for text in (printed, clshim(lazy, "report", "t.json").out):
        assert row_of(text, "add") == ["1", "-", "-", "-", "-", "-", "-"]
        assert row_of(text, "clEnqueueReadBuffer") == ["4", "-", "-", "-", "-", "16", "-"]
        assert "has no clock, or gave no times. Add --sync" in text


def test_without_a_clock_sync_times_on_the_host_what_ran_alone(lazy):
    script = "launch 1 -1 1; gate 9; launch 1 -1 1 9; set 9 0; launch 1 -1 1; launch 1 -1 1"
    play(lazy, QUEUES + script, "all", LAZY_NO_CLOCK=1)
    records = parse(lazy.root / "all.json", "json")
    calls = {record["seq"]: record for record in records if record["type"] == "call"}
    launches = [r for r in records if r["type"] == "command" and r["name"] == "add"]
    assert [launch["clock"] for launch in launches] == ["host", "none", "none", "host"]
    times = [launch["duration_ns"] for launch in launches[::3]]
    assert times == [calls[launch["seq"]]["duration_ns"] for launch in launches[::3]]
    report = clshim(lazy, "report", "all.json").out
    assert float(row_of(report, "add")[3]) == sum(times) // 2 // 100 / 10
    assert "(2 not timed)" in report
    assert "these times are by the host's clock" in report


def test_rusticl_has_no_clock(linux):
    real.use_drivers(linux, "rusticl")
    err = play(linux, "queue 1 0; launch 1 -1 1; finish 1", "profile").err
    assert row_of(err, "add")[0] == "1"
    assert "0.000" not in row_of(err, "add")


def test_rows_so_far_can_be_had_as_json(lazy):
    script = "launch 1 -1 100; launch 1 -1 20; flush 1; objects; launch 2 -1 1; profile"
    result = play(lazy, QUEUES + script, "profile")
    text, too_small = result.all("profile")
    facts = json.loads(text)
    assert (facts["missed"], too_small) == (1, "-30")
    kernel, build = facts["rows"]
    same = {"driver": "lazy", "bytes": 0, "untimed": 0, "host_clock": False}
    assert kernel == {
        **same,
        "kind": "command",
        "device": "sloth",
        "name": "add",
        "count": 2,
        "total_ns": 120_000,
    }
    assert build == {**build, **same, "kind": "build", "device": None, "name": "program#1"}
    assert play(lazy, "profile", "sync").all("profile") == ["1"]


def tracks_of(rig):
    records, tracks = parse(rig.root / "timeline.json", "chrome"), {}
    names = {r["tid"]: r["args"]["name"] for r in records if r.get("name") == "thread_name"}
    for record in records:
        if record.get("cat") == "device":
            start = round(record["ts"] * 1000)
            span = (start, start + round(record["dur"] * 1000))
            tracks.setdefault((names[record["tid"]], record["tid"]), []).append(span)
    for spans in tracks.values():
        assert all(one[1] <= other[0] for one, other in pairwise(sorted(spans)))
    return tracks


def test_commands_of_a_queue_in_order_share_a_track_and_never_overlap(lazy):
    amounts = random.Random(1).choices(range(1, 50), k=200)
    play(
        lazy,
        "queue 1 2;" + "".join(f"launch 1 {n} {a};" for n, a in enumerate(amounts)) + "finish 1",
        "timeline",
    )
    (((name, _), spans),) = tracks_of(lazy).items()
    assert name == "device: queue#1 [lazy]"
    assert [end - start for start, end in spans] == [1000 * amount for amount in amounts]


@pytest.mark.parametrize("count", [3, 40])
def test_commands_that_overlap_get_a_track_each(lazy, count):
    burst = "".join(f"launch 1 {n} {900_000 - n};" for n in range(count)) + "finish 1;"
    play(lazy, "queue 1 3;" + burst, "timeline", LAZY_AT_ONCE=1)
    names = [name for name, _ in tracks_of(lazy)]
    assert names == ["device: queue#1 [lazy]"] + ["device: queue#1 [lazy], at the same time"] * (
        count - 1
    )
