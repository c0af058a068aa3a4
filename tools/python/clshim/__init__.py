"""Puts the clshim OpenCL loader in front of pyopencl and other bindings, and asks its doctor.

Importing this package changes nothing. Call `activate` before you import a binding.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Union

from . import _front

__all__ = ["activate", "command", "doctor", "library"]

Setting = Union[bool, int, str, "os.PathLike[str]", Sequence[Union[str, "os.PathLike[str]"]], None]

_PACKAGE = Path(__file__).resolve().parent
_is_active = False


def library() -> Path:
    """The loader's own file."""
    return _PACKAGE / ("bin/OpenCL.dll" if sys.platform == "win32" else "lib/libOpenCL.so.1")


def command() -> Path:
    """The program behind the `clshim` command."""
    return _PACKAGE / ("bin/clshim.exe" if sys.platform == "win32" else "bin/clshim")


def _variable(name: str) -> str:
    table = (_PACKAGE / "settings.def").read_text(encoding="utf-8")
    known = [found.lower() for found in re.findall(r'^SETTING\(\w+, +"CLSHIM_(\w+)"', table, re.M)]
    if name not in known:
        raise TypeError(f"there is no setting {name!r}. The settings are {', '.join(known)}")
    return f"CLSHIM_{name.upper()}"


def _text(name: str, value: Setting) -> str:
    if value is None:
        return ""
    if isinstance(value, (bool, int)):
        return str(int(value))
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if isinstance(value, str):
        return value
    return (os.pathsep if name == "vendor_dirs" else ",").join(os.fspath(each) for each in value)


def activate(**settings: Setting) -> bool:
    """Makes the bindings that are imported from now on use this loader, with the drivers they had.

    Each keyword is a setting, such as `trace=True` or `drivers=["pocl"]`, and is put in the
    environment. Returns False, with a RuntimeWarning, if another loader got there first.
    """
    global _is_active
    variables = {_variable(name): _text(name, value) for name, value in settings.items()}
    rival = None if _is_active else _front.rival(library())
    if rival:
        message = f"clshim.activate() came too late: {rival} is loaded already"
        warnings.warn(f"{message}. Call it before importing a binding", RuntimeWarning, 2)
        return False
    if _is_active and any(os.environ.get(name, "") != text for name, text in variables.items()):
        message = "clshim is active already, and reads its settings only at the first OpenCL call"
        warnings.warn(message, RuntimeWarning, 2)
    os.environ.update(variables)
    if not _is_active:
        _front.load(library())
    _is_active = True
    return True


def _environment() -> dict[str, str]:
    """Tells the command of an environment that this Python is in, even if it is not activated."""
    variables = dict(os.environ)
    if sys.prefix != sys.base_prefix:
        variables["VIRTUAL_ENV"] = sys.prefix
    elif Path(sys.prefix, "conda-meta").is_dir():
        variables.pop("VIRTUAL_ENV", None)
        variables["CONDA_PREFIX"] = sys.prefix
    return variables


def doctor(*arguments: str | os.PathLike[str]) -> dict[str, Any]:
    """The facts of `clshim doctor --json`, which gets these further arguments."""
    words = [command(), "doctor", "--json", *arguments]
    done = subprocess.run(words, env=_environment(), capture_output=True, check=False)
    if not done.stdout:
        raise RuntimeError(done.stderr.decode(errors="replace").strip())
    facts: dict[str, Any] = json.loads(done.stdout)
    return facts
