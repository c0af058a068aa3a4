/* Whether a wait for a command is safe, or else why it is not. */
#pragma once

enum pending_verdict {
    PENDING_FREE,
    PENDING_HELD,
    PENDING_CANCELLED,   /* behind a user event that was given an error: it may never end */
    PENDING_IN_CALLBACK, /* this thread is in a callback, where the driver may hold its locks */
    PENDING_STALLED,     /* another thread stays in a callback, and may be waiting for this one */
    PENDING_FORKED,      /* the driver's threads may have stayed behind in the parent */
    PENDING_UNKNOWN,     /* memory ran short, or commands can be enqueued out of our sight */
};
