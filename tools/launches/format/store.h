/* A capture's folder, which docs/capture-format.md describes. A file of sources or data is named
 * by the hash of its contents, so equal contents are stored once, and damage shows. */
#pragma once

#include "os_private_files.h"
#include "text.h"

#define STORE_MANIFEST "manifest.json"
#define STORE_COUNTS "counts.npy"
#define STORE_KIND "clshim capture"

/* The layer's variables. */
#define STORE_FOLDER_VARIABLE "CLSHIM_CAPTURE_OUTPUT"
#define STORE_KERNEL_VARIABLE "CLSHIM_CAPTURE_KERNEL"
#define STORE_LAUNCHES_VARIABLE "CLSHIM_CAPTURE_LAUNCHES"
#define STORE_LIMIT_VARIABLE "CLSHIM_CAPTURE_SIZE"

enum {
    STORE_FORMAT = 1,
    STORE_NAME_SIZE = 48,
    STORE_DATA_HEAD = 128, /* the bytes of a .npy file before its contents */
};

enum store_kind {
    STORE_SOURCE,
    STORE_DATA,
};

/* A path within the folder, such as "data/0123….npy". */
struct store_name {
    char text[STORE_NAME_SIZE];
};

struct store_name store_name_of(enum store_kind kind, const void *data, size_t size);
struct store_name store_name_of_launch(uint64_t index);

/* Whether the text has the form of a name of that kind, and so lies within the folder. */
bool store_name_is_valid(enum store_kind kind, const char *text);

/* Makes whatever is missing of the folder, with a manifest that does not count the launches. */
bool store_prepare(const char *folder, struct cause *cause);

/* Writes the final manifest. `command` may be NULL. */
bool store_finish(const char *folder, const char *command, uint64_t launches, struct cause *cause);

bool store_has(const char *folder, const char *name);
enum os_made store_put(const char *folder, enum store_kind kind, const char *name,
                       struct os_bytes contents, struct cause *cause);

/* Writes a text in place of the one with that name, in one step. */
bool store_replace(const char *folder, const char *name, const char *text, struct cause *cause);

/* What a data file of this size starts with. */
void store_data_head(char head[STORE_DATA_HEAD], size_t size);

/* The numbers in STORE_COUNTS, which follow a head of STORE_DATA_HEAD bytes. */
enum store_count {
    STORE_SEEN,
    STORE_CHOSEN,
    STORE_NOT_SAMPLED,
    STORE_PAST_SHAPES,
    STORE_NO_ROOM,
    STORE_IN_COMMAND_BUFFERS,
    STORE_COUNT_KINDS,
};

/* Makes the file of counts, all zero, unless it is there. */
bool store_prepare_counts(const char *folder, struct cause *cause);

/* False, with zeros, for a folder without counts. */
bool store_read_counts(const char *folder, uint64_t counts[STORE_COUNT_KINDS]);
