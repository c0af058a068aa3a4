"""The rules that grade results, and what is read from types and sources. NumPy is the oracle."""

from types import SimpleNamespace

import numpy as np
import pytest

GRADES = ["agrees", "imprecise", "wrong"]
RULES = ["size", "bias", "small_values", "rounded", "fixed_point", "reordered", "float_bits"]
NAMES = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint"}
NAMES |= {"i8": "long", "u8": "ulong", "f2": "half", "f4": "float", "f8": "double"}
INTEGERS = [code for code in NAMES if code[0] != "f"]
FLOATS = ["f2", "f4", "f8"]
AGREES = ("agrees", "size")
WRONG = ("wrong", "size")
IMPRECISE = ("imprecise", "size")


def ask(rig, *words):
    return rig.execute([rig.target.build / "tests/compare/grader", *words]).lines


@pytest.fixture
def grade(linux):
    def call(captured, replayed, name=None, traits="", before=None, other_before=None, **bound):
        """By default the kernel has changed every element."""
        if before is None:
            before = ~captured.view("u1")
        arrays = [before, captured, replayed] + [other_before] * (other_before is not None)
        assert len({array.nbytes for array in arrays}) == 1
        for index, array in enumerate(arrays):
            array.tofile(linux.root / str(index))
        ulps = bound.get("ulps", 16) if bound else "-"
        name = name or NAMES[captured.dtype.str[1:]]
        words = [name, traits, ulps, bound.get("relative", 0), *range(len(arrays))]
        said = ask(linux, "compare", *words)[0].split()
        return SimpleNamespace(
            verdict=(GRADES[int(said[0])], RULES[int(said[1])]),
            type=said[2],
            **dict(zip(["count", "total", "first"], map(int, said[3:6]), strict=True)),
            values=said[6:8],
            distance=int(said[8]),
            relative=float(said[9]),
            error=float(said[10]),
            worst=int(said[11]),
        )

    return call


def changed(array, where, value):
    copy = array.copy()
    copy[where] = value
    return copy


def stepped(array, steps):
    """Moves floats away from zero by so many ULPs."""
    bits = array.view(f"i{array.itemsize}")
    return (bits + np.asarray(steps, bits.dtype)).view(array.dtype)


def normal(count=1024, code="f4", seed=1):
    return np.random.default_rng(seed).normal(size=count).astype(code)


def ulps_apart(one, other):
    def ranks(array):
        magnitudes = np.abs(array).view(f"u{array.itemsize}").astype(object)
        return np.where(np.signbit(array), -magnitudes, magnitudes)

    return np.abs(ranks(one) - ranks(other))


def test_every_built_in_type_is_known_with_its_lanes(linux):
    lanes = {"": "1 0", "2": "2 0", "3": "4 1", "4": "4 0", "8": "8 0", "16": "16 0"}
    for star in ("*", " *", ""):
        wanted = {f"{n}{e}{star}": f"{c} {lanes[e]}" for c, n in NAMES.items() for e in lanes}
        assert ask(linux, "type", *wanted) == list(wanted.values())


def test_name_that_only_resembles_a_built_in_type_is_unknown(linux):
    names = [f"{name}{end}*" for name in NAMES.values() for end in (0, 1, 5, 30, 32, 64, 128, 160)]
    names += ["float4x4*", "int_t*", "uint8_t*", "floats*", "cfloat*", "struct int*", "", "*"]
    assert set(ask(linux, "type", *names)) == {"unknown"}


@pytest.mark.parametrize("code", FLOATS)
@pytest.mark.parametrize("bound", [{}, {"ulps": 1 << 59}, {"relative": 1e29}], ids=str)
def test_nan_and_infinity_agree_only_with_their_like(grade, code, bound):
    ones, largest = np.ones(16, code), np.finfo(code).max
    for one, other, verdict in [
        (np.nan, -np.nan, AGREES),
        (0.0, -0.0, AGREES),
        (np.nan, 1, WRONG),
        (1, np.nan, WRONG),
        (0, np.nan, WRONG),
        (np.nan, np.inf, WRONG),
        (np.inf, -np.inf, WRONG),
        (largest, np.inf, WRONG),
        (-np.inf, -largest, WRONG),
    ]:
        found = grade(changed(ones, 5, one), changed(ones, 5, other), **bound)
        assert (found.verdict, found.first) == (verdict, 5 * (verdict == WRONG)), (one, other)


