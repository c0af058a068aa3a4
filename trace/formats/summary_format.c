/* Totals for each driver and function, and what was never released, printed at exit. */
#include "events/setup.h"
#include "headers.h"
#include "leaks.h"
#include "parts.h"

struct counts {
    _Atomic uint64_t calls, errors, total_ns, worst_ns;
};

/* One driver's, from its first call on. */
struct driver_counts {
    const struct trace_tag *tag;
    struct driver_counts *next;
    struct counts of[TRACE_FUNCTION_COUNT];
};

static _Atomic(struct driver_counts *) first;
static bool is_forked;

/* NULL if memory is short, which leaves the call out. Two threads may each add one for a driver. */
static struct driver_counts *counts_for(const struct trace_tag *tag)
{
    struct driver_counts *found = first;

    while (found && found->tag != tag)
        found = found->next;
    if (found || !(found = lasting_get(sizeof *found)))
        return found;
    found->tag = tag;
    found->next = first;
    while (!atomic_compare_exchange_weak(&first, &found->next, found))
        continue;
    return found;
}

static void count_call(const struct trace_event *call, struct draft *draft)
{
    struct driver_counts *driver = counts_for(call->tag);

    (void)draft;
    if (!driver)
        return;

    struct counts *counts = &driver->of[call->index];
    uint64_t worst = counts->worst_ns;

    counts->calls++;
    counts->total_ns += call->duration_ns;
    if (call->has_failed)
        counts->errors++;
    while (call->duration_ns > worst &&
           !atomic_compare_exchange_weak(&counts->worst_ns, &worst, call->duration_ns))
        continue;
}

/* Returns whether any of the calls enqueued a command. */
static bool add_up(struct totals *totals, const struct driver_counts *driver)
{
    bool has_commands = false;

    for (size_t i = 0; i < TRACE_FUNCTION_COUNT; i++) {
        struct totals_row row = {
            .kind = TOTALS_CALL,
            .driver = driver->tag->name,
            .name = trace_functions[i].name,
            .sums.count = driver->of[i].calls,
            .sums.errors = driver->of[i].errors,
            .sums.total_ns = driver->of[i].total_ns,
            .sums.worst_ns = driver->of[i].worst_ns,
        };

        if (row.sums.count)
            totals_add(totals, &row);
        has_commands |= row.sums.count && trace_functions[i].event >= 0;
    }
    return has_commands;
}

static void finish(struct trace_thread *thread)
{
    struct sheet sheet = {parts_text_line, thread};
    struct totals totals = {0};
    bool has_commands = false;

    if (is_forked && !first)
        return;
    for (const struct driver_counts *driver = first; driver; driver = driver->next)
        has_commands |= add_up(&totals, driver);
    totals_sort(&totals);
    sheets_line(&sheet, "# OpenCL calls of process %lu", (unsigned long)thread->pid);
    sheets_calls(&sheet, &totals);
    leaks_write(&sheet);
    if (has_commands && !trace_setup.profiles)
        sheets_line(&sheet, "# %s.", sheets_advice);
}

/* A child counts its own calls only. */
static void after_fork_in_child(void)
{
    is_forked = true;
    first = NULL;
}

const struct trace_format summary_format = {
    .style = {.frame = {"", ""}},
    .shows_leaks = true,
    .header = headers_text,
    .devices = headers_text_devices,
    .end = count_call,
    .line = parts_text_line,
    .finish = finish,
    .after_fork_in_child = after_fork_in_child,
};
