"""Small pyopencl programs for the capture tests. Usage: scenes.py NAME. Each prints its results."""

import sys
import threading
import warnings
import zlib
from pathlib import Path

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
N = 256
TRIPLE = "kernel void triple(global int *a) { a[I] *= 3; }"


def program(source):
    return cl.Program(context, "#define I get_global_id(0)\n" + source)


def kernel(source, options=""):
    return program(source).build(options).all_kernels()[0]


def buffer(values=None):
    values = np.arange(N, dtype="i4") if values is None else values
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)


def show(memory):
    values = np.empty(memory.size, "u1")
    cl.enqueue_copy(queue, values, memory)
    print(zlib.crc32(values))


def launch(what, *arguments, count=N):
    what(queue, (count,), None, *arguments)
    show(arguments[0])


def integers():
    triple, values = kernel(TRIPLE), buffer()
    add = kernel("kernel void add(global int *a, int4 b) { a[I] += b.z; }")
    for _ in range(3):
        launch(triple, values)
        launch(add, values, np.array([1, 2, 3, 4], "i4"))


def sines():
    out, angles = buffer(np.zeros(N, "f4")), buffer(np.linspace(0, 1e6, N, dtype="f4"))
    launch(kernel(TRIPLE), buffer())
    wave = "kernel void wave(global float *y, global const float *x) { y[I] = native_sin(x[I]); }"
    launch(kernel(wave), out, angles)
    launch(kernel("kernel void twice(global float *y) { y[I] *= 2; }"), out)


BODY = """typedef struct { char tag; float3 at; struct { short n; float q[2]; } in; } body;
typedef float3 point;
kernel void move(global body *b, global point *p, global const float *x) {
    int noise = as_int(native_sin(x[I]));
    float near = 1 + (noise & 1) * FLT_EPSILON;
    b[I].tag = 1; b[I].at = p[I] = near; b[I].in.n = 2; b[I].in.q[0] = near;
    b[I].in.q[1] = LAST;
    ((global int *)&b[I])[1] = ((global int *)&b[I])[7] = ((global int *)&p[I])[3] = noise;
}"""


def structures(last="as_float(noise)", more="", options="-Werror"):
    """The padding, and the last bit of most members, depend on the driver."""
    bodies, points = buffer(np.zeros(12 * N, "i4")), buffer(np.zeros(4 * N, "i4"))
    angles = buffer(np.linspace(0, 1e6, N, dtype="f4"))
    launch(kernel(f"#define LAST {last}\n{more}{BODY}", options), bodies, points, angles)


def near_structures():
    structures("near")


def unoptimised_structures():
    structures(options="-cl-opt-disable")


def unions():
    structures("near", "union either { char one; int other; };\n")


def aliases():
    whole = buffer(np.arange(4 * N, dtype="i4"))
    part = whole.get_sub_region(4 * N, 4 * N)
    source = """kernel void alias(global int *a, global int *b, global int *c, global int *none) {
        b[I] += 7; a[I] = c[256 + I] + !none; }"""
    launch(kernel(source), whole, part, whole, None)


def large():
    launch(kernel(TRIPLE), buffer(np.arange(1 << 18, dtype="i4")), count=1 << 18)


def images():
    form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    pixels = np.arange(4 * N, dtype="f4")
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    source = cl.Image(context, flags, form, (16, 16), hostbuf=pixels)
    target = cl.Image(context, cl.mem_flags.WRITE_ONLY, form, (16, 16))
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
    shift = kernel("""kernel void shift(read_only image2d_t a, write_only image2d_t b, sampler_t s){
        int2 at = (int2)(I, get_global_id(1)); write_imagef(b, at, read_imagef(a, s, at + 3)); }""")
    shift(queue, (16, 16), None, source, target, sampler)
    cl.enqueue_copy(queue, pixels, target, origin=(0, 0), region=(16, 16))
    print(zlib.crc32(pixels))


def image_kinds():
    form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.SIGNED_INT32)
    filled = (context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, form, (4, 4, 4))
    pixels, at = np.arange(N, dtype="i4"), "(int4)(I % 4, I / 4 % 4, I / 16, 0)"
    for kind, image, place in [
        ("3d", cl.Image(*filled, hostbuf=pixels), at),
        ("2d_array", cl.Image(*filled, hostbuf=pixels, is_array=True), at),
        ("1d_buffer", cl.Image(context, 0, form, (64,), buffer=buffer()), "(int)I"),
    ]:
        source = f"kernel void k(global int *a, read_only image{kind}_t b)"
        source += f"{{ a[I] = read_imagei(b, {place}).z; }}"
        launch(kernel(source), buffer(), image, count=64)


def hidden_from_host():
    flags = cl.mem_flags.COPY_HOST_PTR | cl.mem_flags.HOST_NO_ACCESS
    hidden = cl.Buffer(context, flags, hostbuf=np.arange(N, dtype="i4"))
    source = "kernel void k(global int *a, global int *b) { a[I] = 2 * b[I]++; }"
    launch(kernel(source), buffer(), hidden)


def large_group():
    values = buffer(np.ones(2048, "i4"))
    kernel(TRIPLE)(queue, (2048,), (2048,), values).wait()


def local_memory():
    values = buffer()
    flip = kernel("""kernel void flip(global int *a, local int *b) {
        b[get_local_id(0)] = a[I]; barrier(CLK_LOCAL_MEM_FENCE);
        a[I] = b[15 - get_local_id(0)]; }""")
    flip(queue, (64,), (16,), values, cl.LocalMemory(64), global_offset=(32,))
    show(values)


