"""The doctor listens to a driver, and offers only remedies that touch what is at fault."""

import re
import shutil

import pytest

import real
from commands import Doctor, clshim, compile_library, fickle, paste


@pytest.fixture
def clinic(linux):
    linux.driver("good", computes=1)
    return linux


def add_fickle(rig, code, fault=None, name="libodd.so"):
    rig.register("odd", fickle(rig, rig.root / "odd" / name, code, fault))


def codes(doctor):
    return {finding["code"] for finding in doctor.facts["findings"]}


@pytest.mark.parametrize(
    ("ending", "fault", "code"),
    [
        ("abort()", None, "crash"),
        ("return 0", {"devices": ""}, "no_devices"),
        ("return 0", {"build_status": -11}, "kernel_failed"),
    ],
)
def test_last_lines_of_a_failing_driver_are_quoted_and_escaped(clinic, ending, fault, code):
    talk = r'for (int i = 0; i < 5000; i++) printf("%d\n", i); fputs("\033[2Jwhy", stderr);'
    add_fickle(clinic, talk + ending, fault)
    assert Doctor(clinic).finding(code)["driver_said"][-2:] == ["4999", "\x1b[2Jwhy"]
    assert r"    > \x1b[2Jwhy" in clshim(clinic, "doctor", check=False).lines


def test_build_log_is_quoted_and_a_known_symptom_gets_its_remedy(rig):
    rig.driver("bad", build_status=-11, build_log="unknown target CPU 'generic'")
    finding = Doctor(rig).finding("kernel_failed")
    assert finding["driver_said"] == ["unknown target CPU 'generic'"]
    assert "LLVM is older" in finding["remedy"]


@pytest.mark.parametrize(
    ("code", "found", "named"),
    [
        ('return !!dlopen("libcompiler.so.4", 2)', "driver_library_missing", "libcompiler.so.4"),
        ('execlp("no-linker", "ld", NULL); return 0', "driver_program_missing", "no-linker"),
        ('return !!fopen("/proc/no/cache", "w")', "driver_cannot_write", "/proc/no/cache"),
        ('return !!fopen("/opt/kernels.bc", "r")', "driver_file_missing", "/opt/kernels.bc"),
    ],
)
def test_what_a_driver_missed_is_named(clinic, code, found, named):
    add_fickle(clinic, 'dlopen("libm.so.6", 2); fopen("/etc/optional.conf", "r"); ' + code)
    doctor = Doctor(clinic)
    assert named in doctor.finding(found)["cause"]
    assert [c for c in codes(doctor) if c.startswith("driver_")] == [found]


def test_library_opened_at_run_time_that_does_not_load_is_named_with_its_reason(clinic):
    far = compile_library(clinic, "libfar", "int far;", "-Wl,-soname,libfar.so.5")
    compiler = compile_library(clinic, "libcompiler", "extern int far; int *p = &far;", far)
    add_fickle(clinic, f'return !!dlopen("{compiler}", 2)')
    cause = Doctor(clinic).finding("driver_library_unloadable")["cause"]
    assert f"{compiler} (it needs libfar.so.5, which was not found)" in cause


def test_cause_that_is_not_found_is_called_unknown(rig):
    rig.driver("empty", devices="")
    remedy = Doctor(rig).finding("no_devices")["remedy"]
    assert remedy.startswith("The cause is unknown. These were checked: ")


def test_library_beside_the_driver_is_put_on_the_search_path(clinic):
    compile_library(clinic, "libhelp.so.1", "int a;", folder=clinic.root / "odd")
    add_fickle(clinic, 'if (!dlopen("libhelp.so.1", 2)) abort(); return 1')
    command = Doctor(clinic).finding("crash")["command"]
    assert command == f"export LD_LIBRARY_PATH={clinic.target.loader.parent}:{clinic.root}/odd"
    assert Doctor(clinic, LD_LIBRARY_PATH=command.split("=")[1]).verdicts["odd"] == "works"


