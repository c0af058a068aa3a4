"""What the tests of this folder share. Most run on Oclgrind, whose compiler is the quickest."""

import json

import real
from captures import facts_of
from commands import clshim
from harness import SOURCE


def use_oclgrind(rig):
    real.use_drivers(rig, "oclgrind")
    rig.env["OPENBLAS_NUM_THREADS"] = 1
    return rig


def program(code):
    return [real.SYSTEM_PYTHON, SOURCE / "tests/compare/small_program.py", code]


def capture(rig, code, *words, folder="saved", drivers="oclgrind", **options):
    words = ["--drivers", drivers, "--output", folder, *words, "--", *program(code)]
    clshim(rig, "capture", *words, **options)
    return rig.root / folder


def replay(rig, *words, folder="saved", **options):
    return facts_of(rig, "replay", *words, folder, **options)


def edit_source(folder, old, new):
    """Returns the file's name in the folder."""
    (path,) = [path for path in folder.glob("sources/*") if old in path.read_text()]
    path.write_text(path.read_text().replace(old, new))
    return f"sources/{path.name}"


def edit_launches(folder, change):
    for path in folder.glob("launches/*.json"):
        launch = json.loads(path.read_text())
        change(launch)
        path.write_text(json.dumps(launch))


def as_if_from_another_device(folder):
    edit_launches(folder, lambda launch: launch.update(device="another"))


def verdicts(facts):
    return [(launch["kernel"], launch["verdict"]) for launch in facts["launches"]]
