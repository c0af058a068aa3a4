/* Keeps each kernel's arguments. */
#pragma once

#include "known.h"

enum argument_kind {
    ARGUMENT_UNSET,
    ARGUMENT_BYTES, /* which may be a handle */
    ARGUMENT_EMPTY, /* local memory, or no buffer */
    ARGUMENT_SVM,   /* the bytes are the pointer */
};

struct argument {
    enum argument_kind kind;
    size_t size, room;
    void *bytes;
};

/* The detail of a known kernel, whose parent is its program if that is known. */
struct kernel {
    char *name;
    bool is_wanted; /* by its name */
    const char *refusal;
    cl_uint count;
    struct argument arguments[];
};

/* `globs` must last. */
void kernels_add_hooks(const char *globs);

/* What an argument's bytes would be as a handle or a pointer, or NULL. */
void *kernels_pointer(const struct argument *argument);

/* These need the lock. The first gives NULL for anything but a known kernel. */
struct known *kernels_find(cl_kernel handle);
void kernels_note_use(const struct kernel *kernel, cl_command_queue queue);

/* Whether the program has fetched a function that sets arguments unseen. */
bool kernels_may_be_stale(void);
