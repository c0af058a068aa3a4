"""Every command and option, for `--help`, the man page and the completion.

A test checks that the commands take just these options.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Option:
    """`form` is "--name", "--name VALUE" or "--name[=VALUE]". A value "a|b" lists its choices."""

    form: str
    help: str

    @property
    def name(self) -> str:
        return self.form.replace("[", " ").split()[0]

    @property
    def value(self) -> str:
        return self.form.partition(" ")[2]


@dataclass
class Command:
    name: str
    summary: str
    usages: list[str]
    about: str
    example: str
    options: list[Option] = field(default_factory=list)


JSON = Option("--json", "Print the facts as one JSON object.")
DEVICES = Option(
    "--devices LIST",
    "Use only these devices: gpu, cpu, accelerator, a name, or a number from clshim list.",
)
DRIVERS = Option(
    "--drivers DRIVERS", "Load only these drivers, in this order; -NAME leaves one out."
)
WATCHING = [
    Option("--trace[=FILE]", "Print each call and the driver that served it, to stderr or FILE."),
    Option("--format text|json|chrome|summary", "Trace in this form (CLSHIM_TRACE_FORMAT)."),
    Option(
        "--filter LIST",
        "Trace only these calls: globs of functions, driver:GLOB or errors (CLSHIM_TRACE_FILTER).",
    ),
    Option("--profile", "Time each kernel and transfer on its device, and print a table."),
    Option("--sync", "Wait for each command, so that a crash or an error lands on its own call."),
    Option("--sync-except GLOBS", "Do as --sync does, but never wait for these kernels."),
]
LOADING = [
    Option(
        "--isolate DRIVERS", "Load these drivers apart from the libraries that they clash with."
    ),
    Option(
        "--fallback", "Serve a function that a driver lacks through others of the same meaning."
    ),
    Option(
        "--probe", "Try the drivers in a helper first, and leave out any that crashes or hangs."
    ),
]
RUNNING = [DRIVERS, DEVICES, *WATCHING, *LOADING]
CHOOSING = [
    Option("--kernel GLOBS", "Take only the launches of these kernels; -GLOB leaves some out."),
    Option(
        "--launches RANGES",
        "Take only these launches, such as 1-10,500. The word sample takes the first two of each "
        "kernel and shape, and then ever rarer ones.",
    ),
]
SIZE_LIMIT = Option("--size-limit SIZE", "Store no more than this, such as 500M or 8G.")
TIMEOUT = Option("--timeout SECONDS", "Take a launch that runs for longer than this to hang.")
TOLERANCES = [
    Option("--ulps N", "Let floats differ by this many units in the last place, and no more."),
    Option("--relative X", "Let floats differ by this fraction of their size, and no more."),
]
SYSTEM = Option("--system", "Change the system's settings instead of your own.")
SITES = [
    Option("--dry-run", "Print the steps, and take none."),
    Option("--root DIR", "Act on the system that is mounted at DIR."),
    Option("--app DIR", "Act on one program's folder."),
]
PROGRAM = "-- PROGRAM [ARGUMENT...]"

COMMANDS = [
    Command(
        "doctor",
        "say why OpenCL does not work, and how to fix it",
        ["[OPTION...]", "[OPTION...] FILE", f"[OPTION...] --run {PROGRAM}", "[OPTION...] --pid N"],
        "Tries each driver in a child process, runs a small kernel on each device, and prints each "
        "problem with its remedy. It needs no root and changes nothing. Given a program, library "
        "or Python extension as FILE, it says which loader that would get and what it lacks.",
        "doctor --run -- python train.py",
        [
            Option("--run", "Run a program, and say what it saw and where it failed."),
            Option(
                "--try", "With --run: if it fails, run it again with each remedy until one works."
            ),
            Option("--pid N", "Try the drivers as a running process, with its user and mounts."),
            Option("--verbose", "Also show the remarks that need no action."),
            JSON,
        ],
    ),
    Command(
        "list",
        "list platforms and devices, with the names and numbers that options take",
        ["[--json]"],
        "Prints each platform with its driver's name, and each device with its number. A driver "
        "that crashes or hangs is left out.",
        "list",
        [JSON],
    ),
    Command(
        "run",
        "run a program with this loader, to trace it, profile it or choose its device",
        [f"[OPTION...] {PROGRAM}"],
        "Runs a program and its children with this loader in front of any other. Arguments and "
        "signals pass through. The status is the program's own, or 126 or 127 if it cannot start.",
        "run --profile --devices gpu -- python train.py",
        RUNNING,
    ),
    Command(
        "report",
        "add up a JSON trace",
        ["FILE..."],
        "Prints the calls of a JSON trace by driver and function, those that never returned, and "
        "its profile, even if the program was killed. A damaged line is named and skipped.",
        "report trace.json.1 trace.json",
    ),
    Command(
        "compare",
        "name the kernels whose results are wrong on another driver",
        [f"--drivers A,B [OPTION...] {PROGRAM}", "[OPTION...] DIR1 DIR2"],
        "Captures a program's launches on driver A, runs each again on driver B, and ranks the "
        "kernels whose results differ. The worst launch is kept as a folder for clshim replay. "
        "Given two captures, it names the first difference between them.",
        "compare --drivers pocl,nvidia -- python train.py",
        [
            Option("--drivers A,B", "Capture on driver A, and replay on driver B."),
            Option("--whole", "Run the program on both drivers, and name the first difference."),
            Option("--output DIR", "Keep the worst launch in this folder."),
            *CHOOSING,
            SIZE_LIMIT,
            *TOLERANCES,
            TIMEOUT,
            JSON,
            DEVICES,
            *WATCHING,
            *LOADING,
        ],
    ),
    Command(
        "check",
        "name the kernels that touch memory which is not their own",
        [f"[OPTION...] {PROGRAM}", "[OPTION...] DIR"],
        "Runs a sample of a program's launches again on padded copies, on the device that ran "
        "them, and names each kernel that writes or reads outside a buffer, reads unset memory or "
        "crashes. Oclgrind, if installed, adds the source line. DIR is a folder of clshim capture.",
        "check -- python train.py",
        [
            Option(
                "--ignore KIND[:KERNEL]",
                "Accept a known finding: writes_outside, reads_outside, reads_unset or crashes. "
                "This may be repeated.",
            ),
            Option("--output DIR", "Keep the launch at fault in this folder."),
            *CHOOSING,
            SIZE_LIMIT,
            TIMEOUT,
            JSON,
            *RUNNING,
        ],
    ),
    Command(
        "capture",
        "save a program's launches in a folder",
        [f"--output DIR [OPTION...] {PROGRAM}"],
        "Saves each launch of a kernel with its source, its arguments, and its memory before and "
        "after, so that it can run again without the program.",
        "capture --output saved --kernel 'blur*' -- ./filter photo.png",
        [Option("--output DIR", "Save into this folder."), *CHOOSING, SIZE_LIMIT, *RUNNING],
    ),
    Command(
        "replay",
        "run saved launches again, and compare their results",
        ["[OPTION...] DIR"],
        "Runs the launches of a folder in a child process, and compares their results with those "
        "that were captured. A source that you have edited in the folder is run as it stands.",
        "replay --drivers rusticl saved",
        [
            DRIVERS,
            DEVICES,
            *CHOOSING,
            *TOLERANCES,
            TIMEOUT,
            JSON,
            Option("--profile", "Also time each kernel on its device."),
            Option("--output DIR", "Keep the worst launch in this folder."),
            Option(
                "--export DIR",
                "Write one launch as a plain C program with its data, and run nothing.",
            ),
        ],
    ),
    Command(
        "disable",
        "stop loading a driver",
        ["[--system] NAME"],
        "Adds a driver to the disabled ones in your settings. NAME is a name from clshim list, or "
        "the path of a library or an .icd file. Only programs that use this loader obey it.",
        "disable clover",
        [SYSTEM],
    ),
    Command(
        "enable",
        "load a disabled driver again",
        ["[--system] NAME"],
        "Takes a driver out of the disabled ones in your settings.",
        "enable clover",
        [SYSTEM],
    ),
    Command(
        "install",
        "make this the system's loader, or one program's",
        ["[--dry-run] [--root DIR | --app DIR]"],
        "Makes this the loader that programs find first, and backs up any that it replaces. It can "
        "be repeated, and leaves a working loader if it is interrupted.",
        "install --app /opt/viewer",
        SITES,
    ),
    Command(
        "uninstall",
        "put back the loader that was there",
        ["[--dry-run] [--root DIR | --app DIR]"],
        "Undoes clshim install. It can be repeated, and leaves a working loader if it is "
        "interrupted.",
        "uninstall --app /opt/viewer",
        SITES,
    ),
]