@pytest.mark.parametrize("code", INTEGERS)
def test_exact_integer_that_is_off_by_one_is_wrong(grade, code):
    limits = np.iinfo(code)
    for value in (limits.min, 41, limits.max - 1):
        values = np.full(100, value, code)
        for bound in ({}, {"ulps": 1000, "relative": 0.5}):
            found = grade(values, changed(values, 7, value + 1), **bound)
            assert (found.verdict, found.type, found.distance) == (WRONG, NAMES[code], 1)
            assert (found.count, found.total, found.first) == (1, 100, 7)
            assert found.values == [str(value), str(value + 1)]


@pytest.mark.parametrize("code", INTEGERS)
def test_distance_between_integers_is_their_difference(grade, code):
    limits = np.iinfo(code)
    random = np.random.default_rng(2)
    one, other = random.integers(limits.min, limits.max, (2, 200), code, endpoint=True)
    found = grade(one, other)
    assert found.distance == np.abs(one.astype(object) - other.astype(object)).max()
    assert found.count == np.count_nonzero(one != other)


@pytest.mark.parametrize("code", FLOATS)
@pytest.mark.parametrize("seed", range(4))
def test_users_bound_decides_as_numpy_does(grade, code, seed):
    random = np.random.default_rng(seed)
    one = (normal(500, "f8", seed) * 10.0 ** random.integers(-2, 3, 500)).astype(code)
    other = stepped(one, random.integers(0, 60, 500))
    other[random.integers(0, 500, seed)] *= -1
    ulps, relative = int(random.integers(0, 40)), float(seed % 2 * 25 * np.finfo(code).eps)
    apart = ulps_apart(one, other)
    ratios = np.abs((other.astype("f8") - one) / one)
    (wrong,) = np.nonzero((apart > ulps) & (ratios > relative))
    found = grade(one, other, ulps=ulps, relative=relative)
    assert (found.verdict, found.count, found.first) == (WRONG, len(wrong), wrong[0])
    assert (found.distance, found.relative) == (apart[wrong].max(), ratios[wrong].max())
    assert np.array(found.values, code).tolist() == [one[wrong[0]], other[wrong[0]]]


def test_users_bound_is_inclusive(grade):
    ones = np.ones(4, "f4")
    assert grade(ones, stepped(ones, 5), ulps=5).verdict == AGREES
    assert grade(ones, stepped(ones, 6), ulps=5).verdict == WRONG
    assert grade(ones, ones * 1.25, relative=0.25).verdict == AGREES
    assert grade(ones, ones * 1.25, relative=0.24).verdict == WRONG


@pytest.mark.parametrize(("code", "fine"), [("f4", 1e-5), ("f8", 1e-12)])
@pytest.mark.parametrize("exponent", [-14, -10, -7, -4.5, -3, -1.5, 0])
def test_default_grade_follows_the_scaled_error(grade, code, fine, exponent):
    one = changed(normal(1001, code), slice(0, 1000, 5), 0) * 300
    other = (one + 300 * 10**exponent * normal(1001, "f8", 7) * (one != 0)).astype(code)
    scale = np.maximum(abs(one), abs(other)).astype("f8") + np.median(abs(one[one != 0]))
    errors = abs(other.astype("f8") - one) / scale
    limit, verdict = (1e-2, WRONG) if errors.max() > 1e-2 else (fine, IMPRECISE)
    found = grade(one, other)
    if errors.max() <= fine:
        assert found.verdict == AGREES
        return
    assert (found.verdict, found.count) == (verdict, np.count_nonzero(errors > limit))
    assert (found.worst, found.error) == (errors.argmax(), pytest.approx(errors.max()))


@pytest.mark.parametrize(
    ("code", "factor", "verdict"),
    [
        ("f4", 1 + 1.9e-5, AGREES),
        ("f4", 1 + 2.1e-5, IMPRECISE),
        ("f4", 1.0201, IMPRECISE),
        ("f4", 1.0203, WRONG),
        ("f8", 1 + 1.9e-12, AGREES),
        ("f8", 1 + 2.1e-12, IMPRECISE),
        ("f2", 1 + 2 / 1024, AGREES),
        ("f2", 1 + 3 / 1024, IMPRECISE),
        ("f2", 1.03, WRONG),
    ],
)
def test_limits_of_the_grades(grade, code, factor, verdict):
    ones = np.ones(64, code)
    assert grade(ones, changed(ones, 3, factor)).verdict == verdict


