#include "counts.h"

#include "heap.h"
#include "os_output.h"
#include "os_thread.h"

#include <stdatomic.h>

enum {
    FILE_SIZE = STORE_DATA_HEAD + STORE_COUNT_KINDS * sizeof(uint64_t),
    MOST_LOOKS = 200,
};

static struct os_view view;

/* Another process may have made the file, and be about to fill it. */
static bool is_whole(struct os_output *file, struct cause *cause)
{
    uint64_t size = 0;

    for (int i = 0; i < MOST_LOOKS && os_output_size(file, &size); i++) {
        if (size >= FILE_SIZE)
            return true;
        os_sleep_ms(1);
    }
    return cause_set(cause, STORE_COUNTS " is cut short");
}

bool counts_open(const char *folder, struct cause *cause)
{
    char *path = text_join(folder, "/", STORE_COUNTS);
    struct os_output *file = NULL;

    cause_set(cause, "memory ran short");
    if (path && store_prepare_counts(folder, cause))
        file = os_output_open(path, cause);

    bool is_open = file && os_output_take(file, path, cause) && is_whole(file, cause) &&
                   os_output_map(file, 0, FILE_SIZE, &view, cause);
    if (file)
        os_output_close(file);
    free(path);
    return is_open;
}

void counts_add(enum store_count kind, uint64_t count)
{
    if (!view.data)
        return;

    _Atomic uint64_t *counts = (void *)(view.data + STORE_DATA_HEAD);
    atomic_fetch_add_explicit(&counts[kind], count, memory_order_relaxed);
}
