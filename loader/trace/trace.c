#include "trace.h"

#include "address.h"
#include "call.h"
#include "roster.h"
#include "route.h"
#include "sink.h"

static struct sink sink;
static uint64_t origin_ns;

const struct api_table *trace_start(const struct settings *settings)
{
    const struct setting *destination = &settings->of[SETTING_TRACE];

    origin_ns = platform_clock_ns();
    return destination->number && sink_open(&sink, destination) ? &trace_table : &route_table;
}

void trace_list_drivers(void)
{
    size_t count;
    struct vendor **vendors = roster_list(&count);

    for (size_t i = 0; sink.output && i < count; i++) {
        const struct vendor *vendor = vendors[i];
        char plain[2048], line[4096];
        struct text raw = TEXT_IN(plain), text = TEXT_IN(line);

        text_add_format(&raw, "# [%s] %s: %s, %s", vendor->driver->tag, vendor->driver->path,
                        vendor->name ? vendor->name : "",
                        vendor->version_text ? vendor->version_text : "");
        text_add_escaped(&text, text_string(&raw));
        text_end_line(&text);
        sink_write(&sink, &text);
    }
}

void trace_begin(struct trace_call *call, enum api_slot slot, const void *handle)
{
    *call = (struct trace_call){.slot = slot, .tag = "loader"};
    if (handle) {
        const struct vendor *vendor = roster_owner(handle);

        call->tag = vendor ? vendor->driver->tag : "unknown";
        call->is_stub = route_look_up(handle, slot) == vendor_stubs.slot[slot];
    }
    call->start_ns = platform_clock_ns();
}

void trace_end(const struct trace_call *call, cl_int status, const void *const *result)
{
    struct platform_errors errors = platform_errors_save();
    uint64_t took = platform_clock_ns() - call->start_ns, at = (call->start_ns - origin_ns) / 1000;
    const char *name = trace_error_name(status);
    char line[1024];
    struct text text = TEXT_IN(line);

    text_add_format(&text, "%lu.%06lu %lu/%lu [", (unsigned long)(at / 1000000),
                    (unsigned long)(at % 1000000), (unsigned long)platform_process_id(),
                    (unsigned long)platform_thread_id());
    text_add_escaped(&text, call->tag);
    text_add_format(&text, "] %s(...) = ", api_functions[call->slot].name);
    if (call->is_stub)
        text_add(&text, "CL_INVALID_OPERATION (not provided by this driver)");
    else if (result && status == CL_SUCCESS && *result)
        text_add_format(&text, "%#llx", (unsigned long long)(uintptr_t)*result);
    else if (result && status == CL_SUCCESS)
        text_add(&text, "NULL");
    else if (name)
        text_add(&text, name);
    else
        text_add_format(&text, "%d", (int)status);
    if (!call->is_stub)
        text_add_format(&text, " <%llu.%uus>", (unsigned long long)(took / 1000),
                        (unsigned)(took % 1000 / 100));
    text_end_line(&text);
    sink_write(&sink, &text);
    platform_errors_restore(errors);
}

static void *end_query(struct trace_call *call, struct address address)
{
    const void *result = address.function;

    if (address.asked)
        call->tag = address.asked->driver->tag;
    trace_end(call, CL_SUCCESS, &result);
    return address.function;
}

void *CL_API_CALL trace_clGetExtensionFunctionAddress(const char *func_name)
{
    struct trace_call call;

    trace_begin(&call, API_clGetExtensionFunctionAddress, NULL);
    return end_query(&call, address_by_suffix(func_name));
}

void *CL_API_CALL trace_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                                 const char *func_name)
{
    struct trace_call call;

    trace_begin(&call, API_clGetExtensionFunctionAddressForPlatform, NULL);
    return end_query(&call, address_for_platform(platform, func_name));
}
