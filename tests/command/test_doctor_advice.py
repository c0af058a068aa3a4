"""The doctor's advice fits what it saw, works under any loader, and needs action."""

import json
import re

import pytest

import real
from commands import Doctor, clshim, compile_library, fickle, paste
from doctors import NODE, visit_gpu
from harness import SOURCE, output_of, tool
from overlay import visits

MODEL = "echo 0x%s >/sys/bus/pci/devices/0000:01:00.0/device"


def test_healthy_machine_gets_its_verdict_first_and_no_remark(linux):
    script = """bare_machine; cd /etc/OpenCL/vendors; cp good.icd same.icd; touch .conda_keep
    export LD_LIBRARY_PATH=/stage/loader; ln -s libOpenCL.so.1 /stage/loader/libOpenCL.so
    visit; clshim doctor; echo VERBOSE; clshim doctor --verbose"""
    (facts,), printed = visits(linux, script)
    lines, verbose = printed[: printed.index("VERBOSE")], "\n".join(printed)
    assert lines[0] == "No problem was found: a test kernel ran correctly on 1 device."
    assert "Remarks" not in lines
    assert lines[-2] == "--verbose shows 2 further remarks, for which nothing need be done."
    assert re.search(r"Remarks\n.*conda_keep.*\n.*same library", verbose)
    assert [finding["needs_action"] for finding in facts["findings"]] == [False, False]


def test_remedy_works_under_the_systems_loader_and_disabling_is_not_taken_for_one(linux):
    linux.driver("good", computes=1)
    linux.driver("bad", on_build="crash")
    theirs = {"LD_LIBRARY_PATH": real.folder_for(linux, real.ocl_icd())}
    clshim(linux, "disable", "bad")
    assert [f["code"] for f in Doctor(linux, **theirs).problems] == ["still_loaded"]
    assert Doctor(linux).problems == []
    clshim(linux, "enable", "bad")
    after = Doctor(linux, **theirs).cure("crash", "while building a kernel")
    assert after.facts["winners_platforms"] == ["good"]


@pytest.mark.parametrize(("makers", "mesas"), [("a", "z"), ("z", "a")])
@pytest.mark.parametrize("code", ["clash", "device_offered_twice"])
def test_of_two_drivers_for_one_gpu_the_makers_own_is_kept(linux, makers, mesas, code):
    config = {"computes": 1, "devices": "g"}
    if code == "clash":
        config["on_platforms"] = "clash"
    for name, file in ((makers, "libamdocl64.so"), (mesas, "libRusticlOpenCL.so.1")):
        linux.register(name, linux.mock("gpu", path=linux.root / file, **config).name)
    command = Doctor(linux, CLSHIM_ISOLATE="off").finding(code)["command"]
    assert command.endswith(f"clshim disable {mesas}")


@pytest.mark.parametrize(
    ("library", "gpu", "model", "code", "words"),
    [
        ("libigdrcl.so", "8086 i915", "0152", "gpu_unsupported", "generation 7.*Beignet"),
        ("libigdrcl.so", "8086 i915", "9b41", "gpu_unsupported", "generation 8 to 11.*legacy1"),
        ("libigdrcl_legacy1.so", "8086 i915", "46a6", "gpu_unsupported", "newer than generation"),
        ("libigdrcl.so", "8086 xe", "e20b", "no_platforms", "newer than the driver"),
        ("libnvidia-opencl.so.550.54", "10de ''", "1180", "gpu_unsupported", "Kepler.*branch 470"),
        ("libnvidia-opencl.so.470.82", "10de ''", "2684", "gpu_unsupported", "Ada.*before 520"),
        ("libnvidia-opencl.so.470.82", "10de ''", "1180", "kernel_module", "Secure Boot"),
        ("libnvidia-opencl.so.1", "10de vfio-pci", "2684", "kernel_module", "virtual machine"),
        ("libamdocl64.so", "1002 radeon", "6798", "kernel_module", "cannot use radeon"),
        ("libamdocl64.so", "1002 amdgpu kfd", "67df", "gpu_unsupported", "older than Vega"),
    ],
)
def test_driver_that_does_not_fit_the_gpu_or_its_module(linux, library, gpu, model, code, words):
    (facts,) = visit_gpu(linux, f"gpu {gpu}; {MODEL % model}; visit", "0", library)
    assert re.search(words, "{cause} {remedy}".format(**facts["found"][code]))
    assert set(facts["problems"]) - {"no_working_device"} <= {code}


