/* Prints the nanoseconds and heap bytes that the first clGetPlatformIDs takes, and its count.
 * Given libraries, it opens and asks those itself instead: the cost that no loader can avoid. */
#include "api.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <time.h>

static cl_uint ask_directly(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    api_clGetExtensionFunctionAddress address_of =
        (api_clGetExtensionFunctionAddress)dlsym(library, "clGetExtensionFunctionAddress");
    cl_uint count = 0;

    ((api_clGetPlatformIDs)address_of("clIcdGetPlatformIDsKHR"))(0, NULL, &count);
    return count;
}

static long long heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();

    return (long long)heap.uordblks + (long long)heap.hblkhd;
}

int main(int argc, char **argv)
{
    long long before = heap_bytes();
    struct timespec start, end;
    cl_uint count = 0;

    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 1; i < argc; i++)
        count += ask_directly(argv[i]);
    if (argc == 1)
        clGetPlatformIDs(0, NULL, &count);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%lld %lld %u\n",
           (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec,
           heap_bytes() - before, (unsigned)count);
    return 0;
}
