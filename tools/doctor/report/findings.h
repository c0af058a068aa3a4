/* The doctor's problems and remarks. They go into the facts. */
#pragma once

#include "common/string_list.h"
#include "report.h"

/* `remedy` and `command` may be NULL. Everything in the latter must already be quoted for the
 * shell. */
struct finding {
    bool is_problem;
    const char *code, *subject, *cause, *remedy, *command;
    const char *without_root; /* another command, where the first needs root */
    struct strings said;      /* the last lines that the driver printed */
};

/* One that is there already is not added again. */
void findings_add(struct finding finding);

/* A finding in the library's own words. */
struct finding findings_from_report(const struct report *record);
bool findings_have_problems(void);
