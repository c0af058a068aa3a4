"""Plants a seeded sample of faults, one at a time, and lists those that the tests miss."""

import argparse
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from mutants import mutants_of

SOURCE = Path(__file__).resolve().parents[2]
COPY = SOURCE / "build/mutate"
BUILD = COPY / "build/linux"


def run(*command):
    return subprocess.run(command, cwd=COPY, capture_output=True, text=True)


def copy_source():
    """Files that have not changed are left alone, so that they are not compiled again."""
    listing = ["git", "-C", SOURCE, "ls-files", "-co", "--exclude-standard"]
    names = set(subprocess.check_output(listing, text=True).splitlines())
    for name in names:
        source, copy = SOURCE / name, COPY / name
        if source.exists() and not (copy.exists() and copy.read_bytes() == source.read_bytes()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
    for folder in COPY.iterdir():
        if folder == BUILD.parent:
            continue
        for path in folder.rglob("*"):
            if path.is_file() and not (SOURCE / path.relative_to(COPY)).exists():
                path.unlink()
    BUILD.parent.mkdir(exist_ok=True)
    for path in (SOURCE / "build").iterdir():
        link = BUILD.parent / path.name
        if path.name not in ("linux", "mutate") and not link.is_symlink():
            link.symlink_to(path)


def build():
    if not (BUILD / "build.ninja").exists():
        run("meson", "setup", BUILD, "-Dtests=true").check_returncode()
    return run("ninja", "-C", BUILD).returncode == 0


def first_failure(tests, seconds=None):
    """The test that fails first, "a hang", or None."""
    command = [sys.executable, "-m", "pytest", "-qx", "--tb=no"]
    command += ["--only=linux", *tests]
    options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, cwd=COPY, **options) as child:
        try:
            said = child.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return "a hang"
    if child.returncode == 0:
        return None
    found = re.search(r"^(?:FAILED|ERROR) (\S+)", said, re.M)
    if not found:
        sys.exit(f"pytest could not run:\n{said}")
    return found[1]


def candidates(places):
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    compiled = {(BUILD / command["file"]).resolve() for command in commands}
    found = []
    for path in sorted(compiled):
        name = path.relative_to(COPY.resolve())
        if name.suffix == ".c" and any(name.is_relative_to(place) for place in places):
            found += mutants_of(name, path.read_text())
    return found


def try_mutant(mutant, tests, seconds):
    """Returns whether it was caught, or None if it does not compile."""
    path = COPY / mutant.path
    text = path.read_text()
    try:
        path.write_text(mutant.planted_in(text))
        if not build():
            return None
        failure = first_failure(tests, seconds)
    finally:
        path.write_text(text)
    if failure:
        print(f"caught by {failure}: {mutant.described(text).splitlines()[0]}", flush=True)
    else:
        print(f"SURVIVED {mutant.described(text)}", flush=True)
    return bool(failure)


def main():
    parser = argparse.ArgumentParser(prog="scripts/mutate", description=__doc__)
    parser.add_argument("places", nargs="+", metavar="FOLDER", help="a folder or a C file")
    parser.add_argument(
        "--tests", nargs="+", default=["tests"], help="which to run; all by default"
    )
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    copy_source()
    if not build():
        sys.exit("The source does not build")
    mutants = candidates(options.places)
    if not mutants:
        sys.exit(f"The linux build compiles nothing in {' '.join(options.places)}")
    random.Random(options.seed).shuffle(mutants)
    start = time.monotonic()
    failure = first_failure(options.tests)
    if failure:
        sys.exit(f"{failure} fails with no fault planted")
    seconds = 4 * (time.monotonic() - start) + 60

    outcomes = []
    for mutant in mutants:
        is_caught = try_mutant(mutant, options.tests, seconds)
        if is_caught is not None:
            outcomes.append(is_caught)
        if len(outcomes) == options.count:
            break
    print(f"{outcomes.count(True)} caught, {outcomes.count(False)} survived")
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
