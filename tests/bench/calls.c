/* Times one function on the first platform, which must be the mock.
 *   bench_calls FUNCTION loader|direct COUNT THREADS
 * prints nanoseconds per call. Under callgrind, only the measure_* functions are counted. */
#include "api.h"
#include "os.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The direct call reloads the table each time, as the loader must. */
#define MEASURE(name, ...)                                                                         \
    __attribute__((noinline, aligned(64))) static void measure_loader_##name(void *object, long n) \
    {                                                                                              \
        while (n--)                                                                                \
            name(object, __VA_ARGS__);                                                             \
    }                                                                                              \
    __attribute__((noinline, aligned(64))) static void measure_direct_##name(void *object, long n) \
    {                                                                                              \
        while (n--)                                                                                \
            API_IN(((struct api_object *)object)->dispatch, name)(object, __VA_ARGS__);            \
    }

MEASURE(clSetKernelArg, 0, 0, NULL)
MEASURE(clEnqueueNDRangeKernel, NULL, 1, NULL, NULL, NULL, 0, NULL, NULL)

static void (*measure)(void *, long);
static void *target;
static long count;

static void work(int index)
{
    (void)index;
    measure(target, count);
}

static double now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    static struct api_object plain;
    cl_platform_id platform;

    if (argc != 5 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS)
        return 2;

    bool direct = strcmp(argv[2], "direct") == 0, small = strcmp(argv[1], "clSetKernelArg") == 0;
    const struct api_object *object = (const struct api_object *)platform;

    if (small)
        measure = direct ? measure_direct_clSetKernelArg : measure_loader_clSetKernelArg;
    else
        measure =
            direct ? measure_direct_clEnqueueNDRangeKernel : measure_loader_clEnqueueNDRangeKernel;
    plain.dispatch = api_is_icd2(object->dispatch) ? object->dispatch_data : object->dispatch;
    target = direct ? (void *)&plain : platform;
    count = strtol(argv[3], NULL, 10);

    double start = now_ns();
    os_run_threads((int)strtol(argv[4], NULL, 10), work);
    printf("%f\n", (now_ns() - start) / (double)count);
    return 0;
}
