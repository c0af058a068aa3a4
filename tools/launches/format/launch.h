/* One stored launch, read from its JSON. The reader trusts none of it. */
#pragma once

#include "store.h"

enum unit_kind {
    UNIT_SOURCE,
    UNIT_IL,
    UNIT_BINARY,
};

struct unit_file {
    const char *name;
    size_t *includes; /* for each #include, the number of its file, or 0 to leave it as it is */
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

struct memory {
    enum memory_kind kind;
    size_t size, region[3];
    uint32_t flags, image_type, channel_order, channel_type;
    const char *before, *after; /* the second is NULL unless the launch finished */
};

enum given_kind {
    GIVEN_MEMORY,
    GIVEN_BYTES,
    GIVEN_EMPTY,
    GIVEN_SAMPLER,
};

/* An argument. Its offset and size lie within its memory. */
struct given {
    enum given_kind kind;
    size_t memory, offset, size;
    unsigned char *bytes;
    uint32_t normalized, addressing, filter;
};

struct launch {
    const char *kernel;
    uint64_t number;
    const char *not_captured; /* a reason; the rest is then zero but for `is_last` */
    bool is_last, is_finished;

    const char *platform, *device, *driver_version;
    unsigned dimensions;
    size_t global[3], local[3], offset[3];
    bool has_local, has_offset;
    struct store_name program; /* stands for the units and the options together */
    const char *link_options;  /* NULL unless it was linked */
    struct unit *units;
    struct memory *memory;
    struct given *arguments;
    size_t unit_count, memory_count, argument_count;

    struct allotment *allotments;
    const char *fault;
};

/* Returns NULL, or what is wrong. Free the launch either way. */
const char *launch_parse(struct launch *launch, const char *text, size_t size);
void launch_free(struct launch *launch);

/* The bytes of a pixel, and of one of its channels if they are all alike; 0 if that is not known.
 */
size_t launch_pixel_size(const struct memory *image, size_t *channel_size);
