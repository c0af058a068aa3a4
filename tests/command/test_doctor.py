"""clshim doctor names each cause, and its remedies work."""

import re
import shutil

import pytest

import real
from commands import Doctor, clshim, compile_library, paste
from terminal import on_terminal


@pytest.fixture
def clinic(rig):
    """A machine with one driver that works, and this loader where programs look."""
    rig.driver("good", computes=1)
    return rig


def test_healthy_system_gets_status_0_and_the_facts(clinic):
    clinic.driver("absent", platforms_status=-6)
    clinic.driver("old", computes=1, version="OpenCL 1.1", slots=89, devices="gc")
    clinic.driver("off")
    clinic.layer("watcher")
    doctor = Doctor(clinic, CLSHIM_DISABLED_DRIVERS="off")
    assert (doctor.status, doctor.facts["format"], doctor.facts["ok"]) == (0, 1, True)
    assert doctor.finding("no_platforms")["severity"] == "remark"
    assert doctor.verdicts == {
        "absent": "no devices",
        "good": "works",
        "old": "works",
        "off": "excluded",
    }

    old = next(driver for driver in doctor.facts["drivers"] if driver["name"] == "old")
    (platform,) = old["platforms"]
    assert old["source"].endswith("old.icd")
    assert old["load_ms"] >= 0
    assert [(d["type"], d["kernel"]) for d in platform["devices"]] == [
        ("gpu", "correct"),
        ("cpu", "correct"),
    ]
    assert "clCreateImage" in platform["missing_functions"]
    assert [(layer["name"], layer["verdict"]) for layer in doctor.facts["layers"]] == [
        ("watcher", "works")
    ]
    assert {
        "name": "CLSHIM_DISABLED_DRIVERS",
        "value": "off",
        "origin": "the environment",
    } in doctor.facts["settings"]

    winner = doctor.facts["loaders"][0]
    assert (winner["wins"], winner["maker"], winner["lacks"]) == (True, "clshim", [])


@pytest.mark.parametrize(
    ("config", "code", "cause"),
    [
        ({"on_platforms": "crash"}, "crash", r"crashed \(.*\) while listing its platforms"),
        ({"on_devices": "exit"}, "crash", r"exited \(status 0\) while listing its devices"),
        ({"on_load": "hang"}, "hang", "took over 2 s while loading"),
        ({"on_build": "crash"}, "crash", "while building a kernel"),
        ({}, "kernel_failed", "item 0 came out as 0 instead of 1"),
        ({"build_status": -11, "build_log": "no libclc"}, "kernel_failed", "-11: no libclc"),
        ({"unanswered": "clIcdGetPlatformIDsKHR"}, "not_a_driver", "no clIcdGetPlatformIDsKHR"),
    ],
)
def test_bad_driver_is_diagnosed_and_the_remedy_switches_it_off(clinic, config, code, cause):
    clinic.driver("it's $(bad) & co", **config)
    limit = {"CLSHIM_PROBE_TIMEOUT": 2} if code == "hang" else {}
    Doctor(clinic, **limit).cure(code, cause)


def test_missing_library_is_diagnosed(clinic):
    clinic.driver("bad").path.unlink()
    Doctor(clinic).cure("library_missing", "libbad.* was not found")


def test_missing_dependency_is_named_at_any_depth(clinic):
    far = compile_library(clinic, "libfar", "int far = 1; int get(void) { return far; }")
    near = compile_library(
        clinic, "libnear", "int get(void); int near(void) { return get(); }", far
    )
    top = compile_library(
        clinic, "libtop", "int near(void); int top(void) { return near(); }", near
    )
    clinic.register("bad", clinic.target.path(top))
    far.unlink()
    Doctor(clinic).cure("dependency_missing", f"needs .*{far.name}, which was not found")


def test_undefined_symbol_and_symbol_version_are_named(linux):
    linux.driver("good", computes=1)
    linux.register("a", compile_library(linux, "liba", "extern int gone; int *p = &gone;"))
    Doctor(linux).cure("symbol_missing", "undefined symbol: gone")

    def base(version):
        (linux.root / "map").write_text(f"{version} {{ f; }};")
        return compile_library(
            linux, "libbase", "void f(void) {}", f"-Wl,--version-script={linux.root}/map"
        )

    linux.register(
        "b", compile_library(linux, "libb", "void f(void); void g(void) { f(); }", base("NEW_2"))
    )
    base("OLD_1")
    Doctor(linux).cure("symbol_missing", "version `NEW_2' not found")


def test_wrong_bitness_is_diagnosed(clinic):
    path = clinic.driver("bad").path
    if clinic.target.is_windows:
        shutil.copy(
            clinic.target.build.parent / f"win{96 - clinic.target.bits}/tests/mock_plain.dll", path
        )
    else:
        data = bytearray(path.read_bytes())
        data[4] ^= 3
        path.write_bytes(data)
    Doctor(clinic).cure("wrong_architecture", r"it is \d\d-bit and this program is \d\d-bit")


