"""Isolation and the doctor foresee which file the dynamic linker takes, which is the oracle."""

import random
import re
import shutil

import pytest

import real
from commands import Doctor
from isolation import driver, isolated, library, run

LIB = f"lib/{real.MULTIARCH.name}"
FOLDERS = ["one", "two", "three", f"four/{LIB}"]
LEAF = """void clFinish(void *queue) {}
const char *where(void) { Dl_info self; dladdr(where, &self); return self.dli_fname; }"""
# The search paths of the driver and of the library that it needs, LD_LIBRARY_PATH, and the winner.
TABLE = {
    "rpath is inherited": ("rpath one", "", "", "one"),
    "runpath is not inherited": ("runpath one", "", "", None),
    "nearer rpath comes first": ("rpath one", "rpath two", "", "two"),
    "runpath hides inherited rpath": ("rpath one", "runpath none", "", None),
    "rpath beats the variable": ("rpath one", "", "two", "one"),
    "variable beats runpath": ("", "runpath one", "none:two", "two"),
    "first folder wins": ("", "runpath none:three:one", "", "three"),
    "lib is expanded": ("", "rpath four/$LIB", "", f"four/{LIB}"),
    "braces are allowed": ("", "runpath four/${LIB}", "", f"four/{LIB}"),
    "longer name is no token": ("", "runpath four/$LIBS", "", None),
}


def path_option(words):
    if not words:
        return []
    kind, folders = words.split()
    tags = "enable" if kind == "runpath" else "disable"
    entries = ":".join(f"$ORIGIN/../{folder}" for folder in folders.split(":"))
    return [f"-Wl,--{tags}-new-dtags,-rpath,{entries}"]


def winner(rig, drivers_path, middles_path, variable, holders=FOLDERS):
    """The folder that the linker takes a library from, once the others are seen to agree."""
    leaves = [library(rig, "built", name, LEAF) for name in ("libleaf.so", "libOpenCL.so.1")]
    for folder in holders:
        shutil.copytree(rig.root / "built", rig.root / folder)
    code = "const char *where(void); const char *ask(void) { clFinish(0); return where(); }"
    options = ["-w", "-Wl,-soname,$ORIGIN/../middle/libmiddle.so", *path_option(middles_path)]
    middle = library(rig, "middle", "libmiddle.so", code, *leaves, *options)
    code = 'const char *ask(void); @ printf("leaf=%s\\n", ask());'
    path = driver(rig, "a", code, middle, *path_option(drivers_path))
    folders = [str(rig.root / folder) for folder in variable.split(":") if folder]
    env = {"LD_LIBRARY_PATH": ":".join(folders) or None}

    listing = rig.execute(["ldd", path], **env).out
    found = {n: (rig.root / p).resolve() for n, p in re.findall(r"(\S+) => (/\S+)", listing)}
    loader = Doctor(rig, path, **env).facts["file"].get("loader")
    assert (loader and (rig.root / loader).resolve()) == found.get("libOpenCL.so.1")

    result = run(rig, CLSHIM_ISOLATE="a", LD_PRELOAD=rig.target.loader, **env)
    if "libleaf.so" not in found:
        assert result.platforms == []
        return None
    assert list(isolated(result)) == ["a"]
    assert (rig.root / result.values["leaf"]).resolve() == found["libleaf.so"]
    return str(found["libleaf.so"].parent.relative_to(rig.root))


@pytest.mark.parametrize("row", TABLE)
def test_order_of_the_search(linux, row):
    *paths, wanted = TABLE[row]
    assert winner(linux, *paths) == wanted


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.full) for seed in range(4, 40))]
)
def test_any_search_paths_lead_where_the_linker_goes(linux, seed):
    chance = random.Random(seed)

    def folders():
        return ":".join(chance.sample(["one", "two", "three", "four/$LIB", "none"], 2))

    paths = [chance.choice(["", f"rpath {folders()}", f"runpath {folders()}"]) for _ in range(2)]
    holders = chance.sample(FOLDERS, 3)
    assert winner(linux, *paths, chance.choice(["", folders()]), holders) in [None, *holders]


@pytest.mark.parametrize("has_versions", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_library_is_too_old_just_where_the_linker_refuses_it(linux, seed, has_versions):
    def build(folder, age):
        code = "".join(f"int f{n}(void) {{ return {age}; }}" for n in range(age))
        versions = has_versions and "".join(f"V{n} {{ f{n}; }};" for n in range(age))
        style = f"-Wl,--hash-style={['gnu', 'sysv'][seed % 2]}"
        return library(linux, folder, "libdep.so", code, style, versions=versions)

    chance = random.Random(seed)
    needed = chance.randint(2, 4)
    own = build("own", 5)
    code = f'int f{needed - 1}(void); @ printf("age=%d\\n", f{needed - 1}());'
    path = driver(linux, "a", code, own, f"-Wl,--enable-new-dtags,-rpath,{own.parent}")
    for age in (needed - 1, needed):
        env = {"LD_LIBRARY_PATH": build(f"age{age}", age).parent}
        oracle = linux.execute(["ldd", "-r", path], check=False, **env)
        is_refused = bool(re.search("not found|undefined symbol", oracle.out + oracle.err))
        result = run(linux, **env)
        assert is_refused == (age < needed) == bool(isolated(result))
        assert result.values["age"] == ("5" if is_refused else str(age))
