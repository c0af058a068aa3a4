"""Fresh Debian roots, made with debootstrap and kept under build/."""

import fcntl
import os
import re
import shutil
import ssl
from pathlib import Path

from harness import BUILDS, as_root, output_of, tool
from real import NOT_SOURCE

CLIENTS = "ocl-icd-libopencl1 pocl-opencl-icd clinfo python3-pyopencl"
BUILD_TOOLS = "git meson gcc libc6-dev opencl-c-headers uthash-dev xz-utils dpkg-dev pkgconf"
BUILD_TOOLS += " libjsmn-dev libxxhash-dev"
# How this machine reaches its packages.
NETWORK = ("/etc/resolv.conf", "/etc/hosts", *Path("/etc/apt/apt.conf.d").glob("*prox*"))


def certificates():
    return os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile


def network_variables():
    return [f"{k}={v}" for k, v in os.environ.items() if re.search("(?i)_proxy$|INDEX_URL", k)]


def fresh_root(name, packages=""):
    """A minimal system of this machine's release. Treat it as read-only."""
    root = BUILDS / f"debian-{name}"
    stamp = root.with_suffix(".packages")
    with root.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != packages:
            output_of(*as_root(), "rm", "-rf", "--one-file-system", root)
            fill(root, packages)
            stamp.write_text(packages)
    return root


def fill(root, packages):
    if packages:
        output_of(*as_root(), "cp", "-a", fresh_root("minimal"), root)
        install = f"apt-get update && apt-get install -y --no-install-recommends {packages}"
        output_of(*as_root(), tool("chroot"), root, "sh", "-c", install)
        return
    release = output_of("sh", "-c", ". /etc/os-release; printf %s $VERSION_CODENAME")
    output_of(*as_root(), tool("debootstrap"), "--variant=minbase", release, root)
    for path in filter(os.path.exists, NETWORK):
        output_of(*as_root(), "cp", path, f"{root}{path}")


def client_root():
    return fresh_root("clients", f"{CLIENTS} {BUILD_TOOLS}")


def repository(source, folder):
    """A git repository that holds the source as it stands, committed or not."""
    shutil.copytree(source, folder, ignore=NOT_SOURCE)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "The source"]):
        output_of(tool("git"), "-C", folder, *words)
