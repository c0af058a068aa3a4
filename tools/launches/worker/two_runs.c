#include "two_runs.h"

#include "common/string_list.h"
#include "heap.h"
#include "launch_match.h"
#include "notes.h"
#include "packing.h"
#include "worker.h"

struct pairing {
    const struct two_runs *runs;
    struct launch_side first, other;
    struct kernel_run run; /* has a kernel once types have been needed, if one could be built */
    bool has_tried_build;
    bool goes_on; /* though the launches differ */
};

static void build_for_types(struct pairing *pairing)
{
    static bool has_opened, has_devices;
    const struct launch *launch = pairing->first.launch;

    if (pairing->has_tried_build || pairing->runs->builds_nothing)
        return;
    pairing->has_tried_build = true;
    if (!has_opened)
        has_devices = !replay_device_open();
    has_opened = true;
    if (!has_devices || (launch_has_unit(launch, UNIT_BINARY) && !replay_device_is_own(launch)))
        return;
    if (!replay_device_choose(launch))
        kernel_run_begin(&pairing->run, launch);
}

static struct outputs outputs_of(struct pairing *pairing, bool is_silent)
{
    struct outputs outputs = pairing->runs->outputs;

    build_for_types(pairing);
    outputs.run = &pairing->run;
    outputs.is_silent = is_silent;
    if (is_silent)
        outputs.files = NULL;
    return outputs;
}

static struct contents map(struct launch_side side, size_t index, bool is_after)
{
    const struct memory *memory = &side.launch->memory[index];
    const char *name = memory->before;
    struct contents contents;

    if (is_after)
        name = memory->after;
    worker_end_if(archive_map_memory(side.archive, memory, name, &contents));
    return contents;
}

static enum grade compare_output(struct pairing *pairing, size_t index, bool is_silent)
{
    const struct outputs outputs = outputs_of(pairing, is_silent);
    const struct contents files[] = {
        map(pairing->first, index, false),
        map(pairing->first, index, true),
        map(pairing->other, index, false),
        map(pairing->other, index, true),
    };
    enum grade grade =
        outputs_compare(&outputs, index, (struct result){files[0].data, files[1].data},
                        (struct result){files[2].data, files[3].data});

    for (size_t i = 0; i < COUNT_OF(files); i++)
        archive_unmap(&files[i]);
    return grade;
}

static bool is_unchanged(const struct pairing *pairing, size_t index)
{
    const struct memory *one = &pairing->first.launch->memory[index];
    const struct memory *other = &pairing->other.launch->memory[index];

    return strcmp(one->before, one->after) == 0 && strcmp(other->before, other->after) == 0;
}

static enum grade compare_outputs(struct pairing *pairing, bool is_silent)
{
    const struct launch *one = pairing->first.launch, *other = pairing->other.launch;
    enum grade worst = GRADE_AGREES;

    for (size_t i = 0; i < one->memory_count; i++) {
        bool is_same = strcmp(one->memory[i].after, other->memory[i].after) == 0;

        if (is_unchanged(pairing, i) || (is_same && !pairing->runs->outputs.files))
            continue;

        enum grade grade = compare_output(pairing, i, is_silent);
        if (grade > worst)
            worst = grade;
    }
    return worst;
}

static void copy_ranges(char *to, const char *from, const struct memory_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + ranges[i].offset, from + ranges[i].offset, ranges[i].size);
}

/* Compares what the program itself put in one memory. Unset bytes may hold anything, and those
 * that an earlier launch left were compared as its outputs. */
static enum grade compare_input(struct pairing *pairing, size_t index, bool is_silent)
{
    const struct memory *both[] = {&pairing->first.launch->memory[index],
                                   &pairing->other.launch->memory[index]};
    struct contents first = map(pairing->first, index, false);
    struct contents other = map(pairing->other, index, false);
    char *masked = heap_get(other.size + 1);
    enum grade grade = GRADE_AGREES;

    if (!masked) {
        worker_end_if("memory ran short");
        return grade;
    }
    memcpy(masked, other.data, other.size);
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        copy_ranges(masked, first.data, both[i]->unset, both[i]->unset_count);
        copy_ranges(masked, first.data, both[i]->left_by, both[i]->left_by_count);
    }
    if (memcmp(masked, first.data, first.size) != 0) {
        const struct outputs outputs = outputs_of(pairing, is_silent);

        grade = outputs_compare(&outputs, index, (struct result){NULL, first.data},
                                (struct result){NULL, masked});
    }
    free(masked);
    archive_unmap(&first);
    archive_unmap(&other);
    return grade;
}

static bool has_same_input(const struct pairing *pairing, size_t index)
{
    return strcmp(pairing->first.launch->memory[index].before,
                  pairing->other.launch->memory[index].before) == 0;
}

/* Memory that the kernel writes may start out as anything, so long as the outputs agree. */
static bool tell_of_wrong_inputs(struct pairing *pairing, bool are_outputs_wrong)
{
    bool is_found = false;

    for (size_t i = 0; i < pairing->first.launch->memory_count; i++) {
        if (has_same_input(pairing, i) || !(are_outputs_wrong || is_unchanged(pairing, i)))
            continue;
        if (compare_input(pairing, i, true) == GRADE_WRONG) {
            compare_input(pairing, i, false);
            is_found = true;
        }
    }
    return is_found;
}

