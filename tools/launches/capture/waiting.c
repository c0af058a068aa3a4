#include "waiting.h"

#include "below.h"
#include "heap.h"
#include "known.h"
#include "os_thread.h"

#include <stdatomic.h>

#define HELD_UP "it may be waiting for a user event that the program has yet to set"

enum {
    PATIENCE_MS = 2000
};

static atomic_int unset_events;
static atomic_uint events_set;

/* The last queue that was found to be held up, so that its next launches do not wait again. */
static struct {
    cl_command_queue queue;
    unsigned events_set;
} held;

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *errcode_ret)
{
    cl_event result = BELOW(clCreateUserEvent)(context, errcode_ret);

    unset_events += result != NULL;
    return result;
}

static cl_int CL_API_CALL set_user_event(cl_event event, cl_int value)
{
    cl_int status = BELOW(clSetUserEventStatus)(event, value);

    unset_events -= status == CL_SUCCESS;
    events_set++;
    return status;
}

struct callback {
    api_event_notify_fn function;
    void *data;
};

static void CL_CALLBACK call_back(cl_event event, cl_int status, void *data)
{
    struct callback callback = *(struct callback *)data;
    void *outer = os_thread_data();

    free(data);
    os_thread_data_set(&callback);
    callback.function(event, status, callback.data);
    os_thread_data_set(outer);
}

static cl_int CL_API_CALL set_callback(cl_event event, cl_int type, api_event_notify_fn function,
                                       void *data)
{
    struct callback *callback = function ? heap_get(sizeof *callback) : NULL;

    if (!callback)
        return BELOW(clSetEventCallback)(event, type, function, data);
    *callback = (struct callback){function, data};

    cl_int status = BELOW(clSetEventCallback)(event, type, call_back, callback);
    if (status != CL_SUCCESS)
        free(callback);
    return status;
}

bool waiting_is_barred(void)
{
    return os_thread_data() != NULL;
}

const char *waiting_for_event(cl_event event)
{
    cl_int state = CL_QUEUED;

    for (int waited = 0; unset_events > 0 && state > CL_COMPLETE; waited++) {
        if (BELOW(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                  NULL) != CL_SUCCESS)
            break;
        if (state > CL_COMPLETE && waited == PATIENCE_MS)
            return HELD_UP;
        if (state > CL_COMPLETE)
            os_sleep_ms(1);
    }
    return BELOW(clWaitForEvents)(1, &event) == CL_SUCCESS ? NULL
                                                           : "it, or a command before it, failed";
}

static const char *wait_for_marker(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    unsigned before = events_set;
    cl_event marker;

    if (held.queue == queue && held.events_set == before && unset_events > 0)
        return HELD_UP;
    if (BELOW(clEnqueueMarkerWithWaitList)(queue, count, events, &marker) != CL_SUCCESS)
        return "the driver would not wait for the commands before it";
    BELOW(clFlush)(queue);

    const char *reason = waiting_for_event(marker);
    BELOW(clReleaseEvent)(marker);
    held.queue = reason ? queue : held.queue;
    held.events_set = reason ? before : held.events_set;
    return reason;
}

/* On a queue that is out of order, a marker with a list waits for that list alone. */
const char *waiting_for_queue(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    const char *reason = count ? wait_for_marker(queue, count, events) : NULL;

    return reason ? reason : wait_for_marker(queue, 0, NULL);
}

static cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;

    BELOW(clGetCommandQueueInfo)(queue, CL_QUEUE_CONTEXT, sizeof(void *), &context, NULL);
    return context;
}

/* The queues are retained under the lock, since another thread may be releasing one. No driver
 * calls back from a retain. */
const char *waiting_for_others(cl_command_queue queue)
{
    const char *reason = NULL;
    size_t count = 0;

    known_lock();
    for (const struct known *other = known_first(KNOWN_QUEUE); other; other = other->next)
        count++;

    cl_command_queue *queues = heap_zeroed(count + 1, sizeof(void *));
    count = 0;
    for (const struct known *other = known_first(KNOWN_QUEUE); queues && other;
         other = other->next) {
        queues[count] = (cl_command_queue)other->handle;
        count += BELOW(clRetainCommandQueue)(queues[count]) == CL_SUCCESS;
    }
    known_unlock();
    if (!queues)
        return "memory ran short";
    for (size_t i = 0; i < count; i++) {
        if (!reason && queues[i] != queue && context_of(queues[i]) == context_of(queue))
            reason = wait_for_marker(queues[i], 0, NULL);
        BELOW(clReleaseCommandQueue)(queues[i]);
    }
    free(queues);
    return reason;
}

void waiting_add_hooks(void)
{
    HOOK(clCreateUserEvent, create_user_event);
    HOOK(clSetUserEventStatus, set_user_event);
    HOOK(clSetEventCallback, set_callback);
}
