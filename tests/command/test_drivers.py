"""The names and numbers that clshim list prints mean the same to every option and setting."""

import json
import os
import sys

import pytest

import real
from commands import Doctor, clshim, compile_library, paste
from harness import output_of

LISTER = r"""
#include <stdio.h>
int clGetPlatformIDs(unsigned, void **, unsigned *);
int clGetDeviceIDs(void *, long, unsigned, void **, unsigned *);
int clGetDeviceInfo(void *, unsigned, size_t, char *, size_t *);
int main(void) {
    void *platforms[64], *devices[64];
    char name[256];
    unsigned count = 0;
    clGetPlatformIDs(64, platforms, &count);
    for (unsigned i = 0, found; i < count; i++) {
        clGetDeviceIDs(platforms[i], 0xFFFFFFFF, 64, devices, &found);
        for (unsigned k = 0; k < found && !clGetDeviceInfo(devices[k], 0x102B, 256, name, 0); k++)
            printf("device=%s\n", name);
    }
    return 0;
}
"""


def link_app(rig, *flags):
    options = [real.ocl_icd(), *flags, "-o", rig.root / "app"]
    output_of("cc", "-xc", "-", "-xnone", *options, input=LISTER)


@pytest.fixture
def user(linux):
    """A rig with a program, `./app`, that gets the system's loader."""
    link_app(linux)
    return linux


def command(rig, *words, **env):
    return clshim(rig, *words, **{"LD_LIBRARY_PATH": None, **env})


def devices_under_run(rig, *options, **env):
    return command(rig, "run", *options, "--", "./app", **env).all("device")


def listed(rig, **env):
    return json.loads(command(rig, "list", "--json", **env).out)["platforms"]


def loader_in(rig, folder, vendors="/etc", sorts=True):
    """A stand-in for another loader's file, which clshim only reads."""
    words = f'"{vendors}/OpenCL/vendors"' + ', "OCL_ICD_PLATFORM_SORT"' * sorts
    code = f"const char *words[] = {{{words}}}; int clGetPlatformIDs, clGetPlatformInfo;"
    return compile_library(rig, "libOpenCL.so.1", code, folder=folder).parent


def register(rig, folder, stem, name, **config):
    folder.mkdir(parents=True, exist_ok=True)
    mock = rig.mock(name, **config)
    (folder / f"{stem}.icd").write_text(f"{mock.name}\n")
    return mock


def stage_environment(rig, **config):
    """A prefix with a loader and a driver of its own. The rig's other drivers are further ones."""
    prefix = rig.root / "my env"
    loader_in(rig, prefix / "lib", prefix / "etc")
    del rig.env["OPENCL_VENDOR_PATH"]
    rig.env.update(CLSHIM_VENDOR_DIRS=rig.vendors, CLSHIM_DISABLED_DRIVERS="/etc/*")
    register(rig, prefix / "etc/OpenCL/vendors", "pocl", "own", **config)
    return prefix


@pytest.mark.parametrize("loader", ["system", "unsorting", "environment", "inactive environment"])
def test_run_gives_the_device_that_list_has_under_that_number(user, loader):
    for name, devices in zip("dbfaec", ["c", "c", "cg", "c", "c", "c"]):
        user.driver(name, devices=devices)
    (user.vendors / "crlf.icd").write_bytes(f"{user.mock('crlf', devices='gg').name}\r\n".encode())
    env = {}
    if loader == "unsorting":
        env["LD_LIBRARY_PATH"] = loader_in(user, user.root / "sdk", sorts=False)
    elif loader == "environment":
        env["CONDA_PREFIX"] = stage_environment(user)
    elif loader == "inactive environment":
        link_app(user, f"-Wl,-rpath,{stage_environment(user)}/lib")
    devices = [device for platform in listed(user, **env) for device in platform["devices"]]
    names = ["crlf-0", "crlf-1", "f-0", "f-1", "a-0", "b-0", "c-0", "d-0", "e-0"]
    assert [device["name"] for device in devices] == ["own-0"] * (loader == "environment") + names
    numbers = ",".join(device["number"] for device in devices)
    got = devices_under_run(user, "--devices", numbers, **env)
    assert got == [device["name"] for device in devices]


def test_preloaded_library_numbers_devices_as_list_does(user):
    for name in "dbfaec":
        user.driver(name)
    numbers = ",".join(f"{index}:0" for index in range(6))
    result = user.execute(["./app"], LD_PRELOAD=user.target.loader, CLSHIM_DEVICES=numbers)
    assert result.all("device") == [f"{name}-0" for name in "abcdef"]
    as_before = [f"{name[0]}-0" for name in os.listdir(user.vendors)]
    assert devices_under_run(user, "--devices", "*") == as_before


def test_number_means_the_programs_own_device_where_list_has_none(user):
    link_app(user, f"-Wl,-rpath,{stage_environment(user)}/lib")
    assert devices_under_run(user, "--devices", "0:0") == ["own-0"]