static const char *in_hex(const struct argument *argument)
{
    char digits[65];
    struct text text = TEXT_IN(digits);

    packing_add(&text, argument->bytes, argument->size);
    return format("%s", text_string(&text));
}

/* A value may hold padding, or an earlier result's rounding, and so counts only beside wrong
 * outputs. */
static const char *find_other_value(const struct pairing *pairing)
{
    for (size_t i = 0; i < pairing->first.launch->argument_count; i++) {
        const struct argument *one = &pairing->first.launch->arguments[i];
        const struct argument *other = &pairing->other.launch->arguments[i];

        if (one->kind == ARGUMENT_BYTES && memcmp(one->bytes, other->bytes, one->size) != 0)
            return format("among its inputs, argument %zu has the bytes %s with %s, and %s with %s",
                          i, in_hex(one), pairing->first.name, in_hex(other), pairing->other.name);
    }
    return NULL;
}

static const char *words_for_outputs(const struct pairing *pairing)
{
    for (size_t i = 0; i < pairing->first.launch->memory_count; i++) {
        if (!has_same_input(pairing, i) && pairing->first.launch->memory[i].left_by_count)
            return "its outputs are not the same. Earlier launches had left slightly different "
                   "memory, which a replay would rule out as the cause";
    }
    return "its outputs are not the same";
}

/* For launches that ask for the same work. */
static struct mismatch compare_data(struct pairing *pairing, enum grade *grade)
{
    *grade = compare_outputs(pairing, true);
    if (tell_of_wrong_inputs(pairing, *grade == GRADE_WRONG))
        return (struct mismatch){"inputs", "the program gave it other inputs"};
    if (*grade != GRADE_AGREES)
        compare_outputs(pairing, false);
    if (*grade != GRADE_WRONG)
        return (struct mismatch){0};

    const char *words = find_other_value(pairing);
    if (words)
        return (struct mismatch){"inputs", words};
    return (struct mismatch){"outputs", words_for_outputs(pairing)};
}

/* Other work may well give the same result, and the user will want to know where it first does
 * not. So only the first such launch is a difference, and the comparison goes on. */
static struct mismatch weigh_other_work(struct pairing *pairing, struct mismatch found,
                                        enum grade *grade)
{
    static bool has_told_of_harmless;
    const struct launch *one = pairing->first.launch, *other = pairing->other.launch;

    if (!one->is_finished || !other->is_finished || strcmp(one->kernel, other->kernel) != 0 ||
        !launch_match_arguments(pairing->first, pairing->other))
        return found;
    *grade = compare_outputs(pairing, false);
    if (*grade == GRADE_WRONG) {
        found.words = format("%s. Its outputs are not the same either", found.words);
        return found;
    }
    if (has_told_of_harmless)
        return (struct mismatch){0};
    has_told_of_harmless = true;
    pairing->goes_on = true;
    found.words = format("%s. Its outputs match all the same", found.words);
    return found;
}

static const char *unfinished_words(const struct pairing *pairing)
{
    const char *side = pairing->first.name;

    if (pairing->first.launch->is_finished)
        side = pairing->other.name;
    return format("it did not finish with %s, and so has no outputs there", side);
}

static void tell_difference(struct mismatch found, bool goes_on)
{
    struct probe_message message = {
        .kind = PROBE_VERDICT, .number = VERDICT_DIFFERS, .fields = {found.words, found.aspect}};

    if (!goes_on)
        message.fields[2] = "the end";
    helper_tell(message);
}

/* Returns whether the launches differ. */
static bool tell_verdict(struct pairing *pairing)
{
    const struct launch *one = pairing->first.launch, *other = pairing->other.launch;
    struct mismatch found = launch_match(pairing->first, pairing->other);
    enum grade grade = GRADE_AGREES;

    if (found.aspect)
        found = weigh_other_work(pairing, found, &grade);
    else if (one->is_finished && other->is_finished)
        found = compare_data(pairing, &grade);
    else if (!one->not_captured && !other->not_captured && one->is_finished != other->is_finished)
        found = (struct mismatch){"outputs", unfinished_words(pairing)};

    if (found.aspect)
        tell_difference(found, pairing->goes_on);
    else if (one->not_captured)
        notes_tell_verdict(VERDICT_NOT_CAPTURED, one->not_captured);
    else if (other->not_captured)
        notes_tell_verdict(VERDICT_NOT_CAPTURED, other->not_captured);
    else if (!one->is_finished)
        notes_tell_verdict(VERDICT_SKIPPED, "it finished in neither run");
    else if (grade == GRADE_IMPRECISE)
        notes_tell_verdict(VERDICT_IMPRECISE, NULL);
    else
        notes_tell_verdict(VERDICT_AGREES, NULL);
    return found.aspect != NULL;
}

void two_runs_compare(const struct two_runs *runs, const struct launch *launch)
{
    struct archive archive = worker.archive;
    struct launch other;
    struct pairing pairing = {
        .runs = runs,
        .first = {&worker.archive, launch, runs->first_side},
        .other = {&archive, &other, runs->other_side},
        .run.launch = launch,
    };

    archive.folder = runs->other_folder;
    worker_tell_step("comparing");

    const char *fault = archive_read(&archive, worker.place, &other);
    if (fault)
        worker_end_if(format("in %s, %s", archive.folder, fault));

    const bool differs = tell_verdict(&pairing);
    kernel_run_end(&pairing.run);
    launch_free(&other);
    if (differs && !pairing.goes_on)
        helper_finish();
}
