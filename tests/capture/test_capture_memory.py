"""The pieces of memory that a capture stores, and which of their bytes it calls unset."""

import random

import pytest

from captures import replay
from scripted import FILLED, FINE, ON_HOST, Captured, use_cpus

SET, UNSET = "set", "unset"


@pytest.fixture
def cpus(linux, tmp_path_factory):
    return use_cpus(linux, tmp_path_factory)


def states_of(memory):
    """For each byte SET, UNSET, or the launch, piece and offset that it was left by."""
    states = [SET] * memory["size"]
    for offset, size in memory.get("unset", []):
        states[offset : offset + size] = [UNSET] * size
    for offset, size, launch, piece, start in memory.get("left_by", []):
        states[offset : offset + size] = [(launch, piece, start + n) for n in range(size)]
    for ranges in (memory.get("unset", []), memory.get("left_by", [])):
        assert ranges == sorted(ranges)
        assert all(each[1] > 0 for each in ranges)
    return states


def unset_in(saved, piece=0):
    return saved.launches[-1]["memory"][piece].get("unset", [])


@pytest.mark.parametrize(
    ("one", "other", "size", "offsets"),
    [
        ((0, 1024), (512, 1024), 1536, [0, 512]),
        ((1024, 1024), (512, 1024), 1536, [512, 0]),
        ((512, 1536), (1024, 512), 1536, [0, 512]),
        ((1024, 512), (512, 1536), 1536, [512, 0]),
    ],
)
def test_buffers_that_partly_overlap_are_one_whole_piece(cpus, one, other, size, offsets):
    parts = "part a w {} {}; part b w {} {}".format(*one, *other)
    saved = Captured(cpus, f"buffer w 4096 {FILLED}; {parts}; add a b 4")
    (launch,) = saved.launches
    assert [memory["size"] for memory in launch["memory"]] == [size]
    assert [each["offset"] for each in launch["arguments"]] == offsets
    assert [each["size"] for each in launch["arguments"]] == [one[1], other[1]]
    after = saved.integers(0, "after")
    assert (len(after), after.index(2), after.count(2)) == (size // 4, offsets[0] // 4, 4)


def test_buffers_that_touch_stay_apart_until_a_third_joins_them(cpus):
    parts = "part a w 0 1024; part b w 1024 1024; part c w 512 1024"
    saved = Captured(cpus, f"buffer w 4096 {FILLED}; {parts}; add a b 1; three a b c 1")
    sizes = [[memory["size"] for memory in launch["memory"]] for launch in saved.launches]
    assert sizes == [[1024, 1024], [2048]]
    assert [each["memory"] for each in saved.launches[0]["arguments"]] == [0, 1]
    assert replay(cpus)["counts"] == {"agrees": 2}


@pytest.mark.parametrize(
    ("steps", "unset"),
    [
        ("buffer a 64", [[0, 64]]),
        (f"buffer a 64 {FILLED}", []),
        (f"buffer a 64 {ON_HOST}; buffer b 64; copy a b 0 0 64", []),
        (f"svm a 64 {FINE}", []),
        (f"svm a 64; buffer b a 64 {ON_HOST}", []),
        ("svm a 64; buffer b 64; copy a b 8 0 16", [[0, 8], [24, 40]]),
        ("svm b 64; release b; svm a 64", [[0, 64]]),
        ("buffer a 64; write a 60 8", [[0, 64]]),
        ("buffer a 64; image i a 16; write i 0 0 0 1 1 1", []),
        ("buffer a 64; buffer b 64; gate g; copy a b 0 0 32 <g; open g; finish", [[32, 32]]),
        (f"buffer a 64; buffer b 4 {FILLED}; add b b 1; commands 1", []),
        (f"buffer b 4 {FILLED}; add b b 1; commands 1; buffer a 64", [[0, 64]]),
    ],
)
def test_bytes_count_as_set_where_they_may_be(cpus, steps, unset):
    assert unset_in(Captured(cpus, f"{steps}; add a a 1")) == unset


@pytest.mark.parametrize(
    ("meanwhile", "unset"), [("write a 0 4", [[0, 64]]), ("queue r; write a 0 4; finish", [])]
)
def test_gated_launch_keeps_its_unset_bytes_unless_a_later_write_may_come_first(
    cpus, meanwhile, unset
):
    steps = f"buffer a 64; gate g; add a a 1 <g; {meanwhile}; open g; queue q; finish"
    assert unset_in(Captured(cpus, steps)) == unset


def test_launch_on_set_memory_leaves_it_set_and_one_that_is_not_captured_sets_all(cpus):
    steps = f"buffer a 8 {FILLED}; buffer b 8; buffer c 8; 2*add a a 1; slow b b 1; add c b 1"
    saved = Captured(cpus, steps, "--kernel", "add")
    states = [[states_of(memory)[0] for memory in each["memory"]] for each in saved.launches]
    assert states == [[SET], [SET], [UNSET, SET]]


@pytest.mark.parametrize(
    ("offset", "reason"), [(8, "its memory holds pointers into SVM"), (16, None)]
)
def test_pointer_in_bytes_that_nothing_wrote_is_no_reason_to_refuse(cpus, offset, reason):
    saved = Captured(cpus, f"svm a 24; fill a 0 13; finish; litter a {offset}; add a a 1")
    assert saved.reasons == [reason]


def test_pointer_in_the_first_unset_word_is_no_reason_either(cpus):
    assert Captured(cpus, "svm a 24; fill a 0 16; finish; litter a 16; add a a 1").reasons == [None]


def test_clone_has_its_kernels_arguments_and_reach(cpus):
    steps = f"buffer a 8 {FILLED}; svm s 8; add a a 1; clone; clone s; finish"
    saved = Captured(cpus, steps)
    assert saved.firsts(1) == (2, 4)
    assert saved.reasons == [None, None, "it may reach memory that is not among its arguments"]


class Model:
    """Makes random steps, and follows each byte through them."""

    SIZE, SIDES, PART = 1024, (8, 8, 4), 512

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.steps, self.expected, self.bytes = [], [], {}

    def make(self):
        self.bytes = {name: [UNSET] * self.SIZE for name in "abijst"}
        self.steps += [f"{kind} {self.SIZE}" for kind in ("buffer a", "buffer b", "svm s", "svm t")]
        self.steps += [f"image {name} 8 8 4" for name in "ij"]
        self.steps.append(f"part p a {self.PART} {self.SIZE - self.PART}")

    def start_of(self, name):
        return ("a", self.PART) if name == "p" else (name, 0)

    def linear(self, name, size, unit=1):
        """The words for a place, and its bytes."""
        whole, start = self.start_of(name)
        offset = self.random.randrange(0, self.SIZE - start - size + 1, unit)
        return [offset], [(whole, start + offset + n) for n in range(size)]

    def box(self, name, region, origin, pitches, pixel):
        whole, start = self.start_of(name)
        start += origin[0] * pixel + origin[1] * pitches[0] + origin[2] * pitches[1]
        rows = [y * pitches[0] + z * pitches[1] for z in range(region[2]) for y in range(region[1])]
        return [(whole, start + row + x) for row in rows for x in range(region[0] * pixel)]

    def pixels(self, name, region):
        origin = [self.random.randint(0, a - b) for a, b in zip(self.SIDES, region, strict=True)]
        return origin, self.box(name, region, origin, (32, 256), 4)

    def rectangle(self, name, region):
        origin = [self.random.randint(0, 1) for _ in range(3)]
        row = region[0] + self.random.choice([0, 0, 3])
        pitches = [row, row * (region[1] + self.random.randint(0, 1))]
        words = [0, 0] if pitches == [region[0], region[0] * region[1]] else pitches
        return origin + words, self.box(name, region, origin, pitches, 1)

    def move(self, words, to, source=None):
        self.steps.append(" ".join(map(str, words)))
        states = [self.bytes[name][at] for name, at in source] if source else [SET] * len(to)
        for (name, at), state in zip(to, states, strict=True):
            self.bytes[name][at] = state

    def transfer(self):
        choose = self.random.choice
        region = [self.random.randint(1, most) for most in (8, 4, 2)]
        size = 4 * region[0] * region[1] * region[2]
        verb = choose(["write", "fill", "map", "peek", "copy", "copy", "copy", "rectangle"])
        if verb == "rectangle":
            to, source = choose(["ab", "ba", "ab", "pb"])
            (words, places), (more, sources) = (self.rectangle(n, region) for n in (to, source))
            # PoCL 3.1 crashes when it copies a rectangle or an image to a sub-buffer.
            if to != "p" and choose([True, True, False]):
                self.move([verb, to, source, *region, *words, *more], places, sources)
            else:
                self.move([verb, to, *region, *words], places)
            return
        names = choose("abpis")
        if verb == "copy":
            names = choose(["ab", "bp", "pb", "ij", "ji", "ia", "bi", "aj", "st", "ts"])
        ends = [self.pixels(n, region) if n in "ij" else self.linear(n, size, 4) for n in names]
        extent = region if set(names) & set("ij") else [size]
        words = [verb, *names, *(word for end in ends for word in end[0]), *extent]
        self.move(words, *([[]] if verb == "peek" else [end[1] for end in ends]))

    def launch(self, names):
        self.steps.append(f"{'look' if names in 'ij' else 'add'} {' '.join(names)} 1")
        pieces = [self.start_of(name) for name in names]
        self.expected.append([self.bytes[whole][start:] for whole, start in pieces])
        if any(state != SET for states in self.expected[-1] for state in states):
            for piece, (whole, start) in enumerate(pieces):
                left = [(len(self.expected), piece, n) for n in range(self.SIZE - start)]
                self.bytes[whole][start:] = left


def test_unset_bytes_follow_random_transfers_and_launches(cpus):
    model = Model(1)
    for _ in range(6):
        model.make()
        for names in model.random.sample(["ab", "bp", "st", "i", "j"] * 2, 10):
            for _ in range(8):
                model.transfer()
            model.launch(names)
    saved = Captured(cpus, ";".join([*model.steps, "finish"]))
    assert saved.result.out == ""
    for launch, expected in zip(saved.launches, model.expected, strict=True):
        assert [states_of(memory) for memory in launch["memory"]] == expected, launch["number"]


@pytest.mark.parametrize(("rows", "count"), [(8000, 8000), (9000, 0)])
def test_memory_with_too_many_unset_ranges_counts_as_set(cpus, rows, count):
    steps = f"buffer a {2 * rows}; rectangle a 1 {rows} 1 0 0 0 2 0; add a a 1"
    assert unset_in(Captured(cpus, steps)) == [[2 * row + 1, 1] for row in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_address_is_found_in_its_allocation_among_many(linux, seed):
    chance, start, live, steps, expected = random.Random(seed), 4096, {}, [], []
    for _ in range(200):
        size = chance.choice([1, 2, 3, 64, 4096, chance.randint(1, 1 << chance.randint(1, 20))])
        live[start] = size
        start += size + chance.choice([0, 0, 1, 1000])
    places = [at + n for at, size in live.items() for n in (-1, 0, size // 2, size - 1, size)]
    steps = [f"+{at},{live[at]}" for at in chance.sample(list(live), len(live))]
    for at in chance.sample(list(live), 50):
        del live[at]
        steps.append(f"-{at}")
    for place in places:
        steps.append(f"?{place}")
        found = (f"+{at},{size}" for at, size in live.items() if at <= place < at + size)
        expected.append(next(found, "none"))
    assert linux.run("svm", *steps, program="capture/capture_parts").lines == expected
