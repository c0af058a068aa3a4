/* Prints the nanoseconds per call that each of THREADS threads sees.
 *   bench_tracing COUNT THREADS         clSetKernelArg on the mock
 *   bench_tracing COUNT THREADS FILE LINE   a write of LINE to FILE instead */
#include "api.h"
#include "os.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static cl_kernel kernel;
static cl_mem buffer;
static const char *line;
static int file;
static long count;

static void set_arguments(int index)
{
    (void)index;
    for (long i = 0; i < count; i++)
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
}

static void write_lines(int index)
{
    size_t size = strlen(line);

    (void)index;
    for (long i = 0; i < count; i++) {
        if (write(file, line, size) != (ssize_t)size)
            abort();
    }
}

int main(int argc, char **argv)
{
    const char *source = "";
    struct timespec start, end;

    if (argc == 5) {
        file = open(argv[3], O_WRONLY | O_CREAT | O_APPEND, 0600);
        line = argv[4];
    } else if (argc == 3) {
        cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);

        kernel = clCreateKernel(clCreateProgramWithSource(context, 1, &source, NULL, NULL), "saxpy",
                                NULL);
        buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    }
    if (!line && !(kernel && buffer))
        return 2;
    count = strtol(argv[1], NULL, 10);
    clock_gettime(CLOCK_MONOTONIC, &start);
    os_run_threads((int)strtol(argv[2], NULL, 10), line ? write_lines : set_arguments);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f\n",
           ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
               (double)count);
    return 0;
}
