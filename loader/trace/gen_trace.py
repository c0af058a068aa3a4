"""Generates the tracing wrappers, and the error names of the installed headers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apitable import Function, generate, table
from clheaders import read_headers


def wrapper(f: Function) -> Iterator[str]:
    handle = "NULL" if f.by_hand else f"{f.route_key}.handle"
    routed = f.call(f"route_table.slot[API_{f.name}]")
    yield f"static {f.head('trace_')}\n{{\n    struct trace_call call;"
    if f.has_errcode:
        yield "    cl_int own_errcode = CL_SUCCESS;"
        yield "    if (!errcode_ret)\n        errcode_ret = &own_errcode;"
    yield f"    trace_begin(&call, API_{f.name}, {handle});"
    if f.returns == "void":
        yield f"    {routed};\n    trace_end(&call, CL_SUCCESS, NULL);\n}}"
        return
    yield f"    {f.returns} result = {routed};"
    if f.returns == "cl_int":
        yield "    trace_end(&call, result, NULL);"
    else:
        status = "*errcode_ret" if f.has_errcode else "CL_SUCCESS"
        yield f"    trace_end(&call, {status}, &(const void *){{result}});"
    yield "    return result;\n}"


def wrappers(functions: list[Function]) -> Iterator[str]:
    yield '#include "route.h"\n#include "trace/call.h"'
    for f in functions:
        if not f.name.startswith("clGetExtensionFunctionAddress"):
            yield from wrapper(f)
    yield table("const struct api_table trace_table", (f"trace_{f.name}" for f in functions))

    errors = {0: "CL_SUCCESS"}
    for name, value in re.findall(r"#define\s+(CL_\w+)\s+\(?(-\d+)\)?\s", read_headers()):
        errors.setdefault(int(value), name)
    yield "const char *trace_error_name(cl_int code)\n{\n    switch (code) {"
    yield from (f'    case {value}: return "{name}";' for value, name in errors.items())
    yield "    default: return NULL;\n    }\n}"


if __name__ == "__main__":
    generate({"trace_wrappers.c": wrappers})
