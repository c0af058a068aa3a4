#include "outputs.h"

#include "heap.h"
#include "probe/helper.h"
#include "types.h"

struct hearing {
    const struct stage *stage;
    struct tolerance tolerance;
    size_t memory;
    const char *expected, *got;
};

static const struct element plain_byte = {.class = ELEMENT_BITS, .size = 1};

/* Returns the count of the argument's parts, which last until the next call. */
static size_t parts_of(const struct stage *stage, cl_uint index, const struct element **parts)
{
    static struct element single;
    const struct launch *launch = stage->launch;
    const struct memory *memory = &launch->memory[launch->arguments[index].memory];
    char name[TYPES_LONGEST_NAME + 1] = "";

    *parts = &single;
    single = memory->kind == MEMORY_IMAGE ? elements_of_image(memory) : plain_byte;
    if (memory->kind == MEMORY_IMAGE)
        return 1;
    CL(clGetKernelArgInfo)
    (stage->kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof name - 1, name, NULL);
    if (!*name || elements_of_type(name, &single))
        return 1;

    const struct type *type = types_learn(launch, name);
    if (!type->count)
        return 1;
    *parts = type->parts;
    return type->count;
}

static void tell(const struct stage *stage, cl_uint index, struct element element,
                 const struct difference *found)
{
    char name[256] = "", facts[512];
    struct text text = TEXT_IN(facts);

    CL(clGetKernelArgInfo)(stage->kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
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
    const struct given *given = &launch->arguments[index];

    for (const struct given *other = launch->arguments; other != given; other++) {
        if (other->kind == GIVEN_MEMORY && other->memory == given->memory &&
            other->offset == given->offset && other->size == given->size)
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

    const struct element *parts;
    size_t count = parts_of(hearing->stage, index, &parts);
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
            tell(hearing->stage, index, parts[i], &found);
        differs |= found.count > 0;
    }
    return differs;
}

/* A kernel may reach what comes before a pointer into SVM. */
static bool judge_arguments(const struct hearing *hearing)
{
    const struct launch *launch = hearing->stage->launch;
    size_t lowest = SIZE_MAX;
    cl_uint lowest_index = 0;
    bool differs = false;

    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const struct given *given = &launch->arguments[i];

        if (given->kind != GIVEN_MEMORY || given->memory != hearing->memory ||
            repeats_earlier(launch, i))
            continue;
        differs |= judge_range(hearing, i, given->offset, given->size);
        if (given->offset < lowest) {
            lowest = given->offset;
            lowest_index = i;
        }
    }
    return differs || (lowest != SIZE_MAX && judge_range(hearing, lowest_index, 0, lowest));
}

const char *judge_launch(const struct stage *stage, struct tolerance tolerance, bool *differs)
{
    const char *fault = NULL;

    for (size_t i = 0; i < stage->launch->memory_count && !fault; i++) {
        const struct memory *memory = &stage->launch->memory[i];
        char *got = heap_get(memory->size);
        struct contents expected = {0};

        fault = got ? stage_read(stage, i, got) : "memory ran short";
        if (!fault)
            fault = bench_damage(archive_map(&bench.archive, memory->after, &expected));
        if (!fault && expected.size != memory->size)
            fault = bench_damage("a launch gives another size for its memory than its data has");
        if (!fault)
            *differs |= judge_arguments(&(struct hearing){stage, tolerance, i, expected.data, got});
        archive_unmap(&expected);
        free(got);
    }
    return fault;
}
