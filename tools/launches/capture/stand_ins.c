#include "stand_ins.h"

#include "below.h"
#include "heap.h"
#include "known.h"
#include "map.h"

#include <stdatomic.h>

struct stand_in {
    cl_event launched;
    unsigned references; /* the program's */
};

/* Under the lock of known.h. */
static struct map by_event;
static atomic_size_t count;

void stand_ins_add(cl_event marker, cl_event launched)
{
    struct stand_in *stand_in = heap_get(sizeof *stand_in);

    if (!stand_in)
        return;
    *stand_in = (struct stand_in){launched, 1};
    known_lock();

    bool is_added = map_put(&by_event, marker, stand_in);
    known_unlock();
    if (!is_added) {
        free(stand_in);
        return;
    }
    count++;
    BELOW(clRetainEvent)(launched);
}

/* Any other event answers for itself. */
static cl_event event_behind(cl_event event)
{
    if (!count)
        return event;
    known_lock();

    const struct stand_in *stand_in = map_get(&by_event, event);
    if (stand_in)
        event = stand_in->launched;
    known_unlock();
    return event;
}

static cl_int CL_API_CALL retain(cl_event event)
{
    if (count) {
        known_lock();

        struct stand_in *stand_in = map_get(&by_event, event);
        if (stand_in)
            stand_in->references++;
        known_unlock();
    }
    return BELOW(clRetainEvent)(event);
}

/* Returns the launch's event if that was the last reference to its stand-in. */
static cl_event drop_reference(cl_event event)
{
    cl_event launched = NULL;

    known_lock();

    struct stand_in *stand_in = map_get(&by_event, event);
    if (stand_in && --stand_in->references == 0) {
        launched = stand_in->launched;
        map_remove(&by_event, event);
        free(stand_in);
        count--;
    }
    known_unlock();
    return launched;
}

static cl_int CL_API_CALL release(cl_event event)
{
    cl_event launched = NULL;

    if (count)
        launched = drop_reference(event);
    if (launched)
        BELOW(clReleaseEvent)(launched);
    return BELOW(clReleaseEvent)(event);
}

static cl_int CL_API_CALL get_info(cl_event event, cl_event_info name, size_t room, void *value,
                                   size_t *size_ret)
{
    api_clGetEventInfo ask = BELOW(clGetEventInfo);

    if (name == CL_EVENT_COMMAND_TYPE)
        return ask(event_behind(event), name, room, value, size_ret);

    cl_int status = ask(event, name, room, value, size_ret);
    if (status != CL_SUCCESS || name != CL_EVENT_COMMAND_EXECUTION_STATUS || !value)
        return status;

    /* The launch's end counts once the reads are over too, and its error before theirs. */
    cl_event launched = event_behind(event);
    cl_int *state = value;
    cl_int own_state = CL_COMPLETE;
    if (launched != event && *state <= CL_COMPLETE)
        ask(launched, name, sizeof own_state, &own_state, NULL);
    if (own_state < CL_COMPLETE)
        *state = own_state;
    return status;
}

static cl_int CL_API_CALL get_times(cl_event event, cl_profiling_info name, size_t room,
                                    void *value, size_t *size_ret)
{
    return BELOW(clGetEventProfilingInfo)(event_behind(event), name, room, value, size_ret);
}

void stand_ins_add_hooks(void)
{
    HOOK(clRetainEvent, retain);
    HOOK(clReleaseEvent, release);
    HOOK(clGetEventInfo, get_info);
    HOOK(clGetEventProfilingInfo, get_times);
}
