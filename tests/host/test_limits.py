"""The limits of docs/limits.md, each met under a cap on memory and on processor time."""

import re
import struct

import pytest

from commands import program
from harness import tool

CAP = ["--as=268435456", "--cpu=10"]


def capped(rig, *command, **env):
    return rig.execute([tool("prlimit"), *CAP, *command], check=False, CLSHIM_LOG="warn", **env)


def listed(rig, *words, **env):
    """Runs beside a good driver, which must survive."""
    rig.driver("good", journal=0)
    result = capped(rig, *rig.program(), "list", *words, XDG_CONFIG_HOME=rig.root, **env)
    assert (result.status, "good" in result.platforms) == (0, True)
    return result


@pytest.mark.parametrize("name", ["vendors/a.icd", "layers/a.lay", "clshim.conf"])
def test_text_file_of_a_terabyte(linux, name):
    with (linux.root / name).open("wb") as file:
        file.truncate(1 << 40)
    assert "it is larger than 64 KiB" in listed(linux).err


def test_most_libraries_in_a_file(linux):
    (linux.vendors / "a.icd").write_text("".join(f"{n}\n" for n in range(12000)))
    err = listed(linux).err
    assert (err.count("was not found"), err.count("16 libraries at most")) == (16, 1)


@pytest.mark.parametrize("line", ["x\n", "x=1\n", "disabled_drivers=x\n"])
def test_settings_file_full_of_lines(linux, line):
    (linux.root / "clshim.conf").write_text(line * (65536 // len(line)))
    assert len(listed(linux).err.splitlines()) == 65536 // len(line)


@pytest.mark.parametrize("name", ["DISABLED_DRIVERS", "TRACE_FILTER"])
@pytest.mark.parametrize("value", ["*a" * 60000 + "b", "*?x," * 30000], ids=["long", "many"])
def test_globs_as_long_as_the_environment_allows(linux, name, value):
    linux.driver("a" * 200, journal=0)
    assert "matches no" in listed(linux, CLSHIM_TRACE="trace", **{f"CLSHIM_{name}": value}).err


def test_most_platforms_of_a_driver(linux):
    linux.driver("a", platforms=2**31 - 1)
    assert "it claims to have 2147483647, and the limit is 1024" in listed(linux).err


def test_most_devices_of_a_platform(linux):
    linux.driver("a", claims_devices=2**31 - 1)
    err = listed(linux, CLSHIM_DEVICES="cpu").err
    assert "a list of devices: its size is 2147483647, and the limit is 4096" in err


def test_longest_description_of_a_platform(linux):
    linux.driver("a", claims_size=2**31 - 1)
    err = listed(linux).err
    assert "a platform's description: its size is 2147483647, and the limit is 1048576" in err


def test_longest_probe_time(linux):
    assert "up to 86400" in listed(linux, CLSHIM_PROBE_TIMEOUT="9" * 100000).err


def test_largest_probe_cache(linux):
    env = {"CLSHIM_PROBE": 1, "XDG_CACHE_HOME": linux.root}
    listed(linux, **env)
    (cache,) = (linux.root / "clshim").iterdir()
    with cache.open("r+b") as file:
        file.truncate(1 << 40)
    listed(linux, **env)
    assert cache.stat().st_size < 8192


def test_chain_of_links_to_the_trace(linux):
    (linux.root / "loop").symlink_to("loop")
    assert "Too many levels of symbolic links" in listed(linux, CLSHIM_TRACE="loop").err


def elf(segments=2, needs=0, symbols=0):
    """Segments, then dynamic entries, then symbols, then strings."""
    dynamic = 64 + 56 * segments
    table = dynamic + 16 * (needs + 3)
    strings = table + 24 * (symbols + 1)
    names = b"\0clFoo\0" + b"".join(b"%05d\0" % n for n in range(needs))
    data = struct.pack("<4s2B12xH12xQ16xH6x", b"\x7fELF", 2, 1, 62, 64, segments)
    data += struct.pack("<I4x2Q8xQ16x", 1, 0, 0, strings + len(names))
    data += struct.pack("<I4x2Q8xQ16x", 2, dynamic, dynamic, 16) + bytes(56 * (segments - 2))
    data += struct.pack("<4Q", 5, strings, 6, table)
    data += b"".join(struct.pack("<2Q", 1, 7 + 6 * n) for n in range(needs)) + bytes(16 + 24)
    return data + struct.pack("<I2xH16x", 1, 1) * symbols + names


def pe(sections=1, needs=0, names=0):
    """Each import is of OpenCL.dll, and they all share one list of names."""
    start = 64 + 24 + 240 + 40 * sections
    thunks = start + 32
    imports = thunks + 8 * (names + 1)
    body = b"OpenCL.dll".ljust(16, b"\0") + b"\0\0clFoo".ljust(16, b"\0")
    body += struct.pack("<Q", start + 16) * names + bytes(8)
    body += struct.pack("<I8xI4x", thunks, start) * needs + bytes(20)
    data = struct.pack("<2s58xI4s2H12xH2x", b"MZ", 64, b"PE", 0x8664, sections, 240)
    data += struct.pack("<H106xI8xI116x", 0x20B, 16, imports) + bytes(40 * (sections - 1))
    return data + struct.pack("<12x3I16x", start, len(body), start) + body


@pytest.mark.parametrize(
    ("make", "field", "limit", "far", "said"),
    [
        (elf, "segments", 256, 65535, "it has more than 256 segments"),
        (elf, "needs", 2047, 99999, "it needs more than (2047|4096) libraries"),
        (elf, "symbols", 4096, 2000000, "it has more than 4096 names like OpenCL's"),
        (pe, "sections", 256, 65535, "it has more than 256 sections"),
        (pe, "needs", 4096, 2000000, "it needs more than 4096 libraries"),
        (lambda names: pe(needs=1, names=names), "names", 4096, 2000000, "more than 4096 names"),
    ],
)
def test_tables_of_a_program(linux, make, field, limit, far, said):
    for count in (limit, limit + 1, far):
        (linux.root / "file").write_bytes(make(**{field: count}))
        result = capped(linux, program(linux), "doctor", "file")
        assert result.status in (0, 1)
        assert bool(re.search(said, result.err) if count > limit else result.out)
        assert bool(result.err) == (count > limit)


def test_largest_program(linux):
    with (linux.root / "file").open("wb") as file:
        file.write(elf())
        file.truncate(1 << 40)
    assert "it is larger than 2048000 KiB" in capped(linux, program(linux), "doctor", "file").err


def test_largest_install_record(linux):
    with (linux.layers / "clshim-install.txt").open("wb") as file:
        file.truncate(1 << 40)
    result = capped(linux, program(linux), "uninstall", "--app", linux.layers)
    assert (result.status, "it is larger than 64 KiB" in result.err) == (1, True)


def test_most_loaders_in_a_programs_folder(linux):
    for number in range(100):
        (linux.layers / f"libOpenCL-{number}.so").touch()
    result = capped(linux, program(linux), "install", "--app", linux.layers)
    assert (result.status, "it holds too many loaders" in result.err) == (1, True)
