/* The inside of a worker: a child process that runs stored launches, so that a driver or a kernel
 * can crash or hang without harm to the command. commands/follow.h starts one and reads what it
 * tells, in the words of probe/protocol.h.
 *
 * A worker's command calls worker_begin, sets any variables that the drivers are to see, and calls
 * worker_run. */
#pragma once

#include "launches/format/archive.h"
#include "probe/helper.h"

struct worker {
    struct archive archive;
    const char *scratch;
    uint64_t place, last; /* of the launch under way, and of the last one to run */
    bool needs_no_device; /* set this before worker_run */
};

extern struct worker worker;

/* Takes the arguments of a worker's command, and fills in the settings that its follower gave.
 * Returns the further words of the plan. Ends the process if someone has typed the command. */
char **worker_begin(char **args, void *settings, size_t settings_size);

/* Opens the drivers, and calls `take` for each launch, also for those that were not captured. It
 * must tell a PROBE_VERDICT, whose meaning is its own. */
_Noreturn void worker_run(void (*take)(const struct launch *launch));

/* Chooses the launch's device, and tells a PROBE_DEVICE with its name and its platform's. */
const char *worker_choose_device(const struct launch *launch);

/* Takes what archive.h has said, or any fault after which no launch can be run. Unless that is
 * NULL, the follower is told of it and the worker ends. */
void worker_end_if(const char *fault);

/* The contents of `memory->before` or `memory->after`, for archive_unmap. Damage ends the worker.
 */
struct contents worker_map(const struct memory *memory, const char *name);

/* Says what is about to begin, such as "building", which also starts the time limit afresh. */
void worker_tell_step(const char *words);
