"""A driver that clashes with its host, or with another driver, is loaded apart."""

import json
import re
import shutil

import pytest

from commands import Doctor, clshim
from harness import as_root, tool
from isolation import NO_ISOLATION, driver, isolated, library, run
from traces import Trace


def stage_old_dependency(rig, lack="version", path="--enable-new-dtags"):
    """The driver has its own libdep, and the host an older one."""
    code, has_versions = "int base(void) { return 1; }", lack == "version"
    old = library(rig, "old", "libdep.so.1", code, versions=has_versions and "V1 { *; };")
    code += "int later(void) { return 2; }"
    new = library(
        rig, "new", "libdep.so.1", code, versions=has_versions and "V1 { base; }; V2 { later; };"
    )
    search = f"-Wl,{path},-rpath,$ORIGIN/../new"
    driver(rig, "a", 'int later(void); @ printf("later=%d\\n", later());', new, search)
    return old


@NO_ISOLATION
@pytest.mark.parametrize("lack", ["version", "symbol"])
@pytest.mark.parametrize(
    ("how", "path"),
    [
        ("local", "--disable-new-dtags"),
        ("global", "--enable-new-dtags"),
        ("path", "--enable-new-dtags"),
    ],
)
def test_driver_gets_its_own_library_where_the_hosts_is_too_old(posix, lack, how, path):
    old = stage_old_dependency(posix, lack, path)
    posix.driver("b")
    if how == "path":
        result = run(posix, LD_LIBRARY_PATH=old.parent)
    else:
        result = run(posix, "host_opens", how, old)
    assert (result.platforms, result.values["later"]) == (["a", "b"], "2")
    missing = "V2" if lack == "version" else "later"
    assert isolated(result) == {"a": f"it needs {missing}, which {old} lacks"}


def test_driver_that_loads_is_not_isolated(posix):
    stage_old_dependency(posix)
    result = run(posix, "host_opens", "global", posix.root / "new/libdep.so.1")
    assert (result.platforms, isolated(result)) == (["a"], {})


@pytest.mark.not_on("musl", reason="it binds nothing lazily for a library like this")
def test_symbol_that_nothing_defines_is_no_reason(posix):
    driver(posix, "a", "int absent(void); int never(void) { return absent(); } @")
    result = run(posix)
    assert result.platforms == ["a"]
    assert "isolated" not in result.err


@NO_ISOLATION
def test_driver_that_relies_on_the_search_path_keeps_what_it_finds_there(posix):
    old = stage_old_dependency(posix)
    (posix.root / "new").rename(posix.root / "vendor")
    shutil.copy(old, posix.root / "a")
    result = run(posix, "host_opens", "local", old, LD_LIBRARY_PATH=posix.root / "vendor")
    assert (result.values["later"], list(isolated(result))) == ("2", ["a"])


@pytest.mark.parametrize("setting", ["off", "0", "-a", "auto,-a", "b,-*"])
def test_where_it_is_forbidden_the_library_at_fault_is_named(linux, setting):
    old = stage_old_dependency(linux)
    linux.driver("b")
    result = linux.run(
        "host_opens", "local", old, "list", CLSHIM_LOG="warn", CLSHIM_ISOLATE=setting
    )
    assert result.platforms == ["b"]
    assert re.search(f"not isolated: CLSHIM_ISOLATE forbids that.*{old} lacks", result.err)


@pytest.mark.not_on("linux", "portable", "asan", "tsan", "aarch64", reason="these can isolate")
def test_where_it_is_impossible_the_library_at_fault_is_named(posix):
    old = stage_old_dependency(posix, "symbol")
    result = posix.run("list", CLSHIM_LOG="warn", LD_LIBRARY_PATH=old.parent, check=False)
    assert re.search(
        f"not isolated: that takes glibc on x86-64 or aarch64.*{old} lacks", result.err
    )


def test_windows_says_that_it_cannot(windows):
    windows.driver("a")
    result = windows.run("list", CLSHIM_LOG="warn", CLSHIM_ISOLATE="a")
    assert result.platforms == ["a"]
    assert "is not isolated: that takes glibc" in result.err


@pytest.mark.parametrize(
    ("setting", "wanted"),
    [
        ("auto", ""),
        ("on", ""),
        ("b", "b"),
        ("*", "abc"),
        ("-b", "ac"),
        ("auto,C", "c"),
        ("auto,-b", ""),
    ],
)
def test_setting_names_the_drivers(linux, setting, wanted):
    for name in "abc":
        linux.driver(name)
    result = run(linux, CLSHIM_ISOLATE=setting)
    assert (result.platforms, "".join(isolated(result))) == (["a", "b", "c"], wanted)
    assert "matches nothing" not in result.err


