"""clshim install and uninstall under Wine."""

import contextlib
import itertools
import os
import shutil
import subprocess
import time

import pytest

from commands import Doctor, paste
from harness import BUILDS
from installs import snapshot

SYSTEM_FOLDERS = {64: "System32", 32: "SysWOW64"}


def loader_of(bits):
    return BUILDS / f"win{bits}" / "loader" / "OpenCL.dll"


def other_loader(bits):
    return BUILDS / f"win{bits}" / "tests" / "mock_exporting.dll"


@pytest.fixture
def command(windows):
    """Runs the command from a folder that is laid out as the zip is."""
    for bits, name in ((64, "x64"), (32, "x86")):
        (windows.root / name).mkdir()
        for file in ("loader/OpenCL.dll", "loader/clshim-probe.exe", "tools/clshim.exe"):
            shutil.copy(BUILDS / f"win{bits}" / file, windows.root / name)
    folder = windows.root / ("x64" if windows.target.bits == 64 else "x86")
    shutil.copy(windows.program("clshim_mortal")[-1], folder)

    def run(*words, program="clshim.exe", **options):
        return windows.execute([*windows.target.command(folder / program), *words], **options)

    return run


@pytest.fixture
def image(windows):
    """A Windows that is not running, with a vendor's loader in each system folder."""
    for bits, name in SYSTEM_FOLDERS.items():
        folder = windows.root / "image" / "Windows" / name
        folder.mkdir(parents=True)
        for file in ("kernel32.dll", "opencl.dll"):
            shutil.copy(other_loader(bits), folder / file)
    return windows.root / "image"


def dll_in(image, bits):
    (path,) = (image / "Windows" / SYSTEM_FOLDERS[bits]).glob("[oO]pen[cC][lL].dll")
    return path


