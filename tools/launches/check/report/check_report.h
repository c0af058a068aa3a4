/* All that a check has to say. Of each kernel, kind and argument, it has the first launch. What it
 * allocates lasts until the command ends. */
#pragma once

#include "common/string_list.h"
#include "launches/check/finding.h"
#include "launches/format/launch.h"

/* Where Oclgrind saw a fault. */
struct source_place {
    unsigned long line; /* 0 if it is not known */
    const char *file;   /* NULL for the program's own source */
    const char *text, *message;
    const char *why_unknown; /* NULL if Oclgrind is not installed */
};

struct check_entry {
    struct finding finding;
    const char *kernel, *device;
    uint64_t number, place; /* of the launch: in its program, and in the folder */
    uint64_t later;         /* further launches like it */
    unsigned dimensions;
    size_t global[3], local[3], offset[3];
    bool has_local, has_offset;
    size_t buffer_size;
    const char *crash; /* how a crash showed */
    struct source_place source;
    const char *reproducer;
};

struct check_entries {
    struct check_entry *items;
    size_t count;
};

/* Launches of one kernel that could not be checked for one reason. */
struct check_gap {
    const char *kernel; /* NULL if it is not known */
    const char *reason;
    uint64_t count;
};

/* Set `accepted`, and zero the rest. */
struct check_report {
    struct strings accepted; /* the values of --ignore */
    struct check_entries findings, notes, ignored;
    struct check_gap *gaps;
    size_t gap_count;
    struct strings devices;

    uint64_t checked, not_checked;
    uint64_t seen, not_sampled, past_shapes; /* in the program; all 0 if that is not known */
    bool lacks_oclgrind;
    bool is_old_capture; /* it does not say what was unset */
    const char *error;   /* the program failed, or the check could not go on */
};

/* Whether a value of --ignore has the form KIND or KIND:KERNEL. */
bool check_report_takes_ignore(const char *value);

/* Returns the entry if it is a new one, until the next call. */
struct check_entry *check_report_add(struct check_report *report, const struct launch *launch,
                                     const struct finding *finding);

void check_report_add_gap(struct check_report *report, struct check_gap gap);

/* The launches that the user's options left out. */
uint64_t check_report_left_out(const struct check_report *report);

/* What the check could not have seen, even in the launches that it rehearsed. */
struct strings check_report_blind_spots(const struct check_report *report);

bool check_report_is_ok(const struct check_report *report);
