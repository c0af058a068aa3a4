/* A call of clEnqueueNDRangeKernel or clEnqueueTask, while it lasts. */
#pragma once

#include "kernels.h"

struct launch_call {
    cl_command_queue queue;
    cl_kernel handle;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *wait_list;
    bool is_task;

    const struct kernel *kernel; /* NULL unless it is known */
    uint64_t number;             /* among the launches of the wanted kernels */
    bool follows_others;         /* an earlier launch was left out by its name or its number */
};

/* Passes the call on to the driver, with this wait list. */
cl_int launch_call_pass_on(const struct launch_call *call, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event);

bool launch_call_has_sizes(const struct launch_call *call);

/* Whether the device takes the call's size of a work-group for that kernel. */
bool launch_call_fits(const struct launch_call *call, cl_device_id device);

/* A hash of its device, its work sizes and the sizes of its memory. Needs the lock of known.h. */
uint64_t launch_call_shape(const struct launch_call *call);

/* Notes that the launch may write to all that it can reach. Needs that lock too. */
void launch_call_note_use(const struct launch_call *call);
