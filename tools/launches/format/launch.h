/* One stored launch, read from its JSON as docs/capture-format.md describes it. The reader trusts
 * none of it: every file name that it gives lies in the folder, and every range in its memory. */
#pragma once

#include "store.h"

enum unit_kind {
    UNIT_SOURCE,
    UNIT_IL,
    UNIT_BINARY,
};

struct unit_file {
    const char *name;   /* in the folder */
    const char *origin; /* as the program knew it; empty for the unit's own source */
    size_t *includes;   /* for each #include, the number of its file, or 0 to leave it as it is */
    size_t include_count;
};

struct unit {
    enum unit_kind kind;
    const char *options;
    struct unit_file *files; /* at least one */
    size_t file_count;
};

enum memory_kind {
    MEMORY_BUFFER,
    MEMORY_IMAGE,
    MEMORY_SVM,
};

/* Bytes of a piece of memory. The last three are zero unless an earlier launch left them: they
 * then lay at `from` in that launch's memory. `launch` is the number of its file. */
struct memory_range {
    size_t offset, size;
    size_t launch, memory, from;
};

struct memory {
    enum memory_kind kind;
    size_t size, region[3];
    uint32_t flags, image_type, channel_order, channel_type;
    const char *before, *after; /* the second is NULL unless the launch finished */
    struct memory_range *unset, *left_by;
    size_t unset_count, left_by_count;
};

enum argument_kind {
    ARGUMENT_MEMORY,
    ARGUMENT_BYTES,
    ARGUMENT_EMPTY, /* local memory */
    ARGUMENT_SAMPLER,
};

struct argument {
    enum argument_kind kind;
    size_t memory, offset, size;
    unsigned char *bytes;
    uint32_t normalized, addressing, filter;
};

struct launch {
    const char *kernel;
    uint64_t number, pid;
    const char *not_captured; /* a reason; the rest is then zero but for `is_last` */
    bool is_last, is_finished;
    bool has_failed; /* the driver reported a failure while it ran for the program */

    const char *platform, *device, *driver_version;
    const char *driver; /* its library's file name, or NULL */
    uint64_t device_twin;

    unsigned dimensions;
    size_t global[3], local[3], offset[3];
    bool has_local, has_offset;

    struct store_name program; /* stands for the units and the options together */
    const char *link_options;  /* NULL unless it was linked */
    uint64_t global_variable_size;
    struct unit *units;
    struct memory *memory;
    struct argument *arguments;
    size_t unit_count, memory_count, argument_count;

    struct allotment *allotments;
    char fault[160];
};

/* Returns NULL, or which field is wrong and how. Free the launch either way. */
const char *launch_parse(struct launch *launch, const char *text, size_t size);
void launch_free(struct launch *launch);

/* Whether any unit of its program is of this kind. */
bool launch_has_unit(const struct launch *launch, enum unit_kind kind);

/* The bytes of a pixel, and of one of its channels if they are all alike; 0 if that is not known.
 */
size_t launch_pixel_size(const struct memory *image, size_t *channel_size);
