#include "capture.h"

#include "below.h"

#include <stdlib.h>

void capture_store(struct capture *capture, enum launch_side side)
{
    static const enum launch_stage stages[][2] = {
        [LAUNCH_BEFORE] = {LAUNCH_WAITING, LAUNCH_STARTED},
        [LAUNCH_AFTER] = {LAUNCH_STARTED, LAUNCH_FINISHED},
    };
    struct launch_file *file = &capture->file;

    if (file->stage != stages[side][0])
        return;
    if (side == LAUNCH_BEFORE)
        launch_memory_doubt_unset(&file->memory, capture->is_in_order);

    const char *reason = readback_store(&capture->readbacks[side], &file->memory, side);
    if (reason)
        launch_file_refuse(file, reason);
    else
        launch_file_write(file, stages[side][1]);
}

/* A launch that fails while it runs keeps its inputs and has no outputs, as does one that crashes.
 */
void capture_conclude(struct capture *capture, struct capture_statuses statuses)
{
    struct launch_file *file = &capture->file;

    if (statuses.inputs != CL_COMPLETE) {
        launch_file_refuse(file, "it was cancelled, or a command before it failed");
        return;
    }
    capture_store(capture, LAUNCH_BEFORE);
    if (statuses.launch != CL_COMPLETE) {
        file->error = statuses.launch;
        launch_file_write(file, LAUNCH_FAILED);
    } else if (statuses.outputs != CL_COMPLETE) {
        launch_file_refuse(file, "the driver would not give the contents of an argument");
    } else {
        capture_store(capture, LAUNCH_AFTER);
    }
}

static cl_int status_of(cl_event event)
{
    if (!event)
        return CL_COMPLETE;
    return chain_status_of(event);
}

struct capture_statuses capture_ask_statuses(const struct capture *capture)
{
    return (struct capture_statuses){
        .inputs = status_of(capture->readbacks[LAUNCH_BEFORE].done),
        .launch = status_of(capture->launched),
        .outputs = status_of(capture->readbacks[LAUNCH_AFTER].done),
    };
}

void capture_free(struct capture *capture)
{
    if (capture->end)
        BELOW(clReleaseEvent)(capture->end);
    chain_free(&capture->chain);
    readback_free(&capture->readbacks[LAUNCH_BEFORE]);
    readback_free(&capture->readbacks[LAUNCH_AFTER]);
    launch_file_free(&capture->file);
    free(capture);
}
