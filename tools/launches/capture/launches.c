#include "launches.h"

#include "below.h"
#include "chosen.h"
#include "counts.h"
#include "launches/format/choice.h"
#include "pending.h"
#include "sample.h"

static const char *ranges; /* NULL for a sample */
static uint64_t last_number;
static bool has_left_out;

/* With the lock held. */
static bool choose(struct launch_call *call)
{
    uint64_t identity = 0;
    bool is_wanted = !call->kernel || call->kernel->is_wanted;

    call->follows_others = has_left_out;
    if (is_wanted)
        call->number = ++last_number;
    if (!is_wanted || (ranges && !choice_has_number(ranges, call->number))) {
        has_left_out = true;
        return false;
    }
    if (ranges)
        return true;
    if (call->kernel)
        identity = call->kernel->identity;
    return sample_takes(identity, launch_call_shape(call));
}

static cl_int serve(struct launch_call *call, cl_event *event)
{
    counts_add(STORE_SEEN, 1);
    known_lock();
    call->kernel = kernels_find(call->handle);

    bool is_chosen = choose(call);
    if (!is_chosen)
        launch_call_note_use(call);
    known_unlock();
    if (is_chosen) {
        counts_add(STORE_CHOSEN, 1);
        return chosen_launch(call, event);
    }

    /* The user may have named it because it polls, and then nothing behind it can be waited for. */
    if (call->kernel && call->kernel->is_left_out)
        pending_hold(call->queue);
    return launch_call_pass_on(call, call->wait_count, call->wait_list, event);
}

static cl_int CL_API_CALL enqueue_range(cl_command_queue queue, cl_kernel kernel,
                                        cl_uint dimensions, const size_t *offset,
                                        const size_t *global, const size_t *local,
                                        cl_uint wait_count, const cl_event *wait_list,
                                        cl_event *event)
{
    struct launch_call call = {
        .queue = queue,
        .handle = kernel,
        .dimensions = dimensions,
        .offset = offset,
        .global = global,
        .local = local,
        .wait_count = wait_count,
        .wait_list = wait_list,
    };

    return serve(&call, event);
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                       const cl_event *wait_list, cl_event *event)
{
    static const size_t one = 1;
    struct launch_call call = {
        .queue = queue,
        .handle = kernel,
        .dimensions = 1,
        .global = &one,
        .local = &one,
        .wait_count = wait_count,
        .wait_list = wait_list,
        .is_task = true,
    };

    return serve(&call, event);
}

void launches_start_again(void)
{
    last_number = 0;
}

void launches_add_hooks(const char *choice)
{
    if (choice_is_ranges(choice))
        ranges = choice;
    HOOK(clEnqueueNDRangeKernel, enqueue_range);
    HOOK(clEnqueueTask, enqueue_task);
}
