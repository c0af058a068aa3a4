"""What scripts/package makes, and a build from git, each used in a fresh Debian root."""

import calendar
import os
import re
import shutil
import subprocess
import zipfile

import pytest

import debian
import real
from harness import BUILDS, SOURCE, as_root, need, output_of, tool
from overlay import run_in_overlay

pytestmark = pytest.mark.full
DIST = BUILDS / "dist"

# `check` prints the one loader that both programs mapped, and fails unless they work through it.
CHECK = f"""
export DEBIAN_FRONTEND=noninteractive
cat >/tmp/reduce.py <<'END'
{real.REDUCTION}
END
check() {{
    rm -f /tmp/ld.* /tmp/trace
    watched="env LD_DEBUG=files LD_DEBUG_OUTPUT=/tmp/ld"
    "$@" $watched clinfo | sed -n 's/.*ICD loader Name  */name=/p'
    CLSHIM_TRACE=/tmp/trace "$@" $watched python3 /tmp/reduce.py | awk '{{print "sum=" ($1 == $2)}}'
    echo "traced=$(grep -sc -m1 '.pocl. clEnqueueNDRangeKernel.* = CL_SUCCESS' /tmp/trace)"
    sed -n 's|.*calling init: \\(.*/libOpenCL.*\\)|\\1|p' /tmp/ld.* | xargs realpath | sort -u |
        sed 's/^/mapped=/'
}}
"""
SYSTEM = f"{real.MULTIARCH}/libOpenCL.so.1.0.0"


def through(loader):
    return ["name=clshim", "sum=1", "traced=1", f"mapped={loader}"]


OCL_ICD = ["name=OpenCL ICD Loader", "sum=1", "traced=", f"mapped={SYSTEM}"]


def made(pattern):
    found = list(DIST.glob(pattern))
    assert found, "scripts/test --full makes the packages"
    return found


def in_fresh_root(rig, script, *patterns):
    (rig.root / "stage").mkdir(exist_ok=True)
    for path in (path for pattern in patterns for path in made(pattern)):
        shutil.copy(path, rig.root / "stage")
    return run_in_overlay(rig, CHECK + script, debian.client_root()).lines


def test_lintian_has_nothing_to_say():
    options = ["--allow-root", "--display-info", "--pedantic"]
    assert output_of(tool("lintian"), *options, *made("*.changes")) == ""


def test_library_package_stands_in_for_any_loader():
    def field(name):
        return output_of("dpkg-deb", "-f", *made("clshim-libopencl1_*.deb"), name).strip()

    versions = ["1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"]
    assert field("Provides").split(", ") == [*(f"libopencl-{v}-1" for v in versions), "libopencl1"]
    assert [field("Conflicts"), field("Replaces")] == ["libopencl1"] * 2
    assert field("Multi-Arch") == "same"


def test_packages_replace_ocl_icd_and_give_way_to_it_again(linux):
    (linux.root / "stage").mkdir()
    shutil.copy(SOURCE / "examples/saxpy.c", linux.root / "stage")
    script = """
    names() { dpkg-query -W -f '${Package}\\n'; }
    files() { dpkg-query -W; find /usr | grep -v __pycache__ | sort; cksum /usr/lib/*/libOpenCL*; }
    check; files >/tmp/before; names >/tmp/names
    apt-get install -y /stage/*.deb >&2
    names | diff /tmp/names - | grep '^[<>]'
    check; clshim doctor >&2; cllayerinfo
    mkdir -p /tmp/user/debian; cd /tmp/user; touch debian/control
    cc /stage/saxpy.c $(pkg-config --cflags --libs OpenCL) -o saxpy; ./saxpy
    dpkg-shlibdeps -O saxpy | grep -o 'clshim[^,]*'
    apt-get install -y ocl-icd-libopencl1 >&2
    check; files | diff /tmp/before -
    """
    assert in_fresh_root(linux, script, "*.deb") == [
        *OCL_ICD,
        "> clshim",
        "> clshim-libopencl1",
        "> clshim-opencl-dev",
        "< ocl-icd-libopencl1",
        *through(SYSTEM),
        "Portable Computing Language: correct",
        "clshim-libopencl1 | libopencl1",
        *OCL_ICD,
    ]