def test_failed_initialisation_is_diagnosed(windows):
    windows.driver("good", computes=1)
    code = "int __stdcall DllMain(void *a, unsigned long b, void *c) { return 0; }"
    windows.register("bad", windows.target.path(compile_library(windows, "bad", code)))
    Doctor(windows).cure("init_failed", "DllMain")


def test_two_drivers_that_fail_only_together_are_both_named(clinic):
    for name in ("a", "z"):
        clinic.driver(name, computes=1, on_platforms="clash")
    doctor = Doctor(clinic)
    assert set(doctor.verdicts.values()) == {"works"}
    assert doctor.finding("clash")["subject"] == "z"
    doctor.cure("clash", "together with a it")


def test_misnamed_file_is_a_problem_unless_it_was_set_aside(clinic):
    clinic.driver("new", computes=1)
    shutil.copy(clinic.vendors / "new.icd", clinic.vendors / "older.icd.bak")
    (clinic.vendors / "new.icd").rename(clinic.vendors / "new.icd.txt")
    assert Doctor(clinic).cure("file_misnamed", "does not end in .icd").verdicts["new"] == "works"


def test_empty_file_is_diagnosed(clinic):
    (clinic.vendors / "bad.icd").write_text("\n")
    Doctor(clinic).cure("file_empty", "names no library")


def test_duplicates_and_a_device_offered_twice_are_remarks(clinic):
    clinic.register("same", (clinic.vendors / "good.icd").read_text().strip())
    clinic.register("twin", clinic.mock("good", path=clinic.root / "twin.dll", computes=1).name)
    doctor = Doctor(clinic)
    assert (doctor.status, doctor.verdicts["same"]) == (0, "duplicate")
    assert "good.icd" in doctor.finding("duplicate")["cause"]
    doctor.cure("device_offered_twice", "both good and twin offer it")


def test_broken_layer_is_diagnosed(clinic):
    clinic.layer("bad", on_init="crash")
    Doctor(clinic).cure("crash", "while starting")


def test_settings_are_shown_with_their_origin_and_mistakes_are_problems(linux):
    linux.driver("good", computes=1)
    (linux.root / "clshim.conf").write_text("strict = 1\nprobe = 1\nfallback = perhaps\n")
    doctor = Doctor(linux, XDG_CONFIG_HOME=linux.root, CLSHIM_STRICT="0")
    origins = {s["name"]: s["origin"] for s in doctor.facts["settings"]}
    assert origins["CLSHIM_PROBE"] == f"{linux.root}/clshim.conf:2"
    assert origins["CLSHIM_STRICT"] == "the environment"
    assert doctor.finding("setting_invalid")["subject"] == f"{linux.root}/clshim.conf:3"
    assert doctor.status == 1


def test_no_working_device_is_a_problem_and_rusticl_gets_its_variable(linux):
    real.use_drivers(linux, "rusticl")
    del linux.env["RUSTICL_ENABLE"]
    doctor = Doctor(linux, CLSHIM_PROBE_TIMEOUT=60)
    assert [f["code"] for f in doctor.problems] == ["no_working_device"]
    assert doctor.cure("needs_variable", "RUSTICL_ENABLE").verdicts == {"rusticl": "works"}


def test_kernel_is_checked_on_each_real_driver(linux):
    real.use_drivers(linux, *real.DRIVERS)
    doctor = Doctor(linux, CLSHIM_PROBE_TIMEOUT=60)
    assert (doctor.status, doctor.verdicts) == (0, dict.fromkeys(real.DRIVERS, "works"))
    assert doctor.finding("device_offered_twice")["subject"].startswith("llvmpipe")


def test_kernel_is_checked_on_intels_windows_driver(win64):
    real.use_intels_windows_driver(win64)
    assert Doctor(win64, CLSHIM_PROBE_TIMEOUT=120).verdicts == {"intel": "works"}


def test_report_puts_problems_first_is_safe_and_changes_nothing(posix):
    posix.driver("good", computes=1, journal=0)
    posix.driver("bad\x1b[2J", on_load="crash", journal=0)
    files = sorted(posix.root.rglob("*"))
    result = clshim(posix, "doctor", check=False)
    assert (result.status, result.err) == (1, "")
    assert result.lines[:3] == ["The doctor found 1 problem.", "", "Problems"]
    assert result.out.replace("\n", "").isprintable()
    assert "cpu good-0; kernel: correct" in result.out
    assert sorted(posix.root.rglob("*")) == files
    paste(posix, next(line for line in result.lines if line.startswith(" " * 6)))
    assert clshim(posix, "doctor").lines[-1] == "No problem was found."


def test_progress_is_shown_on_a_terminal(linux):
    linux.driver("good", computes=1)
    shown = on_terminal(linux, [linux.target.build / "tools" / "clshim", "doctor"])
    assert re.search(r"good: building a kernel.*\r\x1b\[K$", shown)
