/* The worker of replay and compare: clshim rerun. notes.h says what it tells. */
#pragma once

#include "launches/verdict/comparison.h"

struct rerun_settings {
    struct tolerance tolerance;
    unsigned attempts; /* a launch is run so often, unless it goes wrong sooner */
    bool is_timed;
    bool builds_nothing; /* for two whole runs, after a driver has failed at telling the types */
};

/* The further words of its plan. Each may be empty. */
enum rerun_word {
    RERUN_OTHER_FOLDER,  /* a second capture, to compare with in place of a replay */
    RERUN_OUTPUT_FOLDER, /* for both results, as .npy files */
    RERUN_CAPTURED_SIDE, /* what these files, and a reason, call the two */
    RERUN_REPLAYED_SIDE,
    RERUN_WORDS,
};

int command_rerun(char **args);
