/* Finds the allocation that holds an address, in a time that does not grow with their number. They
 * must not overlap. A zeroed index is empty. The caller does any locking. */
#pragma once

#include "map.h"

#include <stddef.h>
#include <stdint.h>

struct svm_index {
    size_t count;
    uintptr_t lowest, end; /* all lie between these */
    uintptr_t steps;       /* a bit for each step that is in use */
    struct map marks;
};

/* False if memory is short. */
bool svm_index_add(struct svm_index *index, uintptr_t start, size_t size, void *value);
void svm_index_remove(struct svm_index *index, uintptr_t start);

/* NULL if there is none. */
void *svm_index_find(const struct svm_index *index, uintptr_t address);
