"""What OpenCL.dll offers to Windows and to linkers, and what it needs from them."""

import re
import shutil

import pytest

import apitable
from harness import BUILDS, SOURCE, output_of, tool

# Every one of these is in Windows 7, by Microsoft's "minimum supported client".
WINDOWS_7 = set((SOURCE / "tests/windows" / "windows7-imports.txt").read_text().split())


def describe(windows, *options):
    return output_of(tool("llvm-readobj"), *options, windows.target.loader)


def test_exports_are_the_124_plain_names(windows):
    names = re.findall(r"Name: (\S+)", describe(windows, "--coff-exports"))
    # In order, too: Windows finds an export by binary search.
    assert names == sorted(f.name for f in apitable.load() if f.in_dll)
    assert len(names) == 124


def test_exports_include_all_of_intels_loader(win64):
    theirs = BUILDS / "windows" / "intel" / "Library" / "bin" / "OpenCL.dll"
    names = set(
        re.findall(r"Name: (\S+)", output_of(tool("llvm-readobj"), "--coff-exports", theirs))
    )
    assert len(names) > 120
    assert names <= set(re.findall(r"Name: (\S+)", describe(win64, "--coff-exports")))


def test_imports_only_what_windows_7_has(windows):
    text = describe(windows, "--coff-imports")
    libraries = {name.lower() for name in re.findall(r"Name: (\S+)", text)}
    assert libraries == {"kernel32.dll", "advapi32.dll", "msvcrt.dll"}
    assert set(re.findall(r"Symbol: (\S+)", text)) - WINDOWS_7 == set()


def test_version_resource_gives_3_1_and_the_product(windows):
    data = windows.target.loader.read_bytes()
    fixed = data.index(b"\xbd\x04\xef\xfe")
    assert data[fixed + 8 : fixed + 16] == bytes([1, 0, 3, 0, 0, 0, 0, 0])
    assert re.search("ProductName\0+clshim\0", data[fixed:].decode("utf-16-le", "replace"))


PROGRAM = """
__declspec(dllimport) int __stdcall clGetPlatformIDs(unsigned, void *, unsigned *);
void *__stdcall clCreateBuffer(void *, unsigned long long, __SIZE_TYPE__, void *, int *);
int main(void)
{
    unsigned count = 0;
    int status = 0;
    clGetPlatformIDs(0, 0, &count);
    clCreateBuffer(0, 0, 0, 0, &status);
    return count - status;
}
"""


@pytest.mark.parametrize("style", ["mingw", "msvc"])
def test_program_links_against_the_import_library(windows, style):
    folder, target = windows.target.loader.parent, windows.target
    source, program = windows.root / "a.c", windows.root / "a.exe"
    source.write_text(PROGRAM)
    if style == "mingw":
        output_of(target.compiler, source, f"-L{folder}", "-lOpenCL", "-o", program)
    else:
        triple = f"{target.compiler.split('-')[0]}-pc-windows-msvc"
        output_of(tool("clang"), "-target", triple, "-c", source, "-o", windows.root / "a.obj")
        inputs = [windows.root / "a.obj", folder / "OpenCL.lib"]
        output_of(tool("lld-link"), "-entry:main", "-subsystem:console", f"-out:{program}", *inputs)
    shutil.copy(target.loader, windows.root)
    windows.driver("a", platforms=3)
    assert windows.execute(target.command(program), check=False).status == 3 + 34


def test_found_on_path_unless_system32_has_one(windows):
    windows.driver("a")
    program = shutil.copy(windows.program()[-1], windows.root)
    command = [*windows.target.command(program), "loader"]
    on_path = {"WINEPATH": windows.target.loader.parent, "CLSHIM_LOG": "info"}
    with windows.target.system_loader_kept() as system_copy:
        system_copy.unlink()
        assert (
            f"from {windows.target.path(windows.target.loader)}"
            in windows.execute(command, **on_path).err
        )
        shutil.copy(windows.target.loader, system_copy)
        assert re.search(r"(?i)from C:\\windows\\sys", windows.execute(command, **on_path).err)


def test_program_without_a_console_traces_to_a_file(windows):
    windows.driver("a")
    variables = {"CLSHIM_TRACE": r'"%OUT%/träce.txt"', "OUT": windows.root, "CLSHIM_LOG": "info"}
    result = windows.run("drop_stderr", "finish", "a", program="client_gui", **variables)
    assert result.err == ""
    assert "[a] clFinish(" in (windows.root / "träce.txt").read_text()


def test_file_is_private_and_appended_to(windows):
    for _ in range(2):
        assert windows.run("list", CLSHIM_LOG="info", CLSHIM_LOG_FILE="log").err == ""
    assert (windows.root / "log").read_text().count("clshim: version") == 2
    assert (windows.root / "log").stat().st_mode & 0o007 == 0


def test_last_error_and_error_mode_are_kept(windows):
    windows.driver("a", null="clFinish")
    windows.register("b", "absent.dll")
    result = windows.run("keeps_last_error", CLSHIM_TRACE=1, CLSHIM_LOG="debug")
    assert result.values == {"last_error": "4242", "mode_kept": "1"}


def test_variable_set_by_the_running_program_is_seen(windows):
    mock = windows.mock("a")
    assert windows.run("set_variable", "OCL_ICD_FILENAMES", mock.name, "list").platforms == ["a"]


@pytest.mark.parametrize("form", ["text", "json", "chrome", "summary"])
def test_no_driver_is_called_after_it_was_detached(windows, form):
    driver = windows.driver("a", notes_detach=1, queue_properties=2)
    windows.run("exit_process", "a", CLSHIM_TRACE="trace", CLSHIM_TRACE_FORMAT=form)
    assert driver.journal[-1] == "detach"
    assert "clEnqueueMarker" in (windows.root / "trace").read_text()


@pytest.mark.parametrize("path", ["tools/clshim", "tools/cllayerinfo", "loader/clshim-probe"])
def test_program_states_its_execution_level(windows, path):
    program = windows.target.build / f"{path}.exe"
    assert "Type: MANIFEST" in output_of(tool("llvm-readobj"), "--coff-resources", program)
    assert b'<requestedExecutionLevel level="asInvoker"' in program.read_bytes()
