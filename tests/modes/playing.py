"""Plays scripts with player.c, plainly or in one of the modes."""

import re
import shutil

from commands import environment, program

MODES = {
    "sync": {"CLSHIM_SYNC": 1},
    "profile": {"CLSHIM_PROFILE": 1},
    "timeline": {"CLSHIM_TRACE": "timeline.json", "CLSHIM_TRACE_FORMAT": "chrome"},
    "all": {
        "CLSHIM_SYNC": 1,
        "CLSHIM_PROFILE": 1,
        "CLSHIM_TRACE": "all.json",
        "CLSHIM_TRACE_FORMAT": "json",
    },
    "capture": {},
}


def use_lazy_driver(rig):
    rig.register("lazy", rig.built("modes/mock_lazy"))
    return rig


def player(rig, script, seconds=20):
    """The command that plays it. Lines may also end with semicolons."""
    lines = filter(None, map(str.strip, re.split("[;\n]", script)))
    (rig.root / "script").write_text("\n".join(lines) + "\n")
    return [*rig.program("modes/player"), rig.root / "script", seconds]


def play(rig, script, mode=None, seconds=20, **options):
    command = player(rig, script, seconds)
    if mode == "capture":
        shutil.rmtree(rig.root / "saved", ignore_errors=True)
        command = [program(rig), "capture", "--output", "saved", "--", *command]
    for name in ("timeline.json", "all.json"):
        (rig.root / name).unlink(missing_ok=True)
    found = {} if "LD_LIBRARY_PATH" in rig.env else environment(rig)
    return rig.execute(command, timeout=seconds + 30, **found, **MODES.get(mode, {}), **options)
