#include "call.h"

#include "checks/checks.h"
#include "checks/handles.h"
#include "checks/hints.h"
#include "events/filter.h"
#include "events/loans.h"
#include "events/setup.h"
#include "events/targets.h"
#include "events/track.h"
#include "formats/formats.h"
#include "os_process.h"
#include "roster.h"
#include "server.h"
#include "slots.h"

static _Atomic uint64_t last_seq;

static inline void attribute(struct trace_event *event, const struct icd_platform *platform)
{
    event->platform = platform;
    event->served = TRACE_SERVED_DRIVER;
    event->tag = tags_of(platform);
}

static bool has_known_owner(const void *handle)
{
    const struct api_object *object = handle;

    return os_readable(object, sizeof *object) == sizeof *object &&
           os_readable(object->dispatch, sizeof(api_fn)) && roster_owner(handle);
}

/* Finds who will serve the call, and the shortest way there. `name` is the handle's, or NULL. */
static inline api_fn find_server(struct trace_event *event, const void *handle,
                                 const struct object_name *name)
{
    if (event->index >= API_SLOT_COUNT) {
        struct target target = targets_find(event);

        attribute(event, target.platform);
        return target.function;
    }

    enum api_slot slot = (enum api_slot)event->index;
    if (!handle) {
        event->platform = NULL;
        event->served = TRACE_SERVED_LOADER;
        event->tag = &tags_loader;
        return trace_setup.below.table->slot[slot];
    }

    /* Following a bad handle may crash. That is left to the routing, when the record is written. */
    if (name ? objects_has(name->object, OBJECT_RELEASED) : !has_known_owner(handle)) {
        attribute(event, name ? name->platform : NULL);
        return trace_setup.below.table->slot[slot];
    }

    const struct icd_platform *platform = roster_owner(handle);
    api_fn function = platform ? slots_function(platform, slot) : server_for(handle, slot);
    attribute(event, platform);
    if (function == stubs_table.slot[slot])
        event->served = TRACE_SERVED_STUB;
    else if (platform && platform->slots[slot] == SLOT_FALLBACK)
        event->served = TRACE_SERVED_FALLBACK;
    else if (event->function->goes_straight)
        return function;
    return trace_setup.below.table->slot[slot];
}

static inline void lend_outputs(struct trace_call *call)
{
    struct trace_event *event = &call->event;
    int errcode = event->function->errcode, buffer = event->function->buffer;

    if (errcode >= 0 && !event->args[errcode]) {
        call->spare_errcode = CL_SUCCESS;
        event->args[errcode] = (uintptr_t)&call->spare_errcode;
    }

    /* A count is lent only beside a buffer: a call with neither is an error that must stay one. */
    event->lent_count = -1;
    if (buffer >= 0 && event->args[buffer] && !event->args[event->params[buffer].other]) {
        event->lent_count = event->params[buffer].other;
        call->spare_count.size = 0;
        event->args[event->lent_count] = (uintptr_t)&call->spare_count;
    }
}

/* `is_suspect` says that a handle looks wrong. */
static inline void begin_record(struct trace_call *call, bool is_suspect)
{
    struct trace_event *event = &call->event;
    struct draft *draft = &call->draft;
    struct writer *writer = &event->thread->writer;

    if (!event->is_shown || !formats_chosen.begin)
        return;
    if (!draft->record)
        draft->record = writer_borrow(writer);
    if (!draft->record) {
        event->is_shown = false;
        return;
    }
    record_start(draft->record, formats_chosen.style.is_json);
    formats_chosen.begin(event, draft);
    call->is_begun = formats_chosen.shows_begun && !trace_filter.wants_only_errors &&
                     (!event->function->is_quick || is_suspect || !output_prefers_few_lines());
    if (call->is_begun)
        output_begin(writer, &call->entry, draft->record, draft->brief);
}

static inline void judge_by_filter(struct trace_event *event)
{
    event->is_shown = trace_filter.shows_function[event->index] && event->tag->is_shown;
    event->seq = 0;
    if (!event->is_shown || !formats_chosen.begin)
        return;
    if (formats_chosen.numbers_calls)
        event->seq = atomic_fetch_add_explicit(&last_seq, 1, memory_order_relaxed) + 1;
    formats_ensure_header(event->thread);
}

