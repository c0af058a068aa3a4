/* The values that say which launches to capture, and how much. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CHOICE_USUAL_LIMIT "2G"

/* Whether a name fits a comma list of globs. */
bool choice_has_name(const char *globs, const char *name);

/* A comma list of ranges, such as "3,10-20,100-". Numbers start at 1. */
bool choice_is_ranges(const char *ranges);
bool choice_has_number(const char *ranges, uint64_t number);

/* A size such as "64M" in bytes, or 0 if it is none. */
uint64_t choice_size(const char *text);
