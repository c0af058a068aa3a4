/* Records of what the library did and why, worded in reports.def and handed to one listener. */
#pragma once

#include "text.h"

enum report_level {
    REPORT_ALWAYS, /* a mistake in what the user asked for, told even with the log off */
    REPORT_WARN,
    REPORT_INFO,
    REPORT_DEBUG,
};

enum report_kind {
#define ROW(kind, level, skips, message, remedy) REPORT_##kind,
#include "reports.def"
};

/* Any string may be NULL. All last only as long as the listener's call. */
struct report {
    enum report_kind kind;
    enum report_level level;
    const char *where; /* the file, variable or driver that led here */
    const char *what;
    const char *cause;
};

typedef void report_listener(const struct report *record);

/* The listener gets records up to this level, on whichever thread reports. It may be NULL. */
void report_listen(enum report_level level, report_listener *listener);

/* Whether a record of this level would be heard, so that work for one can be spared. */
bool report_wants(enum report_level level);

void report_send(enum report_kind kind, const char *where, const char *what, const char *cause);

/* Sends a record as a warning, whatever level its kind has. */
void report_as_warning(enum report_kind kind, const char *where, const char *what,
                       const char *cause);

/* These return false, so that a step can report its failure and return in one statement. */
static inline bool report(enum report_kind kind, const char *where, const char *what,
                          const char *cause)
{
    report_send(kind, where, what, cause);
    return false;
}

bool report_format(enum report_kind kind, const char *where, const char *what, const char *format,
                   ...) COMPILER_PRINTF(4, 5);

/* The two halves of a record's wording. The remedy may be empty. */
void report_message(const struct report *record, struct text *text);
void report_remedy(const struct report *record, struct text *text);

/* "LIBRARY_MISSING" */
const char *report_name(enum report_kind kind);

/* The record as "where: message. Remedy", safe for a terminal. */
void report_describe(const struct report *record, struct text *text);
