#include "two_captures.h"

#include "common/pool.h"
#include "selection.h"

#include <stdlib.h>

struct side {
    const char *name;
    struct archive archive;
    struct unexamined unexamined;
    uint64_t last_file; /* of the whole run, whatever was chosen or deleted */
    uint64_t place;
};

static const char *open_side(const struct request *request, const char *folder, struct side *side)
{
    const char *fault = archive_open(&side->archive, folder);

    side->last_file = side->archive.count + side->archive.missing;
    side->place = 1;
    if (!fault)
        fault = selection_open(request, folder, &side->archive, &side->unexamined);
    if (fault)
        return format("cannot compare %s: %s", folder, fault);
    return NULL;
}

/* UINT64_MAX at the end. */
static uint64_t next_file(const struct side *side)
{
    if (side->place > side->archive.count)
        return UINT64_MAX;
    return side->archive.files[side->place - 1];
}

static uint64_t smaller(uint64_t one, uint64_t other)
{
    if (one < other)
        return one;
    return other;
}

static uint64_t larger(uint64_t one, uint64_t other)
{
    if (one > other)
        return one;
    return other;
}

static bool has_file(const struct side *side, uint64_t file)
{
    return store_has(side->archive.folder, store_name_of_launch(file).text);
}

/* Those that either side has chosen, since two runs that differ may choose differently. Stops where
 * the shorter run ends. */
static struct archive files_of_both(struct side *one, struct side *other)
{
    struct archive both = {.folder = one->archive.folder};
    const uint64_t last = smaller(one->last_file, other->last_file);

    both.files =
        must(calloc((size_t)(one->archive.count + other->archive.count) + 1, sizeof(uint64_t)));
    for (uint64_t file; (file = smaller(next_file(one), next_file(other))) <= last;) {
        if (has_file(one, file) && has_file(other, file))
            both.files[both.count++] = file;
        one->place += next_file(one) == file;
        other->place += next_file(other) == file;
    }
    return both;
}

static struct unexamined unexamined_of_both(const struct unexamined *one,
                                            const struct unexamined *other)
{
    return (struct unexamined){
        .no_room = larger(one->no_room, other->no_room),
        .in_command_buffers = larger(one->in_command_buffers, other->in_command_buffers),
        .not_sampled = larger(one->not_sampled, other->not_sampled),
        .deleted = larger(one->deleted, other->deleted),
        .is_cut_short = one->is_cut_short || other->is_cut_short,
    };
}

/* For a run that has launches left when the other has ended. */
static void add_surplus(const struct side *longer, const struct side *shorter,
                        struct summary *summary)
{
    static struct outcome outcome;
    struct launch launch;
    struct text kernel = TEXT_IN(outcome.kernel), words = TEXT_IN(outcome.words);

    if (next_file(longer) == UINT64_MAX || shorter->unexamined.is_cut_short)
        return;

    const char *fault = archive_read(&longer->archive, longer->place, &launch);
    if (fault) {
        summary->fatal = format("in %s, %s", longer->archive.folder, fault);
    } else {
        outcome = (struct outcome){
            .number = launch.number, .verdict = VERDICT_DIFFERS, .aspect = "kernel"};
        text_add(&kernel, launch.kernel);
        text_add_format(&words,
                        "the program launches this kernel with %s, and nothing more with %s",
                        longer->name, shorter->name);
        outcomes_add(&summary->outcomes, &outcome);
        summary->unexamined.after_difference = longer->archive.count - longer->place;
    }
    launch_free(&launch);
}

static uint64_t count_all(const struct outcomes *outcomes)
{
    uint64_t count = 0;

    for (size_t i = 0; i < VERDICTS; i++)
        count += outcomes->counts[i];
    return count;
}

void two_captures_compare(const struct request *request, const char *folder, struct replay *replay,
                          struct summary *summary)
{
    struct side one = {.name = replay->captured_side}, other = {.name = replay->replayed_side};

    summary->fatal = open_side(request, folder, &one);
    if (!summary->fatal)
        summary->fatal = open_side(request, replay->other_folder, &other);
    if (summary->fatal)
        return;
    summary->unexamined = unexamined_of_both(&one.unexamined, &other.unexamined);
    replay->archive = files_of_both(&one, &other);
    if (!replays_run(replay, 1, replay->archive.count, summary)) {
        const uint64_t done = count_all(&summary->outcomes);

        if (!summary->fatal)
            summary->unexamined.after_difference = larger(one.archive.count, done) - done;
        return;
    }
    add_surplus(&one, &other, summary);
    add_surplus(&other, &one, summary);
}
