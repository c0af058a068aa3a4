"""The first clGetPlatformIDs, on the machine's drivers and on many mocks."""

from pathlib import Path

from common import medians, print_table, print_target


def first_call(bench, loader, field, libraries=(), **env):
    words = bench.run(loader, [bench.program("startup"), *libraries], **env)
    return int(words[field]) if words and int(words[2]) else None


def real_drivers(bench):
    """ocl-icd sorts platforms unless told not to; the Khronos loader never does."""
    rows, worst = [], 0
    for label, sort, rounds in (("sorted", "devices", 61), ("unsorted", "none", 301)):
        names = [n for n in bench.folders if sort == "none" or n == "clshim" or "ocl-icd" in n]
        env = {
            "OCL_ICD_VENDORS": "/etc/OpenCL/vendors",
            "RUSTICL_ENABLE": "llvmpipe",
            "OCL_ICD_PLATFORM_SORT": sort,
        }
        times = medians(
            rounds, {n: lambda n=n, env=env: first_call(bench, n, 0, **env) for n in names}
        )
        if not times["clshim"]:
            print("\nNo real driver is installed, so its start-up was not measured.")
            return
        ratios = {name: times["clshim"] / time for name, time in times.items() if time}
        worst = max([worst, *(ratio for name, ratio in ratios.items() if "ocl-icd" in name)])
        cells = (
            f"{times[n] / 1e6:.1f} ({ratios[n]:.3f})" if n in ratios else "-" for n in bench.folders
        )
        rows.append([label, *cells])
    print_table(
        "First clGetPlatformIDs on the real drivers, in ms (clshim's ratio to it)",
        ["Platforms", *bench.folders],
        rows,
    )
    if worst:
        print_target(f"at most 1.02 of ocl-icd's time ({worst:.3f})", worst <= 1.02)


def own_cost(bench, count):
    """Per driver, above opening and asking the same libraries with no loader."""
    vendors = bench.mocks(f"many{count}", count)
    libraries = [path.read_text().strip() for path in sorted(vendors.iterdir())]
    env = {"OCL_ICD_VENDORS": vendors}
    program = bench.program("startup")

    def above_floor(measure):
        both = measure(())
        return (both - measure(libraries)) / count

    times = medians(
        9,
        {
            "floor": lambda: first_call(bench, "clshim", 0, libraries),
            **{n: lambda n=n: first_call(bench, n, 0, **env) for n in bench.folders},
        },
    )
    instructions = above_floor(lambda a: bench.instructions("clshim", [program, *a], "main", **env))
    heap = above_floor(lambda args: first_call(bench, "clshim", 1, args, **env))
    return instructions, heap, times


def many_mocks(bench):
    costs = {count: own_cost(bench, count) for count in (10, 100, 1000)}
    print_table(
        "Start-up on mock drivers: clshim's own cost per driver, then whole times in ms",
        ["Drivers", "Instructions", "Heap bytes", "no loader", *bench.folders],
        [
            [
                count,
                round(steps),
                round(heap),
                *(f"{t / 1e6:.2f}" if t else "fails" for t in times.values()),
            ]
            for count, (steps, heap, times) in costs.items()
        ],
    )
    is_linear = all(costs[1000][i] <= 1.25 * costs[10][i] for i in (0, 1))
    print_target("own cost per driver at 1,000 within 1.25 times that at 10", is_linear)
    times = costs[1000][2]
    ratios = [times["clshim"] / time for name, time in times.items() if "ocl-icd" in name and time]
    if ratios:
        text = f"1,000 mocks in at most 1.2 of ocl-icd's time ({max(ratios):.3f})"
        print_target(text, max(ratios) <= 1.2)


def warm_probe(bench):
    """Mocks, named by path, and the real drivers, whose bare names cost more to look up."""
    vendors = bench.mocks("probed", 3)
    real = sorted(Path("/etc/OpenCL/vendors").glob("*.icd"))
    for index, file in enumerate(real):
        (vendors / f"real{index}.icd").write_bytes(file.read_bytes())
    env = {"OCL_ICD_VENDORS": vendors, "OCL_ICD_PLATFORM_SORT": "none"}
    first_call(bench, "clshim", 0, CLSHIM_PROBE=1, **env)
    times = medians(
        301,
        {on: lambda on=on: first_call(bench, "clshim", 0, CLSHIM_PROBE=on, **env) for on in (0, 1)},
    )
    extra = (times[1] - times[0]) / 1e6
    text = f"a warm probe of {3 + len(real)} drivers adds under 1 ms"
    text += f" ({extra:+.2f} ms, ratio {times[1] / times[0]:.3f})"
    print_target(text, extra < 1)


def probe_and_isolation(bench):
    env = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors", "RUSTICL_ENABLE": "llvmpipe", "LP_CL": 1}
    unsorted = {**env, "OCL_ICD_PLATFORM_SORT": "none"}
    peer = next((name for name in bench.folders if "ocl-icd" in name), None)
    if not peer or not first_call(bench, "clshim", 0, CLSHIM_PROBE=1, **env):
        return

    def ours(**settings):
        return lambda: first_call(bench, "clshim", 0, **settings)

    warm = medians(
        41, {0: lambda: first_call(bench, peer, 0, **env), 1: ours(CLSHIM_PROBE=1, **env)}
    )
    apart = medians(41, {0: ours(**unsorted), 1: ours(CLSHIM_ISOLATE="*", **unsorted)})
    rows = (
        ("sorted, with a warm probe", peer, warm),
        ("unsorted, every driver isolated", "none isolated", apart),
    )
    print_table(
        "First clGetPlatformIDs with the probe and with isolation",
        ["clshim", "ms", "Beside", "ms", "Ratio"],
        [
            [a, f"{t[1] / 1e6:.1f}", b, f"{t[0] / 1e6:.1f}", f"{t[1] / t[0]:.3f}"]
            for a, b, t in rows
        ],
    )
    print_target("a warm probe in a quarter of ocl-icd's time", warm[1] <= warm[0] / 4)


def run(bench):
    real_drivers(bench)
    probe_and_isolation(bench)
    warm_probe(bench)
    many_mocks(bench)
