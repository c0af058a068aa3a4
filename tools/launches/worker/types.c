#include "types.h"

#include "build.h"
#include "worker.h"

#include <stdlib.h>

/* Each type of number makes a different pattern of this, and none makes one of zeros alone. */
#define MARK 0x0807060504030201

enum {
    TYPES_KEPT = 16,
    HALF_INFINITY = 0x7C00,
};

/* What the kernels below write. */
struct answer {
    cl_int size, lanes, is_float, is_signed;
    char bytes[TYPES_LARGEST_STRUCTURE];
};

/* It builds only for a number or a vector. Half of one is zero in an integer, and minus one is all
 * ones in a signed one. */
static const char number_probe[] =
    "kernel void clshim_type(global int *clshim_o) {\n"
    "  union { clshim_t clshim_v; uchar clshim_b[8]; } clshim_h = {0}, clshim_n = {0};\n"
    "  const int clshim_s = sizeof(clshim_t) / vec_step(clshim_t);\n"
    "  clshim_h.clshim_v = (clshim_t)1 / (clshim_t)2;\n"
    "  clshim_n.clshim_v = (clshim_t)-2 / (clshim_t)2;\n"
    "  clshim_o[0] = clshim_s;\n"
    "  clshim_o[1] = vec_step(clshim_t);\n"
    "  clshim_o[2] = clshim_h.clshim_b[0] | clshim_h.clshim_b[clshim_s - 1];\n"
    "  clshim_o[3] = (clshim_n.clshim_b[0] & clshim_n.clshim_b[clshim_s - 1]) == 255;\n"
    "}\n";

/* C hands the values of a list without inner braces to the members one after another, however they
 * are nested, so each number in the type gets the mark. Values to spare draw only a warning.
 * NVIDIA's compiler stores such a constant with no padding after a vector of three. With the loop
 * unrolled, it works the bytes out without storing them, and they are right. */
static const char structure_probe[] =
    "#define CLSHIM_4(x) x, x, x, x\n"
    "constant struct { clshim_t clshim_v; } clshim_m =\n"
    "  {CLSHIM_4(CLSHIM_4(CLSHIM_4(CLSHIM_4(CLSHIM_4(CLSHIM_MARK)))))};\n"
    "kernel void clshim_type(global int *clshim_o) {\n"
    "  clshim_o[0] = sizeof(clshim_t);\n"
    "  if (sizeof(clshim_t) > CLSHIM_LARGEST) return;\n"
    "#pragma unroll\n"
    "  for (int clshim_i = 0; clshim_i < sizeof(clshim_t); clshim_i++)\n"
    "    ((global uchar *)(clshim_o + 4))[clshim_i] = ((constant uchar *)&clshim_m)[clshim_i];\n"
    "}\n";

static bool run(cl_program program, struct answer *answer)
{
    const size_t items = 1;
    cl_kernel kernel = CL(clCreateKernel)(program, "clshim_type", NULL);
    cl_mem buffer =
        CL(clCreateBuffer)(replay_device.context, CL_MEM_READ_WRITE, sizeof *answer, NULL, NULL);
    bool is_done = kernel && buffer &&
                   CL(clSetKernelArg)(kernel, 0, sizeof(void *), &buffer) == CL_SUCCESS &&
                   CL(clEnqueueNDRangeKernel)(replay_device.queue, kernel, 1, NULL, &items, NULL, 0,
                                              NULL, NULL) == CL_SUCCESS &&
                   CL(clEnqueueReadBuffer)(replay_device.queue, buffer, CL_TRUE, 0, sizeof *answer,
                                           answer, 0, NULL, NULL) == CL_SUCCESS;

    CL(clReleaseKernel)(kernel);
    CL(clReleaseMemObject)(buffer);
    return is_done;
}

static bool ask(const struct launch *launch, const char *name, const char *probe,
                struct answer *answer)
{
    char ending[2048];
    struct text text = TEXT_IN(ending);
    bool is_answered = false;

    text_add_format(&text, "\ntypedef %.*s clshim_t;\n", (int)strcspn(name, "*"), name);
    text_add_format(&text, "#define CLSHIM_MARK %lluL\n#define CLSHIM_LARGEST %d\n%s",
                    (unsigned long long)MARK, TYPES_LARGEST_STRUCTURE, probe);
    for (size_t unit = 0; unit < launch->unit_count && !is_answered; unit++) {
        cl_program program = build_with_ending(launch, unit, text_string(&text));

        if (!program)
            continue;
        is_answered = run(program, answer);
        CL(clReleaseProgram)(program);
    }
    return is_answered && answer->size >= 1 && (size_t)answer->size <= sizeof answer->bytes;
}

