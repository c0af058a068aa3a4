/* What can be said of a launch that was run again, from the worst to the best and then to what was
 * not examined. A report lists them in this order. */
#pragma once

enum verdict {
    VERDICT_CRASHES,
    VERDICT_HANGS,
    VERDICT_DIFFERS,
    VERDICT_DRIVER_REPORTS,
    VERDICT_NOT_REPEATABLE,
    VERDICT_FAILS,

    /* From here on, none is a fault. */
    VERDICT_IMPRECISE,
    VERDICT_AGREES,
    VERDICT_RUNS, /* it did not finish when it was captured, so it has no outputs */
    VERDICT_UNSUPPORTED,
    VERDICT_SKIPPED,
    VERDICT_NOT_CAPTURED,
    VERDICTS,
};
