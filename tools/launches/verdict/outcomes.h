/* Gathers what came of replaying launches: a count for each verdict, and for each kernel and
 * verdict its worst launch. */
#pragma once

#include "common/string_list.h"
#include "comparison.h"
#include "map.h"
#include "verdict.h"

enum {
    OUTCOMES_MOST_DIFFERENCES = 16,
    OUTCOMES_MOST_SAID = 8,
    OUTCOMES_TEXT = 512,
};

struct named_difference {
    unsigned long argument;
    char name[OUTCOMES_TEXT];
    struct difference facts;
};

struct outcome {
    uint64_t place, number;
    uint64_t others; /* further launches of its kernel with its verdict */
    enum verdict verdict;
    char kernel[OUTCOMES_TEXT], words[OUTCOMES_TEXT];
    char aspect[16]; /* what two whole runs first differ in, such as "work_size"; or empty */
    char said[OUTCOMES_MOST_SAID][OUTCOMES_TEXT];
    struct named_difference differences[OUTCOMES_MOST_DIFFERENCES];
    size_t said_count, difference_count;
};

/* The time that one kernel's launches took. */
struct timing {
    const char *kernel;
    uint64_t launches, total_ns, least_ns;
};

/* A zeroed one is empty. What it allocates lasts until the command ends. */
struct outcomes {
    uint64_t counts[VERDICTS];
    struct outcome **listed; /* all but those that agree */
    struct timing **timings;
    size_t listed_count, timing_count;
    struct map by_kernel[VERDICTS], timings_by_kernel;
};

/* Keeps the worst, with the wrong ones first. */
void outcomes_add_difference(struct outcome *outcome, const struct named_difference *difference);

void outcomes_add(struct outcomes *outcomes, const struct outcome *outcome);
void outcomes_add_time(struct outcomes *outcomes, const char *kernel, uint64_t nanoseconds);

/* Gives a listed launch, and the others that it stands for, another verdict. */
void outcomes_revise(struct outcomes *outcomes, struct outcome *listed, enum verdict verdict);

/* Puts the worst first, and the kernels that took longest. */
void outcomes_rank(struct outcomes *outcomes);

bool outcomes_is_fault(enum verdict verdict);
