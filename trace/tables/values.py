"""Reads values.txt, and says how a value of each type is shown."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from apitable import HANDLES
from clheaders import Constant, constants

EXTENSION_HANDLES = (
    "cl_command_buffer_khr",
    "cl_mutable_command_khr",
    "cl_semaphore_khr",
    "cl_accelerator_intel",
)
OBJECTS = (*HANDLES, *EXTENSION_HANDLES)

# From here up a constant's value identifies it, whatever its type.
FIRST_ENUM = 0x900
POINTER_SIZE = "sizeof(void *)"


@dataclass(frozen=True)
class Kind:
    """A trace_value, with its handle type or group."""

    value: str
    detail: str = "0"
    item_size: str = "0"  # in an answer; 0 if it is one word of the answer's own size


KINDS = {
    "number": Kind("NUMBER"),
    "signed": Kind("SIGNED"),
    "hex": Kind("HEX"),
    "error": Kind("ERROR"),
    "enum": Kind("ENUM"),
    "wide_enums": Kind("ENUM", item_size=POINTER_SIZE),
    "version": Kind("VERSION"),
    "versions": Kind("VERSIONS", item_size="sizeof(cl_name_version)"),
    "pointer": Kind("POINTER", item_size=POINTER_SIZE),
    "addresses": Kind("HEX", item_size="8"),
    "bytes": Kind("NOTHING"),
    "string": Kind("STRING", item_size="1"),
    "strings": Kind("STRINGS", item_size=POINTER_SIZE),
    "sizes": Kind("NUMBERS", item_size="sizeof(size_t)"),
    "uints": Kind("NUMBERS", item_size="4"),
    "properties": Kind("PROPERTIES", item_size="8"),
    "context_properties": Kind("PROPERTIES", item_size=POINTER_SIZE),
    "partition": Kind("PARTITION", item_size=POINTER_SIZE),
    "cl_image_format": Kind("IMAGE_FORMAT", item_size="sizeof(cl_image_format)"),
    "cl_image_desc": Kind("IMAGE_DESC"),
    "cl_buffer_region": Kind("REGION"),
}


@cache
def rules(section: str) -> dict[str, list[str]]:
    """The globs that follow each `section NAME:`, by name."""
    found: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("values.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(f"{section} "):
            name, globs = line.removeprefix(section).split(":")
            found.setdefault(name.strip(), []).extend(globs.split())
    return found


def first_rule(section: str, text: str) -> str | None:
    for name, globs in rules(section).items():
        if any(fnmatchcase(text, glob) for glob in globs):
            return name
    return None


def groups() -> list[str]:
    return [*rules("choice"), *rules("bits")]


def object_name(c_type: str) -> str:
    """cl_command_queue gives "queue", and cl_device_id "device"."""
    name = c_type.removeprefix("cl_").replace("command_queue", "queue")
    return name.removesuffix("_id").removesuffix("_khr").removesuffix("_intel")


def kind_named(name: str) -> Kind:
    if name.endswith("[]"):
        return replace(kind_named(name.removesuffix("[]")), item_size="4")
    if name in OBJECTS:
        return Kind("OBJECT", f"TRACE_TYPE_{object_name(name)}", POINTER_SIZE)
    if name in groups():
        return Kind("GROUP", f"TRACE_GROUP_{name}")
    return KINDS[name]


def kind_of_type(c_type: str) -> Kind:
    if c_type.endswith("*"):
        return KINDS["pointer"]
    if c_type in (*OBJECTS, *groups(), *KINDS):
        return kind_named(c_type)
    return kind_named(first_rule("type", c_type) or "number")


def kind_of_answer(names: list[str]) -> Kind:
    """`names` are those of one value."""
    kinds = (first_rule("answer", name.removeprefix("CL_")) for name in names)
    return kind_named(next(filter(None, kinds), "number"))


@cache
def installed() -> list[Constant]:
    return constants()


def group_of(constant: Constant) -> str | None:
    name = constant.name.removeprefix("CL_")
    return first_rule("choice", name) or first_rule("bits", name)


def members(group: str) -> dict[int, str]:
    """The first name of each value."""
    found: dict[int, str] = {}
    for constant in installed():
        if group_of(constant) == group and (constant.value or group in rules("choice")):
            found.setdefault(constant.value, constant.name)
    return found


def enums() -> dict[int, list[str]]:
    """The names of each error and enum, in order of value."""
    found = {0: ["CL_SUCCESS"]}
    for c in installed():
        is_other = c.is_bit or group_of(c) or first_rule("neither", c.name.removeprefix("CL_"))
        if c.is_error or (c.value >= FIRST_ENUM and not is_other):
            found.setdefault(c.value, []).append(c.name)
    return dict(sorted(found.items()))
