#include "totals.h"

#include "lasting.h"
#include "text.h"

#include <stdlib.h>

enum {
    BUCKETS = 4096
};

const char totals_other_programs[] = "other programs";

static struct totals_row **bucket_of(const struct totals *totals, const struct totals_row *key)
{
    uint64_t mixed = (uintptr_t)key->name + 31 * (uint64_t)(uintptr_t)key->device;

    return &totals->buckets[(mixed * 0x9E3779B97F4A7C15U >> 32) % BUCKETS];
}

static struct totals_row *find(const struct totals *totals, const struct totals_row *key)
{
    struct totals_row *row = *bucket_of(totals, key);

    while (row && (row->name != key->name || row->device != key->device ||
                   row->driver != key->driver || row->kind != key->kind))
        row = row->same_bucket;
    return row;
}

static struct totals_row *row_for(struct totals *totals, const struct totals_row *key)
{
    struct totals_row *row = find(totals, key);

    if (row || !(row = lasting_get(sizeof *row)))
        return row;
    *row = (struct totals_row){
        .kind = key->kind,
        .driver = key->driver,
        .device = key->device,
        .name = key->name,
        .sums.sizes = key->sums.sizes,
        .next = totals->first,
        .same_bucket = *bucket_of(totals, key),
    };
    totals->first = *bucket_of(totals, key) = row;
    totals->count++;
    return row;
}

static bool same_sizes(const struct work_sizes *one, const struct work_sizes *other)
{
    return memcmp(one->global, other->global, sizeof one->global) == 0 &&
           memcmp(one->local, other->local, sizeof one->local) == 0;
}

static void add_sums(struct totals_sums *sums, const struct totals_sums *more)
{
    sums->count += more->count;
    sums->errors += more->errors;
    sums->untimed += more->untimed;
    sums->by_host += more->by_host;
    sums->total_ns += more->total_ns;
    sums->bytes += more->bytes;
    if (more->sizes_vary || !same_sizes(&sums->sizes, &more->sizes))
        sums->sizes_vary = true;
    if (more->worst_ns > sums->worst_ns) {
        sums->worst_ns = more->worst_ns;
        sums->sizes = more->sizes;
    }
}

struct totals_row *totals_add(struct totals *totals, const struct totals_row *sample)
{
    if (!totals->buckets)
        totals->buckets = lasting_get(BUCKETS * sizeof(void *));
    if (!totals->buckets)
        return NULL;

    struct totals_row *row = row_for(totals, sample);
    if (row)
        add_sums(&row->sums, &sample->sums);
    return row;
}

static int compare_rows(const void *first, const void *second)
{
    const struct totals_row *one = *(struct totals_row *const *)first;
    const struct totals_row *other = *(struct totals_row *const *)second;
    int order = (int)one->kind - (int)other->kind;

    if (!order)
        order = strcmp(one->driver, other->driver);
    if (!order && one->kind == TOTALS_COMMAND)
        order = strcmp(one->device, other->device);
    if (order)
        return order;
    if (one->sums.total_ns > other->sums.total_ns)
        return -1;
    if (one->sums.total_ns < other->sums.total_ns)
        return 1;
    return strcmp(one->name, other->name);
}

void totals_sort(struct totals *totals)
{
    if (!totals->count)
        return;

    struct totals_row **rows = lasting_get(totals->count * sizeof(void *));
    size_t count = 0;

    if (!rows)
        return;
    for (struct totals_row *row = totals->first; row; row = row->next)
        rows[count++] = row;
    qsort(rows, count, sizeof(void *), compare_rows);
    for (totals->first = NULL; count; totals->first = rows[count])
        rows[--count]->next = totals->first;
}
