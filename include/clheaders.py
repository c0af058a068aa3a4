"""Finds and reads the OpenCL headers that the compiler uses."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from pathlib import Path

NAMES = ("cl.h", "cl_gl.h", "cl_egl.h", "cl_ext.h")


def read_headers() -> str:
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
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in NAMES)
