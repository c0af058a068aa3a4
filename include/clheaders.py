"""Finds and reads the OpenCL headers that the compiler uses."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from pathlib import Path

from apitable import Function, parse_row

NAMES = ("cl.h", "cl_gl.h", "cl_egl.h", "cl_ext.h")


def read_headers(names: tuple[str, ...] = NAMES) -> str:
    """Their text, core first. CLSHIM_PREPROCESS holds the compiler's command, split by tabs."""
    command = os.environ["CLSHIM_PREPROCESS"].split("\t")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "find.c")
        source.write_text("#include <CL/cl.h>\n", encoding="utf-8")
        output = subprocess.run([*command, source], check=True, stdout=subprocess.PIPE).stdout
    marker = re.search(rb'^#(?:line)? \d+ "(.*CL[/\\]+cl\.h)"', output, re.MULTILINE)
    if not marker:
        raise SystemExit(f"{command[0]} did not say where it found CL/cl.h")
    # The preprocessor writes the path as a C string.
    folder = Path(os.fsdecode(marker[1].decode("unicode_escape").encode("latin-1"))).parent
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def constants() -> list[tuple[str, str, int]]:
    """(heading, name, value) of each CL_ number. The heading is the comment on a line above it."""
    found = []
    heading = ""
    for line in read_headers().splitlines():
        if line.startswith(("/*", "* cl_", " * cl_")):
            heading = line.strip("/* \t")
        define = re.fullmatch(r"\s*#define\s+(CL_\w+)\s+(.*?)\s*(/[*/].*)?", line)
        value = re.sub(r"\(cl_\w+\)|[()\s]|(?<=\d)[uUlL]+\b", "", define[2]) if define else ""
        shift = re.fullmatch(r"1<<(\d+)", value)
        if define and (shift or re.fullmatch(r"-?(0x[0-9A-Fa-f]+|0|[1-9]\d*)", value)):
            found.append((heading, define[1], 1 << int(shift[1]) if shift else int(value, 0)))
    return found


def extension_functions() -> list[Function]:
    """What cl_ext.h declares. These have no slot."""
    text = re.sub(r"/\*.*?\*/", "", read_headers(("cl_ext.h",)), flags=re.DOTALL)
    text = re.sub(r"void\s*\(\s*CL_CALLBACK\s*\*\s*(\w+)\s*\)\s*\([^()]*\)", r"void *\1", text)
    text = re.sub(r"(\w+)\s*\[\s*\]", r"*\1", text)
    prototype = r"extern\s+CL_API_ENTRY\s+(?:CL_\w+\s+)?([\w\s*]+?)\s*CL_API_CALL\s+(\w+\s*\(.*?\))"
    found = {}
    for returns, rest in re.findall(prototype, text, re.DOTALL):
        signature = re.sub(r"\s+", " ", f"{returns} {rest}").replace(" (", "(")
        signature = re.sub(r" ?(\*[* ]*)", lambda m: " " + m[1].replace(" ", ""), signature)
        function = parse_row(f"-1 | - | - | ext | {signature}")
        found[function.name] = function
    return list(found.values())