def test_driver_that_is_registered_by_a_bare_name_can_be_isolated(linux):
    path = driver(linux, "a", "@")
    linux.register("a", path.name)
    result = run(linux, CLSHIM_ISOLATE="a", LD_LIBRARY_PATH=path.parent)
    assert (result.platforms, isolated(result)) == (["a"], {"a": "CLSHIM_ISOLATE names it"})


def test_name_that_matches_nothing_is_warned_of(linux):
    linux.driver("a")
    assert "CLSHIM_ISOLATE: x matches nothing" in linux.run("list", CLSHIM_ISOLATE="x").err


@NO_ISOLATION
def test_second_copy_of_a_driver_serves_its_own_plug_in(posix):
    for name in "ab":
        code = f'const char *which(void) {{ return "{name}"; }}'
        code += f' @ dlopen("{posix.root}/{name}/plug.so", 2);'
        path = driver(posix, name, code, soname="libsame.so.2")
        said = f'printf("{name}=%s\\n", which());'
        code = f"const char *which(void); __attribute__((constructor)) void p(void) {{ {said} }}"
        library(posix, name, "plug.so", code, path)
    result = run(posix)
    assert (result.values["a"], result.values["b"], result.platforms) == ("a", "b", ["a", "b"])
    assert isolated(result) == {
        "b": f"another file with its soname is loaded, {posix.root}/a/libsame.so.2"
    }


@NO_ISOLATION
@pytest.mark.parametrize("setting", ["a", "b", "*"])
def test_one_file_is_loaded_once_however_it_is_registered(posix, setting):
    mock = posix.driver("a")
    (posix.root / "link.so").symlink_to(mock.path)
    posix.register("b", posix.root / "link.so")
    assert run(posix, CLSHIM_ISOLATE=setting).platforms == ["a"]
    assert mock.journal.count("load") == 1


def stage_compilers(rig, stem):
    def build(folder, soname):
        return library(rig, folder, soname, f'const char *owner(void) {{ return "{folder}"; }}')

    own = build("own", f"{stem}-15.so.1")
    code = 'const char *owner(void); @ printf("owner=%s\\n", owner());'
    driver(rig, "a", code, own, f"-Wl,-rpath,{own.parent}")
    return own, build("host", f"{stem}-15.so")


@NO_ISOLATION
@pytest.mark.parametrize("stem", ["libLLVM", "libclang-cpp"])
def test_driver_keeps_its_compiler_where_another_is_visible(posix, stem):
    own, other = stage_compilers(posix, stem)
    result = run(posix, "host_opens", "global", other)
    assert result.values["owner"] == "own"
    assert isolated(result) == {"a": f"it brings {own.name}, and would bind to the one in {other}"}


def test_compiler_that_is_the_same_file_or_is_not_visible_is_no_reason(posix):
    own, other = stage_compilers(posix, "libLLVM")
    for words in (("global", own), ("local", other)):
        result = run(posix, "host_opens", *words)
        assert result.values["owner"] == "own"
        assert "isolated" not in result.err


@pytest.mark.parametrize(
    ("name", "is_compiler"),
    [("libLLVM.so.20", True), ("libLLVMSPIRVLib.so", False), ("libclang_rt.asan.so", False)],
)
def test_compiler_is_known_by_its_name(linux, name, is_compiler):
    own, other = (library(linux, f, name + f, "void work(void) {}") for f in ("1", "2"))
    driver(linux, "a", "@", own, f"-Wl,-rpath,{own.parent}")
    assert bool(isolated(run(linux, "host_opens", "global", other))) == is_compiler


def test_llvm_that_is_built_into_another_library_counts(linux):
    stage_compilers(linux, "libLLVM")
    jit = library(linux, "jit", "libjit.so", "void LLVMContextCreate(void) {}")
    assert str(jit) in isolated(run(linux, "host_opens", "global", jit))["a"]


def test_drivers_past_the_last_namespace_are_loaded_plainly(linux):
    for number in range(18):
        linux.driver(f"d{number:02}")
    result = run(linux, CLSHIM_ISOLATE="*")
    assert (len(result.platforms), len(isolated(result))) == (18, 15)
    assert result.err.count("is not isolated: no link namespace is left") == 3


