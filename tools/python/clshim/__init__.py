"""Puts the clshim OpenCL loader in front of pyopencl and other bindings, and runs its tools.

Importing this package changes nothing. Call `activate` before you import a binding.
"""

from __future__ import annotations

import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Union

from . import _front
from ._commands import check, compare, doctor
from ._files import PACKAGE, command, library
from ._profile import Profile, profile

__all__ = ["Profile", "activate", "check", "command", "compare", "doctor", "library", "profile"]

Setting = Union[bool, int, str, "os.PathLike[str]", Sequence[Union[str, "os.PathLike[str]"]], None]

_is_active = False
_has_chosen = False  # a worker is active before its own code has chosen any setting


def _variable(name: str) -> str:
    table = (PACKAGE / "settings.def").read_text(encoding="utf-8")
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


def _pass_to_workers() -> None:
    """A worker that is spawned starts afresh, and runs _workers/sitecustomize.py first of all."""
    folder = str(PACKAGE / "_workers")
    folders = [each for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each]
    if folder not in folders:
        os.environ["PYTHONPATH"] = os.pathsep.join([folder, *folders])
    os.environ["_CLSHIM_PYTHON"] = sys.prefix


def activate(**settings: Setting) -> bool:
    """Makes the bindings that are imported from now on use this loader, with the drivers they had.

    Each keyword is a setting, such as `trace=True` or `drivers=["pocl"]`, and is put in the
    environment. Returns False, with a RuntimeWarning, if another loader got there first.
    """
    global _is_active, _has_chosen
    variables = {_variable(name): _text(name, value) for name, value in settings.items()}
    rival = None if _is_active else _front.rival(library())
    if rival:
        message = f"clshim.activate() came too late: {rival} is loaded already"
        warnings.warn(f"{message}. Call it before importing a binding", RuntimeWarning, 2)
        return False
    if (
        _is_active
        and _has_chosen
        and any(os.environ.get(name, "") != text for name, text in variables.items())
    ):
        message = "clshim is active already, and reads its settings only at the first OpenCL call"
        warnings.warn(message, RuntimeWarning, 2)
    os.environ.update(variables)
    if not _is_active:
        _front.load(library())
        _front.redirect_ctypes(library())
        _pass_to_workers()
    _is_active = _has_chosen = True
    return True


def _activate_in_worker() -> None:
    global _has_chosen
    activate()
    _has_chosen = False