def test_only_the_entry_of_the_search_path_that_breaks_a_driver_is_taken_out(clinic):
    compile_library(clinic, "libhelp.so.1", "int a;", folder=clinic.root / "old")
    add_fickle(clinic, 'return !dlopen("libhelp.so.1", 2)')
    rest = f"{clinic.target.loader.parent}:/other"
    finding = Doctor(clinic, LD_LIBRARY_PATH=f"{clinic.root}/old:{rest}").finding("variable_wrong")
    assert finding["command"] == f"export LD_LIBRARY_PATH={rest}"
    assert Doctor(clinic, LD_LIBRARY_PATH=rest).verdicts["odd"] == "works"


@pytest.mark.parametrize(
    ("tag", "variable", "value"),
    [("rusticl", "RUSTICL_ENABLE", "1"), ("pocl", "POCL_DEVICES", "cuda")],
)
def test_variable_whose_value_cannot_work_is_named(linux, tag, variable, value):
    real.use_drivers(linux, tag)
    linux.env[variable] = value
    doctor = Doctor(linux, CLSHIM_PROBE_TIMEOUT=60)
    assert doctor.cure("variable_wrong", f"{variable}={value}").verdicts == {tag: "works"}


@pytest.mark.parametrize(
    ("variable", "value", "code"),
    [
        ("OCL_ICD_DEFAULT_PLATFORM", "7", "variable_wrong"),
        ("OCL_ICD_FILENAMES", "/gone/libx.so", "library_missing"),
    ],
)
def test_loaders_variable_whose_value_cannot_work_is_named(clinic, variable, value, code):
    clinic.env[variable] = value
    Doctor(clinic).cure(code, "")
    assert variable not in clinic.env


def test_driver_that_changes_a_signal_handler_is_named_in_the_doctor_and_the_log(clinic):
    add_fickle(clinic, "signal(SIGPIPE, SIG_DFL); signal(SIGFPE, SIG_IGN); return 1")
    doctor = Doctor(clinic)
    assert (doctor.status, doctor.finding("signals_changed")["subject"]) == (0, "odd")
    assert doctor.facts["drivers"][1]["changes_signals"] == ["SIGPIPE", "SIGFPE"]
    log = clinic.run("list", CLSHIM_LOG="debug").err
    assert re.findall(r"(\w+)\.so changes how the program handles (.*)", log) == [
        ("libodd", "SIGFPE")
    ]


def test_driver_that_loses_its_device_beside_another_is_a_problem(linux):
    other = linux.driver("a", computes=1)
    code = f'return !dlopen("{other.path}", RTLD_NOW | RTLD_NOLOAD)'
    linux.register("z", fickle(linux, linux.root / "z/libz.so", code, {"devices": ""}))
    Doctor(linux).cure("clash", "together with a it loses a device")


def test_name_that_also_covers_a_working_driver_is_not_offered(rig):
    rig.driver("pocl", computes=1)
    second = rig.root / "second"
    bad = rig.mock("pocl", path=second / f"libpocl{rig.target.library_suffix}", on_devices="crash")
    (second / "pocl.icd").write_text(bad.name)
    rig.env["CLSHIM_VENDOR_DIRS"] = second
    after = Doctor(rig).cure("crash", "while listing")
    assert [driver["verdict"] for driver in after.facts["drivers"]] == ["works", "excluded"]


@pytest.mark.parametrize(("older", "newer"), [("a", "b"), ("b", "a")])
def test_older_of_two_copies_is_the_one_to_switch_off(linux, older, newer):
    for name, version in ((older, "3.9.1"), (newer, "3.10.0")):
        path = linux.root / name / "libgpu.so"
        linux.register(name, linux.mock("gpu", path=path, computes=1, driver=version).name)
    after = Doctor(linux).cure("device_offered_twice", r"versions 3\..* of one driver")
    assert after.verdicts == {newer: "works", older: "excluded"}


def test_driver_with_a_device_of_its_own_is_not_switched_off_for_sharing_another(linux):
    for name, devices in (("a", "g"), ("b", "gc")):
        path = linux.root / name / "libgpu.so"
        linux.register(name, linux.mock("gpu", path=path, computes=1, devices=devices).name)
    command = Doctor(linux).finding("device_offered_twice")["command"]
    assert command.endswith("clshim disable a")