/* The number that starts here, whose size is 0 if there is none. */
static struct element number_at(const char *bytes, size_t room)
{
    const struct {
        const void *pattern;
        struct element element;
    } marks[] = {
        {&(double){(double)MARK}, {.class = ELEMENT_FLOAT, .size = 8}},
        {&(uint64_t){MARK}, {.class = ELEMENT_BITS, .size = 8}},
        {&(float){(float)MARK}, {.class = ELEMENT_FLOAT, .size = 4}},
        {&(uint32_t){(uint32_t)MARK}, {.class = ELEMENT_BITS, .size = 4}},
        {&(uint16_t){HALF_INFINITY}, {.class = ELEMENT_FLOAT, .size = 2}},
        {&(uint16_t){(uint16_t)MARK}, {.class = ELEMENT_BITS, .size = 2}},
        {&(uint8_t){(uint8_t)MARK}, {.class = ELEMENT_BITS, .size = 1}},
    };

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t size = marks[i].element.size;

        if (size <= room && memcmp(bytes, marks[i].pattern, size) == 0)
            return marks[i].element;
    }
    return (struct element){0};
}

/* Returns the count of its parts, or 0. Bytes that stayed zero are padding. */
static size_t learn_structure(const struct launch *launch, const char *name, struct element *parts)
{
    struct answer answer;
    size_t count = 0;

    if (!ask(launch, name, structure_probe, &answer))
        return 0;
    for (size_t at = 0, size = (size_t)answer.size; at < size;) {
        struct element part = number_at(answer.bytes + at, size - at);

        if (!part.size && answer.bytes[at])
            return 0;
        part.offset = at;
        part.stride = size;
        if (!part.size) {
            at++;
            continue;
        }
        parts[count++] = part;
        at += part.size;
    }
    return count;
}

/* Only a union's first member would get the mark, and the rest would pass for padding. */
static bool may_have_union(const struct launch *launch)
{
    bool is_found = false;

    for (const struct unit *unit = launch->units; unit != launch->units + launch->unit_count;
         unit++) {
        for (size_t i = 0; unit->kind == UNIT_SOURCE && i < unit->file_count && !is_found; i++) {
            struct source source;

            worker_end_if(archive_read_source(&worker.archive, unit->files[i].name, &source));
            is_found = strstr(source.text, "union") != NULL;
            free(source.text);
        }
    }
    return is_found;
}

static size_t learn(const struct launch *launch, const char *name, struct element *parts)
{
    struct answer answer;

    if (!ask(launch, name, number_probe, &answer) || answer.size > 8) {
        if (may_have_union(launch))
            return 0;
        return learn_structure(launch, name, parts);
    }

    struct element element = {.class = ELEMENT_UNSIGNED, .size = (size_t)answer.size};
    if (answer.is_float)
        element.class = ELEMENT_FLOAT;
    else if (answer.is_signed)
        element.class = ELEMENT_SIGNED;

    /* A vector of three says that it has four. */
    element.has_padding = answer.lanes == 4 && learn_structure(launch, name, parts) == 3;
    if (answer.lanes >= 1 && answer.lanes <= 16)
        element.lanes = (size_t)answer.lanes;
    parts[0] = element;
    return 1;
}

/* The count of its parts is 0 if it cannot be learnt. */
static struct type *own_type(const struct launch *launch, struct kernel_run_name name)
{
    static struct kept {
        struct store_name program;
        struct kernel_run_name name;
        struct type type;
    } kept[TYPES_KEPT];
    static size_t next;

    for (size_t i = 0; i < TYPES_KEPT; i++) {
        if (strcmp(kept[i].name.text, name.text) == 0 &&
            strcmp(kept[i].program.text, launch->program.text) == 0)
            return &kept[i].type;
    }

    struct kept *slot = &kept[next++ % TYPES_KEPT];
    slot->name = name;
    slot->program = launch->program;
    worker_tell_step("learning a type");
    slot->type.count = learn(launch, name.text, slot->type.parts);
    worker_tell_step("comparing");
    return &slot->type;
}

static struct type *parts_of(const struct kernel_run *run, cl_uint index)
{
    static struct type single;
    const struct launch *launch = run->launch;
    const struct memory *memory = &launch->memory[launch->arguments[index].memory];

    single.count = 1;
    if (memory->kind == MEMORY_IMAGE) {
        single.parts[0] = elements_of_image(memory);
        return &single;
    }

    struct kernel_run_name name = kernel_run_type_name(run, index);
    single.parts[0] = (struct element){.class = ELEMENT_BITS, .size = 1};
    if (!*name.text || elements_of_type(name.text, single.parts))
        return &single;

    struct type *type = own_type(launch, name);
    if (!type->count)
        return &single;
    return type;
}

const struct type *types_of_argument(const struct kernel_run *run, cl_uint index)
{
    struct type *type = parts_of(run, index);
    const struct element *first = type->parts;

    type->size = first->size;
    if (first->stride)
        type->size = first->stride;
    else if (first->lanes)
        type->size *= first->lanes;
    return type;
}
