#include "order.h"

#include "devices.h"
#include "heap.h"
#include "report.h"
#include "roster.h"

struct entry {
    void *platform; /* an icd_platform or a seen_platform */
    size_t position;
    bool is_placed, is_extra;
    cl_uint counts[SURVEY_COUNTS];
};

static int compare_entries(const void *first, const void *second)
{
    const struct entry *one = first, *other = second;

    for (size_t i = 0; i < SURVEY_COUNTS; i++) {
        if (one->counts[i] > other->counts[i])
            return -1;
        if (one->counts[i] < other->counts[i])
            return 1;
    }
    return (one->position > other->position) - (one->position < other->position);
}

static bool moves(const struct entry *entry, bool is_extra)
{
    return !entry->is_placed && entry->is_extra == is_extra;
}

/* `entries` has room for twice `total`. `count`, which may be NULL, fills in an entry's counts. */
static void order_group(struct entry *entries, size_t total, bool is_extra,
                        void (*count)(struct entry *))
{
    struct entry *group = entries + total;
    size_t size = 0;

    for (size_t i = 0; i < total; i++) {
        entries[i].position = i;
        if (moves(&entries[i], is_extra))
            group[size++] = entries[i];
    }
    if (size < 2)
        return;
    for (size_t i = 0; count && i < size; i++)
        count(&group[i]);
    qsort(group, size, sizeof *group, compare_entries);
    for (size_t i = 0; i < total; i++) {
        if (moves(&entries[i], is_extra))
            entries[i] = *group++;
    }
}

static struct entry *make_entries(size_t count)
{
    struct entry *entries = heap_zeroed(2 * count, sizeof *entries);

    if (!entries)
        report(REPORT_NO_MEMORY, NULL, "ordering the platforms", NULL);
    return entries;
}

static void count_devices(struct entry *entry)
{
    struct icd_platform *platform = entry->platform;

    if (platform->is_surveyed) {
        memcpy(entry->counts, platform->device_counts, sizeof entry->counts);
        return;
    }
    report(REPORT_ASKING, platform->driver->source, platform->driver->library, "devices");
    roster_enter(platform->driver);
    devices_count(platform, entry->counts);
    platform->is_scanned = true;
    roster_enter(NULL);
}

void order_by_devices(void)
{
    size_t count;
    struct icd_platform **platforms = roster_list(&count);

    if (count < 2)
        return;

    struct entry *entries = make_entries(count);
    if (!entries)
        return;
    for (size_t i = 0; i < count; i++) {
        const struct driver *driver = platforms[i]->driver;

        entries[i] = (struct entry){
            .platform = platforms[i], .is_placed = driver->placed, .is_extra = driver->is_extra};
    }
    order_group(entries, count, false, count_devices);
    order_group(entries, count, true, count_devices);
    for (size_t i = 0; i < count; i++)
        platforms[i] = entries[i].platform;
    free(entries);
}

void order_forecast(struct candidates *list, bool is_sorted)
{
    size_t count = 0;

    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].survey.count;

    if (!count)
        return;

    struct entry *entries = make_entries(count);
    struct entry *next = entries;
    for (size_t i = 0; i < list->count; i++) {
        struct candidate *candidate = &list->items[i];

        if (!entries)
            survey_free(&candidate->survey);
        for (size_t k = 0; entries && k < candidate->survey.count; k++, next++) {
            next->platform = &candidate->survey.platforms[k];
            next->is_placed = candidate->placed || !is_sorted;
            next->is_extra = candidate->is_extra;
            memcpy(next->counts, candidate->survey.platforms[k].counts, sizeof next->counts);
        }
    }
    if (!entries)
        return;
    order_group(entries, count, false, NULL);
    order_group(entries, count, true, NULL);
    for (size_t i = 0; i < count; i++)
        ((struct seen_platform *)entries[i].platform)->index = i;
    free(entries);
}
