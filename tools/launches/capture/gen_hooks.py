"""Generates the layer's hooks that only note an object's making, references or use."""

from __future__ import annotations

from collections.abc import Iterator

from apitable import Function, generate

# The kind of each one's result, and the argument that gives its parent.
MAKERS = {
    "clCreateBuffer": ("BUFFER", "NULL"),
    "clCreateBufferWithProperties": ("BUFFER", "NULL"),
    "clCreateImage": ("IMAGE", "image_desc->buffer"),
    "clCreateImageWithProperties": ("IMAGE", "image_desc->buffer"),
    "clCreateImage2D": ("IMAGE", "NULL"),
    "clCreateImage3D": ("IMAGE", "NULL"),
    "clCreateSampler": ("SAMPLER", "NULL"),
    "clCreateSamplerWithProperties": ("SAMPLER", "NULL"),
    "clCreateCommandQueue": ("QUEUE", "NULL"),
    "clCreateCommandQueueWithProperties": ("QUEUE", "NULL"),
}
COUNTED = ("MemObject", "Sampler", "CommandQueue", "Program", "Kernel")
# The argument that each may write to; None is SVM.
WRITERS = {
    "WriteBuffer": "buffer",
    "WriteBufferRect": "buffer",
    "FillBuffer": "buffer",
    "CopyBuffer": "dst_buffer",
    "CopyBufferRect": "dst_buffer",
    "CopyImageToBuffer": "dst_buffer",
    "WriteImage": "image",
    "FillImage": "image",
    "CopyImage": "dst_image",
    "CopyBufferToImage": "dst_image",
    "UnmapMemObject": "memobj",
    "SVMMemcpy": None,
    "SVMMemFill": None,
    "SVMUnmap": None,
}


def steps(f: Function) -> tuple[str, str] | None:
    """What comes before the call and after it, or None if the function has no such hook."""
    first = f.params[0].name if f.params else ""
    if f.name in MAKERS:
        kind, parent = MAKERS[f.name]
        known = f"(struct known){{.handle = result, .kind = KNOWN_{kind}}}"
        return "", f"if (result)\n        known_add({known}, {parent});"
    if f.name.removeprefix("clRetain") in COUNTED:
        return "", f"if (result == CL_SUCCESS)\n        known_retain({first});"
    if f.name.removeprefix("clRelease") in COUNTED:
        return f"known_release({first});", ""
    if f.name.removeprefix("clEnqueue") in WRITERS:
        target = WRITERS[f.name.removeprefix("clEnqueue")]
        touch = f"known_touch({first}, {target});" if target else f"known_touch_svm({first});"
        return touch, touch
    return None


def hooks(functions: list[Function]) -> Iterator[str]:
    yield '#include "below.h"\n#include "objects.h"\n#include "known.h"'
    hooked = [(f, found) for f in functions if (found := steps(f))]
    for f, (before, after) in hooked:
        yield f"static {f.head('hook_')}\n{{\n    {before}"
        yield f"    {f.returns} result = BELOW({f.name})({f.args});"
        yield f"    {after}\n    return result;\n}}"
    yield "void hooks_add_generated(void)\n{"
    yield from (f"    HOOK({f.name}, hook_{f.name});" for f, _ in hooked)
    yield "}"


if __name__ == "__main__":
    generate({"generated_hooks.c": hooks})
