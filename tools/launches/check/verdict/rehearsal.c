#include "rehearsal.h"

/* For a kernel that crashes between the usual pads, or writes through them. */
enum {
    WIDEST_PAD = 32 * 1024 * 1024,
    ALL_WIDE_PADS = 256 * 1024 * 1024,
};

static bool is_outside(const struct finding *finding)
{
    return finding->kind == FINDING_WRITES_OUTSIDE || finding->kind == FINDING_READS_OUTSIDE;
}

static bool has_outside(const struct examination *examination)
{
    for (size_t i = 0; i < examination->findings.count; i++) {
        if (is_outside(&examination->findings.items[i]))
            return examination->fate == FATE_RAN;
    }
    return false;
}

static size_t wide_pad_for(const struct launch *launch)
{
    size_t pad = WIDEST_PAD;

    while (pad > ZONES_USUAL_PAD && launch->memory_count > ALL_WIDE_PADS / 2 / pad)
        pad /= 2;
    return pad;
}

/* Replaces the result with one from wider pads, if those show where the kernel goes. */
static void try_wide_pads(const struct subject *subject, struct layout *layout,
                          struct examination *result)
{
    const struct layout wide_layout = {.pad = wide_pad_for(subject->launch)};
    struct examination wide = examine(subject, wide_layout, 0);

    if (!has_outside(&wide)) {
        finding_list_free(&wide.findings);
        return;
    }
    finding_list_free(&result->findings);
    wide.has_overflowed = true;
    *result = wide;
    *layout = wide_layout;
}

/* Between the same pads, one argument can overrun into another unseen; and where both end alike, a
 * stray access could be through either. */
static bool needs_apart(const struct launch *launch, bool has_stray_access)
{
    const struct argument *end = launch->arguments + launch->argument_count;

    for (const struct argument *one = launch->arguments; one != end; one++) {
        if (one->kind != ARGUMENT_MEMORY)
            continue;

        const struct memory *memory = &launch->memory[one->memory];
        if (memory->kind == MEMORY_BUFFER && one->size != memory->size)
            return true;
        for (const struct argument *other = one + 1; other != end && has_stray_access; other++) {
            if (other->kind == ARGUMENT_MEMORY && other->memory == one->memory)
                return true;
        }
    }
    return false;
}

static void add_those(struct finding_list *list, const struct finding_list *more, bool outside)
{
    for (size_t i = 0; i < more->count; i++) {
        if (is_outside(&more->items[i]) == outside)
            finding_list_add(list, &more->items[i]);
    }
}

static void try_apart(const struct subject *subject, struct layout layout,
                      struct examination *result)
{
    struct finding_list merged = {0};

    layout.is_apart = true;

    struct examination apart = examine(subject, layout, 0);
    if (has_outside(&apart)) {
        add_those(&merged, &apart.findings, true);
        add_those(&merged, &result->findings, false);
        finding_list_free(&result->findings);
        result->findings = merged;
    }
    result->has_overflowed |= apart.has_overflowed;
    finding_list_free(&apart.findings);
}

const char *rehearsal_judge(const struct subject *subject, uint64_t file,
                            struct examination *result)
{
    static const struct finding crash = {
        .kind = FINDING_CRASHES, .argument = FINDING_NO_ARGUMENT, .element_size = 1};
    struct layout layout = {.pad = ZONES_USUAL_PAD};

    *result = examine(subject, layout, file);
    if (result->fate == FATE_REFUSED)
        return result->refusal;
    if (result->fate == FATE_HUNG)
        return "it did not end within the limit of --timeout";
    if (result->fate == FATE_CRASHED || result->has_overflowed)
        try_wide_pads(subject, &layout, result);
    if (result->fate == FATE_CRASHED)
        finding_list_add(&result->findings, &crash);
    else if (needs_apart(subject->launch, has_outside(result)))
        try_apart(subject, layout, result);
    return NULL;
}
