"""Programs and machines for the doctor to examine."""

from commands import fickle
from harness import output_of
from overlay import visits

# It ends with status 1 at the first thing that fails, and with STAY set it first waits for a line.
PROGRAM = r"""
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
cl_platform_id platforms[8];
cl_uint count;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_int status;
int find(void) {
    return clGetPlatformIDs(8, platforms, &count) ||
           clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
}
cl_kernel build(const char *source, const char *name) {
    find();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    return clCreateKernel(program, name, NULL);
}
int launch(cl_kernel kernel) {
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
}
int work(void) { %s; }
int main(void) {
    int failed = work();
    if (getenv("STAY")) puts("ready"), fflush(stdout), pause();
    return !!failed;
}
"""
# Landlock, with a rule set that handles writing to files and allows none.
LANDLOCKED = """prctl(38, 1L, 0L, 0L, 0L); syscall(446, syscall(444, &(long){2}, 8L, 0L), 0L);
return find()"""
NODE = "/dev/dri/renderD128"
HELPERS = """
watch() { "$@" >/tmp/visit || true; jq -c . /tmp/visit; }
run() { watch clshim doctor --json --run "$@"; }
stay() { exec 7< <(STAY=1 exec "$@"); pid=$!; read -r <&7; trap "kill $pid" EXIT; }
look() { watch "$@" clshim doctor --json --pid $pid; }
"""


def program(rig, code="return find()", *flags, name="app"):
    """Its `work` is these C statements."""
    path = rig.root / "stage" / name
    path.parent.mkdir(exist_ok=True)
    command = ["cc", "-w", "-xc", "-", "-xnone", rig.target.loader, *flags, "-o", path]
    output_of(*command, input=PROGRAM % code)
    return path


def visit_gpu(rig, script, needs=f'open("{NODE}", O_RDWR) >= 0', library="libigdrcl.so"):
    """On a machine whose one driver offers an Intel GPU if the C expression `needs` is true."""
    fickle(rig, rig.root / "stage" / library, f"return {needs}", devices="g")
    setup = f"""{HELPERS}
    bare_machine; gpu 8086 i915 dri/renderD128; ln -s /proc/self/fd /dev/fd
    rm /etc/OpenCL/vendors/good.icd; echo /stage/{library} >/etc/OpenCL/vendors/gpu.icd
    """
    return visits(rig, setup + script)[0]
