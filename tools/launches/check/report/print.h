/* Prints a check's report on stdout, for people or as the JSON of docs/checking.md. */
#pragma once

#include "check_report.h"

/* The report's error goes to stderr. */
void check_print_text(const struct check_report *report);
void check_print_json(const struct check_report *report);
