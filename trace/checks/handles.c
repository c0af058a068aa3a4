#include "handles.h"

#include "check.h"
#include "events/arguments.h"
#include "events/filter.h"
#include "formats/formats.h"
#include "formats/leaks.h"

enum {
    ANY_TYPE = TRACE_TYPE_COUNT,
    MOST_LISTED = 4096,
};

/* An object is hinted at once for each run of calls of one function. */
static bool is_news(const struct trace_event *call, const struct object_name *name)
{
    unsigned mark = (unsigned)call->index + 1;

    return atomic_exchange(&name->object->hinted, mark) != mark;
}

/* An object can outlive the program's last reference, and be handed back by a query or a callback.
 * But no such handle may be released. */
static bool is_surely_stale(const struct trace_event *call, const struct object_name *name)
{
    return !objects_are_in_doubt() && (!objects_has(name->object, OBJECT_BORROWED) ||
                                       call->function->effect == TRACE_EFFECT_RELEASE);
}

static void hint_stale(const struct trace_event *call, const struct object_name *name)
{
    struct object_deed made, released;
    char words[256];
    struct text text = TEXT_IN(words);

    if (!objects_history(name, &made, &released) || !is_news(call, name))
        return;
    leaks_add_deed(&text, &released);
    text_add(&text, ", and made by ");
    leaks_add_deed(&text, &made);
    formats_note(call, "hint", "%s is given %s, which was released by %s", call->function->name,
                 name->label, text_string(&text));
}

/* Returns whether the handle looks wrong. */
static bool inspect(const struct trace_event *call, const void *handle, unsigned type,
                    bool was_refused)
{
    if (!handle)
        return false;

    const struct object_name *name = event_find(call, handle);
    if (!name || name->type > TRACE_TYPE_event)
        return false;

    bool fits = name->type == type;
    if (type == ANY_TYPE)
        fits = name->type == TRACE_TYPE_mem || name->type == TRACE_TYPE_sampler;
    if (objects_has(name->object, OBJECT_RELEASED)) {
        if (fits && (was_refused || is_surely_stale(call, name)))
            hint_stale(call, name);
        return true;
    }

    bool is_foreign =
        name->platform && call->platform && name->platform->driver != call->platform->driver;
    if (type != ANY_TYPE && !fits && is_news(call, name))
        formats_note(call, "hint", "%s is given %s where it takes a handle of the kind %s",
                     call->function->name, name->label, trace_type_names[type]);
    else if (fits && is_foreign && is_news(call, name))
        formats_note(call, "hint", "%s is a call to %s, and is given %s, which belongs to %s",
                     call->function->name, call->tag->name, name->label,
                     tags_of(name->platform)->name);
    if (type == ANY_TYPE)
        return fits && is_foreign;
    return !fits || is_foreign;
}

static bool inspect_argument(const struct trace_event *call, int index, bool was_refused)
{
    const struct trace_param *param = &call->params[index];
    const void *const *list = event_pointer(call, index);
    bool is_bytes = param->form == TRACE_FORM_BYTES, is_wrong = false;

    if (!is_bytes && param->detail > TRACE_TYPE_event)
        return false;
    if (param->form == TRACE_FORM_PLAIN)
        return inspect(call, list, param->detail, was_refused);

    uint64_t count = 1;
    unsigned type = param->detail;
    if (param->count >= 0)
        count = event_word(call, param->count);
    if (is_bytes && count != sizeof(void *))
        return false;
    if (is_bytes) {
        count = 1;
        type = ANY_TYPE;
    }
    if (!count || count > MOST_LISTED ||
        !arguments_seem_readable(call, list, (size_t)count * sizeof(void *)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const void *handle = (void *)(uintptr_t)values_load(list + i, sizeof(void *));

        is_wrong |= inspect(call, handle, type, was_refused);
    }
    return is_wrong;
}

/* What a driver passes to itself is its own affair. */
static bool inspect_all(const struct trace_event *call, bool was_refused)
{
    bool is_wrong = false;

    if (!call->is_shown || !formats_chosen.note || thread_is_nested(call->thread))
        return false;
    for (int index = 0; call->function->handles >> index; index++) {
        if (call->function->handles >> index & 1)
            is_wrong |= inspect_argument(call, index, was_refused);
    }
    return is_wrong;
}

bool handles_inspect(const struct trace_event *call)
{
    return inspect_all(call, false);
}

static bool can_give_handles(const struct trace_function *function)
{
    for (size_t i = 0; i < function->count; i++) {
        if (trace_params[function->first_param + i].form == TRACE_FORM_OUT_ANSWER)
            return true;
    }
    return false;
}

/* A query that is not followed may hand an object back unseen. */
void handles_start(void)
{
    for (size_t i = 0; i < API_SLOT_COUNT; i++) {
        if (!trace_filter.shows_function[i] && can_give_handles(&trace_functions[i]))
            objects_doubt();
    }
}

static void explain(const struct trace_event *call)
{
    static const cl_int refusals[] = {
        CL_INVALID_DEVICE,     CL_INVALID_CONTEXT,   CL_INVALID_COMMAND_QUEUE,
        CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER,   CL_INVALID_PROGRAM,
        CL_INVALID_KERNEL,     CL_INVALID_ARG_VALUE, CL_INVALID_EVENT_WAIT_LIST,
        CL_INVALID_EVENT,
    };

    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (call->status == refusals[i])
            inspect_all(call, true);
    }
}

static bool follows(size_t index)
{
    return index == API_clSetEventCallback || index == API_clSetMemObjectDestructorCallback ||
           index == API_clSetContextDestructorCallback || index == API_clLinkProgram ||
           index == API_clSetProgramReleaseCallback || index == API_clBuildProgram ||
           index == API_clCompileProgram;
}

/* A link's callback can be given its program before the trace has seen it. */
static void before(struct trace_event *call)
{
    const struct object_name *name = event_find(call, event_pointer(call, 0));
    bool is_build = call->index == API_clBuildProgram || call->index == API_clCompileProgram ||
                    call->index == API_clLinkProgram;

    /* A build's callback and its data come last, but for a link's status. */
    int callback = call->function->count - 2 - (call->index == API_clLinkProgram);
    if (is_build && !call->args[callback])
        return;
    if (call->index == API_clLinkProgram)
        objects_doubt();
    else if (name)
        name->object->flags |= OBJECT_BORROWED;
}

static bool is_wanted(const struct trace_format *format)
{
    return format->note && format->begin;
}

const struct trace_check handles_check = {
    .is_wanted = is_wanted, .follows = follows, .before = before, .explain = explain};