def test_library_or_note_among_registrations_is_not_to_be_renamed(clinic):
    shutil.copy(clinic.target.loader, clinic.vendors / "libOpenCL-1234.so.1.0.0")
    (clinic.vendors / "LICENSE").write_text("Free to use.\n")
    doctor = Doctor(clinic)
    assert doctor.status == 0
    misnamed = [f for f in doctor.facts["findings"] if f["code"] == "file_misnamed"]
    assert [(f["subject"], f["command"]) for f in misnamed] == [(f"{clinic.vendors}/LICENSE", None)]


def test_extension_in_capitals_gets_a_remark(clinic):
    (clinic.vendors / "X.ICD").write_text(clinic.mock("x", computes=1).name)
    doctor = Doctor(clinic)
    assert doctor.finding("file_misnamed")["severity"] == "remark"
    assert doctor.cure("file_misnamed", "does not end in .icd").verdicts["X"] == "works"


def test_registration_of_an_earlier_version_gets_the_copy_that_is_installed(clinic):
    copy = clinic.mock("new", path=clinic.root / "sdk-6.10/lib/libnew.so.2", computes=1)
    clinic.register("new", clinic.root / "sdk-6.2/lib/libnew.so.2")
    after = Doctor(clinic).cure("library_missing", f"but {copy.path} is installed")
    assert after.verdicts["new"] == "works"


def test_winning_loader_is_asked_and_what_it_lacks_is_reported(clinic):
    theirs = {"LD_LIBRARY_PATH": real.folder_for(clinic, real.ocl_icd())}
    assert not {"loader_sees_less", "loader_sees_more"} & codes(Doctor(clinic, **theirs))
    (clinic.vendors / "dos.icd").write_text(clinic.mock("dos", computes=1).name + "\r\n")
    paste(clinic, f"{clinic.target.build}/tools/clshim disable good")
    doctor = Doctor(clinic, **theirs)
    assert doctor.facts["winners_platforms"] == ["good"]
    assert doctor.finding("loader_sees_less")["cause"].endswith("does not list dos")
    assert "also lists good" in doctor.finding("loader_sees_more")["cause"]
    assert doctor.finding("odd_registration")["subject"].endswith("dos.icd")


def test_conda_environment_is_examined_and_named(linux):
    env = {"CONDA_PREFIX": real.conda(), "OPENCL_VENDOR_PATH": None, "CLSHIM_PROBE_TIMEOUT": 60}
    doctor = Doctor(linux, CLSHIM_DRIVERS="pocl", **env)
    assert doctor.facts["environment"] == {"kind": "conda", "path": str(real.conda())}
    assert doctor.facts["loaders"][0]["path"] == f"{real.conda()}/lib/libOpenCL.so.1"
    assert "PoCL 7" in doctor.facts["drivers"][0]["platforms"][0]["version"]
    assert (doctor.status, doctor.facts["drivers"][0]["verdict"]) == (0, "works")
    listed = clshim(linux, "list", **env)
    assert "PoCL 7" in listed.lines[0]
    assert f"the conda environment {real.conda()}" in listed.err


def test_virtual_environment_with_a_wheels_driver_is_examined(linux):
    venv = real.wheel_loader().parents[5]
    doctor = Doctor(linux, VIRTUAL_ENV=venv, CLSHIM_PROBE_TIMEOUT=60)
    assert doctor.facts["environment"] == {"kind": "virtual", "path": str(venv)}
    assert doctor.facts["loaders"][0]["path"] == str(real.wheel_loader())
    assert (doctor.problems, doctor.verdicts) == ([], {"pocl": "works"})
    assert doctor.facts["winners_platforms"] == ["Portable Computing Language"]
    assert "file_misnamed" not in codes(doctor)


def test_report_says_what_a_bug_report_needs(rig):
    rig.driver("good", computes=1)
    system = Doctor(rig).facts["system"]
    version = clshim(rig, "--version").out.split()[1]
    assert f"  clshim {version} on {system['os']}, {system['kernel']}" in clshim(rig, "doctor").out
    assert re.match(r"(Linux|NT) \d", system["kernel"])
