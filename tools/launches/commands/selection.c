#include "selection.h"

#include "common/pool.h"
#include "launches/format/choice.h"

#include <stdlib.h>

struct selection {
    const char *kernels, *ranges; /* NULL takes all */
    bool samples;
    struct map seen; /* counters: of each kernel's shapes, and of each shape's launches */
};

static uint64_t *counter(struct map *map, const char *name)
{
    uint64_t *count = map_get_name(map, name);

    if (!count) {
        count = must(calloc(1, sizeof *count));
        map_put_name(map, format("%s", name), count);
    }
    return count;
}

static uint64_t shape_of(const struct launch *launch)
{
    uint64_t hash = text_hash(0, launch->global, sizeof launch->global);

    hash = text_hash(hash, launch->local, sizeof launch->local);
    for (size_t i = 0; i < launch->argument_count; i++)
        hash = text_hash(hash, &launch->arguments[i].size, sizeof launch->arguments[i].size);
    return hash;
}

/* By the rule that the capture layer follows. */
static bool is_sampled(struct selection *selection, const struct launch *launch)
{
    char key[512];
    struct text text = TEXT_IN(key);

    text_add_format(&text, "%s %.256s", launch->program.text, launch->kernel);

    const size_t kernel_length = text.length;
    uint64_t *shapes = counter(&selection->seen, text_string(&text));
    text_add_format(&text, " %llx", (unsigned long long)shape_of(launch));
    if (!map_get_name(&selection->seen, text_string(&text)) && ++*shapes > CHOICE_MOST_SHAPES) {
        text.length = kernel_length;
        text_add(&text, " further");
    }
    return choice_is_sampled(++*counter(&selection->seen, text_string(&text)));
}

static bool is_named(const struct selection *selection, const struct launch *launch)
{
    if (selection->kernels && !choice_has_name(selection->kernels, launch->kernel))
        return false;
    return !selection->ranges || choice_has_number(selection->ranges, launch->number);
}

/* A launch that cannot be read stays, for whoever runs it to name the damage. Returns how many of
 * those that stay are listed for a lack of room. */
static uint64_t narrow(struct selection *selection, struct archive *archive,
                       struct unexamined *unexamined)
{
    uint64_t kept = 0, without_room = 0;

    for (uint64_t place = 1; place <= archive->count; place++) {
        struct launch launch;
        const bool is_read = !archive_read(archive, place, &launch);
        bool stays = !is_read || is_named(selection, &launch);

        if (stays && is_read && selection->samples && !launch.not_captured) {
            stays = is_sampled(selection, &launch);
            unexamined->not_sampled += !stays;
        }
        if (stays) {
            archive->files[kept++] = archive->files[place - 1];
            without_room += is_read && launch.is_last;
        }
        launch_free(&launch);
    }
    archive->count = kept;
    return without_room;
}

/* A sample of a sample would lose its later launches. */
static struct selection selection_of(const struct request *request, const uint64_t *counts)
{
    struct selection selection = {0};

    if (request->operands)
        return selection;
    selection.kernels = request->kernel;
    if (request->launches && strcmp(request->launches, CHOICE_SAMPLE) == 0)
        selection.samples = !counts[STORE_NOT_SAMPLED];
    else
        selection.ranges = request->launches;
    return selection;
}

const char *selection_open(const struct request *request, const char *folder,
                           struct archive *archive, struct unexamined *unexamined)
{
    uint64_t counts[STORE_COUNT_KINDS];
    const char *fault = archive_open(archive, folder);

    *unexamined = (struct unexamined){0};
    if (fault)
        return fault;
    store_read_counts(folder, counts);

    struct selection selection = selection_of(request, counts);
    const uint64_t stored = archive->count, listed = narrow(&selection, archive, unexamined);
    map_clear(&selection.seen);
    if (stored && !archive->count)
        return "none of its launches fits --kernel and --launches";
    unexamined->is_cut_short = listed > 0;

    /* Whoever names launches by number has no interest in the rest. */
    if (selection.ranges)
        return NULL;
    unexamined->is_cut_short |= counts[STORE_NO_ROOM] > 0;
    if (counts[STORE_NO_ROOM] > listed)
        unexamined->no_room = counts[STORE_NO_ROOM] - listed;
    unexamined->not_sampled += counts[STORE_NOT_SAMPLED];
    unexamined->in_command_buffers = counts[STORE_IN_COMMAND_BUFFERS];
    unexamined->deleted = archive->missing;
    return NULL;
}
