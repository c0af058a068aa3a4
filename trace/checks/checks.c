#include "checks.h"

#include "check.h"
#include "formats/formats.h"
#include "os_process.h"

extern const struct trace_check handles_check, hints_check, late_devices_check, unfinished_check,
    sync_check, queues_check, device_times_check, svm_check;

/* The model of unfinished commands takes a pin from the device times, and serves CLSHIM_SYNC. */
static const struct trace_check *const all[] = {
    &handles_check,      &hints_check,      &late_devices_check, &queues_check,
    &device_times_check, &unfinished_check, &sync_check,         &svm_check,
};

_Static_assert(COUNT_OF(all) <= 16, "each needs a bit of checks_following");

static const struct trace_check *wanted[COUNT_OF(all)];
static size_t count;

uint16_t checks_following[TRACE_FUNCTION_COUNT];

void checks_start(void)
{
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!all[i]->is_wanted(&formats_chosen))
            continue;
        for (size_t index = 0; all[i]->follows && index < TRACE_FUNCTION_COUNT; index++)
            checks_following[index] |= (uint16_t)(all[i]->follows(index) << count);
        wanted[count++] = all[i];
    }
}

static bool follows(size_t check, const struct trace_event *call)
{
    return checks_following[call->index] >> check & 1 && call->platform && !os_libraries_are_gone();
}

void checks_before(struct trace_event *call)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]->before && follows(i, call))
            wanted[i]->before(call);
    }
}

void checks_returned(struct trace_event *call)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]->returned && follows(i, call))
            wanted[i]->returned(call);
    }
}

void checks_after(struct trace_event *call)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]->after && follows(i, call))
            wanted[i]->after(call);
    }
}

void checks_explain(const struct trace_event *call)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]->explain && !os_libraries_are_gone())
            wanted[i]->explain(call);
    }
}

void checks_at_exit(struct trace_thread *thread)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]->at_exit && !os_libraries_are_gone())
            wanted[i]->at_exit(thread);
    }
}

void checks_finish(struct trace_thread *thread)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]->finish)
            wanted[i]->finish(thread);
    }
}

void checks_after_fork_in_child(void)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]->after_fork_in_child)
            wanted[i]->after_fork_in_child();
    }
}
