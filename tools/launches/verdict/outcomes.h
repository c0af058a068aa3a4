/* What came of replaying launches, and how that is printed. */
#pragma once

#include "common/string_list.h"
#include "verdict.h"

#include <stdint.h>

enum {
    OUTCOMES_MOST_LISTED = 10,
    OUTCOMES_MOST_DIFFERENCES = 8,
    OUTCOMES_MOST_SAID = 8,
    OUTCOMES_TEXT = 512,
};

struct outcome {
    uint64_t index, number, later; /* `later` counts further launches of its kernel and verdict */
    enum verdict verdict;
    char kernel[OUTCOMES_TEXT], words[OUTCOMES_TEXT], device[OUTCOMES_TEXT];
    char said[OUTCOMES_MOST_SAID][OUTCOMES_TEXT];
    struct {
        unsigned long argument;
        char name[OUTCOMES_TEXT], facts[OUTCOMES_TEXT];
    } differences[OUTCOMES_MOST_DIFFERENCES];
    size_t said_count, difference_count;
};

/* A zeroed one is empty. Of each kernel and verdict, the first launch is listed. */
struct outcomes {
    uint64_t counts[VERDICTS];
    struct outcome faults[OUTCOMES_MOST_LISTED], remarks[OUTCOMES_MOST_LISTED];
    size_t fault_count, remark_count;
    char device[OUTCOMES_TEXT];
    const char *fatal;

    /* How the two sides are called; and the folder of a launch that was kept, or NULL. */
    const char *captured_on, *replayed_on, *kept;
};

void outcomes_add(struct outcomes *outcomes, const struct outcome *outcome);

/* Prints them, and returns the exit status. */
int outcomes_print(const struct outcomes *outcomes, bool as_json);