def stage_namesakes(rig):
    rig.register("pocl", rig.mock("first").name)
    rig.register("pocl-2", rig.mock("second").name)
    register(rig, rig.root / "b", "PoCL", "third")
    register(rig, rig.root / "c", "pocl", "fourth")
    register(rig, rig.root / "c", "loader", "fifth")
    register(rig, rig.root / "c", "-x,y", "sixth")
    (rig.root / "d").mkdir()
    (rig.root / "d/pocl.icd").write_bytes((rig.root / "c/pocl.icd").read_bytes())
    rig.env["CLSHIM_VENDOR_DIRS"] = rig.path_list(*(rig.target.path(rig.root / f) for f in "bcd"))
    return {
        "pocl-2": "second",
        "pocl": "first",
        "PoCL-3": "third",
        "_x_y": "sixth",
        "loader-2": "fifth",
        "pocl-4": "fourth",
    }


def test_each_driver_has_a_name_that_chooses_it_alone(rig):
    names = stage_namesakes(rig)
    platforms = json.loads(clshim(rig, "list", "--json").out)["platforms"]
    assert {platform["driver"]: platform["name"] for platform in platforms} == names
    for name, platform in names.items():
        result = rig.run("list", CLSHIM_DRIVERS=name, CLSHIM_TRACE=1)
        assert (result.platforms, result.calls[-1][0]) == ([platform], name)


@pytest.mark.parametrize("name", ["pocl", "pocl-4"])
def test_name_is_taken_by_every_setting_and_by_disable(linux, name):
    names = stage_namesakes(linux)
    chosen = names[name]
    others = [platform for platform in names.values() if platform != chosen]
    assert linux.run("list", CLSHIM_DRIVERS=f"-{name}").platforms == others
    assert linux.run("list", CLSHIM_DEVICES=name).platforms == [chosen]
    traced = linux.run("list", CLSHIM_TRACE=1, CLSHIM_TRACE_FILTER=f"driver:{name}")
    assert {call[0] for call in traced.calls} == {name}
    log = linux.run("list", CLSHIM_ISOLATE=name, CLSHIM_LOG="info").err
    isolated = {line.split(" is isolated")[0] for line in log.splitlines() if "is isolated" in line}
    assert {line.rsplit("/", 1)[1] for line in isolated} == {f"lib{chosen}.so"}

    clshim(linux, "disable", name)
    assert linux.run("list").platforms == others
    clshim(linux, "enable", name)
    assert linux.run("list").platforms == list(names.values())


def test_stored_exclusion_covers_every_driver_with_that_stem(linux):
    stage_namesakes(linux)
    kept = linux.run("list", CLSHIM_DISABLED_DRIVERS="pocl").platforms
    assert kept == ["second", "sixth", "fifth"]
    assert linux.run("list", CLSHIM_DISABLED_DRIVERS="pocl", CLSHIM_DRIVERS="pocl-4").platforms == [
        "fourth"
    ]


def test_name_from_an_environments_list_is_taken_by_a_program_outside_it(user):
    user.register("pocl", user.mock("system").name)
    prefix = stage_environment(user)
    inner = prefix / "etc/OpenCL/vendors/inner"
    register(user, inner, "pocl", "inner")
    names = {p["driver"]: p["devices"][0]["name"] for p in listed(user, CONDA_PREFIX=prefix)}
    assert (names["pocl"], sorted(names.values())) == ("own-0", ["inner-0", "own-0", "system-0"])
    for name, device in names.items():
        assert devices_under_run(user, "--drivers", name, CONDA_PREFIX=prefix) == [device]


def test_device_is_chosen_by_its_whole_name_or_type(linux):
    linux.register("a", linux.mock("R (si, LLVM 15, DRM)").name)
    linux.register("b", linux.mock("pipe (LLVM 15, 256 bits)", devices="cx").name)
    for wanted, devices in (
        ("R (si, LLVM 15, DRM)-0", ["R (si, LLVM 15, DRM)-0"]),
        ("custom", ["pipe (LLVM 15, 256 bits)-1"]),
        ("R (si,cpu", ["R (si, LLVM 15, DRM)-0", "pipe (LLVM 15, 256 bits)-0"]),
    ):
        assert linux.run("devices", CLSHIM_DEVICES=wanted).all("devices") == devices


def test_list_and_the_doctor_read_the_folder_that_the_systems_loader_was_built_with(user):
    """As in a Flatpak."""
    runtime = stage_environment(user, computes=1) / "lib"
    assert [p["name"] for p in listed(user, LD_LIBRARY_PATH=runtime)] == ["own"]
    assert Doctor(user, LD_LIBRARY_PATH=runtime).facts["drivers"][0]["verdict"] == "works"


def test_setting_names_the_library_whose_drivers_are_taken(linux):
    loader = stage_environment(linux) / "lib/libOpenCL.so.1"
    linux.driver("more", devices="g")
    assert linux.run("list").platforms == ["more"]
    assert linux.run("list", CLSHIM_IN_PLACE_OF=loader).platforms == ["own", "more"]
    board = linux.mock("board", "lone").path
    assert linux.run("list", CLSHIM_IN_PLACE_OF=board).platforms == ["board"]


