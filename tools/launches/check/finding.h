/* What a rehearsal has found in one launch, as facts without words, and how a worker passes them to
 * the command. */
#pragma once

#include "probe/protocol.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MESSAGE_FINDING PROBE_DIFFERENCE
#define FINDING_NO_ARGUMENT SIZE_MAX

enum finding_kind {
    FINDING_WRITES_OUTSIDE,
    FINDING_READS_OUTSIDE,
    FINDING_READS_UNSET,
    FINDING_CRASHES,
    FINDING_NOT_REPEATABLE, /* this and the next are only notes */
    FINDING_NOT_FINITE,
    FINDING_KINDS,
};

/* What other values do to a kernel that reads them. */
enum finding_effect {
    EFFECT_NONE,
    EFFECT_CHANGES_RESULT,
    EFFECT_CRASHES,
    EFFECT_HANGS,
    EFFECTS,
};

enum finding_atomics {
    ATOMICS_UNKNOWN,
    ATOMICS_NONE,
    ATOMICS_USED,
    ATOMICS_ANSWERS,
};

enum {
    FINDING_NAME_SIZE = 256,
    FINDING_MOST_SPANS = 2, /* one on each side */
};

/* The first and last byte at fault, counted from where the argument points. */
struct finding_span {
    int64_t first, last;
};

struct finding {
    enum finding_kind kind;
    size_t argument, element_size;
    char name[FINDING_NAME_SIZE]; /* the argument's; empty if the driver does not tell it */
    struct finding_span spans[FINDING_MOST_SPANS];
    size_t span_count;
    bool is_inexact; /* the spans end where the search did */
    enum finding_effect effect;
    enum finding_atomics atomics;
};

/* A zeroed list is empty. */
struct finding_list {
    struct finding *items;
    size_t count;
};

/* The name in JSON and for --ignore. */
const char *finding_kind_name(enum finding_kind kind);
bool finding_is_note(enum finding_kind kind);

/* The element that a byte lies in, which may be before the start. */
int64_t finding_element_of(int64_t byte, size_t element_size);

/* One of a kind and argument that the list has already only adds its span to that. */
void finding_list_add(struct finding_list *list, const struct finding *finding);
void finding_list_free(struct finding_list *list);

/* Whether it has more than notes. */
bool finding_list_has_fault(const struct finding_list *list);

void finding_tell(const struct finding *finding);

/* False if the message is not one that finding_tell has sent. */
bool finding_read(struct finding *finding, const struct probe_message *message);
