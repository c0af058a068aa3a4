"""Generates what the Debian packages take from the API table."""

from __future__ import annotations

from collections.abc import Iterator

from apitable import Function, generate, versions

PACKAGE = "clshim-libopencl1"


def virtual(version: str) -> str:
    """What every loader with this version's functions provides."""
    return "libopencl1" if version == "1.0" else f"libopencl-{version}-1"


def symbols(functions: list[Function]) -> Iterator[str]:
    """A dependant needs this package or any other loader that has the functions that it uses."""
    known = versions(functions)
    yield f"libOpenCL.so.1 {PACKAGE} #MINVER# | {virtual(known[0])}"
    yield from (f"| {PACKAGE} #MINVER# | {virtual(version)}" for version in known[1:])
    yield "* Build-Depends-Package: clshim-opencl-dev"
    rows = [(f"OPENCL_{version}", version) for version in known]
    rows += [(f.name, f.version) for f in functions if f.version]
    for name, version in sorted(rows):
        yield f" {name}@OPENCL_{version} 0 {known.index(version) or ''}".rstrip()


def substitutions(functions: list[Function]) -> Iterator[str]:
    yield "clshim:Provides=" + ", ".join(map(virtual, versions(functions)))


if __name__ == "__main__":
    generate({f"{PACKAGE}.symbols": symbols, "api.substvars": substitutions})