/* `name` is that of `handle`, or NULL. */
static inline void observe_start(struct trace_call *call, const void *handle,
                                 const struct object_name *name)
{
    struct trace_event *event = &call->event;
    struct trace_thread *thread = event->thread;

    call->is_begun = false;
    call->draft.record = NULL;
    event->has_failed = true;
    event->duration_ns = 0;
    event->start_ns = thread_now_ns(thread);
    judge_by_filter(event);
    thread->writer.seq = event->seq;
    lend_outputs(call);
    if (event->function->handles & 1 && event->index >= API_SLOT_COUNT)
        name = event_find(event, event_pointer(event, 0));
    track_before(event, name);

    bool is_suspect = handles_before(event, name) || (handle && !name);
    begin_record(call, is_suspect);
    call->is_followed = checks_following[event->index];
    if (call->is_followed) {
        loans_start(event);
        checks_before(event);
    }

    /* Writing to a stream, or claiming a window, is no part of the call's duration. */
    bool was_slow = call->is_begun && call->entry.was_slow;
    call->entered_ns = was_slow ? thread_now_ns(thread) : event->start_ns;
    thread_pause(thread);
}

api_fn call_begin(struct trace_call *call, size_t index, uint64_t *args, const void *handle)
{
    struct os_errors errors = os_errors_save();
    struct trace_event *event = &call->event;

    event->index = index;
    event->function = &trace_functions[index];
    event->params = &trace_params[event->function->first_param];
    event->args = args;
    event->thread = thread_enter();

    const struct object_name *name = event->thread && handle ? event_find(event, handle) : NULL;
    api_fn function = find_server(event, handle, name);
    if (event->thread)
        observe_start(call, handle, name);
    os_errors_restore(errors);
    return function;
}

void call_credit(struct trace_call *call, const struct icd_platform *platform)
{
    struct trace_thread *thread = call->event.thread;

    thread_resume(thread);
    output_set_aside(&thread->writer);
    attribute(&call->event, platform);
    judge_by_filter(&call->event);
    begin_record(call, false);
    thread_pause(thread);
}

static inline cl_int status_of(const struct trace_event *event)
{
    const struct trace_function *function = event->function;

    if (function->result == TRACE_VALUE_ERROR)
        return (cl_int)event->result;
    if (event->served == TRACE_SERVED_STUB)
        return CL_INVALID_OPERATION;
    if (function->errcode < 0)
        return CL_SUCCESS;

    const cl_int *errcode = event_pointer(event, function->errcode);
    if (!event->result && os_readable(errcode, sizeof *errcode) != sizeof *errcode)
        return CL_INVALID_VALUE;
    return *errcode;
}

static inline void end_record(struct trace_call *call)
{
    const struct trace_event *event = &call->event;

    if (!event->is_shown || (trace_filter.wants_only_errors && !event->has_failed))
        return;
    formats_chosen.end(event, &call->draft);
    if (call->draft.record)
        output_write(&event->thread->writer, call->is_begun ? &call->entry : NULL,
                     call->draft.record);
    if (event->has_failed)
        checks_explain(event);
    else if (hints_doubt_success(event) && !os_libraries_are_gone())
        hints_explain(event);
}

uint64_t call_end(struct trace_call *call, uint64_t result)
{
    struct trace_event *event = &call->event;
    struct trace_thread *thread = event->thread;

    if (!thread)
        return result;

    struct os_errors errors = os_errors_save();
    thread_resume(thread);
    event->result = result;
    event->status = status_of(event);
    event->has_failed = event->status != CL_SUCCESS;
    if (call->is_followed) {
        loans_undo(event);
        checks_returned(event);
    }
    event->duration_ns = thread_now_ns(thread) - call->entered_ns;
    track_after(event);
    end_record(call);
    if (call->is_followed) {
        checks_after(event);
        loans_end(event);
    }
    if (call->draft.record)
        writer_give_back(&thread->writer, call->draft.record);
    thread_leave(thread);
    os_errors_restore(errors);
    return event->result;
}
