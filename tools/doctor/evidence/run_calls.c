#include "run_calls.h"

#include "map.h"

enum {
    MOST_NOTES = 8,
    MOST_HINTS = 4,
    LONGEST_NAME = 256,
};

bool run_calls_is_query(const char *function)
{
    return text_starts_with(function, "clGet");
}

bool run_calls_is_release(const char *function)
{
    return text_starts_with(function, "clRelease") || strcmp(function, "clSVMFree") == 0;
}

/* A member's text, which is kept once however often it comes; or NULL. */
static const char *name_in(struct json_value record, const char *member)
{
    static struct map names;
    char buffer[LONGEST_NAME];
    struct text text = TEXT_IN(buffer);

    if (!json_string(json_member(record, member), &text))
        return NULL;

    char *name = map_get_name(&names, text_string(&text));
    if (!name) {
        name = format("%s", buffer);
        map_put_name(&names, name, name);
    }
    return name;
}

static void remove_at(void *items, size_t *count, size_t index, size_t size)
{
    char *place = (char *)items + index * size;

    memmove(place, place + size, (--*count - index) * size);
}

static struct run_call *find_call(struct run_call *list, size_t count, uint64_t pid, uint64_t seq)
{
    for (size_t i = count; i--;) {
        if (list[i].pid == pid && list[i].seq == seq)
            return &list[i];
    }
    return NULL;
}

static struct run_call call_in(struct json_value record)
{
    return (struct run_call){
        .function = name_in(record, "function"),
        .driver = name_in(record, "driver"),
        .kernel = name_in(record, "kernel_name"),
        .status = name_in(record, "status"),
        .pid = json_number_of(record, "pid"),
        .tid = json_number_of(record, "tid"),
        .seq = json_number_of(record, "seq"),
    };
}

static void begin_call(struct run_calls *calls, const struct run_call *call)
{
    if (calls->open_count == RUN_MOST_OPEN)
        remove_at(calls->open, &calls->open_count, 0, sizeof *call);
    calls->open[calls->open_count++] = *call;
}

static void add_failure(struct run_calls *calls, struct run_call call)
{
    if (!call.status)
        call.status = "";
    for (size_t i = calls->failure_count; i--;) {
        const struct run_call *known = &calls->failures[i];

        if (known->function == call.function && known->driver == call.driver &&
            strcmp(known->status, call.status) == 0)
            remove_at(calls->failures, &calls->failure_count, i, sizeof call);
    }
    if (calls->failure_count == RUN_MOST_FAILURES)
        remove_at(calls->failures, &calls->failure_count, 0, sizeof call);
    calls->failures[calls->failure_count++] = call;
}

/* With no queue, on every queue of that process. */
static void forget_launches(struct run_calls *calls, uint64_t pid, const char *queue)
{
    for (size_t i = calls->launch_count; i--;) {
        const struct run_launch *launch = &calls->launches[i];

        if (launch->pid == pid && (!queue || launch->queue == queue))
            remove_at(calls->launches, &calls->launch_count, i, sizeof *launch);
    }
}

static bool is_blocking(struct json_value args)
{
    static const char *const names[] = {"blocking_read", "blocking_write", "blocking_map",
                                        "blocking_copy"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct json_value value = json_member(args, names[i]);

        if (json_is(value, "true") || json_is(value, "CL_TRUE") || json_number_of(args, names[i]))
            return true;
    }
    return false;
}

static void follow_launches(struct run_calls *calls, const struct run_call *call,
                            struct json_value args)
{
    if (strcmp(call->function, "clWaitForEvents") == 0) {
        forget_launches(calls, call->pid, NULL);
    } else if (strcmp(call->function, "clFinish") == 0 || is_blocking(args)) {
        forget_launches(calls, call->pid, name_in(args, "command_queue"));
    } else if (call->kernel && text_starts_with(call->function, "clEnqueue")) {
        if (calls->launch_count == RUN_MOST_LAUNCHES)
            remove_at(calls->launches, &calls->launch_count, 0, sizeof *calls->launches);
        calls->launches[calls->launch_count++] =
            (struct run_launch){call->kernel, name_in(args, "command_queue"), call->pid};
    }
}

/* Clean-up often waits for the queue first, and that is no work either. */
static void note_success(struct run_calls *calls, const struct run_call *call)
{
    const char *function = call->function;

    if (run_calls_is_release(function) || text_starts_with(function, "clRetain") ||
        strcmp(function, "clFinish") == 0 || strcmp(function, "clFlush") == 0)
        return;
    for (size_t i = 0; i < calls->failure_count; i++) {
        struct run_call *failure = &calls->failures[i];

        if (failure->pid != call->pid)
            continue;
        failure->had_call_after = true;
        failure->had_work_after |= !run_calls_is_query(function);
    }
}

static void end_call(struct run_calls *calls, struct run_call call, struct json_value record)
{
    struct run_call *begun = find_call(calls->open, calls->open_count, call.pid, call.seq);
    struct json_value status = json_member(record, "status");

    if (begun) {
        call.notes = begun->notes;
        remove_at(calls->open, &calls->open_count, (size_t)(begun - calls->open), sizeof call);
    }
    calls->count++;
    if (status.document && !json_is(status, "CL_SUCCESS")) {
        add_failure(calls, call);
        return;
    }
    for (size_t i = 0; i < call.notes.count && calls->messages.count < MOST_NOTES; i++) {
        if (!strings_have(&calls->messages, call.notes.items[i]))
            strings_add(&calls->messages, call.notes.items[i]);
    }
    note_success(calls, &call);
    follow_launches(calls, &call, json_member(record, "args"));
}

static void add_note(struct strings *notes, struct json_value record, size_t most)
{
    if (notes->count >= most)
        return;

    const char *text = json_text_of(record, "text");
    if (text && !strings_have(notes, text))
        strings_add(notes, text);
}

/* A driver's own words come first and may be many, so room is kept for the hints. */
static void take_note(struct run_calls *calls, struct json_value record)
{
    uint64_t pid = json_number_of(record, "pid"), seq = json_number_of(record, "seq");
    struct run_call *call = find_call(calls->failures, calls->failure_count, pid, seq);
    bool is_hint = json_is(json_member(record, "kind"), "hint");
    size_t most = MOST_NOTES;

    if (is_hint)
        most += MOST_HINTS;
    if (!call)
        call = find_call(calls->open, calls->open_count, pid, seq);
    if (call)
        add_note(&call->notes, record, most);
    else if (is_hint || json_is(json_member(record, "kind"), "driver"))
        add_note(&calls->messages, record, most);
}

void run_calls_take(struct run_calls *calls, struct json_value record)
{
    struct json_value type = json_member(record, "type");

    if (json_is(type, "note")) {
        take_note(calls, record);
        return;
    }

    struct run_call call = call_in(record);
    if (!call.function || !call.driver)
        return;
    if (json_is(type, "begin"))
        begin_call(calls, &call);
    else if (json_is(type, "call"))
        end_call(calls, call, record);
}

const struct run_call *run_calls_of_thread(const struct run_calls *calls, uint64_t tid)
{
    for (size_t i = calls->open_count; i--;) {
        if (calls->open[i].tid == tid)
            return &calls->open[i];
    }
    return NULL;
}
