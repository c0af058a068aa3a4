"""What clshim check adds to a program on PoCL, beside running it under Oclgrind."""

import json
import time

from common import medians, print_table, print_target

BLURS = 1000
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"


def run(bench):
    blurs, command = bench.program("check"), bench.build / "tools/clshim"
    check = [command, "check", "--json", "--"]

    def seconds(*words, **env):
        start = time.monotonic()
        if bench.run("clshim", words, **{"CLSHIM_DRIVERS": "pocl", **env}) is None:
            return None
        return time.monotonic() - start

    # This also fills PoCL's cache, for the program and for the rehearsal.
    if not seconds(*check, blurs, 2):
        print("\nThere is no PoCL, so clshim check was not measured.")
        return
    ways = {"alone": [], "checked": check}
    times = medians(
        3, {way: lambda w=words: seconds(*w, blurs, BLURS) for way, words in ways.items()}
    )
    rows = [[way, f"{t:.2f}", f"{t / times['alone']:.2f}"] for way, t in times.items()]
    one = seconds(blurs, 1, OCL_ICD_VENDORS=OCLGRIND, CLSHIM_DRIVERS="*")
    if one:
        ratio = one / (times["alone"] / BLURS)
        rows.append(["one blur under Oclgrind", f"{one:.2f}", f"{ratio:.0f}"])
    print_table(f"{BLURS} blurs of a 1080p image", ["Run", "Seconds", "Ratio for a blur"], rows)
    print_target(
        "the check takes at most 1.2 times as long", times["checked"] <= 1.2 * times["alone"]
    )

    peak, rows = bench.scratch / "peak", []
    for words in ([10], [100], [1000], [100, "shapes"], [1000, "shapes"], [10000, "shapes"]):
        start = time.monotonic()
        whole = ["time", "-f%M", "-o", peak, *check, blurs, *words]
        facts = json.loads(" ".join(bench.run("clshim", whole, CLSHIM_DRIVERS="pocl")))
        taken = f"{time.monotonic() - start:.1f}"
        shapes = words[0] if len(words) > 1 else 1
        rows.append([words[0], shapes, facts["counts"]["checked"], taken, peak.read_text().strip()])
    print_table("How a check grows", ["Launches", "Shapes", "Checked", "Seconds", "Peak KiB"], rows)
