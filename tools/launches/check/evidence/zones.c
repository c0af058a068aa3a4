#include "zones.h"

#include "heap.h"
#include "launches/check/unset_memory.h"
#include "launches/worker/worker.h"
#include "os_thread.h"

const char *subject_open(struct subject *subject, const struct launch *launch)
{
    subject->launch = launch;
    subject->unset = heap_zeroed(launch->memory_count + 1, sizeof *subject->unset);
    if (!subject->unset)
        return "memory ran short";
    for (size_t i = 0; i < launch->memory_count; i++)
        subject->unset[i] = unset_memory_before(worker.scratch, &launch->memory[i]);
    return NULL;
}

void subject_close(struct subject *subject)
{
    for (size_t i = 0; subject->unset && i < subject->launch->memory_count; i++)
        byte_ranges_free(&subject->unset[i]);
    free(subject->unset);
}

struct byte_range zone_whole(const struct zone *zone)
{
    return (struct byte_range){0, zone->size + 2 * zone->pad};
}

struct byte_range zone_inside(const struct zone *zone)
{
    return (struct byte_range){zone->pad, zone->pad + zone->size};
}

/* With no argument, the zone is for the whole piece. So it is for SVM, where a pointer may reach
 * all of its allocation. */
static void add_zone(struct zones *zones, size_t piece, const struct argument *argument)
{
    const struct memory *memory = &zones->subject->launch->memory[piece];
    struct zone zone = {.memory = piece, .size = memory->size, .pad = zones->layout.pad};

    if (argument && memory->kind == MEMORY_BUFFER) {
        zone.offset = argument->offset;
        zone.size = argument->size;
    }
    if (memory->kind == MEMORY_IMAGE || (argument && argument == zones->layout.bare))
        zone.pad = 0;
    zones->padded.memory[zones->count] = *memory;
    zones->padded.memory[zones->count].size = zone_whole(&zone).to;
    if (memory->kind != MEMORY_IMAGE)
        zones->padded.memory[zones->count].flags = 0;
    zones->items[zones->count++] = zone;
}

static void lay_out(struct zones *zones)
{
    const struct launch *launch = zones->subject->launch;

    for (size_t i = 0; i < launch->memory_count && !zones->layout.is_apart; i++)
        add_zone(zones, i, NULL);
    for (size_t i = 0; i < launch->argument_count; i++) {
        struct argument *argument = &zones->padded.arguments[i];

        *argument = launch->arguments[i];
        if (argument->kind != ARGUMENT_MEMORY)
            continue;
        if (zones->layout.is_apart) {
            add_zone(zones, argument->memory, &launch->arguments[i]);
            argument->memory = zones->count - 1;
        }

        const struct zone *zone = &zones->items[argument->memory];
        argument->offset = argument->offset - zone->offset + zone->pad;
    }
    zones->padded.memory_count = zones->count;
}

/* What the program had in its unset bytes is left out, since it may be anything. */
static const char *load(const struct zones *zones, struct zone *zone)
{
    const struct memory *memory = &zones->subject->launch->memory[zone->memory];
    const struct byte_ranges *unset = &zones->subject->unset[zone->memory];
    const struct byte_range own = {zone->offset, zone->offset + zone->size};
    struct contents input = worker_map(memory, memory->before);

    zone->sent = heap_zeroed(zone_whole(zone).to, 1);
    zone->got = heap_get(zone_whole(zone).to);
    if (zone->sent)
        memcpy(zone->sent + zone->pad, input.data + zone->offset, zone->size);
    archive_unmap(&input);
    if (!zone->sent || !zone->got)
        return "memory ran short";
    for (size_t i = 0; i < unset->count; i++) {
        struct byte_range part = byte_range_overlap(unset->items[i], own);
        size_t size = part.to - part.from, place = part.from - own.from + zone->pad;

        if (size)
            memset(zone->sent + place, 0, size);
        if (!zones->layout.is_apart || !zone->pad)
            byte_ranges_add(&zone->unset, place, place + size);
    }
    return NULL;
}

