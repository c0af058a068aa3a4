/* Reads the values that say which launches to capture, and how much: those of --kernel, --launches
 * and --size-limit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CHOICE_USUAL_LIMIT "2G"

/* The value of --launches that takes a few launches of each kernel and shape. */
#define CHOICE_SAMPLE "sample"

enum {
    CHOICE_MOST_SHAPES = 64 /* of one kernel; all its further shapes are sampled as one */
};

/* Whether a comma list of globs takes a name. One that starts with a minus leaves names out, and a
 * list of nothing else takes all the rest. */
bool choice_has_name(const char *globs, const char *name);

/* Whether one that starts with a minus fits the name. */
bool choice_leaves_out(const char *globs, const char *name);

/* A comma list of ranges, such as "3,10-20,100-". Numbers start at 1. */
bool choice_is_ranges(const char *ranges);
bool choice_has_number(const char *ranges, uint64_t number);

/* Whether it is such a list, or CHOICE_SAMPLE. */
bool choice_is_launches(const char *text);

/* Whether a sample takes that launch of a shape: 1, 2, 8, 32, 128 and so on. */
bool choice_is_sampled(uint64_t number);

/* A size such as "64M" in bytes, or 0 if it is none. */
uint64_t choice_size(const char *text);
