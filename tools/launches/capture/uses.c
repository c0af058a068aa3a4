#include "uses.h"

#include "array.h"
#include "pending.h"

#include <stdatomic.h>
#include <string.h>

static atomic_uint era;
static atomic_bool has_stopped_watching;

void uses_start_watching(struct known *object, bool is_set)
{
    struct unset_run all = {.size = object->size};

    object->uses.is_watched = true;
    object->uses.era = era;
    if (!is_set)
        unset_replace(&object->uses.unset, 0, all.size, (struct unset){&all, 1});
}

void uses_forget_unset(void)
{
    era++;
}

void uses_stop_watching(void)
{
    has_stopped_watching = true;
}

struct unset *uses_unset(struct known *object)
{
    struct known_uses *uses = &object->uses;

    if (!uses->is_watched || has_stopped_watching)
        return NULL;
    if (uses->era != era) {
        unset_clear(&uses->unset);
        uses->era = era;
    }
    return &uses->unset;
}

void uses_forget_queue(struct known *root, cl_command_queue queue)
{
    struct known_uses *uses = &root->uses;

    for (size_t i = 0; i < uses->queue_count; i++) {
        if (uses->queues[i] == queue)
            uses->queues[i] = uses->queues[--uses->queue_count];
    }
}

/* A queue that has been released gives its place to the next. */
static void note_queue(struct known_uses *uses, cl_command_queue queue)
{
    if (uses->last_queue != queue)
        uses->queue_changes++;
    uses->last_queue = queue;
    for (size_t i = uses->queue_count; i > 0; i--) {
        if (uses->queues[i - 1] == queue)
            return;
    }
    while (uses->queue_count && !known_find(uses->queues[uses->queue_count - 1], KNOWN_QUEUE))
        uses->queue_count--;

    cl_command_queue *queues = array_grow(uses->queues, uses->queue_count, sizeof(void *));
    if (!queues)
        return;
    uses->queues = queues;
    queues[uses->queue_count++] = queue;
}

static void note_use(struct known *object, cl_command_queue queue)
{
    object->uses.own++;
    for (struct known *above = object->parent; above; above = above->parent)
        above->uses.of_children++;
    note_queue(&known_root(object)->uses, queue);
}

uint64_t uses_count(const struct known *object)
{
    uint64_t count = object->uses.of_children;

    for (; object; object = object->parent)
        count += object->uses.own;
    return count;
}

/* An image that lies in other memory has a layout there that only the driver knows. */
static bool has_own_layout(const struct known *object)
{
    return object->kind == KNOWN_IMAGE && object->parent;
}

static void set_all(struct known *object)
{
    struct unset *list = uses_unset(known_root(object));

    if (list && has_own_layout(object))
        unset_clear(list);
    else if (list)
        unset_replace(list, object->offset, object->size, (struct unset){0});
}

void uses_note_write(struct known *object, cl_command_queue queue)
{
    note_use(object, queue);
    set_all(object);
}

static struct known *object_at(const struct uses_place *place)
{
    if (place->object)
        return known_memory(place->object);
    return known_svm_at(place->address);
}

/* Where the rows of a transfer lie in a whole buffer, image or allocation. */
struct rows {
    struct unset *list; /* NULL if all their bytes count as set */
    size_t start, row_pitch, slice_pitch;
};

/* `box` is in bytes, rows and slices. */
static struct rows rows_of(const struct uses_place *place, struct known *object,
                           const size_t box[3])
{
    struct rows rows = {NULL, place->offset, place->row_pitch, place->slice_pitch};
    size_t pixel_size = 1;

    if (!object || has_own_layout(object))
        return rows;
    if (object->kind == KNOWN_IMAGE) {
        pixel_size = object->image.pixel_size;
        rows.row_pitch = pixel_size * object->image.region[0];
        rows.slice_pitch = rows.row_pitch * object->image.region[1];
    }
    if (!rows.row_pitch)
        rows.row_pitch = box[0];
    if (!rows.slice_pitch)
        rows.slice_pitch = rows.row_pitch * box[1];
    if (place->origin)
        rows.start += place->origin[0] * pixel_size + place->origin[1] * rows.row_pitch +
                      place->origin[2] * rows.slice_pitch;
    if (object->kind == KNOWN_SVM)
        rows.start += (uintptr_t)place->address - (uintptr_t)object->handle;
    rows.start += object->offset;
    rows.list = uses_unset(known_root(object));
    return rows;
}

static bool is_all_set(const struct rows *rows)
{
    return !rows->list || !rows->list->count;
}

static void move_row(const struct rows *to, const struct rows *from, size_t row, size_t slice,
                     size_t size)
{
    struct unset part = {0};

    if (from->list)
        part = unset_part(from->list,
                          from->start + row * from->row_pitch + slice * from->slice_pitch, size);
    unset_replace(to->list, to->start + row * to->row_pitch + slice * to->slice_pitch, size, part);
    unset_clear(&part);
}

static void move_rows(const struct rows *to, const struct rows *from, const size_t box[3])
{
    size_t size = box[0];
    size_t row_count = box[1];

    if (to->row_pitch == size && (!from->list || from->row_pitch == size)) {
        size *= row_count;
        row_count = 1;
    }
    for (size_t slice = 0; slice < box[2]; slice++) {
        for (size_t row = 0; row < row_count; row++) {
            if (is_all_set(to) && is_all_set(from))
                return;
            move_row(to, from, row, slice, size);
        }
    }
}

static void note_transfer(const struct uses_transfer *transfer, struct known *target,
                          bool is_in_turn)
{
    struct known *source = object_at(&transfer->from);
    size_t box[3] = {transfer->size, 1, 1};

    if (transfer->region)
        memcpy(box, transfer->region, sizeof box);
    if (target->kind == KNOWN_IMAGE)
        box[0] *= target->image.pixel_size;
    else if (source && source->kind == KNOWN_IMAGE)
        box[0] *= source->image.pixel_size;

    struct rows to = rows_of(&transfer->to, target, box);
    struct rows from = rows_of(&transfer->from, source, box);
    bool is_measured = box[0] && (source || !transfer->from.object);
    if (!is_in_turn)
        from.list = NULL;
    if (to.list && is_measured)
        move_rows(&to, &from, box);
    else
        set_all(target);
}

void uses_begin_transfer(const struct uses_transfer *transfer)
{
    known_lock();

    struct known *target = object_at(&transfer->to);
    if (target)
        note_use(target, transfer->queue);
    known_unlock();
}

/* A copy that is held up may find bytes that a later call has set. */
static bool is_copy_in_turn(const struct uses_transfer *transfer)
{
    if (!transfer->from.object && !transfer->from.address)
        return false;
    return pending_judge(transfer->queue, transfer->wait_count, transfer->wait_list) ==
           PENDING_FREE;
}

void uses_end_transfer(const struct uses_transfer *transfer)
{
    bool is_in_turn = is_copy_in_turn(transfer);

    known_lock();

    struct known *target = object_at(&transfer->to);
    if (target)
        note_use(target, transfer->queue);
    if (target && !transfer->sets_nothing)
        note_transfer(transfer, target, is_in_turn);
    known_unlock();
}
