"""What a loader adds to one call."""

import os

from common import medians, print_table, print_target

FUNCTIONS = ("clSetKernelArg", "clEnqueueNDRangeKernel")
COUNTED_CALLS = 100_000
TIMED_CALLS = 10_000_000


def added_instructions(bench, loader, function, vendors):
    def count(way):
        command = [bench.program("calls"), function, way, COUNTED_CALLS, 1]
        # The direct call needs a table, which only an ICD 2 loader makes for an ICD 2 driver.
        runner = loader if way == "loader" else "clshim"
        return bench.instructions(runner, command, "measure_*", OCL_ICD_VENDORS=vendors)

    through = count("loader")
    return None if through is None else round((through - count("direct")) / COUNTED_CALLS)


def wall_times(bench, vendors, threads):
    def measure(loader, way):
        command = [bench.program("calls"), FUNCTIONS[0], way, TIMED_CALLS, threads]
        words = bench.run(loader, command, OCL_ICD_VENDORS=vendors)
        return words and float(words[0])

    measures = {name: lambda name=name: measure(name, "loader") for name in bench.folders}
    # At a few cycles a call, whatever else the machine does can only add, so the best run counts.
    return medians(61, {"direct": lambda: measure("clshim", "direct"), **measures}, pick=min)


def run(bench):
    drivers = {"ICD 1": bench.mocks("icd1", 1), "ICD 2": bench.mocks("icd2", 1, icd2=1)}
    lacking = bench.mocks("lacking", 2)
    (bench.scratch / "lacking-0001.so.conf").write_text(f"journal=0\nnull={' '.join(FUNCTIONS)}\n")
    cases = {**drivers, "ICD 1, beside a driver that lacks it": lacking}
    counts = {
        (kind, function): [
            added_instructions(bench, name, function, path) for name in bench.folders
        ]
        for kind, path in cases.items()
        for function in FUNCTIONS
    }
    print_table(
        "Instructions above a direct call",
        ["Driver", "Function", *bench.folders],
        [[*key, *("fails" if n is None else n for n in row)] for key, row in counts.items()],
    )
    for function in FUNCTIONS:
        row = zip(bench.folders, counts["ICD 1", function])
        bench.panels[f"Instructions added to {function}"] = {k: n for k, n in row if n is not None}
    for kind, limit in (("ICD 1", 5), ("ICD 2", 12)):
        print_target(
            f"at most {limit} on {kind}", all(counts[kind, f][0] <= limit for f in FUNCTIONS)
        )

    rows = []
    for kind, vendors in drivers.items():
        for threads in sorted({1, min(64, max(2, os.cpu_count()))}):
            times = wall_times(bench, vendors, threads)
            cells = (
                f"{t:.2f} ({t / times['clshim']:.2f})" if t else "fails" for t in times.values()
            )
            rows.append([kind, threads, *cells])
    print_table(
        f"Nanoseconds per {FUNCTIONS[0]} (ratio to clshim)",
        ["Driver", "Threads", "direct", *bench.folders],
        rows,
    )
