/* CLSHIM_SYNC: waits for each command that the model in pending/ says can finish by itself. */
#include "check.h"
#include "commands.h"
#include "events/loans.h"
#include "events/setup.h"
#include "events/values.h"
#include "formats/formats.h"
#include "os_output.h"
#include "pending.h"
#include "unfinished.h"

enum {
    NVIDIA_FAULT = -9999
};

static bool is_excepted(const struct trace_event *call)
{
    const struct selection *globs = &trace_setup.sync_except;
    bool is_matched = false;

    for (size_t i = 0; i < globs->count; i++) {
        if (!text_matches(globs->items[i].pattern, commands_name(call)))
            continue;
        if (globs->items[i].excludes)
            return false;
        is_matched = true;
    }
    return is_matched;
}

static void before(struct trace_event *call)
{
    if (is_excepted(call))
        pending_hold(call->loans.pending.queue);
    loans_borrow_event(call);
}

/* Whoever watches a program hang looks at its terminal, wherever the trace goes. */
static void say_slow(void *context)
{
    static _Atomic(const char *) last_named;
    const struct trace_event *call = context;
    const char *name = commands_name(call);
    char words[RECORD_STRING_LIMIT];
    struct text text = TEXT_IN(words);

    if (atomic_exchange(&last_named, name) == name)
        return;
    text_add(&text, "clshim: ");

    const char *note = words + text.length;
    text_add(&text, "still waiting for ");
    text_add_escaped(&text, name);
    text_add(&text, ". If it polls memory that the program sets later, it cannot end: leave it out "
                    "with --sync-except or CLSHIM_SYNC_EXCEPT=");
    text_add_escaped(&text, name);
    text_string(&text);
    formats_note(call, "sync", "%s", note);
    if (formats_chosen.note && !trace_setup.writes_file)
        return;
    text_end_line(&text);
    os_output_write(os_output_stderr(), words, text.length, &(struct cause){0});
}

/* A call that fails gives no event. A map has given its pointer, and so stays a success. */
static void fail_call(struct trace_event *call, cl_event event)
{
    cl_event *given = event_pointer(call, call->function->event);

    if (call->function->result != TRACE_VALUE_ERROR)
        return;
    if (given)
        *given = NULL;
    call->loans.event = event;
    event_set_status(call, call->loans.late_failure);
}

static void returned(struct trace_event *call)
{
    struct pending_wait wait = {
        .queue = call->loans.pending.queue,
        .event = loans_event(call),
        .on_slow = say_slow,
        .context = call,
    };

    if (!wait.event || !wait.queue)
        return;
    if (thread_is_nested(call->thread))
        call->loans.verdict = PENDING_IN_CALLBACK;
    else
        call->loans.verdict = pending_wait(&wait);
    call->loans.was_awaited = call->loans.verdict == PENDING_FREE;
    call->loans.late_failure = wait.status;
    if (wait.status != CL_SUCCESS)
        fail_call(call, wait.event);
}

static void note_failure(const struct trace_event *call)
{
    cl_int status = call->loans.late_failure;
    const char *error = values_error_name(status), *meaning = "";

    if (!error)
        error = "an error";
    if (status == NVIDIA_FAULT)
        meaning = ". NVIDIA's driver gives this for an illegal memory access, such as a read or "
                  "write out of bounds, after which the context is lost";
    formats_note(call, "sync", "%s failed while it ran: %s (%d)%s", commands_name(call), error,
                 (int)status, meaning);
}

/* Of a run of commands that are not waited for, only the first gets a note. */
static void after(struct trace_event *call)
{
    const struct object_name *queue = event_find(call, call->loans.pending.queue);
    enum pending_verdict verdict = call->loans.verdict;
    bool was_noted = false;

    if (queue && call->loans.was_awaited)
        queue->object->flags &= ~(unsigned)OBJECT_UNAWAITED;
    else if (queue && verdict != PENDING_FREE)
        was_noted = atomic_fetch_or(&queue->object->flags, OBJECT_UNAWAITED) & OBJECT_UNAWAITED;
    if (call->loans.late_failure != CL_SUCCESS)
        note_failure(call);
    if (verdict == PENDING_FREE || was_noted || !call->is_shown)
        return;

    const char *reason = pending_reason(verdict);
    if (is_excepted(call))
        reason = "CLSHIM_SYNC_EXCEPT names it";
    formats_note(call, "sync", "%s is not waited for, because %s", commands_name(call), reason);
}

static bool follows(size_t index)
{
    return commands_do_work(index) && unfinished_shape(index);
}

static bool is_wanted(const struct trace_format *format)
{
    (void)format;
    return trace_setup.syncs;
}

const struct trace_check sync_check = {
    .is_wanted = is_wanted,
    .follows = follows,
    .before = before,
    .returned = returned,
    .after = after,
};
