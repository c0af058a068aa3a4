/* Has a worker replay launches, or compare them with those of a second capture, and gathers the
 * outcomes. */
#pragma once

#include "launches/verdict/summary.h"
#include "launches/worker/rerun.h"
#include "request.h"

struct replay {
    struct archive archive;
    struct follow_place place;
    struct rerun_settings settings;
    const char *other_folder;  /* NULL for a replay; otherwise it has every file of the archive */
    const char *output_folder; /* NULL, or where both results are to be saved */
    const char *captured_side, *replayed_side; /* such as "pocl" */
};

/* With an empty archive, and the request's place and tolerance. */
struct replay replays_for(const struct request *request, const char *captured_side,
                          const char *replayed_side);

/* For the launches at these places. Returns false if it stopped early: at a fault, which becomes
 * the summary's `fatal`, or where two captures part for good. */
bool replays_run(const struct replay *replay, uint64_t first, uint64_t last,
                 struct summary *summary);

/* Keeps the worst launch in a new folder, if it is a fault. With `wanted`, which names the folder,
 * an imprecise one will do. */
void replays_keep_worst(const struct replay *replay, const char *wanted, struct summary *summary);

/* Returns 0, or the status for wrong usage if that folder, which may be NULL, exists. */
int replays_refuse_existing(const char *folder);
