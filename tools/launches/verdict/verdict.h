/* What can be said of a launch that was run again. */
#pragma once

enum verdict {
    VERDICT_AGREES,
    VERDICT_DIFFERS,
    VERDICT_NOT_REPEATABLE, /* only the command finds this, and the next two */
    VERDICT_CRASHES,
    VERDICT_HANGS,
    VERDICT_FAILS,
    VERDICT_DRIVER_REPORTS,
    VERDICT_RUNS, /* it did not finish when it was captured, so it has no outputs */
    VERDICT_SKIPPED,
    VERDICT_NOT_CAPTURED,
    VERDICT_FATAL, /* nothing more can be replayed */
    VERDICTS,
};
