#include "folder.h"

#include "counts.h"
#include "os_output.h"
#include "os_path.h"

#include <stdatomic.h>

enum {
    FILE_COST = 4096 /* what the least file takes on a disk */
};

static const char at_limit[] = "the size limit was reached";
static const char at_fault[] = "the folder could not be written";

static struct {
    char *path;
    uint64_t limit;
    _Atomic uint64_t used, last_index;
    _Atomic uint64_t least_left_out;
    _Atomic(const char *) lack; /* the latest reason */
    atomic_bool has_left_out;
} folder;

void folder_complain(const char *pattern, ...)
{
    char words[1024];
    char line[1024];
    struct text plain = TEXT_IN(words);
    struct text text = TEXT_IN(line);
    struct cause cause;
    va_list args;

    va_start(args, pattern);
    text_add_vformat(&plain, pattern, args);
    va_end(args);
    text_add(&text, "clshim: ");
    text_add_escaped(&text, text_string(&plain));
    text_end_line(&text);
    os_output_write(os_output_stderr(), line, text.length, &cause);
}

bool folder_open(const char *path, uint64_t limit)
{
    struct cause cause;

    folder.limit = limit;
    folder.least_left_out = UINT64_MAX;
    if (store_prepare(path, &cause))
        folder.path = os_path_resolve(path);
    if (!folder.path) {
        folder_complain("nothing is captured, since the folder cannot be made: %s", cause.text);
        return false;
    }
    if (!counts_open(folder.path, &cause))
        folder_complain("this process's launches are not counted: %s", cause.text);
    return true;
}

static const char *lack(const char *reason, const char *detail)
{
    if (!atomic_exchange(&folder.lack, reason))
        folder_complain("launches that do not fit are left out, and the program runs on: %s",
                        detail);
    return reason;
}

bool folder_is_lack_of_room(const char *reason)
{
    return reason == at_limit || reason == at_fault;
}

const char *folder_may_hold(uint64_t size)
{
    if (size >= folder.least_left_out)
        return folder.lack;
    if (size > folder.limit || folder.used + FILE_COST > folder.limit)
        return lack(at_limit, at_limit);
    return NULL;
}

bool folder_leave_out(uint64_t size)
{
    counts_add(STORE_NO_ROOM, 1);
    if (size < folder.least_left_out)
        folder.least_left_out = size;
    return !atomic_exchange(&folder.has_left_out, true);
}

const char *folder_put(enum store_kind kind, const struct store_name *name,
                       struct os_bytes contents)
{
    uint64_t cost = (uint64_t)contents.size + FILE_COST;
    struct cause cause;

    if (folder.used + cost > folder.limit && !store_has(folder.path, name->text))
        return lack(at_limit, at_limit);

    enum os_made made = store_put(folder.path, kind, name->text, contents, &cause);
    if (made == OS_NOT_MADE)
        return lack(at_fault, cause.text);
    if (made == OS_MADE)
        folder.used += cost;
    return NULL;
}

/* Other threads and processes take indices too, and none may be left out. */
static bool put_new_launch(uint64_t *index, const char *json, struct cause *cause)
{
    const struct os_bytes contents = {json, strlen(json)};
    enum os_made made = OS_THERE_ALREADY;
    uint64_t next = folder.last_index;

    while (made == OS_THERE_ALREADY)
        made = store_put(folder.path, STORE_SOURCE, store_name_of_launch(++next).text, contents,
                         cause);
    if (made == OS_NOT_MADE)
        return false;
    folder.last_index = next;
    folder.used += contents.size + FILE_COST;
    *index = next;
    return true;
}

const char *folder_put_launch(uint64_t *index, const char *json)
{
    struct cause cause;
    bool is_written;

    if (*index)
        is_written = store_replace(folder.path, store_name_of_launch(*index).text, json, &cause);
    else
        is_written = put_new_launch(index, json, &cause);
    if (!is_written)
        return lack(at_fault, cause.text);
    return NULL;
}
