/* What each function means to the model, and which of its arguments matter. gen_pending.py makes
 * the table. */
#pragma once

#include "api.h"

/* What a function does to the model. */
enum pending_role {
    PENDING_ROLE_NONE,
    PENDING_ROLE_MAKE_QUEUE,
    PENDING_ROLE_MAKE_USER_EVENT,
    PENDING_ROLE_MAKE_FENCE,
    PENDING_ROLE_MAKE_OBJECT, /* a semaphore; or a command buffer, whose queues are `list` */
    PENDING_ROLE_RETAIN,
    PENDING_ROLE_RELEASE,
    PENDING_ROLE_SET_USER_EVENT,
    PENDING_ROLE_WAIT,
    PENDING_ROLE_FLUSH,
    PENDING_ROLE_FINISH,
    /* From here on, it enqueues. */
    PENDING_ROLE_COMMAND,
    PENDING_ROLE_COMMAND_BUFFER,
    PENDING_ROLE_SIGNAL_SEMAPHORES,
    PENDING_ROLE_AWAIT_SEMAPHORES,
};

enum pending_callback_kind {
    PENDING_CALLBACK_NONE,
    PENDING_CALLBACK_CONTEXT,
    PENDING_CALLBACK_BUILD,
    PENDING_CALLBACK_DESTRUCTOR,
    PENDING_CALLBACK_EVENT,
    PENDING_CALLBACK_SVM_FREE,
    PENDING_CALLBACK_NATIVE_KERNEL,
};

struct pending_shape {
    uint8_t role, callback_kind;

    /* Arguments, or 0. The length of `list` comes before it, and the data of `callback` after. */
    uint8_t list, event, blocking, callback;
};

/* For a function of the dispatch table or of cl_ext.h. NULL if it means nothing to the model. */
const struct pending_shape *pending_shape_of_slot(enum api_slot slot);
const struct pending_shape *pending_shape_of_extension(const char *name);
