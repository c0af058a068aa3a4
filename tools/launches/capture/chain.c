#include "chain.h"

#include "below.h"
#include "heap.h"

bool chain_reserve(struct chain *chain, size_t room)
{
    cl_event *events = heap_resize(chain->events, (chain->room + room) * sizeof(void *));

    if (!events)
        return false;
    chain->events = events;
    chain->room += room;
    return true;
}

cl_event *chain_slot(struct chain *chain)
{
    chain->events[chain->count] = NULL;
    return &chain->events[chain->count];
}

bool chain_keep(struct chain *chain, cl_int status)
{
    if (status != CL_SUCCESS)
        return false;
    chain->count++;
    return true;
}

bool chain_link(struct chain *chain, cl_int status)
{
    if (!chain_keep(chain, status))
        return false;
    chain->last = chain->events[chain->count - 1];
    chain->wait_count = 1;
    chain->wait_list = &chain->last;
    return true;
}

enum pending_verdict chain_wait(struct chain *chain, struct pending_wait *wait)
{
    wait->queue = chain->queue;
    wait->event = chain->last;
    wait->status = CL_SUCCESS;
    if (!chain->last)
        return PENDING_FREE;
    return pending_wait(wait);
}

cl_int chain_status_of(cl_event event)
{
    cl_int state = CL_COMPLETE;

    BELOW(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

bool chain_is_over(struct chain *chain)
{
    while (chain->over < chain->count && chain_status_of(chain->events[chain->over]) <= CL_COMPLETE)
        chain->over++;
    return chain->over == chain->count;
}

void chain_free(struct chain *chain)
{
    for (size_t i = 0; i < chain->count; i++)
        BELOW(clReleaseEvent)(chain->events[i]);
    free(chain->events);
}
