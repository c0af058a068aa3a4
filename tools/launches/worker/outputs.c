#include "outputs.h"

#include "heap.h"
#include "types.h"
#include "worker.h"

struct hearing {
    const struct kernel_run *run;
    struct tolerance tolerance;
    size_t memory;
    const char *expected, *got;
};

static const struct element plain_byte = {.class = ELEMENT_BITS, .size = 1};

static void tell(const struct kernel_run *run, cl_uint index, struct element element,
                 const struct difference *found)
{
    char name[256] = "", facts[512];
    struct text text = TEXT_IN(facts);

    CL(clGetKernelArgInfo)(run->kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    text_add_format(&text, "{\"type\": \"%s\", \"count\": %llu, \"total\": %llu, \"index\": %llu, ",
                    elements_name(element), (unsigned long long)found->count,
                    (unsigned long long)found->total, (unsigned long long)found->first);
    text_add_format(&text, "\"captured\": \"%s\", \"replayed\": \"%s\", \"largest_error\": %llu",
                    found->expected, found->got, (unsigned long long)found->distance);
    if (element.class == ELEMENT_FLOAT)
        text_add_format(&text, ", \"largest_relative_error\": \"%.3g\"", found->relative);
    if (element.stride)
        text_add_format(&text, ", \"member_offset\": %zu", element.offset);
    text_add(&text, "}");
    helper_tell((struct probe_message){
        .kind = PROBE_DIFFERENCE, .number = index, .fields = {name, text_string(&text)}});
}

static bool repeats_earlier(const struct launch *launch, cl_uint index)
{
    const struct argument *argument = &launch->arguments[index];

    for (const struct argument *other = launch->arguments; other != argument; other++) {
        if (other->kind == ARGUMENT_MEMORY && other->memory == argument->memory &&
            other->offset == argument->offset && other->size == argument->size)
            return true;
    }
    return false;
}

/* Returns whether `size` bytes from `offset` differ. What is left over of an element is bytes. */
static bool judge_range(const struct hearing *hearing, cl_uint index, size_t offset, size_t size)
{
    const char *expected = hearing->expected + offset, *got = hearing->got + offset;

    if (memcmp(expected, got, size) == 0)
        return false;

    const struct type *type = types_of_argument(hearing->run, index);
    const struct element *parts = type->parts;
    size_t count = type->count;
    size_t whole = size - size % (parts->stride ? parts->stride : parts->size);
    bool differs = false;

    if (memcmp(expected + whole, got + whole, size - whole) != 0) {
        parts = &plain_byte;
        count = 1;
    }
    for (size_t i = 0; i < count; i++) {
        struct difference found =
            elements_compare(parts[i], hearing->tolerance, expected, got, size);

        if (found.count)
            tell(hearing->run, index, parts[i], &found);
        differs |= found.count > 0;
    }
    return differs;
}

/* A kernel may reach what comes before a pointer into SVM. */
static bool judge_arguments(const struct hearing *hearing)
{
    const struct launch *launch = hearing->run->launch;
    size_t lowest = SIZE_MAX;
    cl_uint lowest_index = 0;
    bool differs = false;

    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const struct argument *argument = &launch->arguments[i];

        if (argument->kind != ARGUMENT_MEMORY || argument->memory != hearing->memory ||
            repeats_earlier(launch, i))
            continue;
        differs |= judge_range(hearing, i, argument->offset, argument->size);
        if (argument->offset < lowest) {
            lowest = argument->offset;
            lowest_index = i;
        }
    }
    return differs || (lowest != SIZE_MAX && judge_range(hearing, lowest_index, 0, lowest));
}

const char *judge_launch(const struct kernel_run *run, struct tolerance tolerance, bool *differs)
{
    const char *fault = NULL;

    for (size_t i = 0; i < run->launch->memory_count && !fault; i++) {
        const struct memory *memory = &run->launch->memory[i];
        char *got = heap_get(memory->size);
        struct contents expected = worker_map(memory, memory->after);

        fault = got ? kernel_run_read(run, i, got) : "memory ran short";
        if (!fault)
            *differs |= judge_arguments(&(struct hearing){run, tolerance, i, expected.data, got});
        archive_unmap(&expected);
        free(got);
    }
    return fault;
}
