"""Choosing drivers, layers, folders and devices."""

import pytest

import real
from harness import SOURCE, output_of, tool


@pytest.mark.parametrize(
    ("wanted", "disabled", "listed"),
    [
        ("pocl,nvidia", None, "pocl nvidia"),
        (" POCL , Nvidia ,", None, "pocl nvidia"),
        ("pocl,*", None, "pocl mesa nvidia"),
        ("*,mesa", None, "nvidia pocl mesa"),
        ("-mesa", None, "nvidia pocl"),
        ("-mesa,*", None, "nvidia pocl"),
        ("-*", None, ""),
        ("-*,pocl", None, "pocl"),
        ("*a,-m*", None, "nvidia"),
        ("libpocl.*,mesa.icd", None, "pocl mesa"),
        (None, "m*,pocl", "nvidia"),
        (None, "*", ""),
        ("mesa,p*", "mesa,pocl", "mesa"),
    ],
)
def test_drivers_are_selected_ordered_and_excluded_unopened(rig, wanted, disabled, listed):
    drivers = {name: rig.driver(name) for name in ("mesa", "nvidia", "pocl")}
    result = rig.run("list", CLSHIM_DRIVERS=wanted, CLSHIM_DISABLED_DRIVERS=disabled)
    assert (result.platforms, result.err) == (listed.split(), "")
    assert {name for name, driver in drivers.items() if driver.journal} == set(listed.split())


def test_given_order_beats_the_order_by_devices_and_asks_for_none(posix):
    cpu, gpu = posix.driver("cpu"), posix.driver("gpu", devices="g")
    assert posix.run("list", CLSHIM_DRIVERS="cpu,gpu").platforms == ["cpu", "gpu"]
    assert "devices" not in cpu.journal + gpu.journal
    posix.driver("a")
    assert posix.run("list", CLSHIM_DRIVERS="cpu,*").platforms == ["cpu", "gpu", "a"]


def test_pattern_that_matches_nothing_lists_the_names(rig):
    rig.driver("pocl")
    suffix = rig.target.library_suffix
    (line,) = rig.run("list", CLSHIM_DRIVERS="pocl,nvida").err.splitlines()
    assert line.endswith(
        f"CLSHIM_DRIVERS: nvida matches nothing. There are: pocl (libpocl{suffix})"
    )
    assert rig.run("list", CLSHIM_DISABLED_DRIVERS="gone").err == ""
    assert (
        "gone matches nothing"
        in rig.run("list", CLSHIM_DISABLED_DRIVERS="gone", CLSHIM_LOG="warn").err
    )


def test_windows_drivers_answer_to_their_vendors_name(windows):
    files = {"n": "nvopencl64.dll", "a": "amdocl64.dll", "i": "IGDRCL64.dll"}
    names = [windows.mock(name, path=windows.root / file).name for name, file in files.items()]
    result = windows.run(
        "list", OCL_ICD_FILENAMES=";".join(names), CLSHIM_DRIVERS="intel,amd,nvidia"
    )
    assert result.platforms == ["i", "a", "n"]


def test_layers_are_chosen_in_the_same_way(rig):
    layers = [rig.layer(name) for name in "abc"]
    result = rig.run("list", CLSHIM_LAYERS="c,*,-b,typo")
    assert [line[0] for line in result.lines if "clInitLayer" in line] == ["c", "a"]
    assert layers[1].journal == []
    assert "CLSHIM_LAYERS: typo matches nothing" in result.err


def folder_with(rig, folder, name):
    folder.mkdir(parents=True)
    (folder / f"{name}.icd").write_text(rig.mock(name).name)
    return rig.target.path(folder)


def test_vendor_dirs_adds_folders(rig):
    rig.driver("a")
    folders = [folder_with(rig, rig.root / f"more {name}", name) for name in "bc"]
    assert rig.run(
        "list", CLSHIM_VENDOR_DIRS=rig.path_list(*folders, "", "absent")
    ).platforms == list("abc")


