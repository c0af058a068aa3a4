/* The record of an installation: what was put where. docs/installing.md has the format, which
 * later releases must go on reading. */
#pragma once

#include <stdint.h>

enum record_kind {
    RECORD_FOLDER,    /* one that we made */
    RECORD_FILE,      /* one that we wrote, or were about to */
    RECORD_SWITCH,    /* the same, for the file that makes the system use the others */
    RECORD_DISPLACED, /* what was there before */
};

struct record_entry {
    enum record_kind kind;
    uint64_t hash;
    const char *path;
    struct record_entry *next;
};

/* A zeroed record is empty. */
struct install_record {
    struct record_entry *first, *last;
};

void record_append(struct install_record *record, enum record_kind kind, uint64_t hash,
                   const char *path);

/* NULL, or what is wrong with the file. One that is absent gives an empty record. */
const char *record_read(struct install_record *record, const char *path);
const char *record_text(const struct install_record *record);
