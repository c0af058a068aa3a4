"""Lets a copy of PyPI's PoCL 3.0 compile on a processor that is newer than its LLVM.

usage: wheel_pocl.py ENVIRONMENT

That LLVM calls such a processor, Zen 5 for one, "generic", and then refuses the name, under any
loader. This puts a name that it takes in that word's place. Known processors keep their own.
"""

import sys
from pathlib import Path


def mend(environment):
    for path in Path(environment).glob("lib/python*/site-packages/pyopencl/.libs/libpocl-*.so"):
        mended = path.read_bytes().replace(b" __generic\0 generic\0", b" __generic\0 haswell\0")
        path.unlink()
        path.write_bytes(mended)


if __name__ == "__main__":
    mend(sys.argv[1])
