/* One run of a stored launch on the chosen device, in steps: begin, load each memory, give each
 * argument, launch, read, end. A caller may set any argument of `kernel` itself instead. */
#pragma once

#include "replay_device.h"

/* What has been made for one memory or one argument. kernel_run_end releases it. */
struct kernel_run_objects {
    cl_mem object;
    cl_mem storage; /* the buffer that an image lies in */
    cl_sampler sampler;
    char *svm;
};

struct kernel_run {
    const struct launch *launch;
    cl_program program;
    cl_kernel kernel;
    struct kernel_run_objects *memory, *arguments; /* as many as the launch has */
    uint64_t nanoseconds;                          /* that the last launch took */
    bool is_refused;                               /* the driver would not enqueue it */
};

/* Builds the program, and makes the kernel. End the run either way. */
const char *kernel_run_begin(struct kernel_run *run, const struct launch *launch);
void kernel_run_end(struct kernel_run *run);

/* Gives one memory these contents, and makes its object if it has none yet. */
const char *kernel_run_load(struct kernel_run *run, size_t memory, const char *data);

/* Sets one argument as it was stored. Its memory must have been loaded. */
const char *kernel_run_give(struct kernel_run *run, cl_uint argument);

/* Enqueues the kernel with the stored work sizes. The second also waits for it, and times it. */
const char *kernel_run_start(const struct kernel_run *run, cl_event *event);
const char *kernel_run_launch(struct kernel_run *run);

/* `data` has room for that memory. */
const char *kernel_run_read(const struct kernel_run *run, size_t memory, char *data);

/* An argument's name, or its type's, such as "float4*"; empty if the driver does not say. */
struct kernel_run_name {
    char text[256];
};

struct kernel_run_name kernel_run_argument_name(const struct kernel_run *run, cl_uint argument);
struct kernel_run_name kernel_run_type_name(const struct kernel_run *run, cl_uint argument);
