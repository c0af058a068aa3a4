/* Where the trace goes. It follows its path when the file is rotated, deleted or cut short, or the
 * host closes it, it keeps to CLSHIM_TRACE_SIZE, and it goes on once a full disk has room. Any
 * thread may call these. */
#pragma once

#include "settings.h"
#include "window.h"

#include <stdatomic.h>

enum file_way {
    FILE_STREAM, /* a pipe, a terminal, or a standard stream of the host's */
    FILE_APPENDED,
    FILE_MAPPED,
};

/* Only file.c changes this, but for `needs_header`. */
struct file_state {
    _Atomic enum file_way way;
    uint64_t limit; /* in bytes, or 0 */

    /* A window of an earlier generation is no longer part of the trace. */
    atomic_uint generation;
    _Atomic uint64_t next_look_ns;

    /* A new file has been started. Whoever clears this writes the header. */
    atomic_bool needs_header;
};

extern struct file_state file_state COMPILER_HIDDEN;

/* False, with the reason reported, if the destination cannot be opened. */
bool file_start(const struct settings *settings, const struct window_frame *frame);
bool file_is_terminal(void);

/* Sees what has become of the file. Call it before writing, once `next_look_ns` has come. */
void file_look(uint64_t now_ns);

/* Writes whole records to a file that is not mapped. If `may_wait` and the file turns out to need a
 * header first, writes nothing and returns false. */
bool file_write(const char *data, size_t size, bool may_wait);

/* For a mapped file: moves a window on to a stretch with room for `size` bytes; and closes it. */
bool file_advance(struct window *window, size_t size);
void file_close_window(struct window *window);

/* Whether the window can still be written to. */
bool file_keeps(const struct window *window);

/* For exit. Returns whether this process has a destination at all. */
bool file_finish(void);
void file_after_fork_in_child(void);
