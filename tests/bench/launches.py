"""What a full trace or a profile adds to a stream of empty kernels on the machine's first GPU."""

import os

from common import medians, print_table, print_target

LAUNCHES = 50_000
WAYS = {"plain": "launch", "events": "set an argument, launch, release its event"}
FORMS = ("text", "json", "chrome")


def profiles(bench, launch):
    measures = {
        "no profile": lambda: launch("plain"),
        "by hand": lambda: launch("timed"),
        "--profile": lambda: launch("plain", CLSHIM_PROFILE=1),
        "--profile, kept in a file too": lambda: launch(
            "plain", CLSHIM_PROFILE=1, CLSHIM_PROFILE_FOLDER=bench.scratch
        ),
    }
    if bench.intercept:
        env = {**bench.intercepting(), "CLI_DevicePerformanceTiming": 1}
        measures["intercept layer"] = lambda: launch("plain", **env)
    times = medians(11, {name: lambda m=m: float(m()[0]) for name, m in measures.items()})
    print_table(
        "Microseconds per empty kernel with its device time",
        ["Profile", "us", "Ratio to by hand"],
        [[name, f"{t / 1000:.2f}", f"{t / times['by hand']:.2f}"] for name, t in times.items()],
    )
    ours = times["--profile, kept in a file too"]  # as under clshim run
    print_target("--profile at most 15% over profiling by hand", ours <= 1.15 * times["by hand"])
    if bench.intercept:
        print_target("--profile under the intercept layer", ours < times["intercept layer"])


def run(bench):
    trace = bench.scratch / "launches"
    drivers = {key: value for key, value in os.environ.items() if key.startswith("OCL_ICD_")}

    def launch(way, count=LAUNCHES, **env):
        trace.unlink(missing_ok=True)
        command = [bench.program("launches"), count, way]
        return bench.run("clshim", command, CLSHIM_DEVICES="gpu", **drivers, **env)

    def time(way, form):
        env = {"CLSHIM_TRACE": trace, "CLSHIM_TRACE_FORMAT": form} if form else {}
        return float(launch(way, **env)[0])

    words = launch("plain", 10)
    if not words:
        print("\nThere is no GPU, so kernel launches were not measured.")
        return
    rows, added = [], {}
    for way, label in WAYS.items():
        times = medians(11, {form: lambda w=way, f=form: time(w, f) for form in (None, *FORMS)})
        added[way] = {form: times[form] / times[None] - 1 for form in FORMS}
        cells = (f"{times[form] / 1000:.2f} ({added[way][form]:+.1%})" for form in FORMS)
        rows.append([label, f"{times[None] / 1000:.2f}", *cells])
    title = f"Microseconds per empty kernel on {' '.join(words[1:])}"
    print_table(title, ["Each time", "untraced", *FORMS], rows)
    for form in FORMS:
        print_target(f"a full {form} trace adds under 10% to a launch", added["plain"][form] < 0.1)
    profiles(bench, launch)