const char *zones_open(struct zones *zones, const struct subject *subject, struct layout layout)
{
    const struct launch *launch = subject->launch;
    size_t most = launch->memory_count + launch->argument_count + 1;

    *zones = (struct zones){.subject = subject, .layout = layout, .padded = *launch};
    zones->items = heap_zeroed(most, sizeof *zones->items);
    zones->padded.memory = heap_zeroed(most, sizeof *launch->memory);
    zones->padded.arguments = heap_zeroed(most, sizeof *launch->arguments);
    if (!zones->items || !zones->padded.memory || !zones->padded.arguments)
        return "memory ran short";
    lay_out(zones);

    const char *fault = kernel_run_begin(&zones->run, &zones->padded);
    for (size_t i = 0; i < zones->count && !fault; i++)
        fault = load(zones, &zones->items[i]);
    return fault;
}

void zones_close(struct zones *zones)
{
    kernel_run_end(&zones->run);
    for (size_t i = 0; i < zones->count; i++) {
        free(zones->items[i].sent);
        free(zones->items[i].got);
        byte_ranges_free(&zones->items[i].unset);
    }
    free(zones->items);
    free(zones->padded.memory);
    free(zones->padded.arguments);
}

const char *zones_send(struct zones *zones, size_t zone)
{
    return kernel_run_load(&zones->run, zone, (const char *)zones->items[zone].sent);
}

const char *zones_fetch(const struct zones *zones, size_t zone)
{
    return kernel_run_read(&zones->run, zone, (char *)zones->items[zone].got);
}

static bool is_under_way(cl_event event)
{
    cl_int state = CL_COMPLETE;

    CL(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state > CL_COMPLETE;
}

/* Counts its sleeps rather than the time, which also passes while the worker is stopped. */
static bool ends_in_time(cl_event event, uint64_t limit_ms)
{
    CL(clFlush)(replay_device.queue);
    for (uint64_t slept = 0; is_under_way(event);) {
        uint64_t nap = 1 + slept / 32;

        if (slept > limit_ms)
            return false;
        os_sleep_ms((unsigned)nap);
        slept += nap;
    }
    return true;
}

enum fate zones_run(struct zones *zones, uint64_t limit_ms, const char **fault)
{
    cl_event event = NULL;

    for (cl_uint i = 0; i < zones->padded.argument_count && !zones->are_given && !*fault; i++)
        *fault = kernel_run_give(&zones->run, i);
    zones->are_given = true;
    if (!*fault)
        *fault = kernel_run_start(&zones->run, &event);
    if (*fault)
        return FATE_REFUSED;
    if (limit_ms && !ends_in_time(event, limit_ms))
        return FATE_HUNG;
    *fault = replay_device_failure("clWaitForEvents", CL(clWaitForEvents)(1, &event));
    if (*fault)
        return FATE_CRASHED;
    CL(clReleaseEvent)(event);
    return FATE_RAN;
}

size_t zones_start_of(const struct zones *zones, size_t argument)
{
    return zones->padded.arguments[argument].offset;
}

static size_t distance_to(const struct argument *argument, size_t place)
{
    size_t last = argument->offset + argument->size - 1;

    if (place < argument->offset)
        return argument->offset - place;
    if (place > last)
        return place - last;
    return 0;
}

/* Of two that are equally close, the one that starts later is the more particular. */
size_t zones_argument_at(const struct zones *zones, const struct zone *zone, size_t place)
{
    const struct argument *arguments = zones->padded.arguments;
    size_t best = 0, least = SIZE_MAX;

    for (size_t i = 0; i < zones->padded.argument_count; i++) {
        if (arguments[i].kind != ARGUMENT_MEMORY || &zones->items[arguments[i].memory] != zone)
            continue;

        size_t distance = distance_to(&arguments[i], place);
        if (distance > least ||
            (distance == least && arguments[i].offset <= arguments[best].offset))
            continue;
        best = i;
        least = distance;
    }
    return best;
}
