"""The shape of the source, and the weight of what is built from it."""

import graphlib
import json
import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

import pytest

from harness import BUILDS, SOURCE, need, output_of, tool
from weight import weigh

FOLDERS = ["include", "base", "platform", "settings", "icd", "pending", "trace", "loader", "tools"]
# Functions of the C library, which the alias library or the helper define for a process of theirs.
TAKEN_OVER = ("dlclose", "getenv", "secure_getenv")


def module_of(path):
    """A source file, its header, and its forms for each system are one module."""
    return re.sub(r"(_linux|_windows|_x86_64|_aarch64)?\.\w+$", "", str(path))


def included():
    for folder in FOLDERS:
        for path in (SOURCE / folder).rglob("*.[chS]"):
            for name in re.findall(r'#include "(.*\.h)"', path.read_text()):
                near = (path.parent, *(SOURCE / other for other in FOLDERS))
                found = next((place / name for place in near if (place / name).exists()), None)
                if found:
                    yield module_of(path.relative_to(SOURCE)), module_of(found.relative_to(SOURCE))


def linked(build, nm):
    """Which module uses a symbol of which, whatever it includes."""
    need(build.exists(), f"{build} is not built")
    modules, owners, users = {}, {}, []
    for command in json.loads((build / "compile_commands.json").read_text()):
        path = (build / command["file"]).resolve()
        path = path.relative_to(build.resolve() if build.resolve() in path.parents else SOURCE)
        if path.parts[0] in FOLDERS:
            modules[command["output"]] = module_of(path)
    for line in output_of(nm, "-A", "--extern-only", *modules, cwd=build).splitlines():
        module = modules[line.split(":")[0]]
        *_, kind, symbol = line.split()
        if kind == "U":
            users.append((module, symbol))
        elif not symbol.startswith(".") and symbol not in TAKEN_OVER:
            owners[symbol] = module
    return [(module, owners[symbol]) for module, symbol in users if symbol in owners]


def assert_no_circle(edges):
    graph = defaultdict(set)
    for user, used in edges:
        if user != used:
            graph[user].add(used)
    assert len(graph) > 10
    graphlib.TopologicalSorter(graph).prepare()


@pytest.fixture(
    params=[("linux", "nm"), ("small", "nm"), ("win64", "x86_64-w64-mingw32-nm")],
    ids=lambda p: p[0],
)
def edges(request):
    build, nm = request.param
    return [*included(), *linked(BUILDS / build, tool(nm))]


def test_no_modules_depend_on_each_other_in_a_circle(edges):
    assert_no_circle(edges)


def test_each_top_folder_uses_only_those_before_it(edges):
    def rank(module):
        return FOLDERS.index(PurePosixPath(module).parts[0])

    assert [(user, used) for user, used in edges if rank(used) > rank(user)] == []


def test_no_folders_of_the_trace_or_the_command_depend_on_each_other_in_a_circle(edges):
    folders = [(Path(user).parent, Path(used).parent) for user, used in edges]
    generated = ("trace/names", "trace/functions")
    pairs = zip(folders, edges, strict=True)
    assert_no_circle(
        pair
        for pair, (user, used) in pairs
        if user.startswith(("trace", "tools")) and used not in generated
    )


def test_library_is_light():
    weight = weigh(BUILDS / "linux/loader/libOpenCL.so.1")
    assert weight.relocations <= 1100
    assert weight.data <= 20 * 1024


def test_library_without_its_features_is_small():
    assert weigh(BUILDS / "small/loader/libOpenCL.so.1").stripped < 200_000


@pytest.mark.parametrize(
    ("build", "unwanted"),
    [("linux", ""), ("small", "execv waitpid prctl kill dlmopen")],
)
def test_library_imports_nothing_that_only_our_programs_use(build, unwanted):
    listing = output_of("nm", "-D", "--undefined-only", BUILDS / build / "loader/libOpenCL.so.1")
    imports = set(re.findall(r" (\w+)(?:@.*)?$", listing, re.M))
    assert "dlopen" in imports
    programs = "setenv unsetenv setrlimit setrlimit64 exit _Exit printf puts stdout"
    assert imports & {*programs.split(), *unwanted.split()} == set()


@pytest.mark.parametrize("build", ["linux", "small"])
def test_meson_test_passes(build):
    output = output_of(tool("meson"), "test", "-C", BUILDS / build, "--verbose", "--no-rebuild")
    assert re.search(r"Ran \d+ tests.*^OK$", output, re.S | re.M)
