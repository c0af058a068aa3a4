"""Runs a script as root in a throwaway overlay of a system, with the folder `stage` as /stage."""

import json
import shutil

from harness import as_root, tool

# Everything that the script changes goes to memory, and is gone when it ends.
OVERLAY = """
mkdir -p overlay
mount -t tmpfs none overlay
cd overlay
mkdir upper work root
mount -t overlay none -o "lowerdir=$2,upperdir=upper,workdir=work" root
mount -t proc none root/proc
mount --rbind /sys root/sys
mount -t tmpfs none root/dev
mknod -m 666 root/dev/null c 1 3
mknod -m 666 root/dev/urandom c 1 9
mkdir -p root/etc/OpenCL
mount -t tmpfs -o mode=755 none root/etc/OpenCL
mkdir root/etc/OpenCL/vendors
[ "$2" = / ] || [ ! -d "$2"/etc/OpenCL/vendors ] || cp -a "$2"/etc/OpenCL/vendors root/etc/OpenCL
cp -r ../stage root/stage
chmod -R a+rX root/stage
exec chroot root env -i PATH=/stage/tools:/usr/sbin:/usr/bin HOME=/tmp bash -ec "$1"
"""
PRELUDE = """
user() { setpriv --reuid nobody --regid nogroup --init-groups "$@"; }
visit() { "$@" clshim doctor --json >/tmp/visit || true; jq -c . /tmp/visit; }
sudo() { "$@"; }
cure() {
    eval "$(jq -r --arg c "$1" ".findings[] | select(.code == \\$c).${2:-command}" /tmp/visit)" >&2
}
register() { echo "/stage/$1.so" >"/etc/OpenCL/vendors/$1.icd"; }
for name in pocl RusticlOpenCL; do rm -f /usr/lib/*/lib$name.so*; done
register good
bare_machine() {
    rm -f /.dockerenv /run/.containerenv
    mount -t tmpfs -o mode=755 none /sys
    mkdir -p /sys/bus/pci/devices/0000:00:00.0
}
gpu() { # MAKER MODULE NODE...
    local folder=/sys/bus/pci/devices/0000:01:00.0
    mkdir -p $folder /dev/dri
    echo "0x$1" >$folder/vendor; echo 0x1234 >$folder/device; echo 0x030000 >$folder/class
    echo "DRIVER=$2" >$folder/uevent
    for node in "${@:3}"; do mknod -m 666 "/dev/$node" c 1 3; done
}
"""


def run_in_overlay(rig, script, system="/"):
    command = [tool("unshare"), "-m", "sh", "-ec", OVERLAY, "-", script, system]
    return rig.execute([*as_root(), *command], timeout=900)


def copy_command(rig, folder):
    """The command, its library and its helper, laid out as in the build."""
    for path in ("tools/clshim", "loader/libOpenCL.so.1", "loader/clshim-probe"):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(rig.target.build / path, folder / path)
    return folder / "tools" / "clshim"


def visits(rig, script):
    """On this machine with one good mock: what each `visit` found, and what else was printed."""
    copy_command(rig, rig.root / "stage")
    rig.mock("good", path=rig.root / "stage" / "good.so", computes=1, journal=0)
    lines = run_in_overlay(rig, PRELUDE + script).lines
    found = [json.loads(line) for line in lines if line.startswith("{")]
    for facts in found:
        facts["found"] = {f["code"]: f for f in facts["findings"]}
        facts["problems"] = {f["code"]: f for f in facts["findings"] if f["severity"] == "problem"}
    return found, [line for line in lines if not line.startswith("{")]
