#include "folder.h"

#include "os_output.h"
#include "os_path.h"

#include <stdatomic.h>

enum {
    FILE_COST = 4096 /* what the least file takes on a disk */
};

static struct {
    char *path;
    uint64_t limit, last_index;
    _Atomic uint64_t used;
    _Atomic(const char *) stop_reason;
} folder;

void folder_complain(const char *words, const char *detail)
{
    char line[1024];
    struct text text = TEXT_IN(line);
    struct cause cause;

    text_add_format(&text, "clshim: %s", words);
    text_add_escaped(&text, detail);
    text_end_line(&text);
    os_output_write(os_output_stderr(), line, text.length, &cause);
}

bool folder_open(const char *path, uint64_t limit)
{
    struct cause cause;

    folder.limit = limit;
    folder.path = store_prepare(path, &cause) ? os_path_resolve(path) : NULL;
    if (!folder.path)
        folder_complain("nothing is captured, since the folder cannot be made: ", cause.text);
    return folder.path != NULL;
}

const char *folder_stop_reason(void)
{
    return folder.stop_reason;
}

static bool stop(const char *reason, const char *detail)
{
    if (!folder.stop_reason)
        folder_complain("the capture stops here, and the program runs on: ",
                        detail ? detail : reason);
    folder.stop_reason = reason;
    return false;
}

static bool stop_at_limit(void)
{
    return stop("the size limit was reached", NULL);
}

static bool stop_at_fault(const struct cause *cause)
{
    return stop("the folder could not be written", cause->text);
}

bool folder_may_hold(size_t size)
{
    return size <= folder.limit || stop_at_limit();
}

bool folder_put(enum store_kind kind, const struct store_name *name, struct os_bytes contents)
{
    uint64_t cost = (uint64_t)contents.size + FILE_COST;
    struct cause cause;

    if (folder.used + cost > folder.limit)
        return store_has(folder.path, name->text) || stop_at_limit();

    enum os_made made = store_put(folder.path, kind, name->text, contents, &cause);
    folder.used += made == OS_MADE ? cost : 0;
    return made != OS_NOT_MADE || stop_at_fault(&cause);
}

/* Other processes take numbers too. */
void folder_put_launch(uint64_t *index, const char *json)
{
    const struct os_bytes contents = {json, strlen(json)};
    enum os_made made = OS_THERE_ALREADY;
    struct cause cause;

    if (*index) {
        if (!store_replace(folder.path, store_name_of_launch(*index).text, json, &cause))
            stop_at_fault(&cause);
        return;
    }
    while (made == OS_THERE_ALREADY)
        made = store_put(folder.path, STORE_SOURCE, store_name_of_launch(++folder.last_index).text,
                         contents, &cause);
    if (made == OS_NOT_MADE)
        stop_at_fault(&cause);
    else
        *index = folder.last_index;
    folder.used += contents.size + FILE_COST;
}

bool folder_has_room(void)
{
    return folder.used + FILE_COST <= folder.limit || stop_at_limit();
}
