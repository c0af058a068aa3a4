#include "outputs.h"

#include "kernel_traits.h"
#include "launches/verdict/hidden_types.h"
#include "packing.h"
#include "worker.h"

static const struct type plain_bytes = {1, 1, {{.class = ELEMENT_BITS, .size = 1}}};

static void tell(const struct kernel_run *run, cl_uint index, const struct difference *found)
{
    const struct kernel_run_name name = kernel_run_argument_name(run, index);
    char digits[2 * sizeof *found + 1];
    struct text text = TEXT_IN(digits);

    packing_add(&text, found, sizeof *found);
    helper_tell((struct probe_message){
        .kind = PROBE_DIFFERENCE, .number = index, .fields = {name.text, text_string(&text)}});
}

static enum grade worse(enum grade one, enum grade other)
{
    if (one > other)
        return one;
    return other;
}

static struct result part_of(struct result result, size_t offset)
{
    if (result.before)
        result.before += offset;
    result.after += offset;
    return result;
}

static bool is_same_from(const struct comparison *comparison, size_t offset)
{
    return memcmp(comparison->captured.after + offset, comparison->replayed.after + offset,
                  comparison->size - offset) == 0;
}

static bool has_changed(struct result result, size_t size)
{
    return !result.before || memcmp(result.before, result.after, size) != 0;
}

/* A type is in doubt if the results differ in what is left over of its last element. */
static const struct type *type_of(const struct kernel_run *run, cl_uint index,
                                  const struct comparison *comparison)
{
    const struct type *type = types_of_argument(run, index);
    size_t unit = type->parts->size;

    if (type->parts->stride)
        unit = type->size;
    if (!is_same_from(comparison, comparison->size - comparison->size % unit))
        return &plain_bytes;
    return type;
}

/* Vectors of three that do not fill their memory may be packed, and then have no padding. */
static struct element part_for(const struct type *type, size_t index, size_t size)
{
    struct element part = type->parts[index];

    if (size % type->size)
        part.has_padding = false;
    return part;
}

static enum grade compare_argument(const struct outputs *outputs, cl_uint index,
                                   struct comparison comparison)
{
    static struct type inferred = {.count = 1};
    const bool is_saved = outputs->files && (has_changed(comparison.captured, comparison.size) ||
                                             has_changed(comparison.replayed, comparison.size));
    enum grade grade = GRADE_AGREES;

    if (!is_saved && is_same_from(&comparison, 0))
        return GRADE_AGREES;

    const struct type *type = type_of(outputs->run, index, &comparison), *saved_as = type;
    comparison.traits = kernel_traits_of(outputs->run->launch);
    for (size_t i = 0; i < type->count; i++) {
        struct difference found =
            hidden_types_compare(&comparison, part_for(type, i, comparison.size));

        if (found.grade != GRADE_AGREES && !outputs->is_silent)
            tell(outputs->run, index, &found);
        if (found.is_inferred) {
            inferred.parts[0] = found.element;
            inferred.size = found.element.size;
            saved_as = &inferred;
        }
        grade = worse(grade, found.grade);
    }
    if (is_saved)
        npy_files_save(outputs->files, outputs->run, index, saved_as, &comparison);
    return grade;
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

enum grade outputs_compare(const struct outputs *outputs, size_t memory, struct result captured,
                           struct result replayed)
{
    const struct launch *launch = outputs->run->launch;
    struct comparison before_all = {captured, replayed, SIZE_MAX, outputs->tolerance, {0}};
    enum grade grade = GRADE_AGREES;
    cl_uint lowest = 0;

    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const struct argument *argument = &launch->arguments[i];

        if (argument->kind != ARGUMENT_MEMORY || argument->memory != memory ||
            repeats_earlier(launch, i))
            continue;

        const struct comparison comparison = {
            .captured = part_of(captured, argument->offset),
            .replayed = part_of(replayed, argument->offset),
            .size = argument->size,
            .tolerance = outputs->tolerance,
        };
        grade = worse(grade, compare_argument(outputs, i, comparison));
        if (argument->offset < before_all.size) {
            before_all.size = argument->offset;
            lowest = i;
        }
    }
    if (grade == GRADE_WRONG || before_all.size == SIZE_MAX)
        return grade;

    /* A kernel may reach what comes before a pointer into SVM. */
    struct outputs unsaved = *outputs;
    unsaved.files = NULL;
    return worse(grade, compare_argument(&unsaved, lowest, before_all));
}
