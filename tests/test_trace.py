"""The trace has a line for every call, with the driver that served it."""

import pytest

import apitable


@pytest.mark.parametrize("icd2", [0, 1])
def test_every_function_is_traced_with_its_driver_and_result(rig, icd2):
    rig.driver("other")
    rig.driver("one", icd2=icd2)
    calls = rig.run("sweep", "one", CLSHIM_TRACE=1).calls
    traced = {name: (tag, rest) for tag, name, rest in calls}
    for f in apitable.load():
        if not f.by_hand:
            tag, rest = traced[f.name]
            assert tag == "one"
            assert f.name in ("clSVMAlloc", "clSVMFree") or f" = {-0x1000 - f.slot}" in rest


def test_stub_and_loader_calls_are_marked(rig):
    rig.driver("one", null="clFinish")
    calls = rig.run("finish", "one", "flush", "one", "sweep_null", CLSHIM_TRACE=1).calls
    assert calls[0][:2] == ("loader", "clGetPlatformIDs")
    stub, null = (call for call in calls if call[1] == "clFinish")
    assert stub[0] == "one"
    assert stub[2].endswith("= CL_INVALID_OPERATION (not provided by this driver)")
    assert null[0] == "loader"
    assert "= CL_INVALID_COMMAND_QUEUE" in null[2]
    assert "= CL_SUCCESS" in next(rest for _, name, rest in calls if name == "clFlush")


def test_address_query_names_the_driver_that_answered(rig):
    rig.driver("a", unanswered="clNameMOCK")
    rig.driver("b")
    result = rig.run("address", "clNameMOCK", "address", "clGetGLObjectInfo", CLSHIM_TRACE=1)
    assert [tag for tag, _, _ in result.calls] == ["b", "loader"]


def test_tags_are_unique_and_mapped_by_the_header(rig):
    first = rig.mock("first", path=rig.root / "1" / "libsame.so")
    second = rig.mock("second", path=rig.root / "2" / "libsame.so")
    third = rig.driver("loader")
    filenames = rig.path_list(first.name, second.name)
    err = rig.run("list", CLSHIM_TRACE=1, OCL_ICD_FILENAMES=filenames).err
    assert [line for line in err.splitlines() if line.startswith("# [")] == [
        f"# [same] {first.name}: first, OpenCL 3.1 mock",
        f"# [same-2] {second.name}: second, OpenCL 3.1 mock",
        f"# [loader-2] {third.name}: loader, OpenCL 3.1 mock",
    ]


def test_trace_sits_below_the_layers(rig):
    rig.driver("one")
    rig.layer("a", flush_is_finish=1)
    assert rig.run("flush", "one", CLSHIM_TRACE=1).calls[-1][:2] == ("one", "clFinish")
