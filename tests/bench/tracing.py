"""What tracing adds to a call, beside one write of the same line and the intercept layer."""

import os
import shutil

from common import medians, print_table, print_target

CALLS = 1_000_000


class Runs:
    def __init__(self, bench):
        self.bench = bench
        self.vendors = bench.mocks("traced", 1)
        self.out = bench.scratch / "out"

    def time(self, *words, threads=1, calls=CALLS, **env):
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        command = [self.bench.program("tracing"), calls, threads, *words]
        words = self.bench.run("clshim", command, OCL_ICD_VENDORS=self.vendors, **env)
        return words and float(words[0])

    def traced(self, **options):
        return self.time(CLSHIM_TRACE=self.out / "trace", **options)

    def intercepted(self, **env):
        return self.time(
            calls=CALLS // 4,
            LD_PRELOAD=self.bench.intercept,
            CLI_OpenCLFileName=self.bench.folders["clshim"] / "libOpenCL.so.1",
            CLI_CallLogging=1,
            CLI_LogToFile=1,
            CLI_DumpDir=self.out,
            **env,
        )


def speed(runs):
    cores = min(64, os.cpu_count())
    runs.traced(calls=1)
    line = (runs.out / "trace").read_text().splitlines()[-1] + "\n"
    measures = {
        "one write of the line": lambda: runs.time(runs.out / "trace", line),
        "text": runs.traced,
        f"text, {cores} threads": lambda: runs.traced(threads=cores),
        "json": lambda: runs.traced(CLSHIM_TRACE_FORMAT="json"),
        "chrome": lambda: runs.traced(CLSHIM_TRACE_FORMAT="chrome"),
        "summary": lambda: runs.traced(CLSHIM_TRACE_FORMAT="summary"),
        "errors only": lambda: runs.traced(CLSHIM_TRACE_FILTER="errors"),
    }
    if runs.bench.intercept:
        measures["intercept layer, buffered"] = runs.intercepted
        measures["intercept layer, flushed"] = lambda: runs.intercepted(CLI_FlushFiles=1)
    times = medians(9, measures)
    write, text, threaded = list(times.values())[:3]
    print_table(
        "Nanoseconds per traced clSetKernelArg",
        ["To a file", "ns", "Ratio to one write", "Ratio to text"],
        [[name, round(t), f"{t / write:.2f}", f"{t / text:.2f}"] for name, t in times.items() if t],
    )
    print(f"\nThe line: `{line.strip()}`")
    print_target("text at most 0.3 of one write", text <= 0.3 * write)
    print_target("json at most 0.3 of one write", times["json"] <= 0.3 * write)
    print_target("a thread on every core at most 1.5 times one thread", threaded <= 1.5 * text)
    if times.get("intercept layer, buffered"):
        print_target(
            "3 times faster than the intercept layer's buffered log",
            3 * text <= times["intercept layer, buffered"],
        )


def filtered(runs):
    def count(**env):
        command = [runs.bench.program("tracing"), 100_000, 1]
        total = runs.bench.instructions(
            "clshim", command, "set_arguments", OCL_ICD_VENDORS=runs.vendors, **env
        )
        return round(total / 100_000)

    plain = count()
    hidden = count(CLSHIM_TRACE=runs.out / "trace", CLSHIM_TRACE_FILTER="-clSetKernelArg")
    print_target(
        f"filtered out by name ({hidden} instructions) as untraced ({plain})", hidden == plain
    )


def memory(runs):
    """Each round of `churn` is four calls, and makes and releases two objects."""
    client = runs.bench.build / "tests" / "client"
    sizes = []
    for calls in (1_000_000, 10_000_000):
        env = {"CLSHIM_TRACE": runs.out / f"memory{calls}", "OCL_ICD_VENDORS": runs.vendors}
        words = runs.bench.run("clshim", [client, "churn", "mock", 1, calls // 4, "heap"], **env)
        env["CLSHIM_TRACE"].unlink()
        sizes.append(int(words[0].removeprefix("heap=")))
    print_target(
        f"the same heap after a million calls ({sizes[0]} bytes) and ten million ({sizes[1]})",
        sizes[1] <= 1.01 * sizes[0],
    )


def run(bench):
    runs = Runs(bench)
    speed(runs)
    filtered(runs)
    memory(runs)