@pytest.mark.full
def test_build_adds_the_prefix_and_the_packagers_folders_and_installs_the_probe(linux):
    prefix, build = linux.root / "prefix", linux.root / "build"
    folder_with(linux, prefix / "etc/OpenCL/vendors", "mine-conda")
    extra = folder_with(linux, linux.root / "extra", "mine-packaged")
    options = [f"--prefix={prefix}", "--libdir=lib", f"-Dvendor_dirs={extra}", "-Doptimization=0"]
    output_of(tool("meson"), "setup", build, SOURCE, *options)
    output_of(tool("meson"), "install", "-C", build, "--destdir", linux.root / "moved")
    moved = linux.root / "moved" / prefix.relative_to("/")
    folder_with(linux, moved / "etc/OpenCL/vendors", "mine-derived")

    def run(**env):
        command = [*linux.program(), "list"]
        return real.run_through(linux, command, moved / "lib/libOpenCL.so.1", **env)

    result = run(OPENCL_VENDOR_PATH=None, CLSHIM_DRIVERS="mine-*", CLSHIM_PROBE=1)
    assert (result.platforms, result.err) == (["mine-conda", "mine-packaged"], "")
    assert run().platforms == []


@pytest.mark.parametrize("icd2", [0, 1])
@pytest.mark.parametrize(
    ("wanted", "listed"),
    [
        ("gpu", ["big-0 big-2"]),
        ("CPU", ["big-1", "small-0"]),
        ("accelerator,gpu", ["small-1", "big-0 big-2"]),
        ("-gpu", ["big-1", "small-0 small-1"]),
        ("1:0", ["small-0"]),
        ("0:2,0:*", ["big-2 big-0 big-1"]),
        ("small,*,-*-1", ["small-0", "big-0 big-2"]),
        ("*G-?,-cpu", ["big-0 big-2"]),
        ("-*", []),
    ],
)
def test_devices_are_hidden_and_ordered(rig, wanted, listed, icd2):
    rig.driver("big", devices="gcg", icd2=icd2)
    rig.driver("small", devices="ca")
    rig.driver("void", devices="")
    result = rig.run("devices", CLSHIM_DEVICES=wanted)
    assert (result.all("devices"), result.err) == (listed, "")


@pytest.mark.parametrize("icd2", [0, 1])
def test_contexts_and_the_default_device_agree_with_the_choice(rig, icd2):
    rig.driver("one", devices="cgg", icd2=icd2)
    assert rig.run("device_types", CLSHIM_DEVICES="0:2,gpu").values == {
        "default": "one-2",
        "gpu": "one-2 one-1",
        "cpu": "-1",
        "default_context": "one-2",
        "gpu_context": "one-2",
        "cpu_context": "-1",
        "no_room": "-30",
    }


def test_device_pattern_that_matches_nothing_lists_the_devices(rig):
    rig.driver("one", devices="cc")
    result = rig.run("list", CLSHIM_DEVICES="gpu")
    assert result.values["status"] == "-1001"
    assert "CLSHIM_DEVICES: gpu matches nothing. There are: 0:0 one-0, 0:1 one-1" in result.err


FIRST_DEVICE = """
import numpy, pyopencl as cl
platform = cl.get_platforms()[0]
context = cl.Context(platform.get_devices()[:1])
queue, values = cl.CommandQueue(context), numpy.zeros(64, numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes)
source = "kernel void count(global int *out) { out[get_global_id(0)] = get_global_id(0); }"
cl.Program(context, source).build().count(queue, (64,), None, buffer)
cl.enqueue_copy(queue, values, buffer)
print(platform.name, values.sum())
"""


@pytest.mark.parametrize("tag", real.DRIVERS)
def test_pyopencl_is_steered_to_each_real_driver_by_settings_alone(linux, tag):
    real.use_drivers(linux, *real.DRIVERS)
    command, wanted = [real.SYSTEM_PYTHON, "-c", FIRST_DEVICE], f"{real.DRIVERS[tag][1]} 2016\n"
    assert real.run_through(linux, command, CLSHIM_DRIVERS=tag).out == wanted

    index = linux.run("list").platforms.index(real.DRIVERS[tag][1])
    (linux.root / "clshim.conf").write_text(f"devices = {index}:0\n")
    assert real.run_through(linux, command, XDG_CONFIG_HOME=linux.root).out == wanted
