"""One step of training a small network with tinygrad, on the first OpenCL device."""

import os

os.environ["DEV"] = "CL"

import numpy as np
from tinygrad import Tensor

random = np.random.default_rng(1)


def tensor(*shape, scale=1.0):
    return Tensor((scale * random.normal(size=shape)).astype("f4")).realize()


pictures = tensor(16, 1, 12, 12)
labels = Tensor(random.integers(0, 10, 16).astype("i4"))
filters, weights = tensor(4, 1, 3, 3, scale=0.3), tensor(100, 10, scale=0.1)


def loss():
    features = pictures.conv2d(filters).relu().max_pool2d().flatten(1)
    return (features @ weights).sparse_categorical_crossentropy(labels)


before = loss()
slopes = [slope.realize() for slope in before.gradient(filters, weights)]
first = before.item()
for parameter, slope in zip((filters, weights), slopes, strict=True):
    parameter.assign(parameter - 0.05 * slope).realize()
second = loss().item()
assert second < first
print(f"loss {first:.3f} {second:.3f}")
