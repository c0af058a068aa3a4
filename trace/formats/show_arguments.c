#include "show_arguments.h"

#include "events/arguments.h"
#include "show_scalars.h"
#include "show_values.h"

enum {
    PAGE = 4096,
    LONGEST_CHARACTER = 4, /* so much more is read, to finish the one at which a string is cut */
    SOURCE_SHOWN = 256,
};

struct string {
    const char *data;
    size_t length; /* 0 if it ends with a NUL */
    bool is_in_doubt;
};

/* Goes a page at a time, so as to read nothing past the string's end. False if it cannot be read.
 */
static bool add_string(struct record *record, struct string string, size_t limit)
{
    size_t wanted = limit + LONGEST_CHARACTER, size = 0;
    bool has_ended = false;

    if (string.length && string.length < wanted)
        wanted = string.length;
    for (; size < wanted; size++) {
        const char *at = string.data + size;
        bool is_new_page = !size || (uintptr_t)at % PAGE == 0;

        if (is_new_page && string.is_in_doubt && !os_readable(at, 1))
            break;
        has_ended = !string.length && !*at;
        if (has_ended)
            break;
    }
    if (!size && !has_ended)
        return false;

    bool has_more = !has_ended;
    if (string.length)
        has_more = size < string.length;
    if (has_more && size > limit)
        size = limit;
    record_string(record, string.data, size, has_more);
    return true;
}

static void add_address(struct record *record, const void *pointer)
{
    show_word(record, NULL, TRACE_VALUE_POINTER, 0, (uintptr_t)pointer);
}

/* `lengths` may be empty. */
static void add_string_list(struct record *record, const struct values *pointers,
                            const struct values *lengths, bool is_in_doubt)
{
    size_t i = 0;

    for (; i < pointers->count && i < RECORD_LIST_LIMIT && !record_is_full(record); i++) {
        struct string string = {
            .data = (const char *)(uintptr_t)values_word(pointers, i),
            .length = (size_t)values_word(lengths, i),
            .is_in_doubt = is_in_doubt,
        };

        if (!string.data || !add_string(record, string, SOURCE_SHOWN))
            add_address(record, string.data);
        if (i + 1 < pointers->count)
            record_comma(record);
    }
    if (i < pointers->count)
        record_word(record, "...");
}

static bool add_strings(struct record *record, const struct trace_event *call, int index)
{
    const struct trace_param *param = &call->params[index];
    struct values pointers = arguments_input(call, index), lengths = {0};

    if (param->other >= 0)
        lengths = arguments_input(call, param->other);
    if (lengths.data && !lengths.count)
        return false;
    if (!pointers.count && event_word(call, param->count))
        return false;
    show_mark(record, "{", "[");
    add_string_list(record, &pointers, &lengths, arguments_are_in_doubt(call));
    show_mark(record, "}", "]");
    return true;
}

static bool add_properties(struct record *record, const struct trace_event *call, int index)
{
    const struct trace_param *param = &call->params[index];
    struct values words = {.data = event_pointer(call, index), .size = param->size};

    /* The reader stops at the final zero, so this only bounds it. */
    words.count =
        arguments_readable(call, words.data, (RECORD_LIST_LIMIT + 2) * words.size) / words.size;
    if (!words.count)
        return false;
    if (param->form == TRACE_FORM_PARTITION)
        show_partition(record, &words);
    else
        show_properties(record, &call->thread->cache, &words);
    return true;
}

static inline bool add_bytes(struct record *record, const struct trace_event *call, int index)
{
    const void *data = event_pointer(call, index);
    size_t size = (size_t)call->args[call->params[index].count];
    size_t needed = size;

    if (needed > SHOW_BYTES_LIMIT)
        needed = SHOW_BYTES_LIMIT;
    if (!size || arguments_readable(call, data, needed) != needed)
        return false;

    struct scalar_type type;
    bool is_typed = call->index == API_clSetKernelArg && scalars_type(call, &type);
    if (!is_typed || record->is_json)
        show_bytes(record, &call->thread->cache, data, size);
    if (is_typed)
        show_scalars(record, &type, data);
    return true;
}

