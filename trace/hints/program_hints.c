/* Mistakes in building a program, and in taking a kernel from it. */
#include "events/arguments.h"
#include "heap.h"
#include "questions.h"
#include "rules.h"
#include "text.h"

enum {
    KERNEL_NAME = 1,
    OPTIONS = 3, /* of a build, a compilation and a link */
};

enum {
    MOST_DEVICES = 64,
    LONGEST_NAMES = 16 * 1024 * 1024,
};

static cl_program program_of(const struct trace_event *call)
{
    return question_subject(call, 0, TRACE_TYPE_program);
}

/* Copies as much of a string argument as fits and can be read. */
static const char *copy_argument(const struct trace_event *call, int index, struct text *copy)
{
    const char *string = event_pointer(call, index);
    size_t readable = arguments_readable(call, string, copy->capacity);

    for (size_t i = 0; i < readable && string[i]; i++)
        text_add_char(copy, string[i]);
    return text_string(copy);
}

void hint_kernel_names(const struct trace_event *call)
{
    char wanted[128];
    size_t size = question_ask(call, API_clGetProgramInfo, program_of(call), NULL,
                               CL_PROGRAM_KERNEL_NAMES, 0, NULL);

    if (!size || size > LONGEST_NAMES)
        return;

    char *names = heap_zeroed(size + sizeof "none", 1);
    if (!names)
        return;
    question_ask(call, API_clGetProgramInfo, program_of(call), NULL, CL_PROGRAM_KERNEL_NAMES, size,
                 names);
    if (!*names)
        memcpy(names, "none", sizeof "none");
    for (char *at = names; (at = strchr(at, ';'));)
        *at = ' ';
    hint(call, "the program has no kernel %s; its kernels are: %s",
         copy_argument(call, KERNEL_NAME, &TEXT_IN(wanted)), names);
    free(names);
}

void hint_never_built(const struct trace_event *call)
{
    cl_device_id devices[MOST_DEVICES] = {NULL};
    const struct object_name *name;

    if (call->index != API_clCreateKernel && call->index != API_clCreateKernelsInProgram)
        return;
    question_ask(call, API_clGetProgramInfo, program_of(call), NULL, CL_PROGRAM_DEVICES,
                 sizeof devices, (void *)devices);
    for (size_t i = 0; i < MOST_DEVICES && devices[i]; i++) {
        cl_build_status status = CL_BUILD_ERROR;

        question_ask(call, API_clGetProgramBuildInfo, program_of(call), devices[i],
                     CL_PROGRAM_BUILD_STATUS, sizeof status, &status);
        if (status != CL_BUILD_NONE)
            return;
    }
    name = event_find(call, program_of(call));
    if (name && devices[0])
        hint(call, "%s was never built; call clBuildProgram first", name->label);
}

void hint_build_options(const struct trace_event *call)
{
    static const char vendors[][12] = {"-cl-nv-", "-cl-intel-", "-cl-arm-", "-qcom-"};
    char buffer[RECORD_STRING_LIMIT];
    const char *options = copy_argument(call, OPTIONS, &TEXT_IN(buffer));

    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        const char *option = strstr(options, vendors[i]);

        if (option)
            hint(call, "%.*s is an option for one vendor's driver, which others refuse",
                 (int)strcspn(option, " "), option);
    }
}

void hint_no_linked_program(const struct trace_event *call)
{
    if (!call->result)
        hint(call, "the driver returned no program, so there is no log to show");
}
