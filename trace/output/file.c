#include "file.h"

#include "heap.h"
#include "os_lock.h"
#include "os_path.h"
#include "os_process.h"
#include "os_thread.h"
#include "report.h"
#include "sink.h"

#define OLDER_SUFFIX ".1"

enum {
    LOOK_EVERY_NS = 1000 * 1000,
    RETRY_EVERY_NS = 100 * 1000 * 1000,
    WINDOWS_IN_LIMIT = 32,
    MODE_APPEND = 1, /* among CLSHIM_TRACE_MODE's choices */
};

struct file_state file_state;

static struct {
    struct sink sink;
    struct setting destination;
    struct window_frame frame;
    char *folder;        /* the one that was current at the start, or NULL */
    char *place, *older; /* absolute paths of the file and of the one before it */
    bool wants_mapping;
    uint32_t opener;

    /* It is held for all that follows, and for any use of a file that is no stream. */
    struct os_lock lock;
    uint64_t size, least_size; /* as last seen; and what only a stranger would go below */
    atomic_uint cut_in;        /* the latest generation that began with the file cut short */
    bool must_reopen;

    /* After a write has failed, as on a full disk, none is tried until `retry_ns`. */
    atomic_bool is_paused;
    uint64_t retry_ns;
    bool has_gap, has_warned;

    atomic_bool is_finished;
} file;

/* No signal handler runs meanwhile, so the holder always comes back, unless Windows kills it. */
static bool hold(struct os_calm *calm)
{
    os_calm_begin(calm);
    if (!os_libraries_are_gone()) {
        os_lock_take(&file.lock);
        return true;
    }
    if (os_lock_take_patiently(&file.lock))
        return true;
    os_calm_end(calm);
    return false;
}

static void let_go(const struct os_calm *calm)
{
    os_lock_drop(&file.lock);
    os_calm_end(calm);
}

static enum file_way choose_way(void)
{
    struct cause cause = {"memory ran short"};
    const char *path = file.sink.path;

    if (!path)
        return FILE_STREAM;

    if (!os_output_take(file.sink.output, path, &cause)) {
        report(REPORT_OUTPUT_UNMAPPED, NULL, path, cause.text);
        return FILE_STREAM;
    }
    file.place = os_path_resolve(path);
    if (file.place)
        file.older = text_join(file.place, OLDER_SUFFIX, "");
    if (!file.wants_mapping)
        return FILE_APPENDED;
    if (os_output_allow_mapping(file.sink.output, &cause))
        return FILE_MAPPED;
    report(REPORT_OUTPUT_UNMAPPED, NULL, path, cause.text);
    return FILE_APPENDED;
}

static bool open_destination(const char *folder)
{
    file_state.way = FILE_STREAM;
    file_state.next_look_ns = UINT64_MAX;
    if (!sink_open(&file.sink, &file.destination, folder))
        return false;
    file.opener = os_process_id();
    file_state.way = choose_way();
    if (file_state.way != FILE_STREAM)
        file_state.next_look_ns = 0;
    else if (*file.frame.head)
        sink_write(&file.sink, file.frame.head, strlen(file.frame.head));
    return true;
}

bool file_start(const struct settings *settings, const struct window_frame *frame)
{
    const struct setting *destination = &settings->of[SETTING_TRACE];

    file.frame = *frame;
    file.destination.number = destination->number;
    if (destination->text)
        file.destination.text = text_copy(destination->text);
    else
        file.destination.text = text_copy("");
    if (!file.destination.text)
        return false;
    if (strstr(file.destination.text, "%p"))
        file.folder = os_path_resolve(".");
    file_state.limit = (uint64_t)settings->of[SETTING_TRACE_SIZE].number * 1024;
    file.wants_mapping = settings->of[SETTING_TRACE_MODE].number != MODE_APPEND &&
                         (!file_state.limit || os_output_replaces_mapped);
    if (!open_destination(NULL))
        return false;
    if (file_state.way == FILE_STREAM && file_state.limit) {
        const char *name = file.sink.path;

        if (!name)
            name = "stderr";
        report(REPORT_SIZE_UNUSED, NULL, name, NULL);
        file_state.limit = 0;
    }
    return true;
}

bool file_is_terminal(void)
{
    return os_output_is_terminal(file.sink.output);
}

static void begin_generation(bool is_cut)
{
    if (is_cut)
        file.cut_in = file_state.generation + 1;
    file_state.generation++;
    file_state.needs_header = true;
    file.least_size = 0;
}

