"""What the capture layer adds to a launch on PoCL."""

import shutil
import tempfile

from common import medians, print_table, print_target

SIZES = {"64 KiB": (200, 64 << 10), "1 MiB": (50, 1 << 20), "32 MiB": (4, 32 << 20)}
# The fewer launches of each way, and how many times more there are then.
GROWTH = {"svm": (2000, 4), "queues": (100, 10), "gated": (500, 4)}


def show_growth(time):
    rows, is_linear = [], True
    for way, (count, factor) in GROWTH.items():
        counts = (count, count * factor)
        each = medians(3, {n: lambda n=n, way=way: time(n, way) * n for n in counts})
        ratio = each[counts[1]] / each[count]
        rows.append([way, count, f"{each[count] / 1e6:.0f}", factor, f"{ratio:.1f}"])
        is_linear &= ratio < 1.25 * factor
    heads = ["Launches with", "Count", "ms", "Times the count", "Times the time"]
    print_table("How a capture's time grows", heads, rows)
    print_target("a capture grows no faster than its job", is_linear)


def run(bench):
    out = bench.scratch / "out"
    layer = {"OPENCL_LAYERS": bench.build / "tools/launches/capture/libclshim-capture.so"}
    layer["CLSHIM_CAPTURE_OUTPUT"] = out / "saved"

    def time(program, *words, before=(), **env):
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        command = [*before, bench.program(program), *words]
        printed = bench.run("clshim", command, CLSHIM_DRIVERS="pocl", **env)
        return printed and float(printed[0])

    if not time("launches", 10, "plain"):
        print("\nThere is no PoCL, so captures were not measured.")
        return
    ways = {"no layer": {}, "not chosen": {**layer, "CLSHIM_CAPTURE_KERNEL": "another"}}
    ways["sampled"] = {**layer, "CLSHIM_CAPTURE_LAUNCHES": "sample"}
    times = medians(
        21, {way: lambda e=env: time("launches", 20_000, "plain", **e) for way, env in ways.items()}
    )
    rows = [[way, f"{t / 1000:.2f}", f"{t / times['no layer']:.3f}"] for way, t in times.items()]
    print_table("Microseconds per empty kernel on PoCL", ["Capture", "us", "Ratio"], rows)
    print_target(
        "a launch that is not chosen costs under 5% more",
        times["not chosen"] < 1.05 * times["no layer"],
    )

    ways = {"by hand": ([out], {}), "captured": ([], layer)}
    if bench.intercept:
        ways["intercept layer"] = ([], {**bench.intercepting(), "CLI_CaptureReplay": 1})
    found = {}
    for name, words in SIZES.items():
        measures = {
            way: lambda w=(*words, *more), e=env: time("captures", *w, **e)
            for way, (more, env) in ways.items()
        }
        found[name] = medians(7, measures)
    rows = [
        [name, *(f"{t / 1e6:.2f} ({t / each['by hand']:.2f})" for t in each.values())]
        for name, each in found.items()
    ]
    print_table("Milliseconds per chosen launch, and ratios", ["Buffer", *ways], rows)
    print_target(
        "a chosen launch takes at most twice the reading and writing",
        all(each["captured"] <= 2 * each["by hand"] for each in found.values()),
    )
    if bench.intercept:
        print_target(
            "a chosen launch takes less than under the intercept layer",
            all(each["captured"] < each["intercept layer"] for each in found.values()),
        )

    def time_in_memory(*words):
        """On a disk, making a file takes longer the more files have just been deleted."""
        with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
            return time("captures", *words, **layer | {"CLSHIM_CAPTURE_OUTPUT": f"{folder}/saved"})

    show_growth(time_in_memory)

    peak = bench.scratch / "peak"
    rows = []
    for count in (10, 500):
        time("captures", count, 1 << 20, before=["time", "-f%M", "-o", peak], **layer)
        rows.append([count, peak.read_text().strip()])
    print_table("Peak memory of a capture of 1 MiB launches", ["Launches", "KiB"], rows)