def test_archive_works_from_any_folder_and_installs(linux):
    script = """
    mkdir /opt/any; tar -C /opt/any --strip-components=1 -xf /stage/*.tar.xz
    check /opt/any/bin/clshim run --probe --
    /opt/any/bin/clshim install >&2; mv /opt/any /opt/moved; check
    /opt/moved/bin/clshim uninstall >&2; check
    """
    assert in_fresh_root(linux, script, "*-linux-*.tar.xz") == [
        *through("/opt/any/lib/libOpenCL.so.1.0.0"),
        *through("/usr/local/lib/clshim-x86-64/libOpenCL.so.1"),
        *OCL_ICD,
    ]


def test_archive_runs_on_the_glibc_that_it_names(linux):
    sysroot = BUILDS / "conda-glibc/x86_64-conda-linux-gnu/sysroot"
    need(sysroot.exists(), "an old glibc needs micromamba")
    output_of("tar", "-C", linux.root, "--strip-components=1", "-xf", *made("*-linux-*.tar.xz"))
    assert "glibc 2.17 or later" in (linux.root / "REQUIREMENTS").read_text()
    assert "glibc 2.17" in (SOURCE / "docs/installing.md").read_text()

    build = linux.target.build
    cc = ["gcc", f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib64", f"-B{sysroot}/lib64"]
    cc += ["-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=300", "-DMOCK_plain", "-fPIC"]
    shutil.copytree("/usr/include/CL", linux.root / "include/CL")
    folders = [SOURCE / name for name in ("include", "tests/mock", "tests/programs")]
    cc += [f"-I{f}" for f in (*folders, build / "include", build / "tests", linux.root / "include")]
    sources = [
        f"{SOURCE}/tests/mock/{name}.c"
        for name in ("driver", "habits", "objects", "table", "config")
    ]
    sources += [SOURCE / "tests/programs/os_posix.c", build / "include/api.c"]
    sources += build.glob("tests/mock_*.c")
    output_of(*cc, "-shared", *sources, "-ldl", "-pthread", "-o", linux.root / "old.so")
    saxpy = [SOURCE / "examples/saxpy.c", "-w", f"-L{linux.root}/lib", "-lOpenCL"]
    output_of(*cc, *saxpy, f"-Wl,-rpath-link,{sysroot}/lib64", "-o", linux.root / "saxpy")
    linux.register("old", linux.root / "old.so")

    old = [sysroot / "lib64/ld-2.17.so", "--library-path", f"{sysroot}/lib64:{linux.root}/lib"]
    result = linux.execute([*old, linux.root / "saxpy"], check=False, CLSHIM_TRACE=1)
    assert ("old", "clEnqueueNDRangeKernel") in [call[:2] for call in result.calls]
    assert linux.execute([*old, linux.root / "bin/clshim", "--version"]).out.startswith("clshim ")


def test_zip_serves_both_architectures(windows):
    zipfile.ZipFile(*made("*.zip")).extractall(windows.root)
    (top,) = windows.root.glob("clshim-*-windows")
    windows.driver("a")
    (windows.root / "app").mkdir()
    client = shutil.copy(windows.program()[-1], windows.root / "app")
    windows.execute([*windows.target.command(top / "x64/clshim.exe"), "install", "--app", "app"])
    result = windows.execute([*windows.target.command(client), "loader", "list"], CLSHIM_PROBE=1)
    assert (result.values["loader"], result.platforms, result.err) == ("clshim", ["a"], "")
    for name in ("cllayerinfo.exe", "lib/OpenCL.lib", "lib/libOpenCL.dll.a"):
        assert [path.parts[len(top.parts)] for path in sorted(top.glob(f"*/{name}"))] == [
            "x64",
            "x86",
        ]


def test_build_from_a_git_url(linux):
    debian.repository(SOURCE, linux.root / "stage/origin")
    script = """
    git clone -q file:///stage/origin /tmp/clshim; cd /tmp/clshim
    { meson setup build && meson install -C build && /usr/local/bin/clshim install; } >&2
    cd /; rm -rf /tmp/clshim; check
    """
    assert in_fresh_root(linux, script) == through("/usr/local/lib/clshim-x86-64/libOpenCL.so.1")


FRESH = """
mount --bind root root
cd root
mount -t proc none proc
mount --rbind /dev dev
mount --rbind /sys sys
exec chroot . env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root "$@" \\
    sh -ec 'cd /root/clshim; scripts/demo; scripts/test'
"""


def test_demo_and_tests_pass_in_a_minimal_root_with_only_the_clone(tmp_path):
    """Apart from the source, it gets only this machine's way to the packages."""
    root = tmp_path / "root"
    debian.repository(SOURCE, tmp_path / "origin")
    output_of(*as_root(), "cp", "-a", debian.fresh_root("minimal"), root)
    try:
        output_of("git", "clone", tmp_path / "origin", tmp_path / "clshim")
        output_of(*as_root(), "cp", "-r", tmp_path / "clshim", root / "root")
        output_of(*as_root(), "cp", debian.certificates(), root / "certificates")
        env = debian.network_variables()
        command = [tool("unshare"), "-m", "sh", "-ec", FRESH, "-", "PIP_CERT=/certificates", *env]
        done = subprocess.run([*as_root(), *command], cwd=tmp_path, capture_output=True, text=True)
    finally:
        output_of(*as_root(), "rm", "-rf", "--one-file-system", root)
    assert done.returncode == 0, done.stdout[-9000:] + done.stderr[-3000:]
    assert "Portable Computing Language: correct" in done.stdout
    assert re.search(r"\n\d{4} passed, 0 failed(, \d+ skipped)?\n$", done.stdout)
    assert all("micromamba" in line for line in re.findall("^SKIPPED.*", done.stdout, re.M))
    print(done.stdout[-600:])


def test_debian_package_has_no_folder_under_usr_etc_built_in(tmp_path):
    output_of("dpkg-deb", "-x", *made("clshim-libopencl1_*.deb"), tmp_path)
    assert b"/usr/etc" not in next(tmp_path.rglob("libOpenCL.so.1")).read_bytes()


def test_each_debian_package_and_archive_carries_the_notices(tmp_path):
    for package in made("*.deb"):
        output_of("dpkg-deb", "-x", package, tmp_path)
    output_of("tar", "-C", tmp_path, "-xf", *made("*-linux-*.tar.xz"))
    zipfile.ZipFile(*made("*.zip")).extractall(tmp_path)
    found = [*tmp_path.glob("usr/share/doc/*/NOTICES"), *tmp_path.glob("clshim-*/NOTICES")]
    assert len(found) == 5
    for path in found:
        real.assert_has_every_notice(path.read_text())


def test_archive_is_hardened_and_has_its_own_readme(tmp_path):
    output_of("tar", "-C", tmp_path, "--strip-components=1", "-xf", *made("*-linux-*.tar.xz"))
    for name in ("lib/libOpenCL.so.1", "bin/clshim", "lib/clshim/clshim-probe"):
        facts = output_of("readelf", "-Wdlh", "--dyn-syms", tmp_path / name)
        for sign in ("BIND_NOW", "GNU_RELRO", "__stack_chk_fail", "printf_chk", "DYN ("):
            assert sign in facts, name
    assert b"_dl_find_object" in (tmp_path / "lib/libOpenCL.so.1").read_bytes()
    assert "scripts/" not in (tmp_path / "README.md").read_text()


def test_archives_come_out_the_same_for_one_source_date(tmp_path):
    (zipped,) = made("*.zip")
    stamp = max(entry.date_time for entry in zipfile.ZipFile(zipped).infolist())
    assert stamp == min(entry.date_time for entry in zipfile.ZipFile(zipped).infolist())
    env = {**os.environ, "SOURCE_DATE_EPOCH": str(calendar.timegm(stamp))}
    output_of(SOURCE / "scripts/package", "archives", tmp_path, env=env)
    assert (tmp_path / zipped.name).read_bytes() == zipped.read_bytes()
