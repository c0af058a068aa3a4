"""Which headers a capture finds behind macros, with the C preprocessor as the oracle."""

import random
import re
import shlex

import pytest

from harness import output_of, tool

QUOTE = "#define Q(x) #x\n#define S(x) Q(x)\n"
FILES = {
    "a.h": "",
    "b.h": "",
    "ab.h": "",
    "deep/a.h": "",
    "names.h": '#ifndef NAMES\n#define NAMES\n#define H "b.h"\n#endif\n',
    "deep/user.h": "#include H\n",
    "self.h": '#ifndef SELF\n#define SELF\n#include "self.h"\n#include H\n#endif\n',
}


@pytest.fixture
def files(linux):
    (linux.root / "deep").mkdir()
    for name, text in FILES.items():
        (linux.root / name).write_text(f"/* {name} */\n{text}")
    return linux


def found(rig, source, options=""):
    lines = rig.run("headers", source, f"-I . {options}", program="capture/capture_parts").lines
    return {line.removeprefix(f"{rig.root.resolve()}/") for line in lines}


def included(rig, source, options):
    words = [tool("cpp"), "-MM", "-nostdinc", "-I.", *shlex.split(options), "-"]
    return set(re.findall(r"[\w/]+\.h", output_of(*words, input=source + "\n", cwd=rig.root)))


def either(condition):
    return f'#if {condition}\n#define H "a.h"\n#else\n#define H "b.h"\n#endif\n#include H\n'


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ('#define H "a.h"\n#include H // b.h', ""),
        ("#define H <deep/a.h>\n  #  include /* one */ H", ""),
        ("#include H", r"-DH=\"a.h\""),
        ("#include M(P/a.h)", '-D "Q(x)=#x" -D M(x)=Q(x) -D P=deep'),
        (QUOTE + "#define a b\n#include Q(a.h)\n#include S(a.h)", ""),
        (QUOTE + "#define J(x, y) x ## y.h\n#define a no\n#include S(J( a , b ))", ""),
        (QUOTE + "#define T S\n#define F(x) x\n#include T (F(F(a)).h)", ""),
        (QUOTE + "#define a(x) b\n#include S(a.h)", ""),
        (QUOTE + "#define SECOND(x, y) y\n#include S(SECOND((1, 2), b.h))", ""),
        ('#define H \\\r\n "a.h"\r\n#include H\r\n', ""),
        ('#define H "a.h"\n#include H\n#undef H\n#define H "b.h"\n#include H', ""),
        ('#ifndef H\n#define H "a.h"\n#endif\n#include H', r"-DH=\"b.h\""),
        ('#ifndef H\n#define H "a.h"\n#endif\n#include H', r"-DH=\"b.h\" -U H"),
        ('#include "names.h"\n#undef H\n#define H "a.h"\n#include "names.h"\n#include H', ""),
        ('#define N "names.h"\n#include N\n#include H', ""),
        ('#define H "a.h"\n#include "deep/user.h"', ""),
        ('#define H "a.h"\n#include "self.h"', ""),
        ("#ifdef H\n#include H\n#endif", ""),
        ("#ifdef __CUDACC__\n#include H\n#endif", ""),
        ('#ifndef __CUDACC__\n#define H "a.h"\n#endif\n#include H', ""),
        ('#if 0\n#if 1\n#define H 1\n#endif\n#elif 1\n#define H "a.h"\n#elif 1\n'
         '#define H "b.h"\n#else\n#define H 2\n#endif\n#include H', ""),
        (either("defined(__CUDACC__) || N == 1"), "-DN"),
        (either("defined __CUDACC__ && N"), "-DN=0"),
    ],
)  # fmt: skip
def test_header_is_the_one_that_a_preprocessor_includes(files, source, options):
    assert found(files, source, options) == included(files, source, options)


def condition(chance, depth=3):
    if not depth:
        return chance.choice(["0", "1", "2", "0x2", "A", "B", "C", "defined A", "defined(C)"])
    one, other = (condition(chance, chance.randrange(depth)) for _ in range(2))
    sign = chance.choice(["==", "!=", "<", "<=", ">", ">=", "&&", "||"])
    return chance.choice(["({} {} {})", "!({} {} {})"]).format(one, sign, other)


def test_random_conditions_choose_as_a_preprocessor_does(files):
    chance = random.Random(1)
    conditions = [condition(chance) for _ in range(80)] + ["1 || 0 && 0", "0 && 0 || 1", "!0 == 2"]
    for text in conditions:
        source = either(text)
        assert found(files, source, "-DA=2 -DB=0") == included(files, source, "-DA=2 -DB=0"), text


@pytest.mark.parametrize(
    "source",
    [
        either("defined(__IMAGE_SUPPORT__)"),
        either("__OPENCL_VERSION__ >= 200"),
        either("1 - 1"),
        "#ifdef cl_khr_fp64\n#define WIDE 1\n#endif\n" + either("WIDE"),
        "#define WIDE\n#ifdef cl_khr_fp64\n#undef WIDE\n#endif\n" + either("defined WIDE"),
        '#define H "deep/a.h"\n#include "deep/user.h"\n#undef H\n#define H "b.h"\n'
        '#include "deep/user.h"',
        '#define H "missing.h"\n#include H',
        "#define H H\n#include H",
        "#define H(x) H(x) H(x)\n#include H(1)",
        "#define H(x) x\n#include H(",
        "#if 1\n" * 300 + '#define H "a.h"\n#include H',
        either("(" * 1000 + "1" + ")" * 1000),
    ],
    ids=lambda source: source[:30],
)
def test_header_that_is_in_doubt_is_not_guessed(files, source):
    (line,) = found(files, source)
    assert line.startswith("refused: it is not certain which header")


def test_header_with_a_plain_name_is_taken_from_any_branch(files):
    assert found(files, '#if 0\n#include "a.h"\n#endif\n/*\n#include "b.h"\n*/') == {"a.h"}
