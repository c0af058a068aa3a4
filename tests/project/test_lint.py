"""The linters, as tests so that one summary counts everything. Warnings are errors."""

import json
import re
import sys
from pathlib import Path

import pytest

from harness import BUILDS, SOURCE, output_of, tool

LIBRARY = ["include", "base", "platform", "settings", "icd", "pending", "trace", "loader"]
FOLDERS = [*LIBRARY, "tools", "examples", "tests", "docs", "packaging"]
# No build in CI compiles these.
BUILT_LIKE = {
    "tests/programs/msvc_startup.c": "tests/programs/os_windows.c",
    "icd/isolation/space_absent.c": "icd/isolation/space.c",
}
# Options of code layout, which clang-tidy refuses in a command that was made for gcc.
GCC_ONLY = r"-fno-align-\w+|-freorder-blocks-algorithm=\w+"
# The analyzer follows fewer paths through each function in CI, which takes a fraction of the time.
SHALLOW = [
    f"--extra-arg={word}" for word in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000")
]
MINGW = ["--extra-arg=--target=x86_64-w64-mingw32"]


def sources(*patterns):
    found = (path for f in FOLDERS for p in patterns for path in (SOURCE / f).rglob(p))
    return sorted(str(path.relative_to(SOURCE)) for path in found)


def run(*command):
    return output_of(*command, cwd=SOURCE)


def test_clang_format():
    run(tool("clang-format"), "--dry-run", "--Werror", *sources("*.c", "*.cpp", "*.h", "[rs]*.def"))


@pytest.mark.parametrize("source", sources("*.c"))
def test_clang_tidy(source, tmp_path, request):
    """Checked as Linux builds it or, failing that, as Windows does."""
    depth = [] if request.config.getoption("--full") else SHALLOW
    twin = BUILT_LIKE.get(source, source)
    for name, options in (("portable", []), ("win64", MINGW), ("asan", []), ("small", [])):
        build = BUILDS / name
        commands = json.loads((build / "compile_commands.json").read_text())
        ours = [c for c in commands if (build / c["file"]).resolve() == SOURCE / twin]
        if ours:
            text = re.sub(GCC_ONLY, "", json.dumps(ours).replace(twin, source))
            (tmp_path / "compile_commands.json").write_text(text)
            run(tool("clang-tidy"), "--quiet", "-p", tmp_path, *options, *depth, source)
            return
    pytest.fail(f"no build compiles {source}")


def test_ruff():
    ruff = Path(sys.executable).with_name("ruff")
    run(ruff, "check", "--no-cache", *FOLDERS)
    run(ruff, "format", "--no-cache", "--check", *FOLDERS)


def test_mypy(tmp_path):
    programs = [path for path in sources("*.py") if not path.startswith("tests/")]
    run(sys.executable, "-m", "mypy", "--cache-dir", tmp_path, *programs)
    run(sys.executable, "-m", "mypy", "--cache-dir", tmp_path, "--platform=win32", "tools/python")


def test_shellcheck():
    run(
        tool("shellcheck"),
        "-x",
        ".ci/run",
        "packaging/conda/build.sh",
        BUILDS / "linux/tools/command/help/clshim.bash",
        *sorted((SOURCE / "scripts").iterdir()),
    )


def test_no_include_reaches_around_the_build():
    """The build gives each folder only the headers below it, which a relative path would undo."""
    for source in sources("*.c", "*.h"):
        assert not re.search(r'#include "\.\./', (SOURCE / source).read_text()), source


def test_only_platform_knows_the_system_and_the_compiler():
    for source in sources("*.c", "*.h"):
        if source.startswith(("settings/", "icd/", "pending/", "trace/", "loader/", "tools/")):
            pattern = r"_WIN32|__attribute__|__builtin|__asm|__declspec|typeof|\(\{"
            assert not re.search(pattern, (SOURCE / source).read_text()), source


def test_manual_lists_every_setting():
    rows = re.findall(
        r'^SETTING\(\w+, +"(\w+)"', (SOURCE / "settings/settings.def").read_text(), re.M
    )
    manual = re.findall(r"^\| `([A-Z_]+)` \|", (SOURCE / "docs/settings.md").read_text(), re.M)
    assert rows
    assert manual == rows


def test_library_allocates_only_through_the_heap_module():
    """That is what reports a shortage."""
    for source in sources("*.c", "*.h"):
        if source.startswith(tuple(LIBRARY)) and source != "base/heap.c":
            pattern = r"\b(malloc|calloc|realloc|strn?dup)\("
            assert not re.search(pattern, (SOURCE / source).read_text()), source
