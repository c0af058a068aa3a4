"""Loads the library so that it is found before any other loader."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from pathlib import Path
from typing import Any


def _is_another_loader(name: object) -> bool:
    """A whole implementation may have a loader's name too, but reads no OCL_ICD_ variable."""
    if not isinstance(name, (str, bytes, os.PathLike)):
        return False
    path = Path(os.fsdecode(name))
    if not re.fullmatch(r"libOpenCL\.so[.\d]*|(?i:OpenCL\.dll)", path.name):
        return False
    return path.name != os.fsdecode(name) and path.is_file() and b"OCL_ICD_" in path.read_bytes()


def redirect_ctypes(library: Path) -> None:
    """A path passes over what is loaded already, and tinygrad finds the system's loader by one."""
    plain = ctypes.CDLL.__init__

    def redirected(self: ctypes.CDLL, name: Any, *rest: Any, **named: Any) -> None:
        if _is_another_loader(name):
            name = str(library)
        plain(self, name, *rest, **named)

    ctypes.CDLL.__init__ = redirected  # type: ignore[method-assign]


if sys.platform == "win32":
    import hashlib
    import importlib.util
    import shutil
    import tempfile

    def _renamed_copies() -> list[str]:
        """The names under which pyopencl's wheel asks for the loader that it bundles."""
        spec = importlib.util.find_spec("pyopencl")
        if not spec or not spec.origin:
            return []
        folder = Path(spec.origin).parent.with_name("pyopencl.libs")
        return [path.name for path in folder.glob("opencl-*.dll")]

    def _copy_as(library: Path, name: str) -> Path:
        """A DLL that is loaded cannot be removed, so the copy is kept for the next run."""
        cache = Path(os.environ.get("LOCALAPPDATA") or tempfile.gettempdir(), "clshim")
        folder = cache / hashlib.sha256(library.read_bytes() + name.encode()).hexdigest()[:16]
        if not folder.exists():
            cache.mkdir(exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=cache))
            shutil.copy(library, draft / name)
            shutil.copy(library.with_name("clshim-probe.exe"), draft)
            try:
                draft.rename(folder)
            except OSError:  # another process has just done the same
                shutil.rmtree(draft)
        return folder / name

    def rival(library: Path) -> str | None:
        kernel = ctypes.WinDLL("kernel32")
        kernel.GetModuleHandleW.restype = ctypes.c_void_p
        for name in ["OpenCL.dll", *_renamed_copies()]:
            module = kernel.GetModuleHandleW(name)
            path = ctypes.create_unicode_buffer(32768)
            kernel.GetModuleFileNameW(ctypes.c_void_p(module), path, len(path))
            if module and Path(path.value).read_bytes() != library.read_bytes():
                return str(path.value)
        return None

    def load(library: Path) -> None:
        """Windows gives whoever asks for a DLL the one of that name that is loaded already."""
        for path in [library, *(_copy_as(library, name) for name in _renamed_copies())]:
            ctypes.WinDLL(str(path))

else:

    def rival(library: Path) -> str | None:
        """The file of a loader that is mapped, unless this one is too, as under `clshim run`."""
        maps = Path("/proc/self/maps")
        text = os.fsdecode(maps.read_bytes()) if maps.exists() else ""
        loaders: list[str] = re.findall(r" (/.*/libOpenCL[.-][^/\n]*)$", text, re.M)
        return loaders[0] if loaders and str(library.resolve()) not in loaders else None

    def load(library: Path) -> None:
        """Global names come before those of a wheel's renamed copy. The alias is `libOpenCL.so`."""
        ctypes.CDLL(str(library), os.RTLD_GLOBAL)
        ctypes.CDLL(str(library.parent / "clshim/libclshim-alias.so"))
