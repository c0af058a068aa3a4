"""Where the loader and the command are: in the wheel's package, or in conda's libexec."""

from __future__ import annotations

import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def _home() -> Path:
    if (PACKAGE / "bin").is_dir():
        return PACKAGE
    return Path(sys.prefix, "libexec/clshim").resolve()


def library() -> Path:
    """The loader's own file."""
    if sys.platform == "win32":
        return _home() / "bin/OpenCL.dll"
    return _home() / "lib/libOpenCL.so.1"


def command() -> Path:
    """The program behind the `clshim` command."""
    if sys.platform == "win32":
        return _home() / "bin/clshim.exe"
    return _home() / "bin/clshim"
