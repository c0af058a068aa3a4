/* Asks the driver of a failed call about its objects, unseen by the trace and the program. A query
 * of NULL, or one that fails, gives 0 or NULL. */
#pragma once

#include "events/event.h"

/* An argument that is safe to ask about, or else NULL: the driver may have refused the call before
 * it looked at that one. */
void *question_subject(const struct trace_event *call, int index, enum trace_type type);

/* `slot` is that of a function like clGetDeviceInfo or, with a `device`, one like
 * clGetKernelWorkGroupInfo. Returns the size of the whole answer. `out` may be NULL. */
size_t question_ask(const struct trace_event *call, enum api_slot slot, void *object, void *device,
                    cl_uint name, size_t room, void *out);

uint64_t question_number(const struct trace_event *call, enum api_slot slot, void *object,
                         cl_uint name);
void *question_handle(const struct trace_event *call, enum api_slot slot, void *object,
                      cl_uint name);

/* A number of each of a context's devices, at its largest. */
uint64_t question_largest(const struct trace_event *call, cl_context context, cl_device_info name);

/* Writes a hint about the call. */
void hint(const struct trace_event *call, const char *format, ...) COMPILER_PRINTF(2, 3);
