#include "flights.h"

#include "lasting.h"

#include <stdatomic.h>

struct flight {
    atomic_bool is_held; /* while `text` is written or read; nobody waits for it */
    atomic_size_t length;
    struct flight *next;
    char text[RECORD_CAPACITY];
};

static _Atomic(struct flight *) first;

static struct flight *new_flight(void)
{
    struct flight *flight = lasting_get(sizeof *flight);

    if (!flight)
        return NULL;
    flight->next = first;
    while (!atomic_compare_exchange_weak(&first, &flight->next, flight))
        continue;
    return flight;
}

bool flights_begin(struct flight **own, const struct record *record)
{
    if (!*own)
        *own = new_flight();

    struct flight *flight = *own;
    if (!flight || flight->length || atomic_exchange(&flight->is_held, true))
        return false;
    memcpy(flight->text, record->data, record_length(record));
    flight->length = record_length(record);
    flight->is_held = false;
    return true;
}

void flights_end(struct flight *own)
{
    if (own)
        own->length = 0;
}

struct flight *flights_next(struct flight *previous, struct record *record)
{
    struct flight *flight = first;

    if (previous)
        flight = previous->next;
    for (; flight; flight = flight->next) {
        if (!flight->length || atomic_exchange(&flight->is_held, true))
            continue;

        size_t length = flight->length;
        record_add_padded(record, flight->text, length, length);
        flight->is_held = false;
        if (length)
            return flight;
    }
    return NULL;
}

void flights_after_fork_in_child(void)
{
    first = NULL;
}