static bool add_values(struct record *record, const struct trace_event *call, int index)
{
    enum trace_form form = call->params[index].form;
    bool is_output = form >= TRACE_FORM_OUT_ONE;
    struct object_cache *cache = &call->thread->cache;
    struct values values;

    if (is_output)
        values = arguments_output(call, index);
    else
        values = arguments_input(call, index);
    if (!values.count)
        return false;
    if (values.value == TRACE_VALUE_STRINGS) {
        record_add(record, "[");
        add_string_list(record, &values, &(struct values){0}, true);
        record_add(record, "]");
    } else if (form == TRACE_FORM_ANSWER || form == TRACE_FORM_OUT_ANSWER) {
        show_answer(record, cache, &values);
    } else if (form == TRACE_FORM_ONE || (form == TRACE_FORM_OUT_ONE && record->is_json)) {
        show_one(record, cache, &values);
    } else {
        show_list(record, cache, &values, is_output);
    }
    return true;
}

/* False if the pointer was not followed. */
static bool add_target(struct record *record, const struct trace_event *call, int index)
{
    switch (call->params[index].form) {
    case TRACE_FORM_BYTES:
        return add_bytes(record, call, index);
    case TRACE_FORM_STRING: {
        struct string string = {.data = event_pointer(call, index),
                                .is_in_doubt = arguments_are_in_doubt(call)};

        return add_string(record, string, RECORD_STRING_LIMIT);
    }
    case TRACE_FORM_STRINGS:
        return add_strings(record, call, index);
    case TRACE_FORM_PROPERTIES:
    case TRACE_FORM_PARTITION:
        return add_properties(record, call, index);
    default:
        return add_values(record, call, index);
    }
}

/* Numbers and known handles are most of all arguments, so they take no further call. */
static inline void add_plain(struct record *record, struct object_cache *cache,
                             const struct trace_param *param, uint64_t word)
{
    if (param->size == 4)
        word = (uint32_t)word;
    if (param->value == TRACE_VALUE_NUMBER) {
        record_number(record, word);
        return;
    }
    if (param->value == TRACE_VALUE_OBJECT) {
        const struct object_name *name = objects_find(cache, (void *)(uintptr_t)word);

        if (name) {
            show_object(record, name);
            return;
        }
    }
    show_word(record, cache, param->value, param->detail, word);
}

static COMPILER_NOINLINE void add_pointer(struct record *record, const struct trace_event *call,
                                          int index)
{
    if (!call->args[index] || index == call->lent_count)
        record_null(record);
    else if (!add_target(record, call, index))
        add_address(record, event_pointer(call, index));
}

/* Whatever the loop needs is copied first, since a store of a character could change anything. */
static void add_until(const struct trace_event *call, struct draft *draft, unsigned end)
{
    struct record *record = draft->record;
    struct object_cache *cache = &call->thread->cache;
    const uint64_t *args = call->args;
    unsigned index = draft->shown_args;

    draft->shown_args = end;
    for (const struct trace_param *param = &call->params[index]; index < end; index++, param++) {
        if (param->form == TRACE_FORM_HIDDEN)
            continue;
        if (record->is_json) {
            record_add_padded(record, ",", 1, index != 0);
            record_add_padded(record, trace_keys + param->key_start, TRACE_KEY_SIZE,
                              param->key_length);
        } else if (index) {
            record_add(record, ", ");
        }
        if (record_is_full(record))
            record_word(record, "...");
        else if (param->form == TRACE_FORM_PLAIN)
            add_plain(record, cache, param, args[index]);
        else
            add_pointer(record, call, (int)index);
    }
}

/* In clEnqueue...(..., 1, &event, &event) the call overwrites its own wait list. */
static inline bool overwrites_wait_list(const struct trace_event *call)
{
    int event = call->function->event, list = call->function->wait_list;

    if (event < 0 || list < 0)
        return false;

    uint64_t size = event_word(call, call->params[list].count) * sizeof(cl_event);
    return call->args[event] - call->args[list] < size;
}

void show_early_arguments(const struct trace_event *call, struct draft *draft)
{
    const struct trace_function *function = call->function;

    draft->shown_args = 0;
    if (overwrites_wait_list(call))
        add_until(call, draft, function->inputs);
    else
        add_until(call, draft, function->early);
}

void show_other_arguments(const struct trace_event *call, struct draft *draft)
{
    add_until(call, draft, call->function->count);
}
