"""Builds drivers that have libraries of their own, and reads which were isolated."""

import re

import pytest

from commands import compile_library
from harness import output_of

NO_ISOLATION = pytest.mark.not_on("i386", "musl", reason="there is no isolation there")
HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("dlfcn", "pthread", "stdio", "stdlib", "string", "unistd")
)


def library(rig, folder, soname, code, *inputs, versions=None):
    options = [f"-Wl,-soname,{soname}", "-Wl,--no-as-needed", "-D_GNU_SOURCE", *inputs]
    if versions:
        (rig.root / "versions").write_text(versions)
        options.append(f"-Wl,--version-script,{rig.root}/versions")
    return compile_library(rig, soname, HEADERS + code, *options, folder=rig.root / folder)


DRIVER = """
void *clGetExtensionFunctionAddress(const char *name) {
    static void *(*mock)(const char *);
    if (!mock) {
        *(void **)&mock = dlsym(dlopen("%s", RTLD_NOW), "clGetExtensionFunctionAddress");
        %s
    }
    return mock(name);
}
"""


def driver(rig, name, code, *inputs, soname=None, **config):
    """It runs what follows the @ when it is first called, and leaves the rest to a mock."""
    mock = rig.mock(name, path=rig.root / name / "mock.so", **config)
    declarations, _, body = code.rpartition("@")
    source = declarations + DRIVER % (mock.path, body)
    path = library(rig, name, soname or f"lib{name}.so.1", source, *inputs, "-ldl")
    rig.register(name, path)
    return path


def isolated(result):
    """The reason, by the name of each isolated driver's registration."""
    return dict(re.findall(r"(\w+)\.icd: .* is isolated, because (.*)", result.err))


def run(rig, *words, **env):
    return rig.run(*words, "list", CLSHIM_LOG="info", **env)


def fake_llvm(rig, number):
    """Its symbols have a version, so two of them live together under any loader."""
    code = "int LLVMContextCreate(void) { return 0; }"
    return library(rig, "llvm", f"libLLVM-{number}.so", code, versions=f"LLVM_{number} {{ *; }};")


def linked_to(*libraries):
    """The words that link these, and find them through a RUNPATH."""
    folders = ":".join(str(path.parent) for path in libraries)
    return [*libraries, f"-Wl,--enable-new-dtags,-rpath,{folders}"]


HOST = """
#ifdef __cplusplus
extern "C" {
#endif
int clGetPlatformIDs(unsigned, void **, unsigned *);
#ifdef __cplusplus
}
#endif
static void start(void) { unsigned count; clGetPlatformIDs(0, 0, &count); }
"""


def host(rig, code, *inputs, language="c"):
    """A program in which start() loads the drivers."""
    path, loader = rig.root / "host", rig.target.loader
    command = ["g++" if language == "c++" else "cc", "-D_GNU_SOURCE", "-w", f"-x{language}", "-"]
    command += ["-xnone", "-rdynamic", "-Wl,--no-as-needed", *inputs, loader]
    output_of(*command, f"-Wl,-rpath,{loader.parent}", "-o", path, input=HEADERS + HOST + code)
    return path


def apart(rig, program, **env):
    """What a host prints, which must be the same whether its driver `a` is isolated on foresight,
    on request, or not at all."""
    outputs = []
    for setting in ("off", "auto", "*"):
        result = rig.execute([program], CLSHIM_ISOLATE=setting, CLSHIM_LOG="info", **env)
        assert list(isolated(result)) == ([] if setting == "off" else ["a"]), result.err
        outputs.append(result.lines)
    assert outputs[1:] == [outputs[0]] * 2
    return outputs[0]
