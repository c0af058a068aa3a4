#include "records.h"

#include "state.h"

#include <stdlib.h>

struct record *records_find(const void *handle)
{
    return map_get(&pending_state.records, handle);
}

static void forget(struct record *record)
{
    struct record **place = &pending_state.first_to_flush;

    if (record->is_listed) {
        while (*place != record)
            place = &(*place)->next_to_flush;
        *place = record->next_to_flush;
    }
    if (record->queue_link)
        *record->queue_link = record->next_queue;
    if (record->next_queue)
        record->next_queue->queue_link = record->queue_link;
    map_remove(&pending_state.records, record->handle);
    holds_drop(record->hold);
    free(record);
}

struct record *records_add(const void *handle, unsigned queue_count, const cl_command_queue *queues)
{
    struct record *record = records_find(handle);

    if (record)
        forget(record);
    record = state_allocate(sizeof *record + queue_count * sizeof(cl_command_queue));
    if (!record || !map_put(&pending_state.records, handle, record)) {
        pending_state.is_incomplete = true;
        free(record);
        return NULL;
    }
    record->handle = handle;
    record->references = 1;
    for (; record->queue_count < queue_count; record->queue_count++)
        record->queues[record->queue_count] = queues[record->queue_count];
    return record;
}

struct record *records_get(const void *handle)
{
    struct record *record = records_find(handle);

    if (record)
        return record;
    record = records_add(handle, 0, NULL);
    if (record)
        record->references = 0;
    return record;
}

/* The last release of a queue flushes it. */
void records_release(const void *handle)
{
    struct record *record = records_find(handle);

    if (record && record->references && --record->references == 0)
        forget(record);
}

void records_note_queue(struct record *queue)
{
    queue->next_queue = pending_state.first_queue;
    queue->queue_link = &pending_state.first_queue;
    if (queue->next_queue)
        queue->next_queue->queue_link = &queue->next_queue;
    pending_state.first_queue = queue;
    pending_state.has_had_queue = true;
}

/* A queue whose references are not known may be gone by the time of the flush. */
void records_need_flush(struct record *queue)
{
    if (!queue->references)
        return;
    queue->needs_flush = true;
    if (queue->is_listed)
        return;
    queue->is_listed = true;
    queue->next_to_flush = pending_state.first_to_flush;
    pending_state.first_to_flush = queue;
}

void records_need_all_flushed(void)
{
    for (struct record *queue = pending_state.first_queue; queue; queue = queue->next_queue)
        records_need_flush(queue);
}

cl_command_queue records_next_to_flush(void)
{
    while (pending_state.first_to_flush) {
        struct record *queue = pending_state.first_to_flush;

        pending_state.first_to_flush = queue->next_to_flush;
        queue->is_listed = false;
        if (queue->needs_flush) {
            queue->needs_flush = false;
            queue->was_flushed_unasked = true;
            queue->flushes++;
            return (cl_command_queue)queue->handle;
        }
    }
    return NULL;
}
