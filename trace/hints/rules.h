/* What the rules in checks/hints.c do. Each looks for one kind of mistake in a call, and writes a
 * hint only if the driver's own answers establish it. */
#pragma once

#include "events/event.h"

/* kernel_hints.c */
void hint_argument_index(const struct trace_event *call);
void hint_argument_form(const struct trace_event *call);
void hint_local_argument(const struct trace_event *call);
void hint_unset_arguments(const struct trace_event *call);
void hint_work_group(const struct trace_event *call);
void hint_local_memory(const struct trace_event *call);

/* memory_hints.c */
void hint_buffer_range(const struct trace_event *call);
void hint_buffer_size(const struct trace_event *call);
void hint_host_pointer(const struct trace_event *call);
void hint_sub_buffer(const struct trace_event *call);
void hint_image_format(const struct trace_event *call);

/* program_hints.c */
void hint_kernel_names(const struct trace_event *call);
void hint_never_built(const struct trace_event *call);
void hint_build_options(const struct trace_event *call);
void hint_no_linked_program(const struct trace_event *call);

/* other_hints.c */
void hint_missing_function(const struct trace_event *call);
void hint_profiling(const struct trace_event *call);
void hint_other_context(const struct trace_event *call);
void hint_device_types(const struct trace_event *call);
void hint_short_answer(const struct trace_event *call);