def test_container_is_told_what_it_was_not_given(linux):
    script = """bare_machine; touch /.dockerenv; gpu 10de nvidia nvidia0 nvidiactl; visit
    rm /dev/nvidia*; gpu 1002 amdgpu; visit
    gpu 1002 amdgpu kfd dri/renderD128; visit"""
    found, _ = visits(linux, script)
    library, nodes, driver = (facts["found"]["gpu_unserved"]["remedy"] for facts in found)
    assert re.fullmatch("The library must be the host's.*NVIDIA_DRIVER_CAPABILITIES", library)
    assert "--device /dev/kfd" in nodes
    assert re.fullmatch("To use it, install [^.]*, from \\S*( or as the package \\S*)?", driver)


def test_node_that_a_rootless_container_or_the_kernel_refuses(linux):
    script = f"""touch /.dockerenv; chown :nogroup {NODE}; chmod 660 {NODE}
    visit setpriv --reuid 906 --regid 906 --clear-groups; visit"""
    rootless, invalid = visit_gpu(linux, script, f'open("{NODE}", O_DIRECT) >= 0')
    assert rootless["problems"]["device_node"]["remedy"].endswith("--group-add keep-groups")
    cause = invalid["problems"]["driver_file_missing"]["cause"]
    assert cause == f"it could not open {NODE} (Invalid argument)"


def test_folder_on_path_whose_dll_crashes_a_driver_is_blamed(win64):
    mock = win64.mock("gpu", computes=1)
    compile_library(win64, "compiler.dll", "int a;", folder=win64.root / "sdk")
    code = f"""void *LoadLibraryA(const char *), *GetProcAddress(void *, const char *);
    void *clGetExtensionFunctionAddress(const char *name) {{
        if (LoadLibraryA("compiler.dll")) __builtin_trap();
        void *mock = LoadLibraryA({json.dumps(mock.name)});
        void *(*real)(const char *) = GetProcAddress(mock, __func__);
        return real(name); }}"""
    win64.register("front", win64.target.path(compile_library(win64, "front", code)))
    folder = win64.target.path(win64.root / "sdk")
    remedy = Doctor(win64, WINEPATH=folder).finding("crash")["remedy"]
    assert remedy == f"It was tried without {folder} in PATH, and works"


def test_library_that_does_not_load_is_shown_even_where_there_is_no_gpu(linux):
    far = compile_library(linux, "libfar", "int far;", "-Wl,-soname,libfar.so.5")
    code = "extern int far; int *p = &far;"
    compile_library(linux, "libcomgr", code, far, folder=linux.root / "stage")
    needs = '!!dlopen("/stage/libcomgr.so", 2)'
    (facts,) = visit_gpu(linux, "gpu 1234 other; visit", needs, "libamdocl64.so")
    assert "it needs libfar.so.5" in facts["problems"]["driver_library_unloadable"]["cause"]


def test_files_that_were_missed_need_no_action_once_the_drivers_words_give_the_cause(linux):
    code = 'dlopen("k.so", 2); access("/sys/no", X_OK); puts("linker command failed"); fflush(0);'
    linux.register("odd", fickle(linux, linux.root / "libodd.so", code + "abort()"))
    doctor = Doctor(linux)
    assert doctor.finding("crash")["remedy"].startswith("The system's linker failed")
    missed = [f for f in doctor.facts["findings"] if f["code"].startswith("driver_")]
    assert [(f["code"], f["needs_action"]) for f in missed] == [("driver_library_missing", False)]


def test_classic_snap_is_no_sandbox(linux):
    script = """bare_machine; mkdir -p /snap/x/meta; export SNAP=/snap/x SNAP_NAME=x
    for kind in classic strict; do echo "confinement: $kind" >$SNAP/meta/snap.yaml; visit; done"""
    assert [facts["system"]["sandbox"] for facts in visits(linux, script)[0]] == [None, "snap"]


@pytest.mark.parametrize(
    ("kind", "path"),
    [("plain", "/opt/board/lib/libgpucl.so.2"), ("lone", "/vendor/lib64/libOpenCL.so")],
)
def test_driver_is_found_by_its_exports_where_none_is_registered(linux, kind, path):
    linux.mock("gpu", kind, path=linux.root / "stage/gpu.so", computes=1, journal=0)
    script = f"""bare_machine; rm /etc/OpenCL/vendors/*
    install -D /stage/gpu.so {path}; cp /stage/gpu.so.conf {path}.conf; visit"""
    if kind == "plain":
        script += "; cure unregistered; visit"
    before, *after = visits(linux, script)[0]
    assert [f["subject"] for f in before["findings"] if f["code"] == "unregistered"] == [path]
    assert [facts["ok"] for facts in after] == [True] * (kind == "plain")


