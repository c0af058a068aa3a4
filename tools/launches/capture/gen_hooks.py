"""Generates the layer's hooks that only note an object's making, references or use."""

from __future__ import annotations

from collections.abc import Iterator

from apitable import Function, generate

HEADERS = ("below", "generated_hooks", "objects", "unfinished", "uses")

# The call of objects.h that records each one's result.
MAKERS = {
    "clCreateBuffer": "buffer(result, NULL, flags, size, host_ptr)",
    "clCreateBufferWithProperties": "buffer(result, properties, flags, size, host_ptr)",
    "clCreateImage": "image(result, NULL, flags, image_desc, host_ptr)",
    "clCreateImageWithProperties": "image(result, properties, flags, image_desc, host_ptr)",
    "clCreateImage2D": "image(result, NULL, flags, NULL, host_ptr)",
    "clCreateImage3D": "image(result, NULL, flags, NULL, host_ptr)",
    "clCreateSampler": "sampler(result)",
    "clCreateSamplerWithProperties": "sampler(result)",
    "clCreateCommandQueue": "queue(result, device)",
    "clCreateCommandQueueWithProperties": "queue(result, device)",
}
COUNTED = ("MemObject", "Sampler", "CommandQueue", "Program", "Kernel")


def linear(buffer: str, side: str = "") -> str:
    return f"{{.object = {buffer}, .offset = {side}offset}}"


def image(name: str, side: str = "") -> str:
    return f"{{.object = {name}, .origin = {side}origin}}"


def rectangle(buffer: str, side: str) -> str:
    pitches = f".row_pitch = {side}row_pitch, .slice_pitch = {side}slice_pitch"
    return f"{{.object = {buffer}, .origin = {side}origin, {pitches}}}"


def address(pointer: str) -> str:
    return f"{{.address = {pointer}}}"


# Where each command writes to, and where it copies from. A read may write to SVM.
TRANSFERS = {
    "WriteBuffer": (linear("buffer"), None),
    "FillBuffer": (linear("buffer"), None),
    "MapBuffer": (linear("buffer"), None),
    "WriteBufferRect": (rectangle("buffer", "buffer_"), None),
    "WriteImage": (image("image"), None),
    "FillImage": (image("image"), None),
    "MapImage": (image("image"), None),
    "CopyBuffer": (linear("dst_buffer", "dst_"), linear("src_buffer", "src_")),
    "CopyBufferRect": (rectangle("dst_buffer", "dst_"), rectangle("src_buffer", "src_")),
    "CopyImage": (image("dst_image", "dst_"), image("src_image", "src_")),
    "CopyImageToBuffer": (linear("dst_buffer", "dst_"), image("src_image", "src_")),
    "CopyBufferToImage": (image("dst_image", "dst_"), linear("src_buffer", "src_")),
    "UnmapMemObject": ("{.object = memobj}", None),
    "ReadBuffer": (address("ptr"), None),
    "ReadBufferRect": (address("ptr"), None),
    "ReadImage": (address("ptr"), None),
    "SVMMemcpy": (address("dst_ptr"), address("src_ptr")),
    "SVMMemFill": (address("svm_ptr"), None),
    "SVMMap": (address("svm_ptr"), None),
    "SVMUnmap": (address("svm_ptr"), None),
}
# The flags of a mapping, which sets bytes unless it is for reading alone.
MAP_FLAGS = {"MapBuffer": "map_flags", "MapImage": "map_flags", "SVMMap": "flags"}
# After these, launches that could not be waited for may be over.
ENDINGS = ("clFinish", "clWaitForEvents", "clReleaseContext")


def transfer_of(f: Function, command: str) -> str:
    target, source = TRANSFERS[command]
    names = [p.name for p in f.params]
    fields = [".queue = command_queue", f".to = {target}"]
    if source:
        fields += [f".from = {source}", ".wait_count = num_events_in_wait_list"]
        fields.append(".wait_list = event_wait_list")
    if "size" in names:
        fields.append(".size = size")
    if "region" in names and not command.startswith("Read"):
        fields.append(".region = region")
    if "Unmap" in command:
        fields.append(".sets_nothing = true")
    return f"const struct uses_transfer transfer = {{{', '.join(fields)}}};"


def transfer_steps(f: Function, command: str) -> tuple[list[str], list[str]]:
    writes = "true"
    if command in MAP_FLAGS:
        writes = f"{MAP_FLAGS[command]} != CL_MAP_READ"
    succeeded = "result == CL_SUCCESS"
    if f.has_errcode:
        succeeded = "result"
    before = [transfer_of(f, command), f"if ({writes}) uses_begin_transfer(&transfer);"]
    return before, [f"if ({succeeded} && {writes}) uses_end_transfer(&transfer);"]


def steps(f: Function) -> tuple[list[str], list[str]]:
    """The statements that come before the call, and those after it."""
    before: list[str] = []
    after: list[str] = []
    command = f.name.removeprefix("clEnqueue")
    if command in TRANSFERS:
        before, after = transfer_steps(f, command)
    if command == "NativeKernel":
        after.append("if (num_mem_objects) uses_forget_unset();")
    if f.name in MAKERS:
        after.append(f"objects_add_{MAKERS[f.name]};")
    if f.name.removeprefix("clRetain") in COUNTED:
        after.append(f"if (result == CL_SUCCESS) known_retain({f.params[0].name});")
    if f.name.removeprefix("clRelease") in COUNTED:
        before += ["unfinished_collect();", f"known_release({f.params[0].name});"]
    after += [f"if ({p.name}) unfinished_collect();" for p in f.params if "blocking" in p.name]
    if f.name in ENDINGS:
        after.append("unfinished_collect();")
    return before, after


def hooks(functions: list[Function]) -> Iterator[str]:
    yield from (f'#include "{name}.h"' for name in HEADERS)
    hooked = [f for f in functions if any(steps(f))]
    for f in hooked:
        before, after = steps(f)
        call = f"{f.returns} result = BELOW({f.name})({f.args});"
        yield f"static {f.head('hook_')}\n{{"
        yield from (f"    {line}" for line in [*before, call, *after, "return result;"])
        yield "}"
    yield "void generated_hooks_add(void)\n{"
    yield from (f"    HOOK({f.name}, hook_{f.name});" for f in hooked)
    yield "}"


if __name__ == "__main__":
    generate({"generated_hooks.c": hooks})
