/* Many threads that create, use and release objects on every platform, with callbacks that call
 * back in, and forks among them. */
#include "client.h"
#include "os.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

static struct {
    int threads;
    long rounds;
    bool forks, parks;
    atomic_int parked, callbacks, failures, children;
    atomic_bool may_go_on;
} storm;

static void expect(cl_int status)
{
    storm.failures += status != CL_SUCCESS;
}

static void CL_CALLBACK on_built(cl_program program, void *parks)
{
    cl_int status;

    expect(clReleaseKernel(clCreateKernel(program, "inner", &status)));
    expect(status);
    storm.callbacks++;
    if (parks) {
        storm.parked++;
        while (!storm.may_go_on)
            os_sleep_ms(1);
    }
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *queue)
{
    expect(status);
    expect(clFlush(queue));
    expect(clReleaseEvent(event));
    storm.callbacks++;
}

static void one_round(int turn, bool parks)
{
    const char *source = "kernel void inner() {} kernel void outer(global int *a) { *a = 1; }";
    const size_t size = 1;
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_event event;

    if (clGetPlatformIDs(8, platforms, &count) != CL_SUCCESS)
        client_fail("no such platform");

    cl_platform_id platform = platforms[(cl_uint)turn % count];
    cl_context context = client_context(platform);
    cl_command_queue queue =
        clCreateCommandQueue(context, client_device(platform), CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    expect(clBuildProgram(program, 0, NULL, "", on_built, parks ? &storm : NULL));

    cl_kernel kernel = clCreateKernel(program, "outer", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    expect(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    expect(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, &event));
    expect(clSetEventCallback(event, CL_COMPLETE, on_complete, queue));
    expect(clFinish(queue));
    expect(clReleaseMemObject(buffer));
    expect(clReleaseKernel(kernel));
    expect(clReleaseProgram(program));
    expect(clReleaseCommandQueue(queue));
    expect(clReleaseContext(context));
}

static void fork_for_a_round(int turn)
{
#ifndef _WIN32
    int status = 1;
    pid_t child = fork();

    if (child == 0) {
        alarm(30);
        one_round(turn, false);
        _exit(storm.failures != 0);
    }
    waitpid(child, &status, 0);
    storm.children += status == 0;
#else
    (void)turn;
#endif
}

static void work(int index)
{
    for (long round = 0; round < storm.rounds; round++) {
        bool is_midway = storm.parks && round == storm.rounds / 2;

        one_round(index + (int)round, is_midway && index);
        while (is_midway && !index && storm.parked < storm.threads - 1)
            os_sleep_ms(1);
        if (!index && (storm.forks || is_midway))
            fork_for_a_round((int)round);
        if (is_midway && !index)
            storm.may_go_on = true;
    }
}

/* THREADS ROUNDS WHEN. The first thread forks "never", "often", or once the others are all "parked"
 * in a callback; a sanitizer's own allocator does not survive a fork at any other time. */
COMMAND(storm, 3)
{
    storm.threads = (int)client_number(args[0]);
    storm.rounds = client_number(args[1]);
    storm.forks = strcmp(args[2], "often") == 0;
    storm.parks = strcmp(args[2], "parked") == 0;
    os_run_threads(storm.threads, work);
    printf("storm=%d callbacks, %d failures, %d children\n", storm.callbacks, storm.failures,
           storm.children);
}
