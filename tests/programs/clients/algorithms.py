"""pyopencl's own algorithms on the first device, each checked against NumPy."""

import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
from pyopencl import algorithm, clmath, clrandom, scan

warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)
COUNT = 20_000


def expect(name, got, wanted):
    np.testing.assert_allclose(got.get(), wanted, rtol=1e-3, atol=1e-3)
    print(name, "is right")


x, y = random.normal(size=(2, COUNT)).astype("f4")
keys = random.integers(0, 256, COUNT).astype("i4")
on_x, on_y, on_keys = (arrays.to_device(queue, values) for values in (x, y, keys))

expect("arithmetic", on_x * 0.3 + on_y * on_x, x * 0.3 + y * x)
expect("functions", clmath.exp(clmath.sin(on_x)), np.exp(np.sin(x)))
expect("sum", arrays.sum(on_x), x.sum(dtype="f8"))
expect("dot", arrays.dot(on_x, on_y), x.astype("f8") @ y)
expect("maximum", arrays.max(on_keys), keys.max())

z = (x + 1j * y).astype("c8")
on_z = arrays.to_device(queue, z)
expect("complex", on_z * on_z, z * z)

sums = on_x.copy()
scan.InclusiveScanKernel(context, np.float32, "a+b", neutral="0")(sums)
expect("scan", sums, np.cumsum(x, dtype="f8"))

chosen, count, _ = algorithm.copy_if(on_keys, "ary[i] > 200")
expect("copy_if", chosen[: int(count.get())], keys[keys > 200])

sort = algorithm.RadixSort(context, "int *ary", key_expr="ary[i]", sort_arg_names=["ary"])
(ordered,), _ = sort(on_keys, key_bits=8)
expect("sort", ordered, np.sort(keys))

normal = clrandom.PhiloxGenerator(context, seed=1).normal(queue, COUNT, np.float32).get()
assert abs(normal.std() - 1) < 0.05
print("random is right")
