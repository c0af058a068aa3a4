"""Runs the clshim command, and pastes its remedies into a shell."""

import json
import re
import shlex

from harness import output_of


def program(rig):
    return rig.target.build / "tools" / f"clshim{rig.target.program_suffix}"


def environment(rig):
    """Puts this build's loader where programs look."""
    return {} if rig.target.is_windows else {"LD_LIBRARY_PATH": rig.target.loader.parent}


def clshim(rig, *words, **options):
    command = [*rig.target.command(program(rig)), *words]
    return rig.execute(command, **{"timeout": 300, **environment(rig), **options})


def paste(rig, command):
    """Runs a remedy as the user would. A variable that it exports stays set."""
    if rig.target.is_windows:
        (rig.root / "remedy.bat").write_text(f"@{command}\r\n")
        rig.execute([*rig.target.command("cmd"), "/c", "remedy.bat"])
    elif command.startswith("unset "):
        rig.env.pop(command.split()[1])
    elif command.startswith("export "):
        rig.env.update([shlex.split(command)[1].split("=", 1)])
    else:
        is_for_machine = re.search(
            r"clshim'? install(?! --app)|\bapt\b|ldconfig|[ '>]/etc/", command
        )
        assert not is_for_machine, f"this belongs in an overlay: {command}"
        rig.execute([*rig.target.command("bash"), "-ec", command])


def compile_library(rig, name, code, *inputs, folder=None, compiler=None):
    path = (folder or rig.root) / (name if "." in name else name + rig.target.library_suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    compiler = compiler or rig.target.compiler
    output_of(compiler, "-shared", "-fPIC", "-xc", "-", "-xnone", *inputs, "-o", path, input=code)
    return path


FICKLE = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int is_content(void) { %s; }
void *clGetExtensionFunctionAddress(const char *name) {
    static void *(*real)(const char *);
    char path[4096];
    Dl_info self;
    if (!real && dladdr(is_content, &self)) {
        snprintf(path, sizeof path, "%%s.%%s", self.dli_fname, is_content() ? "good" : "bad");
        real = dlsym(dlopen(path, RTLD_NOW), "clGetExtensionFunctionAddress");
    }
    return real(name);
}
"""


def fickle(rig, path, code, fault=None, **config):
    """A driver that works if the C statements return true, and otherwise is a mock with `fault`."""
    config = {"journal": 0, "computes": 1, **config}
    name = path.name.split(".")[0]
    rig.mock(name, path=path.with_name(f"{path.name}.good"), **config)
    bad = {**config, **(fault or {"platforms_status": -1001})}
    rig.mock(name, path=path.with_name(f"{path.name}.bad"), **bad)
    return compile_library(rig, path.name, FICKLE % code, "-ldl", folder=path.parent)


class Doctor:
    def __init__(self, rig, *words, **env):
        self.rig, self.words, self.env = rig, words, env
        result = clshim(rig, "doctor", "--json", *words, check=False, **env)
        assert result.out, result
        self.status, self.facts = result.status, json.loads(result.out)
        self.problems = [f for f in self.facts["findings"] if f["severity"] == "problem"]
        self.verdicts = {driver["name"]: driver["verdict"] for driver in self.facts["drivers"]}
        assert self.status == bool(self.problems)

    def finding(self, code):
        found = [finding for finding in self.facts["findings"] if finding["code"] == code]
        assert found, self.facts["findings"]
        return found[0]

    def cure(self, code, cause):
        """Checks a finding, runs its remedy, and returns the next visit, which must be clean."""
        finding = self.finding(code)
        assert re.search(cause, finding["cause"]), finding
        paste(self.rig, finding["command"])
        after = Doctor(self.rig, *self.words, **self.env)
        assert after.problems == []
        assert finding not in after.facts["findings"]
        return after
