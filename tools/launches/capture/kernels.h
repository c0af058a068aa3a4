/* Keeps each kernel's name, arguments and builds. */
#pragma once

#include "builds.h"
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

/* The detail of a known kernel. It lasts while the program holds the kernel. */
struct kernel {
    char *name;
    uint64_t identity;    /* the same for all kernels with this name from an equal program */
    bool is_wanted;       /* by its name */
    bool is_left_out;     /* the user has named it as one not to take */
    bool reaches_further; /* than its arguments */
    struct build *builds;
    const char *refusal; /* its program's */
    cl_uint count;
    struct argument arguments[];
};

/* `globs` must last. */
void kernels_add_hooks(const char *globs);

/* What an argument's bytes would be as a handle or a pointer, or NULL. */
void *kernels_pointer(const struct argument *argument);

/* The rest need the lock. These two give NULL for what is no known kernel, or no known memory. */
struct kernel *kernels_find(cl_kernel handle);
struct known *kernels_memory(const struct argument *argument);

/* Notes that a launch may write to all that the kernel can reach. */
void kernels_note_use(const struct kernel *kernel, cl_command_queue queue);