@pytest.mark.parametrize("fault", [{"on_load": "abort"}, {"on_devices": "crash"}])
def test_added_driver_is_probed_and_cannot_kill_the_program(user, fault):
    user.driver("good")
    bad = user.driver("bad", **fault)
    env = {"LD_LIBRARY_PATH": stage_environment(user) / "lib"}
    for is_cached in (False, True):
        result = command(user, "run", "--", "./app", **env)
        assert result.all("device") == ["own-0", "good-0"]
        assert f"left out: {bad.path} crashed" in result.err
        assert ("the probe's cache" in result.err) == is_cached
    assert command(user, "run", "--probe=0", "--", "./app", check=False, **env).status < 0


def test_nothing_is_added_that_makes_the_programs_own_driver_fail(user):
    user.driver("added")
    only_in_helper = 'if (strstr(program_invocation_name, "probe")) abort();'
    code = "#define _GNU_SOURCE\n#include <errno.h>\n#include <stdlib.h>\n#include <string.h>\n"
    code += f"__attribute__((constructor)) static void f(void) {{ {only_in_helper} }}"
    prefix = stage_environment(user)
    fussy = compile_library(user, "fussy", code)
    (prefix / "etc/OpenCL/vendors/fussy.icd").write_text(f"{fussy}\n")
    result = command(user, "run", "--", "./app", LD_LIBRARY_PATH=prefix / "lib")
    assert result.all("device") == ["own-0"]
    (line,) = result.err.splitlines()
    assert "libadded.so was tried beside the program's own fussy, which then failed" in line


def test_nothing_is_probed_where_nothing_is_added(user):
    driver = user.driver("a")
    assert devices_under_run(user) == ["a-0"]
    assert driver.journal.count("load") == 1
    assert not (user.root / ".cache").exists()


def test_list_prints_json(rig):
    path = rig.root / f"liba{rig.target.library_suffix}"
    mock = rig.mock('q"\x1b', path=path, devices="gx", driver="1.5")
    rig.register("a", mock.name)
    result = clshim(rig, "list", "--json")
    (platform,) = json.loads(result.out)["platforms"]
    assert platform.pop("source").endswith("a.icd")
    assert platform.pop("version").startswith("OpenCL ")
    assert platform == {
        "index": 0,
        "driver": "a",
        "name": 'q"\x1b',
        "library": mock.name,
        "devices": [
            {"number": "0:0", "type": "gpu", "name": 'q"\x1b-0', "driver_version": "1.5"},
            {"number": "0:1", "type": "custom", "name": 'q"\x1b-1', "driver_version": "1.5"},
        ],
    }
    empty = clshim(rig, "list", "--json", check=False, CLSHIM_DRIVERS="-*")
    assert (empty.status, json.loads(empty.out)) == (1, {"version": 1, "platforms": []})


def test_list_keeps_its_columns_for_long_wide_and_escaped_names(linux):
    for index, name in enumerate(["a_rather_long_name", "b驱动", "c\x1b", "de\u0301"]):
        linux.register(name, linux.mock(f"m{index}", devices="", version="OpenCL 1.2").name)
    assert clshim(linux, "list").lines == [
        "0     a_rather_long_name m0, OpenCL 1.2",
        "1     b驱动              m1, OpenCL 1.2",
        "2     c\\x1b              m2, OpenCL 1.2",
        "3     de\u0301                 m3, OpenCL 1.2",
    ]


def test_list_orders_by_the_devices_that_there_are_now(linux):
    linux.driver("a", devices="c")
    linux.driver("b", devices="")
    assert [platform["name"] for platform in listed(linux)] == ["a", "b"]
    (linux.root / "libb.so.conf").write_text("name=b\ndevices=g\n")
    assert [platform["name"] for platform in listed(linux)] == ["b", "a"]


def test_disable_under_another_loader_says_so_and_gives_a_command_that_works(user):
    user.driver("a")
    user.driver("b")
    result = command(user, "disable", "a")
    assert result.out.endswith(", but only under clshim run\n")
    assert "libOpenCL.so.1 is not clshim, so programs still load a" in result.err
    assert devices_under_run(user) == ["b-0"]
    assert sorted(user.execute(["./app"]).all("device")) == ["a-0", "b-0"]
    paste(user, result.err.split("every program: ")[1].strip())
    assert user.execute(["./app"]).all("device") == ["b-0"]
    assert clshim(user, "disable", "b").err == ""


def test_sync_except_switches_waiting_on(linux):
    script = "import os; print(os.environ['CLSHIM_SYNC'], os.environ['CLSHIM_SYNC_EXCEPT'])"
    words = ["--sync-except", "poll*,spin", "--", sys.executable, "-c", script]
    assert command(linux, "run", *words).out == "1 poll*,spin\n"
    assert command(linux, "run", "--sync=0", *words).out == "0 poll*,spin\n"
