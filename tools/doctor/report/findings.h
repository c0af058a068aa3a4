/* The doctor's problems and remarks, which the rules add. They go into the facts, in that order. */
#pragma once

#include "common/string_list.h"
#include "report.h"

/* `remedy` and `command` may be NULL. Everything in the latter must already be quoted for the
 * shell. */
struct finding {
    bool is_problem;
    bool needs_no_action; /* a remark that only --verbose and the JSON show */
    const char *code, *subject, *cause, *remedy, *command;
    const char *without_root; /* another command, where the first needs root */
    struct strings said;      /* the last lines that the driver printed, or the hints on a call */
};

/* One that is there already is not added again. */
void findings_add(struct finding finding);

/* A problem in the library's own words. */
struct finding findings_from_report(const struct report *record);
size_t findings_problem_count(void);

/* "1 device", "2 devices" */
const char *findings_count_of(size_t count, const char *noun);