def test_median_of_a_large_buffer_favours_no_lane(grade):
    one = np.tile(np.array([1e6, 1, 1, 1], "f4"), 30_000)
    found = grade(one, changed(one, 5, 2))
    assert (found.verdict, found.error) == (WRONG, pytest.approx(1 / 3))


def test_unwritten_memory_does_not_set_the_scale(grade):
    before = np.full(1000, 1e30, "f4")
    one = changed(before, slice(0, 1000, 10), 1)
    assert grade(one, changed(one, 50, 2), before=before).verdict == WRONG


def test_small_errors_that_lean_one_way_are_wrong(grade):
    one, signs = normal(), np.sign(normal(seed=2))
    assert grade(one, one * 1.01).verdict == ("wrong", "bias")
    assert grade(one, one * 0.99).verdict == ("wrong", "bias")
    assert grade(one, one - 0.004).verdict == ("wrong", "bias")
    assert grade(one, one * (1 + 0.01 * signs)).verdict == IMPRECISE
    assert grade(one, one * 1.001).verdict == IMPRECISE
    assert grade(one[:7], one[:7] * 1.01).verdict == IMPRECISE
    assert grade(one[:8], one[:8] * 1.01).verdict == ("wrong", "bias")
    half = one.astype("f2")
    assert grade(half, stepped(half, 5)).verdict == IMPRECISE


def test_small_values_that_the_scale_hides_never_agree(grade):
    one = changed(normal() * 1e6, slice(0, None, 4), 1)
    assert grade(one, changed(one, slice(0, None, 4), 2)).verdict == ("imprecise", "small_values")
    assert grade(one, changed(one, 0, 2)).verdict == AGREES


def test_denormals_may_be_flushed_to_zero_and_nothing_else(grade):
    tiny = np.full(8, 1e-40, "f4")
    assert grade(tiny, tiny * 0).verdict == grade(tiny * 0, tiny).verdict
    assert grade(tiny, tiny * 0).verdict == ("imprecise", "small_values")
    assert grade(tiny, tiny * 2).verdict == grade(tiny * 1000, tiny * 0).verdict == WRONG


def test_rare_step_of_one_is_rounding_only_in_a_kernel_with_floats(grade):
    one = np.arange(10, 90, dtype="u1")
    rare, often = one + (one < 20).astype("u1"), one + (one < 21).astype("u1")
    assert grade(one, rare, traits="f").verdict == ("imprecise", "rounded")
    assert grade(one, rare).verdict == grade(one, often, traits="f").verdict == WRONG
    assert grade(one, changed(one, 0, 12), traits="f").verdict == WRONG
    assert grade(one, rare, traits="f", ulps=16).verdict == WRONG
    assert grade(one * 0, changed(one * 0, 0, 255), traits="f").verdict == WRONG


def test_rarity_is_among_the_written_unless_the_kernel_rewrote_what_was_there(grade):
    before = np.full(800, 9, "i2")
    one = changed(before, slice(0, 10), 50)
    assert grade(one, changed(one, slice(0, 10), 51), traits="f", before=before).verdict == WRONG
    still = grade(one, changed(one, slice(0, 10), 51), traits="f", before=one)
    assert still.verdict == ("imprecise", "rounded")


def test_normalized_channel_may_be_off_by_one(grade):
    one = np.arange(64, dtype="u1")
    assert grade(one, changed(one, 3, 4), "unorm8").verdict == AGREES
    assert grade(one, one + 1, "unorm8").verdict == ("imprecise", "rounded")
    assert grade(one, one + 1, "unorm8", ulps=1).verdict == AGREES
    assert grade(one, one + 1, "unorm8", ulps=0).verdict == WRONG
    assert grade(one, changed(one, 3, 5), "unorm8").verdict == WRONG
    assert grade(one, changed(one, 3, 5), "unorm8", ulps=9).verdict == WRONG


@pytest.mark.parametrize("code", ["i8", "u8"])
def test_sums_in_fixed_point_are_imprecise(grade, code):
    forces = normal(code="f8") * 2**32
    one, other = (f.astype("i8").view(code) for f in (forces, forces + normal(seed=3) * 2**12))
    assert grade(one, other, traits="f").verdict == ("imprecise", "fixed_point")
    assert grade(one, other).verdict == WRONG
    assert grade(one, one + 1, traits="f").verdict == WRONG
    assert grade(one, changed(other, 9, 0), traits="f").verdict == WRONG


