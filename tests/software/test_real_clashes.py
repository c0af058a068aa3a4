"""Real drivers that clash with a host or with each other run a checked kernel, with no setting."""

import fcntl
import re
import shlex

import pytest

import real
from commands import compile_library
from harness import BUILDS, SOURCE, Rig, as_root, need, output_of, tool

EVERYTHING = "callback,printf,threads,error,process"
POCL = "Portable Computing Language"
CHECK = """
import ctypes, sys
sys.argv[0] = "saxpy"
ctypes.CDLL(sys.argv[1]).main(1, (ctypes.c_char_p * 2)(b"saxpy", None))
"""


def conda(name):
    prefix = BUILDS / f"conda-{name}"
    need((prefix / ".installed").exists(), f"{prefix.name} needs micromamba, and --full")
    return prefix


def newer_glibc():
    """The libraries of Debian 13's glibc, 2.41, fetched once with a private state for apt."""
    folder = BUILDS / "glibc-trixie"
    libraries = folder / "files/usr/lib" / real.MULTIARCH.name
    (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not libraries.exists():
            (folder / "sources.list").write_text("deb http://deb.debian.org/debian trixie main\n")
            options = {"Etc::sourcelist": folder / "sources.list", "Etc::sourceparts": "-"}
            options.update({"State::lists": folder / "lists", "Cache": folder})
            options["State::status"] = "/dev/null"
            apt = [tool("apt-get"), *(f"-oDir::{key}={value}" for key, value in options.items())]
            output_of(*apt, "update")
            output_of(*apt, "download", "libc6", cwd=folder)
            output_of("dpkg-deb", "-x", *folder.glob("libc6_*.deb"), folder / "files")
    return libraries


@pytest.fixture(autouse=True, params=["own", pytest.param("2.41", marks=pytest.mark.full)])
def glibc_in_use(request, monkeypatch):
    """Each program is also run in a mount namespace where a newer glibc covers the system's. One
    mount does that, since no program could start between two of them."""
    if request.param == "own":
        return
    cover = f"mount -t overlay none -o lowerdir={shlex.quote(str(newer_glibc()))}:$0 $0"
    check = 'getconf GNU_LIBC_VERSION | grep -q " 2.4[1-9]"'
    script = f'{cover} && {check} && exec env -i "$@"'
    wrapper = [*as_root(), "unshare", "-m", "sh", "-c", script, real.MULTIARCH]
    execute = Rig.execute

    def execute_covered(rig, command, check=True, timeout=60, **env):
        settings = [f"{key}={value}" for key, value in rig.environment(**env).items()]
        return execute(rig, [*wrapper, *settings, *command], check, timeout)

    monkeypatch.setattr(Rig, "execute", execute_covered)


def path_of(name):
    if name == "conda":
        return next((conda("pocl") / "lib").glob("libpocl.so.2.*"))
    if name == "intel":
        return conda("intel") / "lib/intel-ocl-cpu/libintelocl.so"
    return real.installed(real.DRIVERS[name][0])


def use(rig, *names):
    real.use_drivers(rig)
    rig.env["OCL_ICD_FILENAMES"] = ":".join(str(path_of(name)) for name in names)
    rig.env["CLSHIM_LOG"] = "info"


def isolated(result):
    return re.findall(r"([^/]+?)\.so\S* is isolated", result.err)


def test_two_copies_of_pocl_do_everything(linux):
    use(linux, "conda", "pocl")
    result = linux.run("exercise", EVERYTHING, timeout=300)
    assert (result.all("right"), result.all("printed")) == ([POCL] * 2, ["7"] * 2)
    assert isolated(result) == ["libpocl"]


def test_condas_pocl_and_clover_need_no_isolation(linux):
    use(linux, "conda", "clover")
    result = linux.run("exercise", "kernel", timeout=300)
    assert (result.all("right"), isolated(result)) == ([POCL, "Clover"], [])


def test_driver_that_shares_the_hosts_llvm_stays_shared(linux):
    use(linux, "pocl")
    (llvm,) = re.findall(r"=> (\S*libLLVM\S*)", output_of("ldd", path_of("pocl")))
    result = linux.run("host_opens", "global", llvm, "exercise", "kernel", timeout=300)
    assert (result.all("right"), isolated(result)) == ([POCL], [])


def test_isolated_driver_runs_in_a_host_with_address_sanitizer(asan):
    use(asan, "pocl")
    asan.env["ASAN_OPTIONS"] += ":detect_leaks=0"  # PoCL leaks
    result = asan.run("exercise", "callback,threads", CLSHIM_ISOLATE="*", timeout=300)
    assert (result.all("right"), isolated(result)) == ([POCL], ["libpocl"])


@pytest.mark.full
@pytest.mark.parametrize("name", real.DRIVERS)
def test_system_driver_runs_in_a_python_with_an_old_cpp_library(linux, name):
    use(linux, name)
    loader = linux.target.loader
    inputs = ["-w", loader, f"-Wl,-rpath,{loader.parent}"]
    saxpy = compile_library(linux, "saxpy", (SOURCE / "examples/saxpy.c").read_text(), *inputs)
    python = conda("old-python") / "bin/python"
    result = linux.execute([python, "-c", CHECK, saxpy], timeout=300)
    assert "libstdc++.so.6 lacks" in result.err
    assert len(isolated(result)) == 1
    assert "correct" in result.out


@pytest.mark.full
def test_intels_driver_runs_after_the_systems_pocl(linux):
    use(linux, "pocl", "intel")
    result = linux.run("exercise", EVERYTHING, timeout=300)
    assert (len(result.all("right")), isolated(result)) == (2, ["libintelocl"])


@pytest.mark.full
def test_pocl_runs_in_a_host_with_its_own_llvm(linux):
    use(linux, "pocl")
    llvm = conda("llvm") / "lib/libLLVM-15.so"
    result = linux.run("host_opens", "global", llvm, "exercise", EVERYTHING, timeout=300)
    assert (result.all("right"), isolated(result)) == ([POCL], ["libpocl"])


@pytest.mark.full
@pytest.mark.parametrize("setting", [None, "*"])
def test_six_cpu_drivers_run_in_one_process(linux, setting):
    use(linux, "pocl", "conda", "intel", "clover", "rusticl", "oclgrind")
    result = linux.run("exercise", "callback,error,process", CLSHIM_ISOLATE=setting, timeout=600)
    assert len(result.all("right")) == 6
    assert len(isolated(result)) == (6 if setting else 2)


@pytest.mark.full
@pytest.mark.parametrize("glibc", ["glibc-oldest", "glibc-newest"])
def test_isolation_on_another_glibc(linux, glibc):
    """With the archive's library, and conda's drivers, since those are built for any glibc."""
    libraries = conda(glibc) / "x86_64-conda-linux-gnu/sysroot/lib64"
    sysroot = conda("glibc") / "x86_64-conda-linux-gnu/sysroot"
    archives = list((BUILDS / "dist").glob("*-linux-*.tar.xz"))
    need(archives, "the archive is not built")
    output_of("tar", "-C", linux.root, "--strip-components=1", "-xf", *archives)

    programs, build = SOURCE / "tests/programs", linux.target.build
    (linux.root / "CL").symlink_to("/usr/include/CL")
    cc = ["gcc", f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib64", f"-B{sysroot}/lib64", "-w"]
    cc += [
        "-D_GNU_SOURCE",
        *(f"-I{f}" for f in (SOURCE / "include", build / "include", linux.root)),
    ]
    cc += [programs / name for name in ("client.c", "exercise.c", "os_posix.c")]
    cc += [
        f"-L{linux.root}/lib",
        "-lOpenCL",
        "-ldl",
        "-pthread",
        f"-Wl,-rpath-link,{sysroot}/lib64",
    ]
    cc += [f"-Wl,--dynamic-linker={libraries}/ld-linux-x86-64.so.2", "-o", linux.root / "client"]
    output_of(*cc, f"-Wl,--disable-new-dtags,-rpath,{libraries}:{linux.root}/lib")

    use(linux, "conda", "intel")
    command = [linux.root / "client", "exercise", EVERYTHING]
    result = linux.execute(command, CLSHIM_ISOLATE="*", timeout=600)
    assert (len(result.all("right")), len(isolated(result))) == (2, 2)