def test_driver_that_fails_apart_too_takes_up_no_namespace(linux):
    gone = library(linux, "gone", "libgone.so", "")
    for number in range(16):
        driver(linux, f"bad{number}", "@", gone)
    gone.unlink()
    linux.driver("good")
    result = run(linux, CLSHIM_ISOLATE="*")
    assert (result.platforms, list(isolated(result))) == (["good"], ["good"])
    assert result.err.count("needs libgone.so, which was not found") == 16


@pytest.mark.parametrize(
    ("wrapper", "cause"),
    [
        (
            ["unshare", "-m", "sh", "-c", 'mount -t tmpfs none /proc; exec "$@"', "-"],
            "/proc cannot",
        ),
        (["prlimit", "--fsize=1000"], "the limit on the size of files is too low"),
    ],
)
def test_process_that_cannot_isolate_skips_the_driver_and_says_why(linux, wrapper, cause):
    old = stage_old_dependency(linux)
    linux.driver("b", journal=0)
    settings = [f"{k}={v}" for k, v in linux.environment(CLSHIM_LOG="warn").items()]
    settings.append(f"LD_LIBRARY_PATH={linux.target.loader.parent}:{linux.root}/new")
    command = [
        *as_root(),
        *wrapper,
        "env",
        *settings,
        *linux.program(),
        "host_opens",
        "local",
        old,
        "list",
    ]
    result = linux.execute(command)
    assert result.platforms == ["b"]
    assert re.search(f"not isolated: {cause}.*{old} lacks", result.err)


def test_log_trace_and_doctor_say_why(linux):
    for name in "ab":
        driver(linux, name, "@", soname="libsame.so.2", computes=1)
    reason = f"another file with its soname is loaded, {linux.root}/a/libsame.so.2"
    assert f"; isolated, because {reason}\n" in Trace(linux, "text", "list").text
    header = Trace(linux, "json", "list").records[0]["drivers"]
    assert [entry.get("isolated") for entry in header] == [None, reason]
    assert header[1]["library"] == f"{linux.root}/b/libsame.so.2"
    doctor = Doctor(linux)
    assert [entry.get("isolated") for entry in doctor.facts["drivers"]] == [None, reason]
    assert doctor.problems == []
    assert f"isolated, because {reason}" in clshim(linux, "doctor").out


def test_run_has_an_option(linux):
    linux.driver("a")
    result = clshim(
        linux, "run", "--isolate", "a", "--", *linux.program(), "list", CLSHIM_LOG="info"
    )
    assert list(isolated(result)) == ["a"]


def stage_rivals(rig):
    """Each registers itself with a library that allows that once, as LLVM does with an option."""
    common = library(rig, "common", "libcommon.so", "int n; void enrol(void) { if (n++) abort(); }")
    for name in "ab":
        driver(
            rig,
            name,
            "void enrol(void); @ enrol();",
            common,
            f"-Wl,-rpath,{common.parent}",
            computes=1,
        )


@NO_ISOLATION
def test_probe_isolates_drivers_that_fail_only_together(posix):
    stage_rivals(posix)
    for said in ("trying the drivers", "using the verdicts"):
        result = run(posix, CLSHIM_PROBE=1)
        assert result.platforms == ["a", "b"]
        assert isolated(result) == {"b": "the probe saw it fail beside the other drivers"}
        assert said in result.err
    assert posix.run("list", CLSHIM_PROBE=1, CLSHIM_ISOLATE="off").platforms == ["a"]


def test_driver_that_the_probe_isolated_is_left_out_where_it_cannot_be(linux):
    stage_rivals(linux)
    assert run(linux, CLSHIM_PROBE=1).platforms == ["a", "b"]
    for name in "ab":
        (linux.root / name / "mock.so.journal").unlink()
    result = linux.execute(
        [tool("prlimit"), "--fsize=1000", *linux.program(), "list"], CLSHIM_PROBE=1
    )
    assert result.platforms == ["a"]
    assert "fails beside the other drivers, and could not be isolated" in result.err


def test_doctor_offers_isolation_for_a_clash_that_it_cures(linux):
    stage_rivals(linux)
    after = Doctor(linux).cure("clash", "together with a it")
    assert (linux.env["CLSHIM_ISOLATE"], after.verdicts) == ("b", {"a": "works", "b": "works"})
    assert "CLSHIM_ISOLATE names it" in json.dumps(after.facts)
