"""Runs a few lines of Python that launch kernels. Usage: small_program.py CODE."""

import sys
import warnings
from types import SimpleNamespace

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")
platform = cl.get_platforms()[0]
context = cl.Context(platform.get_devices()[:1])
queue = cl.CommandQueue(context)


def build(source, options=""):
    """Without the options that pyopencl adds for some drivers."""
    program = cl._cl._Program(context, "#define I get_global_id(0)\n" + source)
    program._build(options.encode(), None)
    return SimpleNamespace(**{kernel.function_name: kernel for kernel in program.all_kernels()})


def buffer(values):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.asarray(values))


def numbers(code="i4", count=64):
    return buffer(np.arange(1, count + 1, dtype=code))


def launch(kernel, *arguments, count=64, local=None):
    for index, argument in enumerate(arguments):
        kernel.set_arg(index, argument)
    cl.enqueue_nd_range_kernel(queue, kernel, (count,), local and (local,)).wait()


exec(sys.argv[1])