def test_narrow_sums_need_atomics_to_be_further_apart(grade):
    one = np.full(64, 1 << 20, "i4")
    near, far = one + np.arange(64, dtype="i4") % 3, one + np.arange(64, dtype="i4")
    assert grade(one, near, traits="f").verdict == ("imprecise", "fixed_point")
    assert grade(one, far, traits="f").verdict == WRONG
    assert grade(one, far, traits="fa").verdict == ("imprecise", "fixed_point")
    assert grade(one, one + 9 * (far - one), traits="fa").verdict == WRONG


@pytest.mark.parametrize("code", ["i4", "f4"])
def test_other_order_is_imprecise_only_where_atomics_hand_out_places(grade, code):
    one = (normal() * 1e5).astype(code)
    other = np.random.default_rng(4).permutation(one)
    assert grade(one, other, traits="ar").verdict == ("imprecise", "reordered")
    assert grade(one, other, traits="a").verdict == WRONG
    assert grade(one, changed(other, 3, other[4]), traits="ar").verdict == WRONG
    assert grade(one, other, traits="ar", ulps=16).verdict == WRONG
    near = grade(one, stepped(other, 40), traits="ar").verdict
    assert near == (("imprecise", "reordered") if code == "f4" else WRONG)


@pytest.mark.parametrize(("code", "traits"), [("f4", "fc"), ("f4", "fdc"), ("f8", "fdc")])
@pytest.mark.parametrize("count", [1, 1000])
def test_floats_behind_bytes_are_compared_as_floats(grade, code, traits, count):
    one = normal(count, code, seed=5)
    near = grade(one, stepped(one, 3), "uchar", traits)
    assert (near.verdict, near.type) == (AGREES, NAMES[code])
    far = grade(one, changed(one, 0, 77), "uchar", traits)
    assert (far.verdict, far.type, far.total) == (WRONG, NAMES[code], count)
    assert grade(one, stepped(one, 3), "uchar", traits, ulps=2).verdict == WRONG


def test_floats_are_inferred_only_with_a_cast_or_an_unknown_type(grade):
    one = normal()
    for traits in ("f", "c"):
        assert grade(one, stepped(one, 3), "uchar", traits).type == "uchar"
    assert grade(one, stepped(one, 3), "bytes", "f").verdict == AGREES
    assert grade(one, stepped(one, 3), "bytes").values[0] == f"0x{one.view('u1')[0]:02x}"


@pytest.mark.parametrize("name", ["unorm8", "uchar3", "uint@0/8"])
def test_channels_and_members_are_not_taken_for_floats(grade, name):
    one = normal()
    assert grade(one, stepped(one, 3), name, "fc").verdict == WRONG


@pytest.mark.parametrize("seed", range(6))
def test_pixels_are_not_taken_for_floats(grade, seed):
    """Only the byte that would be the lowest of a float is wrong."""
    random = np.random.default_rng(seed)
    for low, high in [(0, 256), (50, 80), (0, 40)]:
        one = random.integers(low, high, 4096).astype("u1")
        for places in (slice(0, None, 4), 4 * random.integers(1024)):
            other = changed(one, places, one[places] ^ 4)
            for before in (None, one):
                found = grade(one, other, "uchar", "fdc", before=before)
                assert (found.verdict, found.type) == (WRONG, "uchar")


def test_integers_beside_floats_are_not_hidden_by_them(grade):
    one = normal()
    one.view("i4")[-4:] = 7
    assert grade(one, changed(one.view("i4"), -1, 9), "uchar", "fc").verdict == WRONG
    one.view("i4")[::2] = 7
    near = changed(one, slice(1, -4, 2), stepped(one, 2)[1:-4:2])
    assert grade(one, near, "uchar", "fc").verdict == AGREES
    assert grade(one, near, "bytes", "fc").type == "byte"


def test_bytes_after_the_last_float_are_compared(grade):
    one = normal().view("u1")[:-1]
    assert grade(one, changed(one, -1, one[-1] ^ 8), "uchar", "fc").verdict == WRONG


def test_bits_of_floats_in_integers_are_imprecise(grade):
    one = normal()
    other = stepped(one, np.arange(1024) % 3 * 4000)
    assert grade(one, stepped(one, 3), "uint", "fc").verdict == ("imprecise", "float_bits")
    assert grade(one, other, "uint", "fc").verdict == IMPRECISE
    assert grade(one, stepped(one, 3), "uint", "f").verdict == WRONG


