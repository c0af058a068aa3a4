#include "profile_file.h"

#include "events/setup.h"
#include "lasting.h"
#include "os_output.h"
#include "os_process.h"
#include "os_thread.h"
#include "text.h"
#include "totals/ledger.h"

#include <stdlib.h>

static struct profile_file {
    char *path;
    struct ledger_page *first, *last;
    size_t page_count, used_rows;
    bool has_failed;
} file;

/* The time sorts the files, and tells apart processes that have the same id in turn. */
static char *make_path(void)
{
    char name[48];
    struct text text = TEXT_IN(name);

    text_add_format(&text, "%016llx-%lu", (unsigned long long)os_clock_ns(),
                    (unsigned long)os_process_id());
    return text_join(trace_setup.profile_folder, "/", text_string(&text));
}

/* The zeros are written, so that a full disk shows now and not as a fault. No descriptor is kept,
 * since the host may close it. */
static struct ledger_page *map_new_page(void)
{
    static const char *zeros;
    const size_t size = sizeof(struct ledger_page);
    struct os_view view = {0};
    struct cause cause;

    if (!zeros)
        zeros = lasting_get(size);
    if (!file.path)
        file.path = make_path();
    if (!zeros || !file.path)
        return NULL;

    struct os_output *output = os_output_open(file.path, &cause);
    if (!output)
        return NULL;
    if (os_output_take(output, file.path, &cause) && os_output_append(output, zeros, size, &cause))
        os_output_map(output, (uint64_t)file.page_count * size, size, &view, &cause);
    os_output_close(output);
    return (struct ledger_page *)view.data;
}

static bool add_page(void)
{
    struct os_calm calm;

    if (!trace_setup.profile_folder || file.has_failed)
        return false;
    os_calm_begin(&calm);
    file.last = map_new_page();
    os_calm_end(&calm);
    file.has_failed = !file.last;
    if (file.has_failed)
        return false;
    file.last->format = LEDGER_FORMAT;
    file.last->pid = os_process_id();
    file.used_rows = 0;
    if (file.page_count++ == 0)
        file.first = file.last;
    return true;
}

static struct ledger_row *add_row(const struct totals_row *row)
{
    if ((!file.last || file.used_rows == LEDGER_PAGE_ROWS) && !add_page())
        return NULL;

    struct ledger_row *copy = &file.last->rows[file.used_rows++];
    copy->kind = row->kind;
    text_add(&TEXT_IN(copy->driver), row->driver);
    text_add(&TEXT_IN(copy->name), row->name);
    if (row->device)
        text_add(&TEXT_IN(copy->device), row->device);
    return copy;
}

void profile_file_update(struct totals_row *row)
{
    if (!row->copy)
        row->copy = add_row(row);
    if (row->copy)
        row->copy->sums = row->sums;
}

void profile_file_set_missed(uint64_t missed)
{
    if (file.first || add_page())
        file.first->missed = missed;
}

void profile_file_set_printed(void)
{
    if (file.first)
        file.first->is_printed = true;
}

void profile_file_after_fork_in_child(void)
{
    free(file.path);
    file = (struct profile_file){0};
}