def test_driver_in_the_environment_that_nothing_registers_is_named(linux):
    linux.driver("good", computes=1)
    driver = linux.mock("cpu", path=linux.root / "venv/lib/libcpucl.so", computes=1)
    compile_library(linux, "libother", "int a;", folder=driver.path.parent)
    doctor = Doctor(linux, VIRTUAL_ENV=linux.root / "venv")
    assert [f["subject"] for f in doctor.facts["findings"] if f["code"] == "unregistered"] == [
        str(driver.path)
    ]
    assert (
        doctor.cure("unregistered", "It was tried, and offers cpu").verdicts["libcpucl"] == "works"
    )


def test_folder_that_breaks_a_driver_is_blamed_though_clshim_lies_below_it(linux):
    linux.register(
        "odd", fickle(linux, linux.root / "libodd.so", 'return !getenv("LD_LIBRARY_PATH")')
    )
    doctor = Doctor(linux, LD_LIBRARY_PATH=linux.target.build)
    assert doctor.finding("variable_wrong")["command"] == "unset LD_LIBRARY_PATH"


@pytest.mark.parametrize("dll", ["OpenCL.dll", "vendor-cl.dll"])
def test_delay_loaded_or_renamed_dll_is_the_loader(linux, dll):
    def link(code, *flags):
        command = [tool("clang"), "-w", "--target=x86_64-pc-windows-msvc", "-c", "-xc", "-"]
        output_of(*command, "-o", "a.obj", input=code, cwd=linux.root)
        output_of(tool("lld-link"), "a.obj", "/nodefaultlib", *flags, cwd=linux.root)

    library = ["/dll", "/noentry", f"/out:{dll}", "/export:clFinish"]
    functions = "int clFinish() { return 0; } int clCloneKernel() { return 1; }"
    link(functions, *library, "/export:clCloneKernel", "/implib:new.lib")
    link(functions, *library, "/implib:old.lib")
    code = """int clFinish(), clCloneKernel(); void __delayLoadHelper2() {}
    int start() { return clFinish() + clCloneKernel(); }"""
    link(code, "new.lib", "/entry:start", "/subsystem:console", "/out:a.exe", f"/delayload:{dll}")
    file = Doctor(linux, "a.exe").facts["file"]
    assert (file["loader"], file["imports_lacking"]) == (f"{linux.root}/{dll}", ["clCloneKernel"])


@pytest.mark.parametrize("more", ["", "void draw(void) {}"])
def test_install_replaces_a_renamed_loader_unless_it_is_more_than_that(linux, more):
    linux.driver("a")
    folder = linux.root / "app"
    code = f"int clGetPlatformIDs() {{ return -1001; }} {more}"
    old = compile_library(linux, "libgpu.so", code, "-Wl,-soname,libgpu.so", folder=folder)
    main = "int clGetPlatformIDs(); int main() { int n; return !!clGetPlatformIDs(0, 0L, &n); }"
    flags = [old, "-Wl,-rpath,$ORIGIN", "-o", folder / "app"]
    output_of("cc", "-xc", "-", "-xnone", *flags, input=main)
    before = old.read_bytes()
    assert Doctor(linux, folder / "app").facts["file"]["loader"] == str(old)
    result = clshim(linux, "install", "--app", folder, check=False)
    assert result.status == linux.execute([folder / "app"], check=False).status == bool(more)
    clshim(linux, "uninstall", "--app", folder)
    assert (old.read_bytes(), sorted(folder.iterdir())) == (before, [folder / "app", old])


def test_windows_program_with_a_renamed_loader_is_told_to_replace_it(win64):
    win64.driver("a", computes=1)
    code = "int clGetPlatformIDs() { return -1001; }"
    old = compile_library(win64, "cygOpenCL-1.dll", code, folder=win64.root / "app")
    main = "int clGetPlatformIDs(); int main() { int n; return !!clGetPlatformIDs(0, 0LL, &n); }"
    app = old.with_name("app.exe")
    output_of(win64.target.compiler, "-xc", "-", "-xnone", old, "-o", app, input=main)
    finding = Doctor(win64, "--run", win64.target.path(app)).finding("never_loaded")
    assert "cygOpenCL-1.dll supplies" in finding["cause"]
    paste(win64, finding["command"])
    assert Doctor(win64, "--run", win64.target.path(app)).verdicts == {"a": "works"}


def test_evidence_words_no_finding_and_rules_leave_the_system_to_it():
    def includes(folder):
        files = (SOURCE / "tools/doctor" / folder).iterdir()
        return {name for f in files for name in re.findall(r'#include ["<](.*)\.h', f.read_text())}

    assert not [name for name in includes("evidence") if re.match("doctor/(report|rules)", name)]
    system = r"os_(file|process|program|child)|.*/(child|reader|lookup|scratch)$|unistd|stdio|sys/"
    assert not [name for name in includes("rules") if re.match(system, name)]
