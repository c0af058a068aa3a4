#include "questions.h"

#include "events/values.h"
#include "formats/formats.h"
#include "slots.h"
#include "text.h"

enum {
    MOST_DEVICES = 64
};

typedef cl_int(CL_API_CALL *query_fn)(void *, cl_uint, size_t, void *, size_t *);
typedef cl_int(CL_API_CALL *device_query_fn)(void *, void *, cl_uint, size_t, void *, size_t *);

/* The call was routed by its first argument. A filter may hide how an object came to be. */
void *question_subject(const struct trace_event *call, int index, enum trace_type type)
{
    void *handle = event_pointer(call, index);
    const struct object_name *name = event_find(call, handle);

    if (!name && (index == 0 || index == call->function->kernel))
        return handle;
    if (!name || name->type != type || name->platform != call->platform ||
        objects_has(name->object, OBJECT_RELEASED))
        return NULL;
    return handle;
}

size_t question_ask(const struct trace_event *call, enum api_slot slot, void *object, void *device,
                    cl_uint name, size_t room, void *out)
{
    api_fn function = slots_function(call->platform, slot);
    cl_int status = CL_INVALID_VALUE;
    size_t size = 0;

    if (object && trace_functions[slot].count == 5)
        status = ((query_fn)function)(object, name, room, out, &size);
    else if (object && device)
        status = ((device_query_fn)function)(object, device, name, room, out, &size);
    if (status != CL_SUCCESS)
        return 0;
    return size;
}

uint64_t question_number(const struct trace_event *call, enum api_slot slot, void *object,
                         cl_uint name)
{
    uint64_t answer = 0;
    size_t size = question_ask(call, slot, object, NULL, name, sizeof answer, &answer);

    if (!size)
        return 0;
    return values_load(&answer, size);
}

void *question_handle(const struct trace_event *call, enum api_slot slot, void *object,
                      cl_uint name)
{
    return (void *)(uintptr_t)question_number(call, slot, object, name);
}

uint64_t question_largest(const struct trace_event *call, cl_context context, cl_device_info name)
{
    cl_device_id devices[MOST_DEVICES] = {NULL};
    uint64_t largest = 0;

    question_ask(call, API_clGetContextInfo, context, NULL, CL_CONTEXT_DEVICES, sizeof devices,
                 (void *)devices);
    for (size_t i = 0; i < MOST_DEVICES && devices[i]; i++) {
        uint64_t number = question_number(call, API_clGetDeviceInfo, devices[i], name);

        if (number > largest)
            largest = number;
    }
    return largest;
}

void hint(const struct trace_event *call, const char *format, ...)
{
    char words[RECORD_STRING_LIMIT];
    struct text text = TEXT_IN(words);
    va_list args;

    va_start(args, format);
    text_add_vformat(&text, format, args);
    va_end(args);
    formats_chosen.note(call, "hint", words, text.length);
}
