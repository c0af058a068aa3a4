"""Programs that we did not write, on PoCL."""

import hashlib
import json
import re

import pytest

import real
from commands import clshim
from harness import need, tool
from traces import parse, profile_rows


def use_cached_pocl(rig, tmp_path_factory):
    """One cache for the whole run: hashcat takes 40 s on a cold one."""
    real.use_drivers(rig, "pocl")
    rig.env["XDG_CACHE_HOME"] = str(tmp_path_factory.getbasetemp() / "cache")


@pytest.fixture(params=[None, "text", "json", "chrome", "summary"])
def pocl(request, linux, tmp_path_factory):
    """Each client must give the same result untraced and under every format, with a profile or
    waits beside two of them, and get no hint about its handles."""
    use_cached_pocl(linux, tmp_path_factory)
    form, trace = request.param, linux.root / "trace"
    if form:
        linux.env.update(CLSHIM_TRACE=trace, CLSHIM_TRACE_FORMAT=form)
    linux.env.update({"json": {"CLSHIM_PROFILE": 1}, "text": {"CLSHIM_SYNC": 1}}.get(form, {}))
    yield linux
    if form:
        assert "pocl" in trace.read_text()
        assert not re.search(r"is given \w+#|is a call to", trace.read_text())
    if form in ("json", "chrome"):
        assert len(parse(trace, form)) > 10


def test_clinfo_prints_the_platform_and_this_loader(pocl):
    out = real.run_through(pocl, [tool("clinfo")]).out
    assert out == real.run_through(pocl, [tool("clinfo")], CLSHIM_TRACE=None).out
    assert re.search(r"Platform Name +Portable Computing Language", out)
    assert re.search(r"ICD loader Name +clshim", out)
    assert re.search(r"clCreateContext\(NULL, ...\) \[default\] +Success \[POCL\]", out)


def test_pyopencl_reduction_matches_numpy(pocl):
    ours, numpy = real.run_through(pocl, [real.SYSTEM_PYTHON, "-c", real.REDUCTION]).out.split()
    assert ours == numpy == str(sum(n % 977 for n in range(100_000)))


def test_ffmpeg_transpose_matches_its_own(pocl):
    ffmpeg = [tool("ffmpeg"), "-v", "error", "-f", "lavfi", "-i", "testsrc=s=320x240:d=0.2"]
    device = ["-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl"]
    graph = "format=yuv420p,hwupload,transpose_opencl,hwdownload,format=yuv420p"
    ours = real.run_through(pocl, [*ffmpeg, *device, "-vf", graph, "-f", "md5", "-"]).out
    plain = pocl.execute([*ffmpeg, "-vf", "format=yuv420p,transpose", "-f", "md5", "-"]).out
    assert ours.startswith("MD5=")
    assert ours == plain


def crack(rig, word, *before):
    """Has hashcat find a word of lower-case letters from its MD5."""
    digest = hashlib.md5(word.encode()).hexdigest()
    options = ["-m0", "-a3", "-D1", "-O", "--force", "--quiet", "--potfile-disable"]
    folders = {"XDG_DATA_HOME": rig.root / "data", "XDG_CONFIG_HOME": rig.root / "config"}
    command = [*before, tool("hashcat"), *options, digest, "?l" * len(word)]
    result = real.run_through(rig, command, **folders)
    assert f"{digest}:{word}" in result.lines
    return result


@pytest.mark.full
def test_hashcat_finds_a_three_letter_word(pocl):
    crack(pocl, "icd")


@pytest.mark.full
def test_profile_names_the_slowest_kernel_of_hashcat(linux, tmp_path_factory):
    use_cached_pocl(linux, tmp_path_factory)
    result = crack(linux, "kernels", linux.target.build / "tools/clshim", "run", "--profile", "--")
    assert next(iter(profile_rows(result.err))) == "m00000_s04"


def test_profile_names_the_slowest_kernel_of_an_ffmpeg_filter_chain(linux):
    real.use_drivers(linux, "pocl")
    ffmpeg = [tool("ffmpeg"), "-v", "error", "-f", "lavfi", "-i", "testsrc=s=320x240:d=0.2"]
    ffmpeg += ["-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl", "-vf"]
    ffmpeg += ["format=yuv420p,hwupload,transpose_opencl,avgblur_opencl=40:sizeY=1,hwdownload"]
    ffmpeg[-1] += ",format=yuv420p"
    ffmpeg += ["-f", "md5", "-"]
    result = clshim(linux, "run", "--profile", "--", *ffmpeg)
    assert result.out == linux.execute(ffmpeg).out
    rows = profile_rows(result.err)
    assert next(iter(rows)) == "avgblur_horiz"
    assert rows["transpose"].count == 5 * 3


PIGLIT = real.MULTIARCH / "piglit" / "bin"


def piglit_results(rig, test, loader, **env):
    """The outcome of the test and each of its subtests."""
    result = real.run_through(rig, [test], loader, check=False, **env)
    outcomes = {"": "crash"}
    for line in re.findall(r"^PIGLIT: (.*)", result.out, re.M):
        record = json.loads(line)
        outcomes.update(record.get("subtest", {}))
        outcomes[""] = record.get("result", outcomes[""])
    return outcomes


@pytest.mark.full
@pytest.mark.parametrize("name", sorted(test.name for test in PIGLIT.glob("cl-api-*")) or [None])
def test_piglit_does_no_worse_than_under_ocl_icd_and_the_same_traced(linux, name):
    need(name, "piglit is not installed")
    real.use_drivers(linux, "pocl")
    rank = {"pass": 0, "warn": 1, "skip": 1, "fail": 2, "crash": 3}
    theirs = piglit_results(linux, PIGLIT / name, real.ocl_icd())
    ours = piglit_results(linux, PIGLIT / name, linux.target.loader)
    for case, outcome in theirs.items():
        assert rank[ours.get(case, "crash")] <= rank[outcome], case
    for form in ("json", "chrome"):
        traced = {"CLSHIM_TRACE": linux.root / form, "CLSHIM_TRACE_FORMAT": form}
        traced["CLSHIM_PROFILE" if form == "json" else "CLSHIM_SYNC"] = 1
        assert piglit_results(linux, PIGLIT / name, linux.target.loader, **traced) == ours
        assert parse(linux.root / form, form, is_tidy=False)


def test_piglit_comparison_has_passes_to_lose(linux):
    need(PIGLIT.exists(), "piglit is not installed")
    real.use_drivers(linux, "pocl")
    test = PIGLIT / "cl-api-enqueue-copy-buffer"
    assert piglit_results(linux, test, linux.target.loader)[""] == "pass"
