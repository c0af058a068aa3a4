/* The records of different threads are not in order, so a release may come before the making. */
#include "held_objects.h"

#include "heap.h"
#include "totals/leak_sheet.h"
#include "totals/words.h"

struct held_object {
    char key[128];
    int64_t references;
    const char *driver, *type; /* NULL until its making has been seen */
    struct leak leak;
    struct held_object *previous, *next;
};

struct call {
    struct json_value record, args;
    const char *function, *driver;
};

static struct held_object *add_object(struct held_objects *held, const char *key)
{
    struct held_object *object = heap_zeroed(1, sizeof *object);

    if (object)
        text_add(&TEXT_IN(object->key), key);
    if (!object || !map_put_name(&held->by_key, object->key, object)) {
        free(object);
        return NULL;
    }
    object->previous = held->last;
    if (held->last)
        held->last->next = object;
    else
        held->first = object;
    held->last = object;
    return object;
}

static void remove_object(struct held_objects *held, struct held_object *object)
{
    map_remove_name(&held->by_key, object->key);
    if (object->previous)
        object->previous->next = object->next;
    else
        held->first = object->next;
    if (object->next)
        object->next->previous = object->previous;
    else
        held->last = object->previous;
    free(object);
}

/* Returns the object, unless its references have come to none. */
static struct held_object *count(struct held_objects *held, const struct call *call,
                                 struct json_value handle, int change)
{
    char key[sizeof held->first->key];
    struct text text = TEXT_IN(key);

    text_add_format(&text, "%llu/", (unsigned long long)json_number_of(call->record, "pid"));
    if (json_is(handle, "null") || !json_string(handle, &text))
        return NULL;

    struct held_object *object = map_get_name(&held->by_key, text_string(&text));
    if (!object)
        object = add_object(held, key);
    if (!object)
        return NULL;
    object->references += change;
    if (object->references)
        return object;
    remove_object(held, object);
    return NULL;
}

static void note_making(struct held_objects *held, const struct call *call,
                        struct json_value handle, bool is_svm)
{
    char name[sizeof held->first->leak.label];
    struct text text = TEXT_IN(name);

    json_string(handle, &text);

    size_t type_length = strcspn(text_string(&text), "#");
    if (!is_svm && !name[type_length])
        return;

    struct held_object *object = count(held, call, handle, 1);
    if (!object)
        return;
    object->driver = call->driver;
    object->leak = (struct leak){
        .made = {call->function, json_number_of(call->record, "start_ns"),
                 json_number_of(call->record, "tid")},
    };
    text_add(&TEXT_IN(object->leak.label), name);
    if (is_svm)
        object->type = words_keep("svm", strlen("svm"));
    else
        object->type = words_keep(name, type_length);
    if (is_svm || text_starts_with(call->function, "clCreateBuffer"))
        object->leak.bytes = json_number_of(call->args, "size");
}

static void note_listed(struct held_objects *held, const struct call *call, const char *member)
{
    struct json_value item = json_first(json_member(call->args, member));

    for (; item.document; item = json_next(item))
        note_making(held, call, item, false);
}

/* With a function of its own, the program frees the pointers through clSVMFree. */
static void note_svm_freed(struct held_objects *held, const struct call *call)
{
    struct json_value item = json_first(json_member(call->args, "svm_pointers"));
    uint64_t left = json_number_of(call->args, "num_svm_pointers");

    if (!json_is(json_member(call->args, "pfn_free_func"), "null"))
        return;
    for (; item.document && !json_is(item, "..."); item = json_next(item), left--)
        count(held, call, item, -1);
    if (left)
        held->has_lost_svm = true;
}

/* The only argument of a function that retains or releases. */
static struct json_value subject_of(const struct call *call)
{
    static const char *const names[] = {
        "event",   "memobj",  "kernel", "program",        "command_queue",
        "context", "sampler", "device", "command_buffer", "sema_object",
    };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct json_value value = json_member(call->args, names[i]);

        if (value.document)
            return value;
    }
    return (struct json_value){0};
}

void held_objects_add_call(struct held_objects *held, struct json_value record,
                           const char *function, const char *driver)
{
    struct call call = {record, json_member(record, "args"), function, driver};

    /* A failed link still makes a program. */
    note_making(held, &call, json_member(record, "result"), strcmp(function, "clSVMAlloc") == 0);
    if (!json_is(json_member(record, "status"), "CL_SUCCESS"))
        return;
    if (text_starts_with(function, "clEnqueue"))
        note_making(held, &call, json_member(call.args, "event"), false);
    if (text_starts_with(function, "clRetain"))
        count(held, &call, subject_of(&call), 1);
    else if (text_starts_with(function, "clRelease"))
        count(held, &call, subject_of(&call), -1);
    else if (strcmp(function, "clSVMFree") == 0)
        count(held, &call, json_member(call.args, "svm_pointer"), -1);
    else if (strcmp(function, "clEnqueueSVMFree") == 0)
        note_svm_freed(held, &call);
    else if (strcmp(function, "clCreateKernelsInProgram") == 0)
        note_listed(held, &call, "kernels");
    else if (text_starts_with(function, "clCreateSubDevices"))
        note_listed(held, &call, "out_devices");
}

void held_objects_write(const struct held_objects *held, const struct sheet *sheet)
{
    struct leak_group *groups = NULL;

    for (const struct held_object *object = held->first; object; object = object->next) {
        if (!object->type || object->references < 0)
            continue;
        if (!held->has_lost_svm || strcmp(object->type, "svm") != 0)
            leak_sheet_add(&groups, object->driver, object->type, &object->leak);
    }
    leak_sheet_write(sheet, groups);
    if (held->has_lost_svm)
        sheets_line(sheet,
                    "# SVM is not listed: the trace has only part of a list that was freed.");
}
