/* What the generated wrappers use to record a call. */
#pragma once

#include "vendor.h"

extern const struct api_table trace_table;

/* NULL for a code that the installed headers do not name. */
const char *trace_error_name(cl_int code);

struct trace_call {
    enum api_slot slot;
    const char *tag;
    bool is_stub;
    uint64_t start_ns;
};

/* `handle` is the one that the call routes on, or NULL if the loader answers. */
void trace_begin(struct trace_call *call, enum api_slot slot, const void *handle);

/* `result` is the handle or pointer returned, for the functions that return one. */
void trace_end(const struct trace_call *call, cl_int status, const void *const *result);

void *CL_API_CALL trace_clGetExtensionFunctionAddress(const char *func_name);
void *CL_API_CALL trace_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                                 const char *func_name);
