/* The memory that one launch uses. Arguments that overlap share one piece of it. Functions that
 * return a text return NULL, or why the launch cannot be captured. */
#pragma once

#include "common/json_writer.h"
#include "kernels.h"
#include "launches/format/store.h"

struct piece {
    enum known_kind kind;
    const void *handle; /* a whole buffer, an image, or the start of an SVM allocation */
    const void *root;   /* what it lies in, or else itself */
    const char *host;   /* where it lies in the program's own memory, or NULL */
    size_t offset, size;
    cl_mem_flags flags;
    cl_image_format format;
    cl_mem_object_type image_type;
    size_t region[3];
    struct store_name before, after;
};

/* What an argument is. */
struct role {
    const void *handle; /* NULL unless it is memory or a sampler */
    enum known_kind kind;
    const void *whole, *root;
    size_t offset, size;
    uint64_t uses;
    struct piece *piece;
};

struct scene {
    cl_command_queue queue;
    const struct kernel *kernel;
    struct role *roles;
    struct piece *pieces;
    size_t piece_count;
    bool has_many_queues;
};

/* Give it the queue and the kernel, and zero the rest. */
const char *scene_gather(struct scene *scene, cl_kernel handle);

/* Whether another thread has meanwhile enqueued a command on a piece that has changed. */
bool scene_was_disturbed(const struct scene *scene);

void scene_describe(const struct scene *scene, struct json_out *out);
void scene_free(struct scene *scene);
