#include "parts.h"

#include "output/output.h"
#include "show_values.h"

void parts_result(struct record *record, const struct trace_event *call)
{
    enum trace_value value = call->function->result;

    if (value == TRACE_VALUE_ERROR)
        record_signed(record, call->status);
    else if (value == TRACE_VALUE_NOTHING)
        show_mark(record, "void", "null");
    else
        show_word(record, &call->thread->cache, value, 0, call->result);
}

void parts_text_line(void *context, const char *text)
{
    struct trace_thread *thread = context;
    struct record *record = output_open(&thread->writer);

    if (!record)
        return;
    record_bare(record, text);
    output_close(&thread->writer, record);
}

const struct object_name *parts_plan(struct record *record, const struct trace_event *call)
{
    const struct object_name *kernel = event_kernel(call);
    uint64_t kind = call->index;

    if (kernel)
        kind += kernel->serial * TRACE_FUNCTION_COUNT;
    record->plan = writer_plan(&call->thread->writer, (uint32_t)(kind % UINT32_MAX) + 1);
    return kernel;
}

void parts_kernel_name(struct record *record, const struct object_name *kernel)
{
    size_t length;
    const char *name = objects_kernel_name(kernel, &length);

    if (!name)
        return;
    record_add(record, ",\"kernel_name\":\"");
    record_add_padded(record, name, length, length);
    record_add(record, "\"");
}

void parts_outcome(struct record *record, const struct trace_event *call)
{
    static const char served_names[][16] = {
        [TRACE_SERVED_DRIVER] = "driver",
        [TRACE_SERVED_STUB] = "stub",
        [TRACE_SERVED_FALLBACK] = "fallback",
        [TRACE_SERVED_LOADER] = "loader",
    };

    if (call->served == TRACE_SERVED_DRIVER && call->function->result == TRACE_VALUE_ERROR &&
        call->status == CL_SUCCESS) {
        record_add(record, ",\"served\":\"driver\",\"result\":0,\"status\":\"CL_SUCCESS\"}");
        return;
    }

    const char *status = values_error_name(call->status);
    record_add(record, ",\"served\":");
    record_word(record, served_names[call->served]);
    record_add(record, ",\"result\":");
    parts_result(record, call);
    record_add(record, ",\"status\":\"");
    if (status)
        record_add(record, status);
    else
        record_signed(record, call->status);
    record_add(record, "\"}");
}

void parts_member(struct record *record, const char *name, const char *text)
{
    record_comma(record);
    record_key(record, name);
    record_add(record, "\"");
    if (text)
        record_escaped(record, text, strlen(text));
    record_add(record, "\"");
}

void parts_number(struct record *record, const char *name, uint64_t number)
{
    record_comma(record);
    record_key(record, name);
    record_number(record, number);
}

static void add_sizes(struct record *record, const char *name, const uint64_t *sizes,
                      uint64_t count)
{
    record_comma(record);
    record_key(record, name);
    record_add(record, "[");
    for (uint64_t i = 0; i < count; i++) {
        if (i)
            record_add(record, ",");
        record_number(record, sizes[i]);
    }
    record_add(record, "]");
}

void parts_span(struct record *record, const struct device_span *span)
{
    static const char clocks[][8] = {
        [SPAN_CLOCK_NONE] = "none", [SPAN_CLOCK_DEVICE] = "device", [SPAN_CLOCK_HOST] = "host"};
    const struct work_sizes *sizes = &span->sizes;

    record_add(record, "\"function\":\"");
    parts_function(record, &trace_functions[span->function]);
    record_add(record, "\",\"driver\":\"");
    parts_tag(record, span->tag);
    record_add(record, "\"");
    parts_member(record, "device", span->device);
    record_add(record, ",\"queue\":\"queue#");
    record_number(record, span->queue);
    record_add(record, "\"");
    parts_member(record, "clock", clocks[span->clock]);
    if (span->bytes)
        parts_number(record, "bytes", span->bytes);
    if (sizes->dimensions)
        add_sizes(record, "global_work_size", sizes->global, sizes->dimensions);
    if (sizes->local[0])
        add_sizes(record, "local_work_size", sizes->local, sizes->dimensions);
}