@pytest.mark.parametrize(("code", "value"), [("i2", 255), ("i4", 65535)])
def test_rounding_may_carry_between_the_bytes_of_a_wider_integer(grade, code, value):
    one = np.full(64, value, code)
    found = grade(one, changed(one, 5, value + 1), "uchar", "fc")
    assert found.verdict == ("imprecise", "rounded")
    assert grade(one, changed(one, 5, value + 2), "uchar", "fc").verdict == WRONG


def test_padding_and_other_members_are_left_out(grade):
    one = np.arange(1, 17, dtype="f4")
    other = changed(one, slice(3, None, 4), 99)
    assert grade(one, other, "float3").verdict == AGREES
    assert grade(one, changed(other, 14, 0), "float3").total == 12
    assert grade(one, other, "float4").count == 4
    assert grade(one, other, "float@8/16").verdict == AGREES
    member = grade(one, changed(other, 3, 4), "float@12/16")
    assert (member.count, member.total, member.first) == (3, 4, 1)


def test_two_runs_may_differ_in_what_neither_wrote(grade):
    befores = {"before": np.full(8, 5, "i4"), "other_before": np.full(8, 6, "i4")}
    one, other = (changed(before, 0, 1) for before in befores.values())
    assert grade(one, other, **befores).verdict == AGREES
    assert grade(one, changed(other, 4, 7), **befores).count == 1
    assert grade(changed(one, 4, 7), other, **befores).count == 1


PROGRAM = r"""
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct { int n; float x; } __attribute__((packed)) point;
typedef int whole, other;
constant float weights[] = {1, 2};
#define TWICE(a) \
    ((a) * 2.0f)
#define NEXT(p) atomic_inc(p)
static int helper(int a);
int exact_helper(int atom_count) { return atom_count * 0x1E + '.'; } // float
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void exact(global whole *a) { /* 1.5 */ a[0] = exact_helper(1); printf("float %d", 1); }
__attribute__((reqd_work_group_size(1, 1, 1))) kernel void literal(global int *a) { *a *= 1e3; }
kernel void hex_literal(global int *a) { *a *= 0x1p3; }
kernel void by_macro(global int *a) { *a = TWICE(*a); }
kernel void by_helper(global int *a) { *a = helper(*a); }
kernel void by_structure(global point *a) { a->n = 1; }
kernel void by_constant(global int *a) { *a = weights[0]; }
kernel void by_option(global T *a, global U *b) { *a = *b; }
kernel void by_function(global int *a) { *a = convert_float_rtz(*a); }
kernel void cast(global uchar *a) { *(global float4 *)a = 1; }
kernel void bits(global int *a) { *a = as_int(.5f); }
kernel void counts(global int *a) {
    atomic_inc(a); if (a[1]) atomic_add(a, 2); else atom_inc(a); for (;;) { atomic_dec(a); } }
kernel void appends(global int *a) { a[atomic_inc(a)] = 1; }
kernel void casts_ticket(global int *a) { a[1] = (uint)atom_inc(a); }
kernel void appends_by_macro(global int *a) { a[NEXT(a)] = 1; }
static int helper(int a) { if (a) { return a; } return (half)a; }
"""
TRAITS = {"exact": "", "by_option": "fd", "cast": "fc", "bits": "fc", "counts": "a"}
TRAITS |= dict.fromkeys(["appends", "casts_ticket", "appends_by_macro"], "ar")
TRAITS |= dict.fromkeys(["literal", "hex_literal", "by_macro", "by_helper"], "f")
TRAITS |= dict.fromkeys(["by_structure", "by_constant", "by_function"], "f")
TRAITS["named_by_a_macro"] = "fdcar"


@pytest.mark.parametrize("options", ["-DT=int -DU=double2", "-w -D T=double -D U=int"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_traits_are_those_of_the_code_that_a_kernel_reaches(linux, options, ending):
    said = ask(linux, "traits", options, PROGRAM.replace("\n", ending), *TRAITS)
    assert dict(zip(TRAITS, (line[:-1] for line in said), strict=True)) == TRAITS


@pytest.mark.parametrize(
    "start",
    [
        "#define MAKE(T) T T##_half(T a) { return a / 2; }\nMAKE(float);\n",
        "#if A\nvoid f(int a) {\n#else\nvoid f(float a) {\n#endif\n}\n",
        "void f(float a) {\n#if A\n}\n#else\n}\n#endif\nvoid g() {{}\n",
    ],
)
def test_code_that_cannot_be_made_out_counts_for_every_kernel(linux, start):
    assert ask(linux, "traits", "", start + "kernel void k(global int *a) {}", "k") == ["f."]
