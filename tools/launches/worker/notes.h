/* What the worker of replay and compare tells of a launch, in the words of probe/protocol.h:
 *
 *   PROBE_DIFFERENCE  an argument's index; its name, and a packed `struct difference`
 *   PROBE_REPORT      an `enum note`; its text
 *   PROBE_VERDICT     an `enum verdict`; the reason, what two whole runs differ in, and any text if
 *                     they can be compared no further */
#pragma once

#include "launches/verdict/verdict.h"
#include "probe/helper.h"

enum note {
    NOTE_EDITED,      /* the name of a source in the folder */
    NOTE_NANOSECONDS, /* that the launch took */
    NOTE_ATTEMPT,     /* none: the launch is run again, and the differences so far are void */
    NOTE_UNSAVED,     /* a message */
};

static inline void notes_tell(enum note note, const char *text)
{
    helper_tell((struct probe_message){.kind = PROBE_REPORT, .number = note, .fields = {text}});
}

/* The reason may be NULL. */
static inline void notes_tell_verdict(enum verdict verdict, const char *reason)
{
    helper_tell(
        (struct probe_message){.kind = PROBE_VERDICT, .number = verdict, .fields = {reason}});
}
