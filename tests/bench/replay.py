"""How long a replay takes beside its capture, on PoCL."""

import shutil
import time

from common import medians, print_table, print_target

LAUNCHES, SIZE = 100, 80_000_000
WAYS = {"is only read": "read", "changes in each launch": "change"}


def run(bench):
    saved = bench.scratch / "saved"

    def seconds(*words):
        start = time.perf_counter()
        printed = bench.run("clshim", [bench.build / "tools/clshim", *words], CLSHIM_DRIVERS="pocl")
        return None if printed is None else time.perf_counter() - start

    def capture(way):
        shutil.rmtree(saved, ignore_errors=True)
        program = [bench.program("replay"), LAUNCHES, SIZE, way]
        return seconds("capture", "--output", saved, "--", *program)

    if capture("read") is None:
        print("\nThere is no PoCL, so replays were not measured.")
        return
    found = {}
    for name, way in WAYS.items():
        capture(way)
        measures = {"capture": lambda w=way: capture(w), "replay": lambda: seconds("replay", saved)}
        found[name] = medians(5, measures)
    rows = [
        [name, f"{t['capture']:.2f}", f"{t['replay']:.2f}", f"{t['replay'] / t['capture']:.2f}"]
        for name, t in found.items()
    ]
    title = f"Seconds for {LAUNCHES} launches on one buffer of {SIZE // 10**6} MB"
    print_table(title, ["The buffer", "Capture", "Replay", "Ratio"], rows)
    print_target(
        "a replay takes at most twice its capture",
        all(t["replay"] <= 2 * t["capture"] for t in found.values()),
    )