@contextlib.contextmanager
def in_use(rig, dll):
    command = [*rig.target.command(BUILDS / "win64/tests/host.exe"), "hold", rig.target.path(dll)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=rig.environment(), **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        yield
    assert holder.returncode == 0


def test_both_copies_are_replaced_and_restored(command, image):
    before = snapshot(image)
    assert "would keep" in command("install", "--dry-run", "--root", "image").out
    assert snapshot(image) == before
    for _ in range(2):
        command("install", "--root", "image")
        for bits in SYSTEM_FOLDERS:
            assert dll_in(image, bits).read_bytes() == loader_of(bits).read_bytes()
    for _ in range(2):
        command("uninstall", "--root", "image")
        assert snapshot(image) == before


@pytest.mark.parametrize("reinstalls", [False, True])
def test_what_an_installer_put_back_is_what_uninstall_leaves(command, image, reinstalls):
    newer = other_loader(64).read_bytes() + b"newer"
    expected = snapshot(image)
    name = "Windows/System32/opencl.dll"
    expected[name] = expected[name][0], newer
    command("install", "--root", "image")
    dll_in(image, 64).write_bytes(newer)
    dll_in(image, 64).chmod(expected[name][0] & 0o777)
    if reinstalls:
        command("install", "--root", "image")
    command("uninstall", "--root", "image")
    assert snapshot(image) == expected


def test_another_clshim_copied_in_by_hand_does_not_cost_the_backup(command, image):
    before = snapshot(image)
    command("install", "--root", "image")
    dll_in(image, 64).write_bytes(loader_of(64).read_bytes() + b"newer")
    command("install", "--root", "image")
    command("uninstall", "--root", "image")
    assert snapshot(image) == before


def test_missing_architecture_is_named_and_its_folder_left_alone(windows, command, image):
    missing = 96 - windows.target.bits
    shutil.rmtree(windows.root / ("x64" if missing == 64 else "x86"))
    result = command("install", "--root", "image", check=False)
    assert (result.status, f"there is no {missing}-bit" in result.err) == (1, True)
    assert dll_in(image, missing).read_bytes() == other_loader(missing).read_bytes()


@pytest.fixture
def app(windows):
    folder = windows.root / "app"
    folder.mkdir()
    shutil.copy(BUILDS / "win64/tests/client.exe", folder)
    shutil.copy(other_loader(64), folder / "OpenCL.dll")
    (folder / "OpenCL.dll.conf").write_text("journal=0\n")
    return folder


def test_app_gets_the_loader_of_its_own_bitness(windows, command, app):
    before = snapshot(app)
    command("install", "--app", "app")
    result = windows.execute([*windows.target.command(app / "client.exe"), "loader"])
    assert result.values == {"loader": "clshim"}
    command("uninstall", "--app", "app")
    assert snapshot(app) == before


@pytest.mark.parametrize("had_loader", [True, False])
def test_dll_in_use_is_replaced_and_restored(windows, command, app, had_loader):
    dll = app / "OpenCL.dll"
    if not had_loader:
        dll.unlink()
    before = snapshot(app)
    with in_use(windows, dll) if had_loader else contextlib.nullcontext():
        assert ("is in use" in command("install", "--app", "app").out) == had_loader
        assert dll.read_bytes() == loader_of(64).read_bytes()
    with in_use(windows, dll):
        assert "is in use" in command("uninstall", "--app", "app").out
        assert snapshot(app, "clshim-in-use") == before
    command("uninstall", "--app", "app")
    assert snapshot(app) == before


def wait_for_swap():
    while subprocess.run(["pgrep", "-f", f"mortal.exe swap .*{os.getpid()}"]).returncode == 0:
        time.sleep(0.01)


@pytest.mark.parametrize("is_used", [False, True])
@pytest.mark.parametrize("killed", ["install", "uninstall"])
def test_killed_at_any_step_it_leaves_a_whole_loader(windows, command, app, killed, is_used):
    app = app.rename(windows.root / f"app{os.getpid()}")
    before, dll = snapshot(app), app / "OpenCL.dll"
    whole = dll.read_bytes(), loader_of(64).read_bytes()
    for step in itertools.count(1):
        if killed == "uninstall":
            command("install", "--app", app.name)
        with in_use(windows, dll) if is_used else contextlib.nullcontext():
            options = {"program": "clshim_mortal.exe", "check": False, "DIE_AT": step}
            status = command(killed, "--app", app.name, **options).status
            wait_for_swap()
            assert dll.read_bytes() in whole
        command("uninstall", "--app", app.name)
        assert snapshot(app) == before
        if status != 9:
            break
    assert (status, step > 4) == (0, True)


def test_running_system_gets_it_and_the_doctor_notices_an_installer(windows, command):
    windows.driver("a", computes=1)
    client = windows.target.command(shutil.copy(windows.program()[-1], windows.root))
    system_copy = windows.target.system_folder / "opencl.dll"
    wines = system_copy.read_bytes()
    try:
        command("install")
        assert windows.execute([*client, "loader"]).values == {"loader": "clshim"}
        assert windows.execute([*client, "list"], CLSHIM_PROBE=1).err == ""
        assert Doctor(windows).problems == []
        system_copy.write_bytes(wines)
        finding = Doctor(windows).finding("install_replaced")
        assert "an installer has since replaced it" in finding["cause"]
        assert finding["command"].endswith("clshim.exe install")
        paste(windows, f"x{64 if windows.target.bits == 64 else 86}\\clshim.exe install")
        assert Doctor(windows).problems == []
    finally:
        command("uninstall")
    assert system_copy.read_bytes() == wines
    assert not list(system_copy.parent.parent.glob("sys*/clshim*"))


def test_only_a_wheels_copy_counts_as_a_renamed_loader(command, app):
    for name in ("opencl-0123456789abcdef.dll", "opencl-clang64.dll"):
        shutil.copy(other_loader(64), app / name)
    command("install", "--app", "app")
    assert (app / "opencl-0123456789abcdef.dll").read_bytes() == loader_of(64).read_bytes()
    assert (app / "opencl-clang64.dll").read_bytes() == other_loader(64).read_bytes()
