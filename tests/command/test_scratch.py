"""The command's temporary folder."""

import os
import signal
import subprocess
import time

import pytest

from commands import environment, program


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGUSR1", "SIGKILL"])
def test_scratch_files_go_on_any_signal(linux, name):
    scratch = linux.root / "scratch"
    scratch.mkdir()
    waits = ["sh", "-c", "echo ready; exec sleep 60"]
    with subprocess.Popen(
        [program(linux), "compare", "--drivers", "a,b", "--", *waits],
        env=linux.environment(TMPDIR=scratch, **environment(linux)),
        cwd=linux.root,
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # as under nohup
    ) as process:
        assert process.stdout.readline() == b"ready\n"
        assert list(scratch.glob("*/capture/manifest.json"))
        os.killpg(process.pid, signal.Signals[name])
        assert process.wait(60) == -signal.Signals[name]
    deadline = time.monotonic() + 30 * (name == "SIGKILL")
    while list(scratch.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not list(scratch.iterdir())
