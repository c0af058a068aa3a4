/* The memory that one launch uses, and its arguments. Arguments that overlap share one piece. It
 * holds no object of the driver's, and stays whole when the program releases or changes its own. */
#pragma once

#include "kernels.h"
#include "launches/format/store.h"

enum launch_side {
    LAUNCH_BEFORE,
    LAUNCH_AFTER,
};

struct piece {
    struct known *whole; /* a buffer that lies in no other, an image, or an SVM allocation */
    const char *host;    /* where that lies in the program's own memory, or NULL */
    size_t offset, size;
    cl_mem_flags flags;
    struct unset unset;         /* before the launch */
    size_t stale_pointers;      /* into SVM, in bytes that may be unset */
    uint64_t queue_changes;     /* of its memory, when the launch was made */
    bool is_disturbed;          /* another thread enqueued a command on it among ours */
    struct store_name names[2]; /* of its contents on each side; empty until they are stored */
};

/* What an argument is. Only `memory` is set unless it is memory. */
struct role {
    struct known *memory;
    size_t offset, size; /* within the whole */
    uint64_t uses;
    struct piece *piece;
};

struct launch_memory {
    struct role *roles;
    size_t role_count;
    struct piece *pieces;
    size_t piece_count;
    uint64_t size;             /* of all pieces */
    struct json_out arguments; /* the items of a list */
};

/* Fills in a zeroed one. Returns NULL, or why the launch cannot be captured. Free it either way. */
const char *launch_memory_gather(struct launch_memory *memory, const struct kernel *kernel,
                                 cl_kernel handle);

/* Takes note of the memory's state, and then of the launch as a use of it. */
void launch_memory_begin(struct launch_memory *memory, const struct kernel *kernel,
                         cl_command_queue queue);

/* Looks for other threads' uses since then. Call it once the last read is enqueued. */
void launch_memory_look_for_uses(struct launch_memory *memory);

/* For inputs that were read later than that: forgets what was unset where a command that came
 * afterwards may have run first. */
void launch_memory_doubt_unset(struct launch_memory *memory, bool is_in_order);

/* Once the outputs are stored: unset bytes may live on in what the launch with that index left. */
void launch_memory_pass_on_unset(const struct launch_memory *memory, uint64_t index);

/* Stores a piece's contents. Returns NULL, or why the launch cannot be captured. */
const char *launch_memory_store(struct piece *piece, enum launch_side side, const void *contents);

/* Adds the members `memory` and `arguments`. */
void launch_memory_describe(const struct launch_memory *memory, struct json_out *out);

void launch_memory_free(struct launch_memory *memory);
