/* What the steps of capture_script share. A step is one argument: a verb, then names of one letter
 * and numbers. */
#pragma once

#include "api.h"

enum object_kind {
    OBJECT_OTHER,
    OBJECT_IMAGE,
    OBJECT_SVM,
};

struct object {
    enum object_kind kind;
    void *handle;
    size_t size;
};

struct step {
    const char *text; /* all that follows the verb */
    struct object *objects[4];
    size_t numbers[16];

    /* `<e` makes the command wait for an event, and `>e` names its own. */
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
};

#define EVENTS_OF(step) (step)->wait_count, (step)->wait_list, (step)->event

struct verb {
    const char *name;
    cl_int (*take)(const struct step *step);
};

extern cl_context script_context;
extern cl_command_queue script_queue;
extern const struct verb script_memory_verbs[];