/* Put off until the child has something to write, since most children only exec. */
static void open_for_child(void)
{
    char *paths[] = {file.sink.path, file.place, file.older};
    struct os_output *parents = file.sink.output;

    file.sink = (struct sink){0};
    file.place = file.older = NULL;
    if (parents)
        os_output_close(parents);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        free(paths[i]);
    file.must_reopen = false;
    open_destination(file.folder);
    begin_generation(false);
}

/* Turns to whatever file the path means now. If that cannot be had, the old one stays. */
static bool reopen(struct cause *cause)
{
    if (!file.place)
        return false;

    struct os_output *fresh = os_output_open(file.place, cause);
    if (!fresh)
        return false;
    if (!os_output_take(fresh, file.place, cause) ||
        (file_state.way == FILE_MAPPED && !os_output_allow_mapping(fresh, cause))) {
        os_output_close(fresh);
        return false;
    }

    struct os_output *old = file.sink.output;
    file.sink.output = fresh;
    os_output_close(old);
    begin_generation(false);
    return true;
}

/* Sets `size`. False if nothing more can be written. */
static bool measure(void)
{
    struct cause cause = {"the program closed it"};

    if (file.sink.failed)
        return false;
    if (!os_output_size(file.sink.output, &file.size) &&
        !(reopen(&cause) && os_output_size(file.sink.output, &file.size))) {
        sink_fail(&file.sink, cause.text);
        return false;
    }
    if (file.size < file.least_size)
        begin_generation(true);
    return true;
}

static bool has_moved(void)
{
    return file.place && !os_output_is_at(file.sink.output, file.place);
}

static void look_at_path(void)
{
    struct cause cause;

    if (measure() && has_moved()) {
        os_output_free_if_deleted(file.sink.output);
        reopen(&cause);
    }
    if (file_state.way == FILE_MAPPED)
        os_output_guard_views();

    uint64_t now_ns = os_clock_ns();
    if (file.is_paused && now_ns >= file.retry_ns) {
        file.is_paused = false;
        if (!file.size)
            file_state.needs_header = true;
    }
    if (file.sink.failed)
        file_state.next_look_ns = UINT64_MAX;
    else
        file_state.next_look_ns = now_ns + LOOK_EVERY_NS;
}

void file_look(uint64_t now_ns)
{
    struct os_calm calm;

    if (!hold(&calm))
        return;
    if (file.must_reopen)
        open_for_child();
    if (file_state.way != FILE_STREAM && now_ns >= file_state.next_look_ns)
        look_at_path();
    let_go(&calm);
}

/* For when up to `size` bytes could not be added. What was written of them is taken back, so that
 * the file stays whole. */
static void pause_writing(size_t size, const struct cause *cause)
{
    uint64_t grown;

    if (os_output_size(file.sink.output, &grown) && grown > file.size && grown <= file.size + size)
        os_output_shorten(file.sink.output, file.size);
    if (!file.has_warned)
        report_format(REPORT_OUTPUT_FAILED, NULL, file.sink.path,
                      "%s; records are lost until it can be written again", cause->text);
    file.is_paused = file.has_gap = file.has_warned = true;
    file.retry_ns = os_clock_ns() + RETRY_EVERY_NS;
}

/* A header marks the place where records were lost. */
static void note_success(void)
{
    if (file.has_gap && file.size)
        file_state.needs_header = true;
    file.has_gap = false;
}

static bool ends_with_tail(void)
{
    size_t size = strlen(file.frame.tail);
    char last[WINDOW_LONGEST_TAIL];

    return file.size >= size && os_output_read(file.sink.output, file.size - size, last, size) &&
           memcmp(last, file.frame.tail, size) == 0;
}

static void append(const char *data, size_t size)
{
    struct cause cause;

    if (file.is_paused)
        return;
    if (!os_output_append(file.sink.output, data, size, &cause)) {
        pause_writing(size, &cause);
        return;
    }
    note_success();
    file.size += size;
}

static void close_frame(void)
{
    if (file.size && !ends_with_tail())
        append(file.frame.tail, strlen(file.frame.tail));
}

/* The limit holds even where no new file can be had: this one is then emptied. */
static void rotate(void)
{
    struct cause cause;

    if (file_state.way == FILE_APPENDED && *file.frame.tail)
        close_frame();
    if (file.place && file.older && os_output_move(file.place, file.older) && reopen(&cause))
        return;
    if (os_output_shorten(file.sink.output, 0))
        begin_generation(true);
}

/* Takes the lock that other processes share, on a file with room for `size` more bytes. It is let
 * go with os_output_unlock, unless this returns false. */
