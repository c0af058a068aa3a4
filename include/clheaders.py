"""Finds and reads the OpenCL headers that the compiler uses."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from apitable import Function, Param, declare, parse_row

NAMES = ("cl.h", "cl_gl.h", "cl_egl.h", "cl_ext.h")
# The other constants that are negative.
NOT_ERRORS = (
    "CL_BUILD_NONE",
    "CL_BUILD_ERROR",
    "CL_BUILD_IN_PROGRESS",
    "CL_PARTITION_BY_NAMES_LIST_END_%",
)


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


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    is_bit: bool  # written as a shift

    @property
    def is_error(self) -> bool:
        return self.value < 0 and not any(fits(pattern, self.name) for pattern in NOT_ERRORS)


def constants() -> list[Constant]:
    """Each CL_ name that is defined as a whole number, in the order of the headers."""
    found = []
    for name, text in re.findall(
        r"^\s*#define\s+(CL_\w+) +([^/\n]+)", read_headers(), re.MULTILINE
    ):
        value = re.sub(r"\(cl_\w+\)|[()\s]|(?<=\d)[uUlL]+\b", "", text)
        if shift := re.fullmatch(r"1<<(\d+)", value):
            found.append(Constant(name, 1 << int(shift[1]), is_bit=True))
        elif re.fullmatch(r"-?(0x[0-9A-Fa-f]+|0|[1-9]\d*)", value):
            found.append(Constant(name, int(value, 0), is_bit=False))
    return found


def fits(pattern: str, text: str) -> bool:
    """% stands for any text, since * is part of C's types."""
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split("%"))), text))


def add_notes(f: Function) -> Function:
    lines = Path(__file__).with_name("extensions.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split("|") for line in lines if line and not line.startswith("#")]
    names = {p.name for p in f.params}

    def noted(p: Param) -> Param:
        for function, text in rows:
            declaration, _, notes = text.strip().removesuffix("}").partition(" {")
            candidate = replace(p, notes=tuple(notes.split()))
            is_meant = fits(function.strip(), f.name) and fits(declaration, declare(p.type, p.name))
            if is_meant and candidate.mentions <= names:
                return candidate
        return replace(p, notes=("address",)) if p.type.endswith("*") else p

    return replace(f, params=tuple(map(noted, f.params)))


def extension_functions() -> list[Function]:
    """What cl_ext.h declares. These have no slot."""
    text = re.sub(r"/\*.*?\*/", "", read_headers(("cl_ext.h",)), flags=re.DOTALL)
    text = re.sub(r"void\s*\(\s*(?:CL_CALLBACK)?\s*\*\s*(\w+)\s*\)\s*\([^()]*\)", r"void *\1", text)
    text = re.sub(r"(\w+)\s*\[\s*\]", r"*\1", text)
    prototype = r"extern\s+CL_API_ENTRY\s+(?:CL_\w+\s+)?([\w\s*]+?)\s*CL_API_CALL\s+(\w+\s*\(.*?\))"
    found = {}
    for returns, rest in re.findall(prototype, text, re.DOTALL):
        signature = re.sub(r"\s+", " ", f"{returns} {rest}").replace(" (", "(")
        signature = re.sub(r" ?(\*[* ]*)", lambda m: " " + m[1].replace(" ", ""), signature)
        function = parse_row(f"-1 | - | - | ext | {signature}")
        found[function.name] = add_notes(function)
    return list(found.values())
