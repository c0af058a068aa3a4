"""Makes captures with the clshim command, and reads their folders."""

import json

import real
from commands import clshim
from harness import SOURCE


def scene(name, python=real.SYSTEM_PYTHON):
    return [python, SOURCE / "tests/programs/scenes.py", name]


def capture(rig, program, *words, drivers="pocl", **options):
    """Into the folder `saved`."""
    words = ["--drivers", drivers, "--output", "saved", *words]
    return clshim(rig, "capture", *words, "--", *program, **options)


def facts_of(rig, command, *words, **options):
    result = clshim(rig, command, "--json", *words, check=False, **options)
    facts = json.loads(result.out)
    assert result.status == (0 if facts["ok"] else 1)
    facts["counts"] = {name: count for name, count in facts["counts"].items() if count}
    return facts


def replay(rig, *words, drivers="pocl", folder="saved"):
    return facts_of(rig, "replay", "--drivers", drivers, *words, folder)


def launches(folder):
    paths = sorted(folder.glob("launches/*.json"), key=lambda path: int(path.stem))
    return [json.loads(path.read_text()) for path in paths]
