/* What the rules are given, and the remedies that several of them offer. A rule reads evidence and
 * adds findings; it starts no program and opens no file itself. */
#pragma once

#include "doctor/evidence/registration_files.h"
#include "doctor/evidence/tried_drivers.h"
#include "doctor/report/findings.h"

struct situation {
    const struct registered *registered;
    struct tried_drivers drivers;
    bool loader_is_foreign; /* the programs in question take no notice of clshim's settings */
    bool is_of_process;     /* the variables are those of a running process, not of a shell */
};

/* The command that keeps those programs from loading the driver. */
const char *advice_switch_off(const struct situation *situation, const struct candidate *driver);

/* Adds that last resort to a problem that has no command yet. */
struct finding advice_or_switch_off(struct finding finding, const char *command);

/* Of two drivers for one GPU, the one to keep is that of the GPU's own maker. */
bool advice_is_makers_own(const struct tried_driver *driver);

/* A change of variables as "without POCL_DEVICES=x", and as a command. */
const char *advice_change_words(const struct change *change);
const char *advice_change_command(const struct change *change);
