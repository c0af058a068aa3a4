"""A failed call is explained with the kernel's name and the numbers at fault."""

import re

import pytest

import real
from traces import parse

# A number that is the device's own stands as N.
HINTS = {
    "unset": [
        "argument 1 (radius) was never set",
        "argument 3 (t) was never set",
        "blur takes 4 arguments",
    ],
    "index": ["tiled has no argument 1", "the kernel has 1 argument, numbered from 0"],
    "size": ["argument 1 (radius) of blur takes 2 bytes, and 16 were given"],
    "largest size": ["argument 1 (v) of wide takes 128 bytes, and 8 were given"],
    "struct size": ["argument 3 (t) of blur takes 12 bytes, and 8 were given"],
    "no value": ["argument 1 (radius) of blur takes a value of 2 bytes, not NULL"],
    "local value": [
        "argument 2 (tile) of blur is local memory, which takes a size and NULL, not a value of "
        "12 bytes"
    ],
    "local empty": ["argument 2 (tile) of blur is local memory, which cannot have 0 bytes"],
    "local large": ["blur needs 1073741824 bytes of local memory, and the device has N"],
    "right": [],
    "divides": ["the global size 10 is not a multiple of the local size 3, in dimension 1 of blur"],
    "group large": ["a work-group of 524288 items is too large; blur allows N on this device"],
    "required": ["tiled requires the local size 4 x 2 x 1, and 2 x 4 x 1 was given"],
    "write": ["13 bytes at offset 500 reach past the end of mem#1, which has 512"],
    "copy": ["512 bytes at offset 8 reach past the end of mem#1, which has 512"],
    "fill": ["4 bytes at offset 2048 reach past the end of mem#2, which has 2048"],
    "no pointer to read to": [],
    "empty buffer": ["a buffer can have 1 to N bytes here, and 0 were asked for"],
    "pointer": ["a host pointer needs the flag CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR"],
    "flag": ["these flags need a host pointer, not NULL"],
    "misaligned": ["the origin 6 is not a multiple of the device's alignment, 128 bytes"],
    "region": ["513 bytes at offset 0 reach past the end of mem#1, which has 512"],
    "format": [
        "CL_RGx with CL_FLOAT is not among the N formats here; the orders for that type are: ORDERS"
    ],
    "name": ["the program has no kernel blurr; its kernels are: blur tiled wide"],
    "unbuilt": ["program#2 was never built; call clBuildProgram first"],
    "option": [
        "-cl-intel-no-prera-scheduling is an option for one vendor's driver, which others refuse"
    ],
    "context": ["event#1 belongs to context#2, and queue#1 to context#1"],
    "type": ["the platform's devices are: 0 GPU, 1 CPU, 0 accelerator"],
    "answer": ["the answer takes 6 bytes, and there is room for 5"],
    "answer for a device": ["the answer takes 24 bytes, and there is room for 1"],
    "no such query": [],
}
# What each driver accepts, or refuses in a way that establishes nothing.
UNEXPLAINED = {"pocl": ["struct size"], "rusticl": ["group large", "misaligned", "option"]}


def run_wrong_calls(rig, *words, **env):
    env = {"CLSHIM_TRACE": "trace", "CLSHIM_TRACE_FORMAT": "json", **env}
    return rig.run(*words, program="wrong_calls", **env)


def hints_by_mistake(records):
    """Each hint must bear the number of the call before it."""
    found, hints, last_call = {}, [], None
    for record in records:
        if record["type"] == "call":
            last_call = record
        if record.get("function") == "clGetExtensionFunctionAddressForPlatform":
            hints = found.setdefault(record["args"]["func_name"], [])
        elif record.get("kind") == "hint":
            assert record["seq"] == last_call["seq"]
            hints.append(record["text"])
    return found


def fits(wanted, hint):
    pattern = re.sub(r"\bN\b", "[1-9][0-9]+", re.escape(wanted))
    return re.fullmatch(pattern.replace("ORDERS", "(CL_\\w+ )*CL_RGBA( CL_\\w+)*"), hint)


def assert_hints_are(found, wanted):
    for mistake, hints in wanted.items():
        if len(found[mistake]) == len(hints) and all(map(fits, hints, found[mistake])):
            found[mistake] = hints
    assert found == wanted


@pytest.mark.parametrize("driver", UNEXPLAINED)
def test_each_mistake_gets_its_own_hint_and_no_other(linux, driver):
    real.use_drivers(linux, driver)
    run_wrong_calls(linux)
    found = hints_by_mistake(parse(linux.root / "trace", "json"))
    assert_hints_are(found, {**HINTS, **{mistake: [] for mistake in UNEXPLAINED[driver]}})


def test_drivers_messages_are_shown_and_still_reach_the_program(linux):
    real.use_drivers(linux, "oclgrind")
    untraced = run_wrong_calls(linux, "callbacks", CLSHIM_TRACE=None)
    assert untraced.all("told") == ["first a", "first b", "second c", "third d", "fourth e"]
    assert run_wrong_calls(linux, "callbacks").out == untraced.out

    records = parse(linux.root / "trace", "json")
    failed = [
        r["seq"] for r in records if r["type"] == "call" and r["function"] == "clSetKernelArg"
    ]
    said = [r for r in records if r.get("kind") == "driver" and "arg_size" in r["text"]]
    assert {record["text"].strip() for record in said} == {
        "arg_size is 16, but argument should be 2 bytes"
    }
    # A program's fourth function is not listened to.
    assert [record["seq"] for record in said] == failed[:-1]
