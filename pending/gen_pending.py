"""Generates the shape of each function that means something to the model, and a layer's hooks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apitable import Function, generate, table
from clheaders import extension_functions

MOST_DRIVERS = 8
COUNTED = "(CommandQueue|Event|CommandBufferKHR|SemaphoreKHR)"

# The first pattern that fits a function's name counts.
ROLES = {
    "clCreateCommandQueue.*": "MAKE_QUEUE",
    "clCreateUserEvent": "MAKE_USER_EVENT",
    "clCreateEventFrom.*": "MAKE_FENCE",
    "cl(Create|Remap)CommandBufferKHR|clCreateSemaphore.*": "MAKE_OBJECT",
    f"clRetain{COUNTED}": "RETAIN",
    f"clRelease{COUNTED}": "RELEASE",
    "clSetUserEventStatus": "SET_USER_EVENT",
    "clWaitForEvents": "WAIT",
    "clFlush": "FLUSH",
    "clFinish": "FINISH",
    "clEnqueueCommandBufferKHR": "COMMAND_BUFFER",
    "clEnqueueSignalSemaphoresKHR": "SIGNAL_SEMAPHORES",
    "clEnqueueWaitSemaphoresKHR": "AWAIT_SEMAPHORES",
    "clEnqueue.*": "COMMAND",
}
CALLBACKS = {
    "clCreateContext(FromType)?": "CONTEXT",
    "cl(Build|Compile|Link)Program": "BUILD",
    "clSet.*Destructor.*|clSetProgramReleaseCallback": "DESTRUCTOR",
    "clSetEventCallback": "EVENT",
    "clEnqueueSVMFree.*": "SVM_FREE",
    "clEnqueueNativeKernel": "NATIVE_KERNEL",
}


def look_up(patterns: dict[str, str], f: Function) -> str:
    return next((word for text, word in patterns.items() if re.fullmatch(text, f.name)), "NONE")


def argument(f: Function, pattern: str) -> int:
    """The first whose type and name fit, or 0."""
    fitting = (i for i, p in enumerate(f.params) if re.fullmatch(pattern, f"{p.type} {p.name}"))
    return next(fitting, 0)


def shape(f: Function) -> str | None:
    role, kind = look_up(ROLES, f), look_up(CALLBACKS, f)
    if role == kind == "NONE":
        return None
    listed = r"const cl_command_queue \* .*" if role == "MAKE_OBJECT" else r"const cl_event \* .*"
    wanted = (listed, r"cl_event \* .*", "cl_bool blocking.*", r".* (pfn_\w+|user_func)")
    places = ", ".join(str(argument(f, pattern)) for pattern in wanted)
    return f"{{PENDING_ROLE_{role}, PENDING_CALLBACK_{kind}, {places}}}"


def extensions(functions: list[Function]) -> list[Function]:
    taken = {f.name for f in functions}
    return [f for f in extension_functions() if f.name not in taken and shape(f)]


def shapes(functions: list[Function]) -> Iterator[str]:
    extra = extensions(functions)
    rows = list(dict.fromkeys(filter(None, map(shape, [*functions, *extra]))))

    def numbers(some: list[Function]) -> str:
        return ", ".join(str([None, *rows].index(shape(f))) for f in some)

    yield '#include "shapes.h"\n#include <string.h>'
    yield f"static const struct pending_shape shapes[] = {{{{0}}, {', '.join(rows)}}};"
    yield f"static const uint8_t of_slots[] = {{{numbers(functions)}}};"
    yield f"static const uint8_t of_extensions[] = {{{numbers(extra)}}};"
    yield "static const char names[] = " + " ".join(f'"{f.name}\\0"' for f in extra) + ";"
    yield """const struct pending_shape *pending_shape_of_slot(enum api_slot slot)
{
    return of_slots[slot] ? &shapes[of_slots[slot]] : NULL;
}
const struct pending_shape *pending_shape_of_extension(const char *name)
{
    const uint8_t *number = of_extensions;

    for (const char *known = names; *known; known += strlen(known) + 1, number++) {
        if (strcmp(known, name) == 0)
            return &shapes[*number];
    }
    return NULL;
}"""


def is_pointer(c_type: str) -> bool:
    handles = "platform_id|device_id|context|command_queue|mem|program|kernel|event|GLsync"
    others = "command_buffer_khr|semaphore_khr"
    return bool(re.fullmatch(rf".*\*|api_\w+_fn|CLegl\w+|cl_({handles}|{others})", c_type))


def plain_type(c_type: str) -> str:
    """Headers may hide a provisional extension's own types."""
    return "void *" if is_pointer(c_type) else c_type


def hook(f: Function) -> Iterator[str]:
    """A function that shows the model one call of `target`."""
    params = [(plain_type(p.type), p.name) for p in f.params]
    returns = plain_type(f.returns)
    declared = ", ".join(f"{c_type} {name}" for c_type, name in params)
    casts = ["(uintptr_t)" if c_type == "void *" else "" for c_type, _ in params]
    words = ", ".join(f"(uint64_t){cast}{p.name}" for cast, p in zip(casts, f.params))
    passed = ", ".join(f"({t}){casts[i]}passed[{i}]" for i, (t, _) in enumerate(params))
    outcome = "result == CL_SUCCESS, NULL" if returns == "cl_int" else "result != NULL, result"
    yield f"""static {returns} pass_{f.name}(api_fn target, {declared})
{{
    static const struct pending_shape shape = {shape(f)};
    uint64_t words[] = {{{words}}}, passed[{len(params)}];
    struct pending_call call = {{.shape = &shape, .args = words}};
    layer_begin(&call, passed, {len(params)});
    {returns} result = (({returns} (CL_API_CALL *)({declared}))target)({passed});
    pending_after(&call, {outcome});
    return result;
}}
#define HOOK_{f.name}(name, target) static {returns} CL_API_CALL name({declared}) \\
    {{ return pass_{f.name}(target, {f.args}); }}"""


def hooks(functions: list[Function]) -> Iterator[str]:
    extra = extensions(functions)
    yield '#define CL_ENABLE_BETA_EXTENSIONS\n#include "layer_hooks.h"\n#include "state.h"'
    yield f'_Static_assert(LAYER_MOST_DRIVERS == {MOST_DRIVERS}, "each needs a hook");'
    for f in filter(shape, functions):
        yield from hook(f)
        yield f"HOOK_{f.name}(hook_{f.name}, pending_state.below->slot[API_{f.name}])"
    entries = (f"hook_{f.name}" if shape(f) else "NULL" for f in functions)
    yield table("const struct api_table layer_hooks", entries)
    for index, f in enumerate(extra):
        yield from hook(f)
        for n in range(MOST_DRIVERS):
            yield f"HOOK_{f.name}(hook{n}_{f.name}, layer_extensions[{index}].targets[{n}])"
    yield "struct layer_extension layer_extensions[] = {"
    for f in extra:
        copies = ", ".join(f"(api_fn)hook{n}_{f.name}" for n in range(MOST_DRIVERS))
        yield f'    {{.name = "{f.name}", .hooks = {{{copies}}}}},'
    yield "    {.name = NULL},\n};"


if __name__ == "__main__":
    generate({"shapes.c": shapes, "layer_hooks.c": hooks})