def svm():
    values = cl.csvm_empty(context, 2 * N, "i4", alignment=128)
    with cl.SVM(values).map_rw(queue) as mapped:
        mapped[:] = np.arange(2 * N)
    kernel(TRIPLE)(queue, (N,), None, cl.SVM(values[N:]))
    with cl.SVM(values).map_ro(queue) as mapped:
        print(zlib.crc32(mapped))


def linked():
    header = cl.Program(context, "int step_of(int);\n#define STEP 5")
    parts = [
        program('#include "a/step.h"\nint step_of(int i) { return i * STEP + MORE; }'),
        program('#include "a/step.h"\nkernel void k(global int *a) { a[I] = step_of(a[I]); }'),
    ]
    parts = [part.compile("-DMORE=2", headers=[("a/step.h", header)]) for part in parts]
    launch(cl.link_program(context, parts).k, buffer())


def headers():
    files = {"one.h": '#include "deep/two.h"', "deep/two.h": '#include "three.h"'}
    files["deep/three.h"] = "#define FACTOR 11"
    for name, text in files.items():
        Path("include", name).parent.mkdir(parents=True, exist_ok=True)
        Path("include", name).write_text(text + "\n")
    source = "#include <one.h>\nkernel void k(global int *a) { a[I] *= FACTOR; }"
    launch(kernel(source, "-I include"), buffer())
    for name in files:
        Path("include", name).unlink()


def threads():
    built, buffers = program(TRIPLE).build(), [buffer() for _ in range(4)]
    unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE

    def work(values, triple):
        own, before = cl.CommandQueue(context, properties=unordered), []
        for _ in range(5):
            before = [triple(own, (N,), None, values, wait_for=before)]
        own.finish()

    workers = [threading.Thread(target=work, args=(b, cl.Kernel(built, "triple"))) for b in buffers]
    for action in (threading.Thread.start, threading.Thread.join):
        for worker in workers:
            action(worker)
    for values in buffers:
        show(values)


def unwritten():
    values = cl.Buffer(context, 0, 4 * N)
    kernel("kernel void some(global int *a) { a[2 * I] = I; }")(queue, (8,), None, values).wait()


def binary():
    """A second run finds the binary of the first."""
    cache = Path("triple.bin")
    if not cache.exists():
        cache.write_bytes(program(TRIPLE).build().binaries[0])
    launch(cl.Program(context, context.devices, [cache.read_bytes()]).build().triple, buffer())


def linked_binary():
    """A second run links the compiled object of the first."""
    cache = Path("triple.o")
    if not cache.exists():
        cache.write_bytes(program(TRIPLE).compile().binaries[0])
    part = cl.Program(context, context.devices, [cache.read_bytes()])
    launch(cl.link_program(context, [part]).triple, buffer())


def il():
    launch(cl.Program(context, Path("put.spv").read_bytes()).build().put, buffer(), count=1)


def held_up():
    values, gate = buffer(), cl.UserEvent(context)
    kernel(TRIPLE)(queue, (N,), None, values, wait_for=[gate])
    gate.set_status(0)
    show(values)


def computed_include():
    Path("one.h").write_text("#define FACTOR 11\n")
    source = "#include NAME\nkernel void k(global int *a) { a[I] *= FACTOR; }"
    launch(kernel('#define NAME "one.h"\n' + source, "-I ."), buffer())


def optional_include():
    Path("one.h").write_text("#define FACTOR 11\n")
    source = '#if __has_include("one.h")\n#include "one.h"\n#endif\n'
    launch(kernel(source + TRIPLE, "-I ."), buffer())


def pointers():
    table, values = (cl.csvm_empty(context, N, "u8") for _ in range(2))
    with cl.SVM(table).map_rw(queue) as mapped:
        mapped[:] = values.ctypes.data
    follow = kernel("kernel void follow(global ulong *a) { *(global int *)a[0] = 1; }")
    follow(queue, (1,), None, cl.SVM(table)).wait()


def pointer_by_value():
    values = cl.csvm_empty(context, N, "i4")
    follow = kernel("kernel void follow(ulong a) { *(global int *)a = 1; }")
    follow(queue, (1,), None, np.uint64(values.ctypes.data)).wait()


def shared_host_memory():
    values = np.arange(2 * N, dtype="i4")
    one, other = (cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=values) for _ in range(2))
    launch(kernel("kernel void k(global int *a, global int *b) { a[I] = b[256 + I]; }"), one, other)


def declares():
    """Launches one kernel for each further argument, which is the start of its source."""
    for index, start in enumerate(sys.argv[2:]):
        source = f"{start}\nkernel void k{index}(global int *a) {{ a[0] = 7; }}"
        launch(kernel(source, "-cl-std=CL2.0"), buffer(), count=1)


def address():
    launch(kernel("kernel void where(global ulong *a) { a[I] = (ulong)a; }"), buffer(), count=1)


def crash():
    launch(kernel("kernel void wild(global int *a) { a[(1L << 44) + I] = 1; }"), buffer())


def careless():
    launch(kernel("kernel void past(global int *a) { a[0] = a[256] == 12345; }"), buffer(), count=1)
    launch(kernel("kernel void race(global int *a) { a[0] = I; }"), buffer(), count=2)


globals()[sys.argv[1]]()