static bool lock_with_room(size_t size)
{
    const int most_turns = 8; /* other processes may fill each new file first */
    struct cause cause;

    for (int turn = 1; measure(); turn++) {
        struct os_output *locked = file.sink.output;

        os_output_lock(locked);
        if (!measure())
            return false;
        if (!file_state.limit || turn == most_turns)
            return true;
        if (has_moved() && reopen(&cause))
            continue;
        if (!file.size || file.size + size + WINDOW_LONGEST_TAIL <= file_state.limit)
            return true;
        rotate();
    }
    return false;
}

/* The file stays one whole frame, however many runs and processes add to it. */
static void append_in_frame(const char *data, size_t size)
{
    size_t tail_size = strlen(file.frame.tail);

    if (!file.size)
        append(file.frame.head, strlen(file.frame.head));
    else if (ends_with_tail() && os_output_shorten(file.sink.output, file.size - tail_size))
        file.size -= tail_size;
    append(data, size);
    file.least_size = file.size;
    if (file.is_finished)
        append(file.frame.tail, tail_size);
}

static bool write_appended(const char *data, size_t size, bool may_wait)
{
    bool is_shared = file_state.limit || *file.frame.tail;

    if (file.is_paused)
        return true;
    if (is_shared && !lock_with_room(size + strlen(file.frame.head)))
        return true;
    if (!is_shared && !measure())
        return true;

    bool waits = may_wait && file_state.needs_header;
    if (!waits && *file.frame.tail) {
        append_in_frame(data, size);
    } else if (!waits) {
        append(data, size);
        file.least_size = file.size;
    }
    if (is_shared)
        os_output_unlock(file.sink.output);
    return !waits;
}

bool file_write(const char *data, size_t size, bool may_wait)
{
    struct os_calm calm;
    bool is_done = true;

    if (file_state.way != FILE_STREAM && hold(&calm)) {
        is_done = write_appended(data, size, may_wait);
        let_go(&calm);
    }
    /* Nothing may follow the end of a stream's frame. */
    if (file_state.way == FILE_STREAM && !(file.is_finished && *file.frame.tail))
        sink_write(&file.sink, data, size);
    return is_done;
}

bool file_keeps(const struct window *window)
{
    return window->generation >= file.cut_in && window_is_sound(window);
}

/* With the lock held. Afterwards the window is empty, or part of the trace as it now is. */
static void drop_if_stale(struct window *window)
{
    if (!file_keeps(window))
        window_forget(window);
    else if (window->generation != file_state.generation)
        window_leave(window);
    window->generation = file_state.generation;
}

bool file_advance(struct window *window, size_t size)
{
    uint64_t most = UINT64_MAX;
    struct os_calm calm;
    struct cause cause;
    bool is_done = false;

    if (file.sink.failed || file.is_paused || !hold(&calm))
        return false;
    if (file_state.limit)
        most = file_state.limit / WINDOWS_IN_LIMIT;
    size = window_next_size(window, &file.frame, size, most);
    if (lock_with_room(size)) {
        drop_if_stale(window);
        is_done = window_claim(window, file.sink.output, &file.frame, size, &cause);
        if (is_done) {
            note_success();
            file.least_size = window->end_offset;
        } else {
            pause_writing(size + strlen(file.frame.tail), &cause);
        }
        os_output_unlock(file.sink.output);
    }
    let_go(&calm);
    return is_done;
}

void file_close_window(struct window *window)
{
    struct os_calm calm;
    struct cause cause;

    if (!window->at || !hold(&calm))
        return;
    measure();
    drop_if_stale(window);
    if (!window_close(window, file.sink.output, &file.frame, &cause))
        sink_fail(&file.sink, cause.text);
    file.least_size = 0;
    let_go(&calm);
}

bool file_finish(void)
{
    const char *tail = file.frame.tail;
    struct os_calm calm;

    if (!hold(&calm))
        return false;

    bool is_open = !file.must_reopen && file.sink.output;
    file.is_finished = is_open;
    file.is_paused = false;
    if (is_open && *tail && file_state.way == FILE_APPENDED && lock_with_room(0)) {
        close_frame();
        os_output_unlock(file.sink.output);
    }
    let_go(&calm);
    if (is_open && *tail && file_state.way == FILE_STREAM && file.opener == os_process_id())
        sink_write(&file.sink, tail, strlen(tail));
    return is_open;
}

void file_after_fork_in_child(void)
{
    os_lock_recover(&file.lock);
    if (file.destination.number == SETTING_OUTPUT_FILE && strstr(file.destination.text, "%p")) {
        file.must_reopen = true;
        file_state.next_look_ns = 0;
    }
}
