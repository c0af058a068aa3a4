"""Generates the API's declarations, its facts at run time, and the lists of exports."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from apitable import Emitter, Function, generate, versions
from clheaders import constants


def version_number(version: str | None) -> int:
    major, minor = (version or "1.0").split(".")
    return int(major) * 100 + int(minor) * 10


def version_macro(f: Function) -> str:
    """Defined by headers that are new enough to know the function."""
    return f"CL_VERSION_{(f.version or '1.0').replace('.', '_')}"


def slots_header(functions: list[Function]) -> Iterator[str]:
    yield "#pragma once\nenum api_slot {"
    yield from (f"    API_{f.name}," for f in functions)
    yield "    API_SLOT_COUNT\n};"
    for f in functions:
        yield f"typedef {f.returns} (CL_API_CALL *api_{f.name})({f.param_list});"
        if f.version:
            yield f"#ifndef {version_macro(f)}\nextern CL_API_ENTRY {f.head()};\n#endif"
    yield f"#define API_NAME_SIZE {max(len(f.name) for f in functions) + 1}"
    yield f"#define API_FOR_EACH_SLOT(value) {'value, ' * len(functions)}"
    yield f'#define API_NEWEST_VERSION "{versions(functions)[-1]}"'


def facts(functions: list[Function]) -> Iterator[str]:
    yield '#include "api.h"\n#include <CL/cl_icd.h>\n#include <stddef.h>'
    yield "const struct api_function api_functions[API_SLOT_COUNT] = {"
    for f in functions:
        # A driver's table reaches at least to the last core function of its version.
        core = next(g for g in functions[f.slot :] if not g.is_extension)
        versions = f"{version_number(f.version)}, {version_number(core.version)}"
        yield f'    {{{versions}, {int(f.is_extension)}, {int(f.by_hand)}, "{f.name}"}},'
    yield "};"
    for f in functions:
        if f.version:
            yield (
                f"_Static_assert(_Generic(&{f.name}, api_{f.name}: 1, default: 0),"
                f' "api.txt and the OpenCL headers disagree on the type of {f.name}");'
            )
        yield f"#ifdef {version_macro(f)}"
        yield (
            f"_Static_assert(offsetof(cl_icd_dispatch, {f.name}) == {f.slot} * sizeof(void *),"
            f' "api.txt and cl_icd.h disagree on the slot of {f.name}");\n#endif'
        )


def errors(_: list[Function]) -> Iterator[str]:
    """Rows of a table: each error with its name."""
    yield from (f'{{{c.value}, "{c.name}"}},' for c in constants() if c.is_error)


def version_script(functions: list[Function]) -> Iterator[str]:
    parent = ""
    for version in versions(functions):
        yield f"OPENCL_{version} {{\n  global:"
        yield from (f"    {f.name};" for f in functions if f.version == version)
        yield f"}} {parent};" if parent else "  local: *;\n};"
        parent = f"OPENCL_{version}"


def stdcall_name(f: Function) -> str:
    """The name with the size of its arguments on i686, where only bit fields take eight bytes."""
    wide = ("_flags", "cl_device_type", "cl_command_queue_properties")
    return f"{f.name}@{sum(8 if p.type.endswith(wide) else 4 for p in f.params)}"


def definitions(entry: Callable[[Function], str]) -> Emitter:
    return lambda functions: [
        "LIBRARY OpenCL.dll\nEXPORTS",
        *(entry(f) for f in functions if f.in_dll),
    ]


if __name__ == "__main__":
    generate(
        {
            "api_slots.h": slots_header,
            "api.c": facts,
            "api_errors.def": errors,
            "exports.map": version_script,
            "plain.def": definitions(lambda f: f.name),
            "stdcall.def": definitions(stdcall_name),
        }
    )
