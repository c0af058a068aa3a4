/* Writes to stderr or a file without disturbing the host. A write is one record: it is appended
 * whole, unbuffered, and raises no signal. Any thread may write to an output. */
#pragma once

#include "cause.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct os_output;

struct os_output *os_output_stderr(void);

/* Creates the file for its owner alone, keeps what it holds, and refuses another user's. */
struct os_output *os_output_open(const char *path, struct cause *cause);

/* A pipe that an ancestor has left open for this process. */
struct os_pipe {
    unsigned long number;   /* of its descriptor or handle */
    unsigned long identity; /* its inode, where it has one */
    unsigned long owner;    /* the process that made it */
};

/* A program may have closed the pipe and reused its number, so it is checked, and otherwise asked
 * of its owner. NULL if it cannot be had. */
struct os_output *os_output_inherit(const struct os_pipe *pipe);

bool os_output_write(struct os_output *output, const char *data, size_t size, struct cause *cause);

/* Closes a file that no other thread is using. */
void os_output_close(struct os_output *output);

/* Whether it is a terminal that understands escape sequences. */
bool os_output_is_terminal(struct os_output *output);

/* The rest is for an output that os_output_take has accepted: a regular file that can be read and
 * locked, and is not one of the host's standard streams. One thread at a time may use it, between
 * os_calm_begin and os_calm_end. */
bool os_output_take(struct os_output *output, const char *path, struct cause *cause);

/* False if `path` has come to mean another file, or none. */
bool os_output_is_at(struct os_output *output, const char *path);

/* False if the output cannot be used, as when the host has closed it. */
bool os_output_size(struct os_output *output, uint64_t *size);

/* These trust that os_output_size has just succeeded. */
bool os_output_append(struct os_output *output, const char *data, size_t size, struct cause *cause);
bool os_output_read(struct os_output *output, uint64_t offset, char *data, size_t size);
bool os_output_shorten(struct os_output *output, uint64_t size);

/* Excludes other processes, but not this one's threads. Gives up if one holds on to it. */
bool os_output_lock(struct os_output *output);
void os_output_unlock(struct os_output *output);

/* With the lock held: where the last write ended. 0 on failure. */
uint64_t os_output_position(struct os_output *output, struct cause *cause);

/* If the file has been deleted, gives its space back even though others still have it open or
 * mapped. They then read zeros. */
void os_output_free_if_deleted(struct os_output *output);

/* Renames a file, in place of any that has the new name, whose space is given back likewise. */
bool os_output_move(const char *path, const char *new_path);

/* Whether that works while the file that is replaced is mapped. */
extern const bool os_output_replaces_mapped;

/* A mapped part of the file. It starts zeroed, and can be mapped again and again. If the file is
 * cut short under it, it turns into zeroed memory. */
struct os_view {
    char *data; /* the byte at the offset asked for */
    void *base;
    size_t size;
    struct os_guarded *guarded;
};

/* Makes the file private, and finds out whether it can be mapped. */
bool os_output_allow_mapping(struct os_output *output, struct cause *cause);

bool os_output_map(struct os_output *output, uint64_t offset, size_t size, struct os_view *view,
                   struct cause *cause);
void os_output_unmap(struct os_view *view);

/* Call it now and then while views are in use: others may have displaced what protects them. */
void os_output_guard_views(void);
